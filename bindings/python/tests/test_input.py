"""Input in every accepted form, and the errors for the rest."""

import collections

import numpy as np
import pytest

import gridrules

ROWS = [[1, 0, 2], [3, 4, 5]]
ARRAY = np.array(ROWS)
BAD_NUMBERS = [
    (-1, ValueError),
    (2**64, ValueError),
    (-(2**200), ValueError),
    pytest.param(10**5000, ValueError, id="10**5000"),
    (np.int8(-1), ValueError),
    (1.0, TypeError),
    (np.float32(1), TypeError),
    (True, TypeError),
    (np.True_, TypeError),
    (b"1", TypeError),
    ([1], TypeError),
    (np.array([1, 2]), TypeError),
]


class Tensor:
    """What JAX's and PyTorch's arrays look like to NumPy."""

    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


@pytest.mark.parametrize(
    "board",
    [
        Tensor(ARRAY),
        list(map(Tensor, ARRAY)),
        memoryview(ARRAY),
        collections.deque(ROWS),
        [ROWS[0], range(3, 6)],
        tuple(map(tuple, ROWS)),
        list(ARRAY),
        *(ARRAY.astype(dtype) for dtype in ["u1", "i1", ">i2", "u4", "u8", "O"]),
        np.asfortranarray(ARRAY),
        ARRAY[::-1, ::-1].copy()[::-1, ::-1],
        ARRAY.repeat(2, axis=1)[:, ::2],
    ],
)
def test_board_forms(board):
    assert gridrules.Game2048(board=board).board.tolist() == ROWS


@pytest.mark.parametrize(
    ("board", "error", "cause"),
    [
        ([], ValueError, "rows, not 0"),
        ([[]], ValueError, "columns, not 0"),
        ([[1, 2], [1]], ValueError, "row 1 has 1 cells"),
        ([[1, -1], [0, 0]], ValueError, "-1 at row 0, column 1"),
        ([[1, 0], [256, 0]], ValueError, "256 at row 1, column 0"),
        ([[1, 41], [0, 0]], ValueError, "up to 40"),
        ([[1, 2**200], [0, 0]], ValueError, "row 0, column 1 is out of range"),
        (np.full((2, 2), 2**64 - 1, np.uint64), ValueError, str(2**64 - 1)),
        (np.zeros(4, int), ValueError, "2-D array, not 1-D"),
        (np.zeros((2, 2, 2), int), ValueError, "2-D array, not 3-D"),
        (np.broadcast_to(np.uint8(0), (2, 10**9)), ValueError, "too large"),
        ([[0] * 10**5] * 10**5, ValueError, "too large"),
        ([[0] * 10**5] * 2, ValueError, "row 0 is too large"),
        (np.zeros((2, 2)), TypeError, "integer, not float"),
        (Tensor(np.zeros((2, 2))), TypeError, "integer, not float"),
        (np.zeros((2, 2), bool), TypeError, "integer, not bool"),
        ([[1, None], [0, 0]], TypeError, "row 0, column 1 must be an integer"),
        ([1, 2], TypeError, "row 0 must be a list"),
        ("11\n00", TypeError, "not str"),
        (iter(int, 1), TypeError, "board must be a list"),
    ],
)
def test_bad_board(board, error, cause):
    with pytest.raises(error, match=cause):
        gridrules.make("2048", board=board)


def test_option_forms():
    game = gridrules.make("samegame", seed=2**64 - 1, preset="standard", colors=4)
    assert game == gridrules.SameGame(
        seed=np.uint64(2**64 - 1), preset=" Standard", colors=np.int8(4), rows=None, board=None
    )
    assert game == gridrules.make(" SameGame(preset = standard, seed=1) ", seed=game.seed, colors=4)


def test_numpy_actions():
    for action in [np.int64(1), np.uint8(1), np.array(1)]:
        assert gridrules.Game2048().step(action) == gridrules.Game2048().step(action=1)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("chess", {}, 'no game "chess"'),
        ("2048(", {}, "must end with"),
        ("2048", {"colors": 3}, 'no option "colors"'),
        ("2048", {"rows": 9}, "rows must be .* 2 to 8"),
        ("2048", {"rows": 3, "board": ROWS}, "rows is 3"),
        ("samegame", {"preset": "hard"}, "basic or standard"),
        ("samegame", {"preset": "\ud800"}, "surrogate"),
        ("samegame", {"\ud800": 1}, "surrogate"),
    ],
)
@pytest.mark.parametrize("make", [gridrules.make, gridrules.Replay])
def test_bad_option(make, name, options, cause):
    with pytest.raises(ValueError, match=cause):
        make(name, **options)


@pytest.mark.parametrize(("value", "error"), BAD_NUMBERS)
@pytest.mark.parametrize("option", ["seed", "episode", "rows"])
def test_bad_number_as_option(option, value, error):
    with pytest.raises(error, match=option):
        gridrules.Game2048(**{option: value})


@pytest.mark.parametrize(("value", "error"), [*BAD_NUMBERS, ("1", TypeError), (None, TypeError)])
@pytest.mark.parametrize("make", [gridrules.make, gridrules.Replay])
def test_bad_number_as_argument_changes_nothing(make, value, error):
    game = make("tetris")
    calls = {
        "action": game.step,
        "ms": game.advance,
        "seed": game.reseed,
        "episode": lambda episode: game.reseed(1, episode),
    }
    for name, call in calls.items():
        with pytest.raises(error, match=name):
            call(value)
    assert game == make("tetris")


@pytest.mark.parametrize("action", [-1, 4, 2**63, 2**64])
def test_action_out_of_range(action):
    game = gridrules.Game2048()
    position = game.position
    for call in [game.step, game.would_remove, position.afterstate, position.would_remove]:
        with pytest.raises(ValueError, match=r"action .*out of range"):
            call(action)


@pytest.mark.parametrize(
    "read", [gridrules.make, gridrules.load, gridrules.Replay, gridrules.Replay.load]
)
def test_bad_text(read):
    for value in [None, 2048, b"{}"]:
        with pytest.raises(TypeError, match="must be a str"):
            read(value)
    with pytest.raises(ValueError, match="surrogate"):
        read("\ud800")
    for text in ["", "{}", "[" * 4000, gridrules.make("2048").save()[:-9]]:
        with pytest.raises(ValueError, match=r"game|save|replay"):
            read(text)


def test_outcome_of_another_afterstate():
    position = gridrules.Game2048(board=[[1, 1], [2, 3]]).position
    left, right = position.afterstate(0), position.afterstate(2)
    with pytest.raises(ValueError, match="cannot have the outcome"):
        left.apply(right.outcomes()[0])
    with pytest.raises(TypeError, match="must be an Outcome"):
        left.apply(0)


@pytest.mark.parametrize(("name", "cause"), [("2048", "no next level"), ("crossclear", "is over")])
def test_next_level_out_of_turn(name, cause):
    with pytest.raises(ValueError, match=cause):
        gridrules.make(name).next_level()


def test_a_large_seed_needs_only_an_index():
    class Seed:
        """Like a uint64 of NumPy 1, it cannot be shifted by an int."""

        def __index__(self):
            return 2**63 + 5

    for seed in Seed(), np.uint64(2**63 + 5):
        assert gridrules.make("2048", seed=seed).seed == 2**63 + 5
