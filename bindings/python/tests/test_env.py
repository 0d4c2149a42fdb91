"""The single environment, and what it shares with the native batch: planes, frames and pickles."""

import copy
import doctest
import multiprocessing
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from test_vector_env import CASES, assert_same, started
from test_vector_env import make as make_vec

import gridrules
import gridrules.env
import gridrules.vector

PRESETS = [
    ("2048", {}),
    ("SameGame", {"preset": "basic"}),
    ("SameGame", {"preset": "standard"}),
    ("Tetris", {"preset": "basic"}),
    ("Tetris", {"preset": "research"}),
    ("Tetris", {"preset": "guideline"}),
    ("CrossClear", {}),
]
DUPLICATORS = [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


def make(title="2048", **keywords):
    return gymnasium.make(f"gridrules/{title}-v0", **keywords)


@pytest.mark.parametrize("one_hot", [False, True])
@pytest.mark.parametrize(("title", "options"), PRESETS)
def test_gymnasiums_checker_has_no_warning(title, options, one_hot):
    check_env(make(title, one_hot=one_hot, **options).unwrapped)


@pytest.mark.parametrize(("title", "options"), PRESETS)
def test_an_episode_is_the_game_of_its_seed(title, options):
    env = make(title, **options)
    env.reset(seed=7)
    _, info = env.reset()
    game = gridrules.make(title, seed=7, episode=1, **options)
    while not game.is_over:
        assert_same(info["action_mask"], game.action_mask())
        assert_same(env.unwrapped.action_masks(), game.action_mask())
        actions = game.legal_actions()
        action = actions[game.moves % len(actions)]
        _, reward, terminated, truncated, info = env.step(action)
        step = game.step(action)
        assert (reward, terminated, truncated) == (step.reward, step.is_over, False)
    assert info["action_mask"].all()
    assert env.unwrapped.action_masks().all()
    ours = env.unwrapped.game
    assert (ours.seed, ours.episode, ours.score, ours.moves) == (7, 1, game.score, game.moves)
    assert_same(ours.board, game.board)


def test_a_first_reset_with_no_seed_picks_one_that_can_be_used_again():
    env, other = make(), make()
    first = env.reset()
    other.reset()
    assert env.unwrapped.game.seed != other.unwrapped.game.seed
    assert_same(other.reset(seed=env.unwrapped.game.seed), first)


def test_playing_the_copy_of_a_game_leaves_the_environment_alone():
    env = make("Tetris").unwrapped
    env.reset(seed=np.uint64(3))
    env.game.step(gridrules.Tetris.DROP)
    assert env.game == gridrules.Tetris(seed=3)


def test_a_batch_gives_the_game_and_masks_of_each_slot():
    envs = make_vec("SameGame", 3)
    _, info = envs.reset(seed=4)
    assert_same(envs.action_masks(), info["action_mask"])
    assert envs.game(2) == gridrules.SameGame(seed=4, episode=2 << 32)
    with pytest.raises(ValueError, match="no slot 3"):
        envs.game(3)


@pytest.mark.parametrize("limit", ["max_episode_steps", "max_idle_steps"])
def test_limits_truncate(limit):
    env = make("SameGame", board=[[1, 2, 2]], **{limit: 3})
    for _ in range(2):
        env.reset()
        assert [env.step(0)[3] for _ in range(3)] == [False, False, True]


@pytest.mark.parametrize("title", ["2048", "Tetris"])
def test_what_the_user_holds_is_never_overwritten(title):
    env, held = make(title), []
    env.reset(seed=1)
    for action in [0, 1, 2, 3] * 3:
        result = env.step(action)
        assert [type(part) for part in result[1:4]] == [float, bool, bool]
        held.append((result, copy.deepcopy(result)))
    for result, kept in held:
        assert_same(result, kept)


def test_nothing_comes_before_a_reset_or_after_the_end():
    env = make("SameGame", board=[[1, 1]], render_mode="ansi").unwrapped
    for call in [lambda: env.step(0), lambda: env.game, env.action_masks, env.render]:
        with pytest.raises(ResetNeeded):
            call()
    env.reset()
    assert env.step(np.array(0))[2]
    with pytest.raises(ResetNeeded, match="no episode is in play"):
        env.step(0)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda env: env.step(4), ValueError, "^action 4 is out of range"),
        (lambda env: env.step(-1), ValueError, "out of range"),
        (lambda env: env.step(1.0), TypeError, "float"),
        (lambda env: env.step(True), TypeError, "bool"),
        (lambda env: env.step([1]), TypeError, "list"),
        (lambda env: env.reset(seed=-1), ValueError, "seed"),
        (lambda env: env.reset(seed=2**64), ValueError, "seed"),
        (lambda env: env.reset(seed=[1]), TypeError, "seed"),
        (lambda env: env.reset(options={"level": 2}), ValueError, "no option 'level'"),
    ],
)
def test_bad_input_changes_nothing(call, error, cause):
    env = make().unwrapped
    env.reset(seed=5)
    with pytest.raises(error, match=cause):
        call(env)
    assert env.game == gridrules.Game2048(seed=5)
    assert env.np_random_seed == 5


@pytest.mark.parametrize("name", ["num_envs", "num_threads", "autoreset_mode", "copy"])
def test_a_batchs_keywords_are_refused(name):
    with pytest.raises(ValueError, match=f"{name} is a keyword of the native vector"):
        make(**{name: 1})


def assert_plays_alike(envs, expected, turns):
    """Holds a native batch to one of Gymnasium's vectorisers, through at least one ending."""
    seeds = [0, 9, 2**64 - 1]
    assert envs.observation_space == expected.observation_space
    assert envs.action_space == expected.action_space
    assert_same(envs.reset(seed=seeds), expected.reset(seed=seeds))
    envs.action_space.seed(0)
    endings = 0
    for turn in range(turns):
        actions = envs.random_actions() if turn % 10 < 6 else envs.action_space.sample()
        result = envs.step(actions)
        assert_same(result, expected.step(actions))
        ended = result[2] | result[3]
        endings += ended.sum()
        if envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
            observations, info = envs.reset(options={"reset_mask": ended})
            their_observations, their_info = expected.reset(options={"reset_mask": ended})
            assert_same(observations, their_observations)
            # Gymnasium leaves the other slots' masks blank, where ours stay usable.
            assert_same(info["action_mask"][ended], their_info["action_mask"][ended])
            assert_same(info["action_mask"], np.stack(expected.call("action_masks")))
    assert endings > 0


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("one_hot", [False, True])
@pytest.mark.parametrize(("title", "options", "limits"), CASES)
def test_the_batch_equals_the_sync_vectoriser(title, options, limits, one_hot, mode):
    keywords = {"one_hot": one_hot, **options, **limits}
    expected = make_vec(
        title, 3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **keywords
    )
    assert_plays_alike(make_vec(title, 3, autoreset_mode=mode, **keywords), expected, 120)


def test_the_batch_equals_the_async_vectoriser():
    keywords = {"preset": "research", "rows": 6, "cols": 4}
    expected = make_vec(
        "Tetris", 3, vectorization_mode="async", vector_kwargs={"context": "spawn"}, **keywords
    )
    try:
        assert_plays_alike(make_vec("Tetris", 3, **keywords), expected, 40)
    finally:
        expected.close()


def test_planes_come_first_and_the_empty_one_leads():
    planes, _ = make("SameGame", board=[[0, 2], [1, 1]], colors=2, one_hot=True).reset()
    assert planes.dtype == np.uint8
    assert planes.tolist() == [[[1, 0], [0, 0]], [[0, 0], [1, 1]], [[0, 1], [0, 0]]]


@pytest.mark.parametrize(("title", "options"), PRESETS)
def test_planes_are_the_board_one_hot(title, options):
    plain, hot = started(title, **options), started(title, one_hot=True, **options)
    for _ in range(60):
        actions = plain.random_actions()
        boards, planes = plain.step(actions)[0], hot.step(actions)[0]
        assert planes in hot.observation_space
        if title == "Tetris":
            assert_same(planes["state"], boards["state"])
            boards, planes = boards["board"], planes["board"]
        assert np.array_equal(planes, np.eye(planes.shape[1])[boards].transpose(0, 3, 1, 2))


@pytest.mark.parametrize(
    ("mode", "draw"),
    [("ansi", lambda game: game.render(color=True)), ("rgb_array", gridrules.Game.draw)],
)
def test_frames_show_each_slots_game(mode, draw):
    games = [gridrules.Game2048(seed=seed) for seed in (1, 2)]
    env, envs = make(render_mode=mode), make_vec(num_envs=2, render_mode=mode)
    env.reset(seed=1)
    envs.reset(seed=[1, 2])
    assert_same(env.render(), draw(games[0]))
    assert_same(envs.render(), tuple(map(draw, games)))
    assert env.metadata["render_fps"] == envs.metadata["render_fps"] > 0


def test_without_a_render_mode_there_is_no_frame():
    assert make().unwrapped.render() is None
    assert started().render() is None


@pytest.mark.parametrize("duplicate", DUPLICATORS)
@pytest.mark.parametrize(("title", "options"), PRESETS)
def test_a_copied_environment_goes_on_alike(title, options, duplicate):
    env = make(title, step_ms=130, max_episode_steps=25, **options)
    assert_same(duplicate(env).reset(seed=3), env.reset(seed=3))
    env.action_space.seed(0)

    def play(env, turns):
        results = []
        for _ in range(turns):
            mask = env.unwrapped.action_masks().astype(np.int8)
            results.append(env.step(env.action_space.sample(mask)))
            if any(results[-1][2:4]):
                results.append(env.reset())
        return results

    play(env, 10)
    twin = duplicate(env)
    assert_same(play(twin, 40), play(env, 40))
    assert twin.np_random.random() == env.np_random.random()


def rollout(envs, turns):
    results = []
    for _ in range(turns):
        results.append(envs.step(envs.random_actions()))
        ended = results[-1][2] | results[-1][3]
        if envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
            results.append(envs.reset(options={"reset_mask": ended}))
    return results


@pytest.mark.parametrize("duplicate", DUPLICATORS)
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("title", "options", "limits"), CASES)
def test_a_copied_batch_goes_on_alike(title, options, limits, mode, duplicate):
    envs = started(title, 8, autoreset_mode=mode, one_hot=True, **options, **limits)
    for _ in range(4):
        twin = duplicate(envs)
        assert_same(rollout(twin, 17), rollout(envs, 17))
    assert_same(twin.reset(), envs.reset())


def test_a_copied_batch_still_waits_for_its_resets():
    envs = make_vec(num_envs=2, autoreset_mode=AutoresetMode.DISABLED, max_episode_steps=1)
    with pytest.raises(ResetNeeded, match="first"):
        copy.deepcopy(envs).step([0, 0])
    envs.reset(seed=0)
    envs.step([0, 0])
    envs.reset(options={"reset_mask": [True, False]})
    with pytest.raises(ResetNeeded, match="slot 1"):
        copy.deepcopy(envs).step([0, 0])


def send_rollout(envs, connection):
    connection.send(rollout(envs, 3))


# Forking while the batch's threads are alive is the point, and Python 3.12 warns of it.
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_threaded_batch_goes_on_in_a_child_process(method):
    envs = started(num_envs=32768, num_threads=2)
    rollout(envs, 3)
    context = multiprocessing.get_context(method)
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=send_rollout, args=(envs, sender), daemon=True)
    child.start()
    sender.close()
    assert receiver.poll(120), "the child hangs"
    assert_same(receiver.recv(), rollout(envs, 3))
    child.join()
    assert child.exitcode == 0


@pytest.mark.parametrize("module", [gridrules.env, gridrules.vector])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(module, verbose=False)
    assert failed == 0 < attempted


def test_a_submodule_is_imported_on_first_use():
    program = """
import sys, gridrules
assert not {"gridrules.vector", "gridrules.env", "jax", "torch", "pettingzoo"} & sys.modules.keys()
assert gridrules.vector.VectorEnv and gridrules.env.Env and not hasattr(gridrules, "vectors")
sys.modules["stable_baselines3"] = None
gridrules.sb3
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "gridrules.sb3 needs the extra" in result.stderr.splitlines()[-1]


def test_the_action_space_samples_under_the_mask():
    env = gymnasium.make("gridrules/SameGame-v0", rows=3, cols=4)
    mask = env.reset(seed=1)[1]["action_mask"]
    assert (mask.dtype, env.action_space) == (bool, gymnasium.spaces.Discrete(12))
    space = pickle.loads(pickle.dumps(env.action_space))
    space.seed(0)
    assert {space.sample(mask) for _ in range(200)} == set(env.unwrapped.game.legal_actions())


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
@pytest.mark.parametrize("mask_dtype", ["bool", "int8"])
@pytest.mark.parametrize("form", [np.asarray, tuple])
def test_a_batchs_action_space_samples_under_the_masks(mode, mask_dtype, form):
    envs = gymnasium.make_vec("gridrules/SameGame-v0", 3, mode, mask_dtype=mask_dtype)
    masks = envs.reset(seed=1)[1]["action_mask"]
    envs.action_space.seed(0)
    drawn = np.array([envs.action_space.sample(form(masks)) for _ in range(30)])
    assert masks[range(3), drawn].all()
    assert len(np.unique(drawn)) > 3
    envs.step(drawn[0])


def limited_by_keyword():
    return gymnasium.make("gridrules/2048-v0", max_episode_steps=5, episode_stats=True)


def limited_by_spec():
    return gymnasium.make(limited_by_keyword().spec)


@pytest.mark.parametrize("make", [limited_by_keyword, limited_by_spec])
def test_the_statistics_see_makes_time_limit(make):
    env = make()
    for seed in range(2):
        info = env.reset(seed=seed)[1]
        for _ in range(5):
            assert "episode" not in info
            *_, truncated, info = env.step(info["action_mask"].argmax())
        assert truncated
        assert (info["episode"]["l"], info["episode"]["r"]) == (5, env.unwrapped.game.score)


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_a_batchs_statistics_see_the_time_limit(mode):
    envs = gymnasium.make_vec("gridrules/2048-v0", 2, mode, max_episode_steps=1, episode_stats=True)
    envs.reset(seed=1)
    assert envs.step([0, 1])[-1]["episode"]["l"].tolist() == [1, 1]
