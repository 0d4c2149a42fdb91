"""The native vector environment, held against single games and Gymnasium's own vectoriser."""

import weakref
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

import gridrules

FALLING = 8

# Small boards and short limits, so that many episodes end in each way.
CASES = [
    ("2048", {}, {"max_episode_steps": 60}),
    ("2048", {"rows": 2, "cols": 3}, {"max_idle_steps": 2}),
    ("SameGame", {"rows": 2, "cols": 2, "colors": 4}, {}),
    ("SameGame", {"preset": "standard", "rows": 5, "cols": 6}, {"max_idle_steps": 3}),
    ("Tetris", {}, {"step_ms": 300}),
    ("Tetris", {}, {"max_idle_steps": 6}),
    ("Tetris", {"preset": "research", "rows": 6, "cols": 4}, {"max_idle_steps": 2}),
    ("Tetris", {"preset": "guideline", "level": 9}, {"step_ms": 300, "max_idle_steps": 12}),
    ("CrossClear", {"rows": 5, "cols": 7, "colors": 3}, {"step_ms": 30_000}),
]


def make(title="2048", num_envs=4, **keywords):
    return gymnasium.make_vec(f"gridrules/{title}-v0", num_envs=num_envs, **keywords)


def started(title="2048", num_envs=4, **keywords):
    envs = make(title, num_envs, **keywords)
    envs.reset(seed=1)
    return envs


def assert_same(ours, expected):
    assert data_equivalence(ours, expected, exact=True), f"{ours}\n!=\n{expected}"


class OneGame(gymnasium.Env):
    """The -v0 contract, written plainly over a single game. It observes the board alone."""

    def __init__(self, title, options, first_episode, **limits):
        self.title, self.options, self.first_episode = title, options, first_episode
        self.limits = {"step_ms": 0, "max_episode_steps": None, "max_idle_steps": 1000, **limits}
        game = gridrules.make(title, **options)
        self.observation_space = gymnasium.spaces.Box(0, 255, game.board.shape, np.uint8)
        self.action_space = gymnasium.spaces.Discrete(game.num_actions)

    def reset(self, *, seed=None, options=None):
        if seed is not None:
            self.seed, self.episode = seed, self.first_episode - 1
        self.game, self.steps, self.idle_steps = None, 0, 0
        while self.game is None or self.game.is_over:
            self.episode += 1
            self.game = gridrules.make(
                self.title, seed=self.seed, episode=self.episode, **self.options
            )
        return self.observation(), self.info()

    def step(self, action):
        score, board = self.game.score, self.game.board
        self.game.step(action)
        self.game.advance(self.limits["step_ms"])
        self.steps += 1
        self.idle_steps = self.idle_steps + 1 if np.array_equal(board, self.game.board) else 0
        truncated = (
            self.steps == self.limits["max_episode_steps"]
            or self.idle_steps == self.limits["max_idle_steps"]
        )
        reward = self.game.score - score
        return self.observation(), reward, self.game.is_over, truncated, self.info()

    def observation(self):
        board = self.game.board.copy()
        for row, col in getattr(self.game, "piece_cells", []):
            if row >= 0:
                board[row, col] = FALLING
        return board

    def info(self):
        return {"action_mask": self.game.action_mask() | self.game.is_over}


def boards_only(result):
    """Drops Tetris's state, which has a test of its own."""

    def board(observation):
        return observation["board"] if isinstance(observation, dict) else observation

    observations, *middle, info = result
    for slot, final in enumerate(info.get("final_obs", [])):
        info["final_obs"][slot] = board(final)
    return (board(observations), *middle, info)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("own_seeds", [False, True])
@pytest.mark.parametrize(("title", "options", "limits"), CASES)
def test_batch_equals_gymnasiums_vectoriser_over_single_games(
    title, options, limits, own_seeds, mode
):
    size = 5
    seeds = [0, 9, 9, 2**64 - 1, 4] if own_seeds else [7] * size
    singles = [OneGame(title, options, 0 if own_seeds else i << 32, **limits) for i in range(size)]
    expected = SyncVectorEnv([lambda one=one: one for one in singles], autoreset_mode=mode)
    envs = make(title, size, autoreset_mode=mode, **options, **limits)
    assert envs.metadata["autoreset_mode"] is mode
    assert envs.action_space == expected.action_space
    assert_same(boards_only(envs.reset(seed=seeds if own_seeds else 7)), expected.reset(seed=seeds))

    envs.action_space.seed(0)
    endings = 0
    for turn in range(150):
        actions = envs.random_actions() if turn % 10 < 6 else envs.action_space.sample()
        result = envs.step(actions)
        assert result[0] in envs.observation_space
        assert_same(boards_only(result), expected.step(actions))
        ended = result[2] | result[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            boards, info = boards_only(envs.reset(options={"reset_mask": ended}))
            assert_same(boards, expected.reset(options={"reset_mask": ended})[0])
            assert_same(info["action_mask"], np.stack([s.info()["action_mask"] for s in singles]))
        assert envs.seeds.tolist() == seeds
        assert envs.episodes.tolist() == [single.episode for single in singles]
        assert envs.scores.tolist() == [single.game.score for single in singles]
    assert endings >= size


def test_each_game_is_registered():
    ids = {name for name in gymnasium.registry if name.startswith("gridrules/")}
    titles = [*(title for title, _, _ in CASES), "TetrisPlacements", "TetrisVersus"]
    assert ids == {f"gridrules/{title}-v0" for title in titles}


def test_tetris_observes_its_state_beside_the_board():
    envs = make("Tetris", 3, autoreset_mode="SameStep", max_episode_steps=2)
    observations, _ = envs.reset(seed=5)
    pieces = observations["state"][:, [0, 4]].tolist()
    # A piece spawns unturned at row 1, column 4.
    assert observations["state"][:, 1:4].tolist() == [[0, 1, 4]] * 3
    assert envs.step([0, 1, 2])[0]["state"][:, 1:4].tolist() == [[0, 1, 3], [0, 1, 5], [1, 1, 4]]
    finals = envs.step([3, 3, 3])[4]["final_obs"]
    assert all(final in envs.single_observation_space for final in finals)
    assert [final["state"][0] for final in finals] == [preview for _, preview in pieces]


def test_a_seed_starts_at_deal_0_and_no_seed_deals_the_next():
    envs = make(num_envs=2)
    first = envs.reset(seed=0)
    envs.reset()
    assert envs.episodes.tolist() == [1, 2**32 + 1]
    assert_same(envs.reset(seed=np.int64(0)), first)
    envs.reset(seed=[None, 8])
    assert (envs.seeds.tolist(), envs.episodes.tolist()) == ([0, 8], [1, 0])
    envs.reset(seed=3, options={"reset_mask": [False, True]})
    assert (envs.seeds.tolist(), envs.episodes.tolist()) == ([0, 3], [1, 2**32])


def test_a_first_reset_with_no_seed_picks_one_that_can_be_used_again():
    envs, other = make(), make()
    first = envs.reset()
    other.reset()
    assert envs.seeds[0] != other.seeds[0]
    assert_same(other.reset(seed=envs.seeds[0]), first)


@pytest.mark.parametrize(("title", "options", "limits"), CASES)
def test_results_depend_on_neither_threads_nor_size(title, options, limits):
    # So many that even the smallest boards are worth waking a thread for.
    small, large, threaded = (
        started(title, size, num_threads=threads, **options, **limits)
        for size, threads in [(7, 1), (40_000, 1), (40_000, 2)]
    )
    for _ in range(12):
        actions = large.random_actions()
        arrays = arrays_of(large.step(actions))
        assert_same(arrays_of(threaded.step(actions)), arrays)
        assert_same(arrays_of(small.step(actions[:7])), [array[:7] for array in arrays])


def test_an_idle_policy_is_truncated_at_1000_steps():
    envs = started("SameGame", 1, board=[[1, 2, 2]])
    assert [envs.step([0])[3][0] for _ in range(1000)] == [False] * 999 + [True]


@pytest.mark.parametrize("title", ["2048", "SameGame", "Tetris", "CrossClear"])
def test_random_actions_are_legal_and_repeat(title):
    envs = make(title, 64)
    _, info = envs.reset(seed=2)
    actions = envs.random_actions()
    assert actions in envs.action_space
    assert info["action_mask"][np.arange(64), actions].all()
    assert not np.array_equal(envs.random_actions(), actions)
    assert_same(envs.random_actions(seed=2), actions)
    envs.reset(seed=2)
    assert_same(envs.random_actions(), actions)


@pytest.mark.parametrize(
    "actions",
    [
        *(np.arange(4).astype(kind) for kind in [*np.typecodes["AllInteger"], ">i4"]),
        np.array([3, 2, 1, 0])[::-1],
        np.array([0, 9, 1, 9, 2, 9, 3, 9])[::2],
        np.frombuffer(b"\0" + np.arange(4, dtype=np.int64).tobytes(), np.int64, offset=1),
        (0, 1, 2, 3),
        range(4),
        list(np.arange(4)),
    ],
)
def test_actions_come_as_any_integers(actions):
    assert_same(started().step(actions), started().step([0, 1, 2, 3]))


@pytest.mark.parametrize(
    ("actions", "error", "cause"),
    [
        ([0, 1, 2], ValueError, "4 slots, but there are 3"),
        (np.zeros((4, 1), int), ValueError, "shape"),
        (0, ValueError, "shape"),
        ([0, 1, 2, 4], ValueError, "slot 3: action 4 is out of range"),
        ([0, 1, 2, -1], ValueError, "out of range"),
        ([0, 1, 2, 2**200], ValueError, "out of range"),
        (np.array([0, 1, 2, -1], np.int8), ValueError, "action -1 is out of range"),
        (np.array([0, 1, 2, 2**16]), ValueError, "out of range"),
        (np.array([0, 1, 2, 2**63], np.uint64), ValueError, "out of range"),
        (np.zeros(4), TypeError, "float64"),
        (np.ones(4, bool), TypeError, "bool"),
        ([0, 1, 2, 3.0], TypeError, "float"),
        ([0, 1, 2, True], TypeError, "bool"),
        ([[0], [1], [2], [3]], ValueError, "shape"),
        ("0123", TypeError, "integers"),
        (None, TypeError, "integers"),
        (np.broadcast_to(np.uint8(0), 10**12), ValueError, "at most 1048576 slots"),
        (range(10**12), ValueError, "at most 1048576 slots"),
    ],
)
def test_bad_actions_move_no_slot(actions, error, cause):
    envs = started()
    with pytest.raises(error, match=cause):
        envs.step(actions)
    assert_same(envs.step([3, 2, 1, 0]), started().step([3, 2, 1, 0]))


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"seed": -1}, ValueError, "seed"),
        ({"seed": 2**64}, ValueError, "seed"),
        ({"seed": 1.0}, TypeError, "seed"),
        ({"seed": [5, 6]}, ValueError, "2 seeds"),
        ({"seed": range(10**12)}, ValueError, "1000000000000 seeds"),
        ({"seed": np.broadcast_to(0, 10**12)}, ValueError, "1000000000000 seeds"),
        ({"seed": np.zeros((4, 2), int)}, TypeError, "seed"),
        ({"seed": [5, 6, 7, "8"]}, TypeError, "seed"),
        ({"options": {"mask": [True] * 4}}, ValueError, "no option 'mask'"),
        ({"options": {"reset_mask": [1, 0, 0, 0]}}, TypeError, "bools"),
        ({"options": {"reset_mask": [True]}}, ValueError, "shape"),
        ({"options": {"reset_mask": [False] * 4}}, ValueError, "at least one"),
    ],
)
def test_a_bad_reset_changes_nothing(keywords, error, cause):
    envs = started()
    with pytest.raises(error, match=cause):
        envs.reset(**keywords)
    assert_same(envs.step([3, 2, 1, 0]), started().step([3, 2, 1, 0]))


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"num_envs": 0}, ValueError, "slots"),
        ({"num_envs": 2**40}, ValueError, "slots"),
        ({"num_envs": 2.0}, TypeError, "num_envs"),
        ({"num_threads": 0}, ValueError, "threads"),
        ({"step_ms": -1}, ValueError, "step_ms"),
        ({"max_episode_steps": 0}, ValueError, "max_episode_steps"),
        ({"max_idle_steps": 2**32}, ValueError, "max_idle_steps .* over 32 bits"),
        ({"step_ms": 2**64}, ValueError, "step_ms .* over 64 bits"),
        ({"one_hot": 1}, TypeError, "one_hot must be True or False"),
        ({"copy": None}, TypeError, "copy must be True or False"),
        ({"autoreset_mode": None}, TypeError, "autoreset_mode must be"),
        ({"autoreset_mode": "never"}, ValueError, "autoreset_mode"),
        ({"render_mode": "human"}, ValueError, "render_mode"),
        ({"seed": 3}, ValueError, "reset"),
        ({"rows": 9}, ValueError, "rows"),
        ({"colour": 3}, ValueError, "colour"),
        ({"board": [[1, 2], [3, 4]]}, ValueError, "over from the start"),
    ],
)
def test_bad_settings_are_refused(keywords, error, cause):
    with pytest.raises(error, match=cause):
        make(**keywords)


def test_nothing_comes_before_a_whole_reset():
    envs = make(num_envs=2)
    for call in [
        lambda: envs.step([0, 0]),
        lambda: envs.reset(options={"reset_mask": [True, False]}),
        lambda: envs.seeds,
        envs.random_actions,
    ]:
        with pytest.raises(ResetNeeded):
            call()


def test_without_autoreset_an_ended_slot_must_be_reset():
    envs = started(num_envs=2, autoreset_mode=AutoresetMode.DISABLED, max_episode_steps=1)
    envs.step([0, 0])
    envs.reset(options={"reset_mask": [True, False]})
    with pytest.raises(ResetNeeded, match="slot 1"):
        envs.step([0, 0])
    envs.reset(options={"reset_mask": [False, True]})
    assert envs.step([0, 0])[3].all()


def arrays_of(result):
    observations, *middle, info = result
    boards = observations.values() if isinstance(observations, dict) else [observations]
    return [*boards, *middle, *info.values()]


@pytest.mark.parametrize("title", ["2048", "Tetris"])
@pytest.mark.parametrize("hold", [lambda array: array, lambda array: array[1:][::2], memoryview])
def test_what_the_user_holds_is_never_overwritten(title, hold):
    envs = started(title, 16)
    held = []
    for _ in range(100):
        holders = [hold(array) for array in arrays_of(envs.step(envs.random_actions()))]
        held += [(holder, np.array(holder)) for holder in holders]
    assert all(np.array_equal(holder, copy) for holder, copy in held)


@pytest.mark.parametrize("title", ["2048", "Tetris"])
@pytest.mark.parametrize("depth", range(4))
def test_final_observations_that_the_user_holds_are_never_overwritten(title, depth):
    envs, held = started(title, autoreset_mode="SameStep", max_episode_steps=1), []
    for _ in range(20):
        finals = envs.step(envs.random_actions())[4]["final_obs"]
        board = finals[1]["board"] if title == "Tetris" else finals[1]
        holder = [finals, finals[1], board, board[1:]][depth]
        held.append((holder, deepcopy(holder)))
    assert all(data_equivalence(holder, kept, exact=True) for holder, kept in held)


@pytest.mark.parametrize("title", ["2048", "Tetris"])
@pytest.mark.parametrize(
    "change",
    [
        lambda finals, parts: finals.fill("anything"),
        lambda finals, parts: finals.fill(finals[0]),
        lambda finals, parts: [part.resize(1, refcheck=False) for part in parts],
        lambda finals, parts: [part.setflags(write=False) for part in parts],
        lambda finals, parts: finals.put(0, {"board": np.zeros((20, 10)), "state": None}),
        lambda finals, parts: isinstance(finals[0], dict) and finals[0].update(more=1),
    ],
)
def test_final_observations_that_the_user_has_changed_do_not_spoil_later_ones(title, change):
    envs, untouched = (started(title, autoreset_mode="SameStep", max_episode_steps=1) for _ in "ab")
    for action in range(4):
        info = envs.step([action] * 4)[4]
        assert_same(info, untouched.step([action] * 4)[4])
        first = info["final_obs"][0]
        change(info["final_obs"], first.values() if title == "Tetris" else [first])
        info["final_info"]["action_mask"].fill(True)
        del info, first


@pytest.mark.parametrize(
    "change",
    [
        dict.clear,
        lambda info: info.update(more=1),
        lambda info: info.update(dict.fromkeys(info, 0)),
    ],
)
def test_each_slots_info_for_stable_baselines_is_its_own(change):
    batch, held = started()._batch, []
    for _ in range(5):
        infos = batch.running_infos()
        assert [info["TimeLimit.truncated"] is False for info in infos] == [True] * 4
        assert [len(info) for info in infos] == [1] * 4
        change(infos[1])
        held.append(infos[0])
    assert len(set(map(id, held))) == 5


def test_a_weak_reference_sees_no_later_step():
    envs = started()
    weak = weakref.ref(envs.step([0] * 4)[0])
    assert envs.step([1] * 4)[0] is not weak()


def test_dropped_arrays_are_used_again():
    envs = started()
    address = envs.step([0] * 4)[0].ctypes.data
    would_take_freed_memory = [np.zeros((4, 4, 4), np.uint8) for _ in range(16)]
    assert envs.step([1] * 4)[0].ctypes.data == address
    assert all(array.ctypes.data != address for array in would_take_freed_memory)


def test_copy_false_overwrites_observations_but_not_rewards():
    envs = started(copy=False)
    first, second = envs.step([0] * 4), envs.step([1] * 4)
    assert second[0] is first[0]
    assert second[4]["action_mask"] is first[4]["action_mask"]
    assert second[1] is not first[1]


# Newer NumPy deprecates setting these attributes, but still allows it.
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda array: array.fill(0),
        lambda array: array.resize(1, refcheck=False),
        lambda array: array.setflags(write=False),
        lambda array: setattr(array, "shape", (2, -1)),
        lambda array: setattr(array, "dtype", f"i{array.itemsize}"),
        lambda array: setattr(array, "strides", (0,) * array.ndim),
    ],
)
def test_arrays_that_the_user_has_changed_do_not_spoil_later_steps(change, copy):
    envs, untouched = started(copy=copy), started()
    for action in [0, 1, 2, 3] * 3:
        result = envs.step([action] * 4)
        assert_same(result, untouched.step([action] * 4))
        for array in arrays_of(result):
            assert array.flags.writeable
            change(array)


def test_gymnasiums_wrappers_work():
    envs = make("Tetris", 8, max_episode_steps=20)
    wrapped = wrappers.DictInfoToList(
        wrappers.RecordEpisodeStatistics(wrappers.FlattenObservation(envs))
    )
    wrapped.reset(seed=0)
    for _ in range(20):
        observations, _, _, truncated, infos = wrapped.step([0] * 8)
    assert observations.shape == (8, 20 * 10 + 5)
    assert truncated.all()
    assert [info["episode"]["l"] for info in infos] == [20] * 8
    assert all(info["action_mask"].shape == (5,) for info in infos)
    wrapped.close()
    assert envs.closed


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.FlattenObservation,
        wrappers.NormalizeObservation,
        wrappers.NormalizeReward,
        lambda envs: wrappers.ClipReward(envs, 0, 4),
        lambda envs: wrappers.DtypeObservation(envs, np.float32),
        lambda envs: wrappers.ReshapeObservation(envs, (1, 4, 4)),
        lambda envs: wrappers.TransformAction(envs, lambda actions: 3 - actions),
        lambda envs: wrappers.TransformObservation(envs, lambda boards: boards // 2),
        lambda envs: wrappers.TransformReward(envs, np.log1p),
    ],
)
def test_a_wrapper_gives_what_it_gives_over_gymnasiums_vectoriser(wrap):
    ours = wrap(make(max_episode_steps=9))
    expected = wrap(make(max_episode_steps=9, vectorization_mode="sync"))
    assert_same(ours.reset(seed=[5, 6, 7, 8]), expected.reset(seed=[5, 6, 7, 8]))
    for actions in np.random.default_rng(0).integers(4, size=(30, 4)):
        assert_same(ours.step(actions), expected.step(actions))
