"""TorchRL takes both forms of the environments, with masks. Its tensors go into the model."""

import gymnasium
import manual
import numpy as np
import pytest
import torch
from torchrl.data import Binary
from torchrl.envs import (
    ActionMask,
    GymEnv,
    GymWrapper,
    TransformedEnv,
    check_env_specs,
    default_info_dict_reader,
)

import gridrules

# PyTorch and TorchRL warn about matters of their own.
pytestmark = pytest.mark.filterwarnings("default")

IDS = [f"gridrules/{title}-v0" for title in ["2048", "SameGame", "Tetris", "CrossClear"]]


def single(env_id, **keywords):
    return GymEnv(env_id, categorical_action_encoding=True, **keywords)


def batch(env_id, mode="Disabled", **keywords):
    envs = gymnasium.make_vec(env_id, num_envs=3, autoreset_mode=mode, **keywords)
    return GymWrapper(envs, categorical_action_encoding=True)


@pytest.mark.parametrize("env_id", IDS)
def test_gym_env_with_its_defaults(env_id):
    check_env_specs(GymEnv(env_id))


@pytest.mark.parametrize("env_id", IDS)
def test_a_batch_that_resets_itself(env_id):
    check_env_specs(batch(env_id, "SameStep"))


# TorchRL renames a nested key "state" in its spec but not in its data, which Tetris runs into.
@pytest.mark.parametrize("make", [single, batch])
@pytest.mark.parametrize("env_id", [env_id for env_id in IDS if "Tetris" not in env_id])
def test_specs_hold_with_the_mask_in_the_observation(env_id, make):
    check_env_specs(TransformedEnv(make(env_id, mask_in_observation=True), ActionMask()))


@pytest.mark.parametrize("make", [single, batch])
@pytest.mark.parametrize("env_id", IDS)
def test_specs_hold_with_the_mask_from_info(env_id, make):
    env = make(env_id)
    shape = (*env.batch_size, env.action_spec.space.n)
    spec = {"action_mask": Binary(shape[-1], shape, dtype=torch.bool)}
    env.set_info_dict_reader(default_info_dict_reader(spec=spec))
    check_env_specs(TransformedEnv(env, ActionMask()))


@pytest.mark.parametrize("make", [single, batch])
def test_masked_play_is_legal_across_episodes(make):
    env = make("gridrules/2048-v0", rows=2, cols=3, mask_in_observation=True)
    env = TransformedEnv(env, ActionMask())
    env.set_seed(1)
    steps = env.rollout(100, break_when_any_done=False)
    assert steps["next", "terminated"].sum() > 1
    boards, actions = steps["observation"].reshape(-1, 2, 3), steps["action"].ravel()
    after = gridrules.Model("2048", rows=2, cols=3).afterstates(boards)
    played = np.arange(len(actions)), actions.numpy()
    assert after.legal[played].all()
    assert np.array_equal(after.rewards[played], steps["next", "reward"].ravel())


def test_the_model_takes_strided_tensors():
    model = gridrules.Model("2048")
    boards = model.deal(range(8)).boards
    tensor = torch.from_numpy(boards).long().transpose(1, 2)
    ours = model.step(tensor, torch.arange(8) % 4, torch.arange(8))
    expected = model.step(boards.transpose(0, 2, 1), np.arange(8) % 4, np.arange(8))
    assert np.array_equal(ours.boards, expected.boards)


@pytest.mark.parametrize("page", manual.pages("py", "gymnasium"))
def test_manual_example(page, tmp_path):
    manual.run_python(page, tmp_path, partners=True)
