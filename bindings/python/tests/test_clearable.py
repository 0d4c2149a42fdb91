"""Clearable deals, wherever a deal is made."""

import pickle

import pytest

import gridrules
from gridrules.vector import VectorEnv

SPECS = ["samegame(rows=7,cols=5,colors=7,clearable=true)", "crossclear(colors=16,clearable=true)"]


@pytest.mark.parametrize("spec", SPECS)
def test_a_replay_of_the_line_wins_and_verifies(spec):
    replay = gridrules.Replay(spec, seed=3)
    game = pickle.loads(pickle.dumps(gridrules.make(spec, seed=3)))
    for action in game.clearing_line():
        replay.step(action)
    assert gridrules.Replay.verify(replay.save(), spec, seed=3).game.is_won


@pytest.mark.parametrize("spec", SPECS)
def test_a_batch_and_the_model_deal_the_single_game(spec):
    envs = VectorEnv(spec, 9)
    envs.reset(seed=list(range(9)))
    dealt = gridrules.Model(spec).deal(range(9)).boards
    for seed in range(9):
        game = gridrules.make(spec, seed=seed)
        assert dealt[seed].tolist() == envs.positions().boards[seed].tolist() == game.board.tolist()


def test_win_rates_are_the_chance_that_random_play_wins():
    # Of the four legal cells, the two in the middle win.
    model = gridrules.Model("samegame", rows=1, cols=5)
    rates = model.win_rates([[[1, 1, 2, 2, 1]], [[1, 1, 1, 1, 2]]], 4000)
    assert rates.tolist() == [pytest.approx(0.5, abs=0.04), 0]
