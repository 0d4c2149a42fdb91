"""Ray's workers play the games of one process, and RLlib makes and steps the environments."""

import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import gridrules

# Ray, its dependencies and its subprocesses warn about matters of their own.
pytestmark = pytest.mark.filterwarnings("default")

EXAMPLES = Path(__file__).parents[1] / "examples"
EXAMPLE = runpy.run_path(str(EXAMPLES / "ray_rollouts.py"))
IDS = [f"gridrules/{title}-v0" for title in ["2048", "SameGame", "Tetris", "CrossClear"]]


@pytest.fixture(scope="module", autouse=True)
def cluster():
    """Tests import Ray only inside this, so that it reads the loopback settings."""
    with EXAMPLE["local_cluster"](2):
        yield


def test_the_cluster_is_on_loopback():
    import ray

    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]


def test_settings_that_would_come_too_late_are_refused():
    with pytest.raises(RuntimeError, match="before importing ray"), EXAMPLE["local_cluster"](1):
        pass


@pytest.mark.parametrize("tasks", [2, 3, 20])
@pytest.mark.parametrize("env_id", IDS)
def test_workers_get_the_results_of_one_process(env_id, tasks):
    alone = EXAMPLE["rollout"](env_id, range(7), 300)
    assert alone["ended"].any()
    assert np.array_equal(EXAMPLE["spread_rollout"](env_id, range(7), 300, tasks), alone)


def test_a_rollout_is_legal_play_of_its_seed():
    (transitions,) = EXAMPLE["spread_rollout"]("gridrules/2048-v0", [7], 1000, 1)
    game = gridrules.make("2048", seed=7)
    for action, reward, ended in transitions[: transitions["ended"].argmax() + 1]:
        assert game.step(action) == gridrules.Step(reward, True, ended)
    assert game.is_over


@pytest.mark.parametrize("env_id", IDS)
def test_rllib_trains_on_steps_from_a_worker(env_id):
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.tune import register_env

    def make(options):
        env = gymnasium.make(f"gridrules:{env_id}", **options)
        flat = gymnasium.wrappers.FlattenObservation(env)
        return gymnasium.wrappers.DtypeObservation(flat, np.float32)

    register_env("game", make)
    algorithm = (
        PPOConfig()
        .environment("game", env_config={"max_episode_steps": 20})
        .env_runners(num_env_runners=1, num_envs_per_env_runner=2)
        .training(train_batch_size_per_learner=128, minibatch_size=64, num_epochs=1)
        .build_algo()
    )
    try:
        result = algorithm.train()
    finally:
        algorithm.stop()
    assert result["env_runners"]["num_env_steps_sampled"] == 128
    assert 1 <= result["env_runners"]["episode_len_max"] <= 20
    assert np.isfinite(result["learners"]["default_policy"]["total_loss"])


def test_workers_learn_2048_together():
    example = runpy.run_path(str(EXAMPLES / "td_2048.py"))
    weights = example["train"](steps=600, workers=2)
    assert example["scores"](weights, 200).mean() > 1.2 * example["scores"](0 * weights, 200).mean()


def test_workers_learn_by_self_play_to_beat_stacker():
    example = runpy.run_path(str(EXAMPLES / "self_play.py"))
    assert example["wins"](example["train"](rounds=0), 12) == 0
    assert example["wins"](example["train"](rounds=120, workers=2), 12) >= 4


def test_a_bot_a_model_and_a_position_reach_a_worker():
    import ray

    def think(bot, model, position):
        return bot.act(position), model.action_masks(position.board[None]).tolist()

    position = gridrules.make("2048", seed=7).position
    arguments = gridrules.bots.make("expectimax"), gridrules.Model("2048"), position
    assert ray.get(ray.remote(think).remote(*arguments)) == think(*arguments)
