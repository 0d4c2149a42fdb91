"""`gridrules.Model` takes arrays as people have them, and agrees with games and batches."""

import dataclasses
import pickle
import signal
import threading

import numpy as np
import pytest

import gridrules
from gridrules import _host_calls
from gridrules.vector import VectorEnv

SPECS = [
    "2048",
    "2048(rows=3,cols=5)",
    "samegame(preset=standard,rows=6,cols=5,colors=3)",
    "tetris",
    "tetris(preset=research,rows=8,cols=6)",
    "tetris(preset=guideline)",
    "tetris(preset=guideline,rules=league,chain=6)",
    "crossclear(rows=5,cols=7,colors=3)",
]
each_spec = pytest.mark.parametrize("spec", SPECS)
MODEL = gridrules.Model("2048")
BOARDS = MODEL.deal(range(6)).boards


def in_play(spec, slots=19, steps=25):
    envs = VectorEnv(spec, slots)
    envs.reset(seed=3)
    for _ in range(steps):
        envs.step(envs.random_actions())
    return envs


def assert_same_record(ours, expected):
    np.testing.assert_equal(dataclasses.asdict(ours), dataclasses.asdict(expected))


def take(states, index):
    return None if states is None else states[index]


@each_spec
def test_afterstates_are_those_of_each_slots_position(spec):
    envs, model = in_play(spec), gridrules.Model(spec)
    now = envs.positions()
    after = model.afterstates(now.boards, states=now.states)
    assert np.array_equal(model.action_masks(now.boards, states=now.states), after.legal)
    for slot in range(envs.num_envs):
        position = envs.game(slot).position
        assert model.position(now.boards[slot], state=take(now.states, slot)) == position
        assert np.flatnonzero(after.legal[slot]).tolist() == position.legal_actions()
        for action in position.legal_actions():
            one = position.afterstate(action)
            assert np.array_equal(after.boards[slot, action], one.board)
            assert after.rewards[slot, action] == one.reward
    assert not after.boards[~after.legal].any()
    assert not after.rewards[~after.legal].any()

    whole, light = envs.afterstates(boards=True), envs.afterstates()
    for name in ["legal", "boards", "states", "rewards"]:
        np.testing.assert_equal(getattr(whole, name), getattr(after, name))
    assert light.boards is None
    assert light.states is None
    assert np.array_equal(light.rewards, after.rewards)


@each_spec
def test_children_are_the_distinct_legal_afterstates(spec):
    envs, model = in_play(spec), gridrules.Model(spec)
    now = envs.positions()
    after = model.afterstates(now.boards, states=now.states)
    children = model.children(now.boards, states=now.states)
    assert list(zip(children.parents, children.actions, strict=True)) == [
        (slot, action)
        for slot in range(envs.num_envs)
        for action in envs.game(slot).position.distinct_actions()
    ]
    index = children.parents, children.actions
    assert np.array_equal(children.boards, after.boards[index])
    assert np.array_equal(children.rewards, after.rewards[index])
    np.testing.assert_equal(children.states, take(after.states, index))


@each_spec
def test_a_step_is_an_afterstate_and_one_of_its_outcomes(spec):
    now, model = in_play(spec).positions(), gridrules.Model(spec)
    after = model.children(now.boards, states=now.states)
    chances = model.chances(after.boards, states=after.states)
    assert chances.sum(axis=1) == pytest.approx(1)
    # The word 0 draws the first outcome that is possible.
    first = model.apply(after.boards, (chances > 0).argmax(axis=1), states=after.states)
    words = np.zeros(len(chances), np.uint32)
    states = take(now.states, after.parents)
    stepped = model.step(now.boards[after.parents], after.actions, words, states=states)
    assert_same_record(stepped, dataclasses.replace(first, rewards=after.rewards))


@each_spec
def test_no_boards_give_empty_arrays(spec):
    model = gridrules.Model(spec)
    none = model.deal([])
    boards, states = none.boards, none.states
    assert boards.shape == (0, model.rows, model.cols)
    assert model.action_masks(boards, states=states).shape == (0, model.num_actions)
    assert model.afterstates(boards, states=states).legal.shape == (0, model.num_actions)
    assert model.children(boards, states=states).boards.shape == boards.shape
    assert model.chances(boards, states=states).shape == (0, model.num_outcomes)
    assert model.rollouts(boards, 3, states=states).shape == (0, 3)
    assert_same_record(model.apply(boards, [], states=states), none)
    assert_same_record(model.step(boards, [], [], states=states), none)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


@pytest.mark.parametrize(
    "form",
    [
        read_only,
        np.asfortranarray,
        np.ndarray.tolist,
        Tensor,
        lambda array: np.repeat(array, 2, axis=0)[::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: array.astype(">i8"),
        lambda array: np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(
            array.shape
        ),
    ],
)
def test_arrays_of_any_layout_and_integer_type(form):
    model, now = gridrules.Model("tetris"), in_play("tetris", 6).positions()
    given = now.boards, np.arange(6) % 5, np.arange(6, dtype=np.uint32) << 29
    expected = model.step(*given, states=now.states)
    assert_same_record(model.step(*map(form, given), states=form(now.states)), expected)


def with_cell(value, dtype=np.int64):
    boards = BOARDS.astype(dtype)
    boards[4, 1, 2] = value
    return boards


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: MODEL.afterstates(with_cell(200)), ValueError, "board 4"),
        (lambda: MODEL.afterstates(with_cell(256)), ValueError, r"boards\[4"),
        (lambda: MODEL.afterstates(with_cell(-1)), ValueError, r"boards\[4"),
        (lambda: MODEL.afterstates(with_cell(1, float)), TypeError, "integers"),
        (lambda: MODEL.afterstates(BOARDS[0]), ValueError, r"\(n, 4, 4\)"),
        (lambda: MODEL.afterstates(BOARDS, states=np.zeros((6, 1), int)), ValueError, "None"),
        (lambda: MODEL.step(BOARDS, [0] * 5, [0] * 6), ValueError, "actions"),
        (lambda: MODEL.step(BOARDS, [0, 0, 4, 0, 0, 0], [0] * 6), ValueError, "board 2"),
        (lambda: MODEL.step(BOARDS, [0] * 6), ValueError, "words"),
        (lambda: MODEL.step(BOARDS, [0] * 6, [2**32] * 6), ValueError, "words"),
        (lambda: MODEL.apply(BOARDS, [32] * 6), ValueError, "board 0 cannot have the outcome 32"),
        (lambda: MODEL.rollouts(BOARDS, -1), ValueError, "count"),
        (lambda: MODEL.rollouts(BOARDS, 2**31), ValueError, "2 GiB"),
        (lambda: MODEL.children(np.broadcast_to(BOARDS[0], (2**40, 4, 4))), ValueError, "2 GiB"),
        (lambda: MODEL.deal(range(10**12)), ValueError, "too long"),
        (
            lambda: gridrules.Model("tetris").children(np.zeros((1, 20, 10), int)),
            ValueError,
            "state",
        ),
        (lambda: gridrules.Model("chess"), ValueError, "chess"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_floating_tile_names_its_board():
    with pytest.raises(ValueError, match="board 1"):
        gridrules.Model("samegame", rows=2, cols=2).children([[[1, 1], [2, 2]], [[1, 1], [0, 2]]])


def test_rollouts_repeat_themselves_and_stop_at_max_moves():
    points = MODEL.rollouts(BOARDS, 50, seed=1)
    assert np.array_equal(MODEL.rollouts(BOARDS, 50, seed=1), points)
    assert not np.array_equal(MODEL.rollouts(BOARDS, 50, seed=2), points)
    assert not MODEL.rollouts(BOARDS, 50, max_moves=0).any()


def test_rollouts_let_other_threads_run_and_hear_ctrl_c():
    model = gridrules.Model("2048", rows=8, cols=8)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.rollouts(model.deal([0]).boards, 10**6)


def test_groups():
    game = gridrules.make("samegame", board=[[1, 2, 2], [1, 3, 2]])
    expected = [gridrules.Group(action=1, color=2, size=3), gridrules.Group(3, 1, 2)]
    assert game.groups() == game.position.groups() == expected
    with pytest.raises(ValueError, match="SameGame"):
        gridrules.make("2048").position.groups()


@each_spec
def test_models_positions_and_afterstates_pickle(spec):
    model, position = gridrules.Model(spec), in_play(spec, 1, 2).game(0).position
    after = position.afterstate(position.legal_actions()[-1])
    values = [model, position, after, after.outcomes()]
    assert pickle.loads(pickle.dumps(values)) == values


def test_a_pickled_model_keeps_its_board():
    model = pickle.loads(pickle.dumps(gridrules.Model("2048", board=[[1, 2], [0, 3]])))
    assert model.deal([7]).boards.tolist() == [[[1, 2], [0, 3]]]


def test_a_state_that_has_held_needs_a_held_piece():
    model = gridrules.Model("tetris", preset="guideline")
    dealt = model.deal([1])
    states = dealt.states.copy()
    states[0, model.state_names.index("has_held")] = 1
    with pytest.raises(ValueError, match="board 0: the state's has_held"):
        model.action_masks(dealt.boards, states=states)


@pytest.mark.parametrize("spec", ["tetris", "crossclear"])
def test_a_call_from_a_device_may_have_no_boards(spec):
    model = gridrules.Model(spec)
    none = model.deal([1])
    [masks] = _host_calls.answer(model, "action_masks", [none.boards[:0], none.states[:0]])
    assert masks.shape == (0, model.num_actions)
