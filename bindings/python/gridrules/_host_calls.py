"""The calls of the native XLA handler over NumPy arrays, for the devices that it cannot serve."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrules._native import Model
from gridrules._records import Transitions


def answer(model: Model, call: str, arguments: list[Any]) -> list[NDArray[Any] | None]:
    """A call's results, with the arguments' leading axes as one. A game without states has None."""
    if call == "deal":
        high, low = np.asarray(arguments[0]).reshape(-1, 2).astype(np.uint64).T
        return _fields(model.deal(high << np.uint64(32) | low))
    boards, states, *rest = arguments
    boards = np.asarray(boards).reshape(-1, model.rows, model.cols)
    if states is not None:
        states = np.asarray(states).reshape(len(boards), len(model.state_names))
    result = getattr(model, call)(boards, *map(np.ravel, map(np.asarray, rest)), states=states)
    if call == "afterstates":
        return [result.boards, result.states, result.rewards, result.legal]
    return _fields(result) if isinstance(result, Transitions) else [result]


def _fields(played: Transitions) -> list[NDArray[Any] | None]:
    return [played.boards, played.states, played.rewards, played.terminated, played.action_mask]
