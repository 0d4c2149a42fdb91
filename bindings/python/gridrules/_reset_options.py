"""The options of a reset: which slots, and on which boards."""

import sys
from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrules._native import _abridged_repr, _Batch


def check_length(entries: Sized, slots: int, what: str) -> None:
    try:
        if len(entries) == slots:
            return
        count = str(len(entries))
    except OverflowError:
        count = f"over {sys.maxsize}"
    raise ValueError(f"the batch has {slots} slots, but there are {count} {what}")


def chosen_slots(options: dict[str, Any], slots: int, *others: str) -> NDArray[np.bool_]:
    """The slots to reset. Beside `reset_mask`, the options may have only `others`."""
    known = ("reset_mask", *others)
    for name in options:
        if name not in known:
            names = ", ".join(map(repr, known))
            raise ValueError(f"reset has no option {_abridged_repr(name)}, only {names}")
    if "reset_mask" not in options:
        return np.ones(slots, np.bool_)
    if isinstance(options["reset_mask"], range):
        # NumPy would first write all of it out.
        check_length(options["reset_mask"], slots, "flags in reset_mask")
    mask = np.asarray(options["reset_mask"])
    if mask.dtype != np.bool_:
        raise TypeError(f"reset_mask must hold bools, not {mask.dtype.name}")
    if mask.shape != (slots,):
        raise ValueError(f"reset_mask must have the shape ({slots},), not {mask.shape}")
    if not mask.any():
        raise ValueError("reset_mask must flag at least one slot")
    return mask


def chosen_boards(
    options: dict[str, Any], chosen: NDArray[np.bool_], batch: _Batch
) -> NDArray[Any] | None:
    """A board for each chosen slot, if the options give any."""
    given = [name for name in ("board", "boards") if options.get(name) is not None]
    if not given:
        return None
    if len(given) > 1:
        raise ValueError("reset takes board or boards, not both")
    (name,), count = given, int(chosen.sum())
    if isinstance(options[name], range):
        raise ValueError(f"{name} must have rows and columns, not be a range")
    boards, shape = np.asarray(options[name]), batch.layout[0]
    if boards.ndim > 1 and 0 < boards.shape[-2] < shape[0] and batch.pads_boards:
        above = [(0, 0)] * (boards.ndim - 2) + [(shape[0] - boards.shape[-2], 0), (0, 0)]
        boards = np.pad(boards, above)
    wanted = shape if name == "board" else (len(chosen), *shape)
    if boards.shape != wanted and (name == "board" or boards.shape != (count, *shape)):
        raise ValueError(f"{name} must have the shape {wanted}, not {boards.shape}")
    _check_bytes(name, boards)
    if name == "board":
        return np.broadcast_to(boards, (count, *shape))
    return boards if len(boards) == count else boards[chosen]


def _check_bytes(name: str, boards: NDArray[Any]) -> None:
    """Name a cell by its place in the caller's array, before any board is picked from that."""
    if boards.dtype.kind in "iu" and not 0 <= int(boards.min()) <= int(boards.max()) <= 255:
        place = np.unravel_index(
            boards.argmin() if boards.min() < 0 else boards.argmax(), boards.shape
        )
        board = name if name == "board" else f"{name}[{place[0]}]"
        raise ValueError(f"{board} holds {boards[place]}, which is outside 0 to 255")
