"""The Gymnasium spaces of one game."""

from typing import Any

import numpy as np
from gymnasium import spaces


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
