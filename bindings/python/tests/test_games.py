"""Each game's own names and values, on cases worked out from docs/rules.md."""

import importlib.metadata
import pickle

import numpy as np
import pytest

import gridrules
from gridrules import CrossClear, Game2048, SameGame, Step, Tetris


@pytest.mark.parametrize(
    ("action", "cell"),
    [(Game2048.LEFT, 3), (Game2048.UP, 1), (Game2048.RIGHT, 5), (Game2048.DOWN, 7)],
)
def test_2048_directions(action, cell):
    game = Game2048(board=[[0, 0, 0], [0, 5, 0], [0, 0, 0]])
    game.step(action)
    assert game.last_step.moved == [(4, cell)]
    assert game.board.flat[game.last_step.spawned[0]] in (1, 2)


@pytest.mark.parametrize("exponent", [1, 9, 10, 11, 40])
def test_rewards_small_and_large(exponent):
    step = Game2048(board=[[exponent, exponent], [0, 0]]).step(Game2048.LEFT)
    assert step == Step(2 ** (exponent + 1), legal=True, is_over=False)
    assert pickle.loads(pickle.dumps(step)) == step


def test_a_shared_step_cannot_be_changed():
    with pytest.raises(AttributeError):
        Game2048().step(0).reward = 1


def test_samegame_reward_can_be_negative():
    game = SameGame(preset="standard", board=[[1, 1, 2, 3, 2, 3, 2]])
    assert game.position.distinct_actions() in ([0], [1])
    assert game.step(0) == Step(-1, legal=True, is_over=True)


def test_tetris_piece_moves_and_lands():
    # Seed 0's first words, 804192318 and 3594542985, draw L and then S.
    game = Tetris()
    assert (game.piece, game.next_piece) == (1, 5)
    assert game.piece_cells == [(0, 5), (1, 3), (1, 4), (1, 5)]
    assert np.argwhere(game.picture == 8).tolist() == [[0, 5], [1, 3], [1, 4], [1, 5]]
    for action in [Tetris.LEFT, Tetris.LEFT, Tetris.RIGHT, Tetris.TICK, Tetris.ROTATE]:
        game.step(action)
    assert game.piece_cells == [(1, 2), (1, 3), (2, 3), (3, 3)]
    assert game.landing_cells == [(17, 2), (17, 3), (18, 3), (19, 3)]
    game.step(Tetris.DROP)
    assert game.last_step.locked == [172, 173, 183, 193]
    game.advance(2**64 - 1)
    assert (game.is_over, game.piece, game.piece_cells) == (True, None, [])


def test_crossclear_clock_and_levels():
    replay = gridrules.Replay("crossclear", board=[[5, 0, 0, 5]], level=3, grow=1)
    replay.advance(1_000)
    assert replay.game.values == {
        "level": 3,
        "winning_score": 2,
        "time_left_ms": 169_000,
        "time_limit_ms": 170_000,
    }
    replay.step(1)
    replay.next_level()
    assert replay.inputs[-1] == ("next_level",)
    assert replay.game == CrossClear(rows=2, cols=5, level=4, grow=1, episode=1)
    assert replay.start.board.tolist() == [[5, 0, 0, 5]]


def test_version_is_the_packages():
    assert gridrules.__version__ == importlib.metadata.version("gridrules")
