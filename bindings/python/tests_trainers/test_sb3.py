"""The native VecEnv does what Stable-Baselines3 and sb3-contrib expect of one."""

import doctest
import re
import runpy
import subprocess
import sys
from pathlib import Path

import gymnasium
import manual
import numpy as np
import pytest
import torch
from PIL import Image
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import gridrules
import gridrules.sb3
from gridrules.sb3 import VecEnv

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "bindings/python/examples/train_2048.py"
SLOTS = 4
BOARD_GAMES = [
    ("2048", {"rows": 3, "cols": 3}),
    ("samegame", {"preset": "standard", "rows": 6, "cols": 6}),
    ("crossclear", {"rows": 6, "cols": 6, "colors": 3}),
]
TETRIS_GAMES = [("tetris", {"preset": name}) for name in ["basic", "research", "guideline"]]
LEFT = 0

torch.set_num_threads(1)


def started(game, seed=7, **keywords):
    envs = VecEnv(game, SLOTS, **keywords)
    envs.seed(seed)
    return envs, envs.reset()


def deals(name, options, seed, slot):
    """The games of one slot, as the rules number them."""
    for deal in range(2**32):
        game = gridrules.make(name, seed=seed, episode=slot * 2**32 + deal, **options)
        if not game.is_over:
            yield game


@pytest.mark.parametrize(("name", "options"), BOARD_GAMES)
def test_each_slot_plays_like_a_single_game(name, options):
    envs, boards = started(name, **options)
    dealers = [deals(name, options, 7, slot) for slot in range(SLOTS)]
    games = [next(dealer) for dealer in dealers]
    generator, endings = np.random.default_rng(0), 0
    for _ in range(150):
        assert np.array_equal(boards, [game.board for game in games])
        assert np.array_equal(get_action_masks(envs), [game.action_mask() for game in games])
        actions = np.array([generator.choice(game.legal_actions()) for game in games])
        boards, rewards, dones, infos = envs.step(actions)
        assert (rewards.dtype, dones.dtype) == (np.float32, np.bool_)
        for slot, game in enumerate(games):
            step = game.step(actions[slot])
            assert (rewards[slot], dones[slot]) == (step.reward, step.is_over)
            if step.is_over:
                assert np.array_equal(infos[slot].pop("terminal_observation"), game.board)
                games[slot] = next(dealers[slot])
                endings += 1
            assert infos[slot] == {"TimeLimit.truncated": False}
    assert endings >= SLOTS


def test_a_step_limit_is_a_timeout():
    envs, _ = started("2048", max_episode_steps=1)
    _, _, dones, infos = envs.step([LEFT] * SLOTS)
    assert dones.all()
    for slot, info in enumerate(infos):
        game = next(deals("2048", {}, 7, slot))
        game.step(LEFT)
        assert info["TimeLimit.truncated"] is True
        assert np.array_equal(info["terminal_observation"], game.board)


def test_a_game_that_ends_on_the_limit_is_no_timeout():
    envs, _ = started("samegame", rows=2, cols=2, colors=1, max_episode_steps=1)
    _, _, dones, infos = envs.step([0] * SLOTS)
    assert dones.all()
    assert [info["TimeLimit.truncated"] for info in infos] == [False] * SLOTS


def test_a_seed_serves_one_reset():
    envs, first = started("samegame")
    assert not np.array_equal(envs.reset(), first)
    assert envs.seed(7) == [7] * SLOTS
    assert np.array_equal(envs.reset(), first)


def test_a_fresh_seed_is_reported():
    envs = VecEnv("samegame", SLOTS)
    seed = envs.seed()[0]
    assert np.array_equal(envs.reset(), started("samegame", seed)[1])
    assert envs.seed()[0] != seed


def test_neighbouring_seeds_share_no_game():
    boards = np.concatenate([started("samegame", seed)[1] for seed in [0, 1]])
    assert len(np.unique(boards, axis=0)) == 2 * SLOTS


def test_held_arrays_outlast_later_steps():
    envs, boards = started("2048")
    held = [boards, envs.action_masks()]
    copies = [array.copy() for array in held]
    for action in range(4):
        envs.step([action] * SLOTS)
    assert all(map(np.array_equal, held, copies))


@pytest.mark.parametrize(
    ("indices", "slots"), [(None, [0, 1, 2, 3]), (2, [2]), ((3, 0), [3, 0]), ([], [])]
)
def test_indices_choose_slots(indices, slots):
    envs, _ = started("samegame")
    masks = [next(deals("samegame", {}, 7, slot)).action_mask() for slot in slots]
    assert np.array_equal(envs.env_method("action_masks", indices=indices), masks)
    assert np.array_equal([method() for method in envs.get_attr("action_masks", indices)], masks)
    assert envs.get_attr("action_space", indices) == [gymnasium.spaces.Discrete(100)] * len(slots)
    assert envs.env_is_wrapped(gymnasium.Wrapper, indices) == [False] * len(slots)


def test_render_tiles_the_slots():
    envs, _ = started("2048", render_mode="rgb_array")
    first, second, third, fourth = envs.get_images()
    tiled = np.vstack([np.hstack([first, second]), np.hstack([third, fourth])])
    assert not np.array_equal(first, second)
    assert np.array_equal(envs.render(), tiled)


def test_masking_is_found_before_a_reset_and_under_a_wrapper():
    envs = VecMonitor(VecEnv("2048", SLOTS))
    assert is_masking_supported(envs)
    assert not envs.has_attr("lives")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda envs: VecEnv("2048", copy=False), TypeError, "copy is fixed"),
        (lambda envs: VecEnv("2048", autoreset_mode="NextStep"), TypeError, "mode is fixed"),
        (lambda envs: VecEnv("2048", render_mode="ansi"), ValueError, "rgb_array"),
        (lambda envs: envs.get_images(), ValueError, "rgb_array"),
        (lambda envs: VecEnv("2048", rows=9), ValueError, "rows"),
        (lambda envs: VecEnv("2048").action_masks(), gymnasium.error.ResetNeeded, "reset"),
        (lambda envs: envs.step([0, 1, 2, 4]), ValueError, "4"),
        (lambda envs: envs.get_attr("lives"), AttributeError, "lives"),
        (lambda envs: envs.get_attr("render_mode", SLOTS), IndexError, "4"),
        (lambda envs: envs.set_attr("lives", 3), AttributeError, "lives"),
        (lambda envs: envs.env_method("jump"), AttributeError, "jump"),
        (lambda envs: envs.set_options({"rows": 5}), ValueError, "no options"),
    ],
)
def test_bad_calls_name_their_cause_and_change_nothing(call, error, cause):
    envs, untouched = started("2048")[0], started("2048")[0]
    with pytest.raises(error, match=cause):
        call(envs)
    assert np.array_equal(envs.step([LEFT] * SLOTS)[0], untouched.step([LEFT] * SLOTS)[0])


@pytest.mark.parametrize("one_hot", [False, True])
@pytest.mark.parametrize(("name", "options"), BOARD_GAMES + TETRIS_GAMES)
def test_maskable_ppo_learns_across_timeouts_with_legal_actions_only(name, options, one_hot):
    envs = VecMonitor(VecEnv(name, SLOTS, max_episode_steps=5, one_hot=one_hot, **options))
    policy = "MultiInputPolicy" if name == "tetris" else "MlpPolicy"
    model = MaskablePPO(policy, envs, n_steps=16, n_epochs=1, seed=0)
    before = model.policy.parameters_to_vector()
    model.learn(16 * SLOTS)
    assert not np.array_equal(model.policy.parameters_to_vector(), before)
    assert len(model.ep_info_buffer) >= 3 * SLOTS
    buffer = model.rollout_buffer
    assert np.take_along_axis(buffer.action_masks, buffer.actions.astype(int), axis=1).all()


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [(PPO, {"n_steps": 16}), (DQN, {"buffer_size": 64, "learning_starts": 16})],
)
def test_unmasked_algorithms_repeat_themselves(algorithm, settings):
    def weights(seed):
        envs = VecEnv("2048", SLOTS, max_episode_steps=5)
        model = algorithm("MlpPolicy", envs, seed=seed, **settings)
        return model.learn(16 * SLOTS).policy.parameters_to_vector()

    assert np.array_equal(weights(0), weights(0))


def test_evaluation_gives_the_games_own_scores():
    model = MaskablePPO("MlpPolicy", VecEnv("2048", SLOTS), seed=0)
    envs = VecMonitor(VecEnv("2048", 1))
    envs.seed(7)
    scores, lengths = evaluate_policy(model, envs, 1, return_episode_rewards=True)
    game = gridrules.make("2048", seed=7)
    while not game.is_over:
        action, _ = model.predict(game.board, action_masks=game.action_mask(), deterministic=True)
        game.step(int(action))
    assert (scores, lengths) == ([game.score], [game.moves])


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['stable_baselines3'] = None; import gridrules.sb3"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install "gridrules[sb3]"' in result.stderr.splitlines()[-1]


def test_docstring_example():
    results = doctest.testmod(gridrules.sb3, verbose=False)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("page", manual.pages("py", "sb3"))
def test_manual_example(page, tmp_path):
    manual.run_python(page, tmp_path, partners=True)


@pytest.mark.parametrize(
    ("game", "keywords"),
    [
        ("samegame", {}),
        ("2048", {"one_hot": True}),
        ("2048", {"mask_in_observation": True}),
        ("tetris", {}),
    ],
)
def test_a_model_learns_from_the_normalised_observations_that_it_saw(game, keywords):
    envs, seen = VecNormalize(started(game, max_episode_steps=2, **keywords)[0]), []
    is_dict = isinstance(envs.observation_space, gymnasium.spaces.Dict)
    policy = "MultiInputPolicy" if is_dict else "MlpPolicy"
    model = MaskablePPO(policy, envs, n_steps=3, batch_size=3 * SLOTS, n_epochs=1)
    model.policy.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    model.learn(3 * SLOTS)
    stored = model.rollout_buffer.observations
    for name, kept in stored.items() if is_dict else [(None, stored)]:
        acted_on = np.stack([step[name] if is_dict else step for step in seen], axis=1)
        assert (acted_on < 0).any()
        assert np.array_equal(kept, acted_on.reshape(kept.shape))


@pytest.mark.parametrize(
    ("title", "policy"), [("2048", "MlpPolicy"), ("Tetris", "MultiInputPolicy")]
)
def test_a_model_that_was_saved_with_uint8_observations_loads(title, policy, tmp_path):
    PPO(policy, gymnasium.make(f"gridrules/{title}-v0"), n_steps=64).save(tmp_path / "model")
    model = PPO.load(tmp_path / "model", env=VecEnv(title.lower()), n_epochs=1)
    assert model.learn(64).num_timesteps == 64
    with pytest.raises(ValueError, match="Observation spaces do not match"):
        PPO.load(tmp_path / "model", env=VecEnv("samegame"))


def test_the_action_space_samples_under_a_slots_mask():
    envs, _ = started("samegame")
    assert all(mask[envs.action_space.sample(mask)] for mask in envs.action_masks())


def test_training_example_reports_and_plots(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["train", "--steps", "60000", "--out", str(tmp_path)])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert re.search(r"trained policy: mean [1-9].* over 1,000 games", capsys.readouterr().out)
    with Image.open(tmp_path / "curve.png") as curve:
        assert curve.format == "PNG"


def test_observations_have_their_keys_in_the_order_of_the_space():
    envs = VecEnv("2048", SLOTS, mask_in_observation=True, max_episode_steps=1)
    first = envs.reset()
    stepped, _, _, infos = envs.step(np.zeros(SLOTS, int))
    for observation in (first, stepped, infos[0]["terminal_observation"]):
        assert list(observation) == list(envs.observation_space) == ["action_mask", "observation"]
