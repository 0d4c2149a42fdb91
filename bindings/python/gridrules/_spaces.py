"""The Gymnasium spaces of a game and of a batch."""

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space, iterate
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    _Discrete = spaces.Discrete[np.int64]
    _MultiDiscrete = spaces.MultiDiscrete[np.int64]
else:
    # Older releases of Gymnasium take no type here.
    _Discrete, _MultiDiscrete = spaces.Discrete, spaces.MultiDiscrete


class Actions(_Discrete):
    """A ``Discrete`` that also samples under a mask of bools. Pickles name this class."""

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        return super().sample(None if mask is None else _as_int8(mask), probability)


class BatchActions(_MultiDiscrete):
    """A ``MultiDiscrete`` that also samples under an array of masks. Pickles name this class."""

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        return super().sample(None if mask is None else _nested(mask, self.nvec.ndim), probability)


def _nested(mask: Any, depth: int) -> Any:
    return tuple(_nested(part, depth - 1) for part in mask) if depth else _as_int8(mask)


def _as_int8(mask: ArrayLike) -> NDArray[Any]:
    mask = np.asarray(mask)
    return mask.view(np.int8) if mask.dtype == np.bool_ else mask


@batch_space.register(Actions)
def _batch_actions(space: Actions, n: int = 1) -> BatchActions:
    """Gymnasium's own vectorisers come here too."""
    return BatchActions(np.full(n, space.n), seed=copy.deepcopy(space.np_random))


@batch_space.register(BatchActions)
def _batch_pairs(space: BatchActions, n: int = 1) -> BatchActions:
    nvec = np.tile(space.nvec, (n, *[1] * space.nvec.ndim))
    return BatchActions(nvec, seed=copy.deepcopy(space.np_random))


# Inside a Tuple, Gymnasium looks a space up by its exact type.
iterate.register(BatchActions, iterate.dispatch(spaces.MultiDiscrete))


def observation_space(
    shape: tuple[int, int], max_cell: int, state_max: bytes, *, one_hot: bool = False
) -> spaces.Space[Any]:
    """Describe the board, and the state beside it in a game that has one."""
    if one_hot:
        board = spaces.Box(0, 1, (max_cell + 1, *shape), np.uint8)
    else:
        board = spaces.Box(0, max_cell, shape, np.uint8)
    if not state_max:
        return board
    state = spaces.Box(0, np.array(list(state_max), np.uint8), dtype=np.uint8)
    return spaces.Dict(board=board, state=state)


def match_space(
    boards: Sequence[int], states: Sequence[int], max_cell: int, state_max: bytes
) -> spaces.Dict:
    """Describe a match's boards and states, which have these shapes."""
    highest = np.resize(np.frombuffer(state_max, np.uint8), states)
    return spaces.Dict(
        boards=spaces.Box(0, max_cell, boards, np.uint8),
        states=spaces.Box(0, highest, dtype=np.uint8),
    )
