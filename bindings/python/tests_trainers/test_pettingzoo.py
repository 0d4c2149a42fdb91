"""`gridrules.pettingzoo` under PettingZoo's own tests."""

import doctest
import pickle
from pathlib import Path

import manual
import numpy as np
import pytest
import supersuit
from gymnasium.error import ResetNeeded
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test, seed_test
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO

import gridrules.pettingzoo
from gridrules import bots
from gridrules.pettingzoo import parallel_env
from gridrules.sb3 import VecEnv

MATCHES = Path(__file__).parents[3] / "fixtures/v1/matches"

pytestmark = pytest.mark.filterwarnings("default")


@pytest.mark.parametrize("keywords", [{}, {"rules": "league"}, {"flat": True}])
def test_the_api(keywords):
    parallel_api_test(parallel_env(**keywords), num_cycles=200)
    api_test(gridrules.pettingzoo.env(**keywords), num_cycles=200)


def test_rendering():
    render_test(gridrules.pettingzoo.env)


def test_seeds():
    parallel_seed_test(parallel_env)
    seed_test(gridrules.pettingzoo.env)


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


def test_the_flat_form_has_the_boards_the_states_and_the_mask():
    nested, _ = parallel_env(rules="league").reset(seed=3)
    flat, infos = parallel_env(rules="league", flat=True).reset(seed=3)
    own, mask = nested["player_1"]["observation"], nested["player_1"]["action_mask"]
    assert flat["player_1"].tolist() == [*own["boards"].flat, *own["states"].flat, *mask]
    assert np.array_equal(infos["player_1"]["action_mask"], mask)


def test_supersuit_and_ppo_take_the_flat_form():
    envs = supersuit.pettingzoo_env_to_vec_env_v1(parallel_env(flat=True))
    envs = supersuit.concat_vec_envs_v1(envs, 2, base_class="stable_baselines3")
    assert PPO("MlpPolicy", envs, n_steps=8, batch_size=32).learn(64).num_timesteps == 64


def test_maskable_ppo_trains_against_a_bot():
    envs = VecEnv("versus", 4, rules="league", opponent="random", episode_stats=True)
    model = MaskablePPO("MultiInputPolicy", envs, n_steps=32, batch_size=64, seed=0).learn(128)
    # An action that is not legal would lose at once.
    assert min(episode["l"] for episode in model.ep_info_buffer) > 4


def test_a_deal_that_is_over_from_the_start_is_refused_by_reset():
    env = parallel_env(board=np.ones((40, 10), int) * (np.arange(10) < 9))
    with pytest.raises(ValueError, match="over from the start"):
        env.reset(seed=1)


def test_a_pickle_of_the_release_plays_on():
    env, later = pickle.loads((MATCHES / "pettingzoo.pickle").read_bytes())
    for actions, expected in later:
        np.testing.assert_equal(env.reset() if actions is None else env.step(actions), expected)
