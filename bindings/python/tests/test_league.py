"""The rules "league", and the chain as an option and a property."""

import pickle

import numpy as np
import pytest

import gridrules
from gridrules.vector import VectorEnv

WELL = [[0] + [9] * 9] * 5
TETRIS = ([(row, 0) for row in range(36, 40)], "none", False)
each_preset = pytest.mark.parametrize("preset", ["guideline", "placements"])


def league(preset, **options):
    return gridrules.make("tetris", preset=preset, rules="league", **options)


@each_preset
def test_the_chain_is_an_option_and_a_property(preset):
    assert [league(preset).chain, league(preset, back_to_back=True).chain] == [0, 1]
    game = league(preset, board=WELL, queue="I", chain=np.int64(5))
    assert (game.chain, game.back_to_back) == (5, True)
    game.place(TETRIS)
    # 4 from the table, 1 for the chain and 1 for the garbage.
    assert (game.chain, game.last_lock.attack) == (6, 6)
    for copy in [gridrules.load(game.save()), pickle.loads(pickle.dumps(game))]:
        assert (copy, copy.chain, copy.last_lock) == (game, 6, game.last_lock)
    assert gridrules.read_game(game.render(), "tetris").chain == 6


@each_preset
@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"chain": 1001}, ValueError, "chain must be"),
        ({"chain": -1}, ValueError, "chain must be"),
        ({"chain": True}, TypeError, "chain"),
        ({"chain": 2, "back_to_back": False}, ValueError, "cannot be false with chain=2"),
        ({"chain": 0, "back_to_back": True}, ValueError, "cannot be true with chain=0"),
    ],
)
def test_a_bad_chain_is_refused(preset, options, error, cause):
    with pytest.raises(error, match=cause):
        league(preset, **options)


@each_preset
def test_only_the_league_counts_a_chain(preset):
    assert not hasattr(gridrules.make("tetris", preset=preset), "chain")
    with pytest.raises(ValueError, match="needs rules=league"):
        gridrules.make("tetris", preset=preset, chain=2)


@each_preset
def test_the_chain_is_the_last_entry_of_states(preset):
    spec = f"tetris(preset={preset},rules=league,chain=300)"
    envs = VectorEnv(spec, 2)
    observations, _ = envs.reset(seed=7)
    assert observations["state"][:, 17:].tolist() == [[255], [255]]
    assert envs.observation_space.contains(observations)
    model = gridrules.Model(spec)
    assert (model.state_names[-1], model.deal([7]).states[0, -1]) == ("chain", 300)
    assert model.state_names[:-1] == gridrules.Model("tetris", preset=preset).state_names
