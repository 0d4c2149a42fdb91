"""`gridrules.pettingzoo` under PettingZoo's own tests."""

import doctest

import manual
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.test import parallel_api_test, parallel_seed_test

import gridrules.pettingzoo
from gridrules import bots
from gridrules.pettingzoo import parallel_env

pytestmark = pytest.mark.filterwarnings("default")


def test_the_api():
    parallel_api_test(parallel_env(), num_cycles=200)


def test_seeds():
    parallel_seed_test(parallel_env)


def test_the_docstring():
    assert doctest.testmod(gridrules.pettingzoo).failed == 0


def test_the_better_player_wins_and_each_sees_itself_first():
    env = parallel_env(render_mode="rgb_array")
    observations, _ = env.reset(seed=7)
    players = bots.make("random"), bots.make("attacker", width=4)
    while env.agents:
        moves = [
            bot.placement(game).action for bot, game in zip(players, env.versus.games, strict=True)
        ]
        observations, rewards, terminated, truncated, _ = env.step(
            dict(zip(env.agents, moves, strict=True))
        )
        for agent, game in zip(env.possible_agents, env.versus.games, strict=True):
            assert observations[agent] in env.observation_space(agent)
            assert (observations[agent]["observation"]["boards"][0] == game.board).all()
    assert rewards == {"player_0": -1, "player_1": 1}
    assert all(terminated.values())
    assert not any(truncated.values())
    assert env.render().shape[2] == 3
    with pytest.raises(ResetNeeded):
        env.step({})
    env.reset()
    assert (env.versus.games[0].seed, env.versus.games[0].episode) == (7, 1)


def test_an_illegal_action_loses_and_the_limit_truncates():
    env = parallel_env(max_turns=1)
    legal = env.reset(seed=1)[0]["player_0"]["action_mask"].argmax()
    with pytest.raises(ValueError, match="player_1's action must be from 0 to 1919"):
        env.step({"player_0": legal, "player_1": 1920})
    assert env.step({"player_0": legal, "player_1": 0})[1] == {"player_0": 1, "player_1": -1}
    env.reset(seed=1)
    _, rewards, terminated, truncated, _ = env.step(dict.fromkeys(env.agents, legal))
    assert (rewards["player_0"], terminated["player_0"], truncated["player_0"]) == (0, False, True)


@pytest.mark.parametrize("page", manual.pages("py", "versus"))
def test_manual_example(page, tmp_path):
    manual.run_python(page, tmp_path, partners=True)


@pytest.mark.parametrize("dtype", ["bool", "int8"])
def test_the_action_space_samples_under_the_mask(dtype):
    env = parallel_env()
    mask = env.reset(seed=1)[0]["player_0"]["action_mask"].astype(dtype)
    assert all(mask[env.action_space("player_0").sample(mask)] for _ in range(20))
