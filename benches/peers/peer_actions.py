"""Draws random actions for the peers, from their own masks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def draw(generator: np.random.Generator, masks: Any, *, legal: bool) -> NDArray[np.int32]:
    """Draw an action for each slot: one index, or one for each axis of a slot's mask."""
    masks = np.asarray(masks)
    weights = generator.random(masks.shape) + (masks if legal else 0)
    chosen = weights.reshape(len(masks), -1).argmax(axis=1)
    if masks.ndim > 2:
        chosen = np.stack(np.unravel_index(chosen, masks.shape[1:]), axis=1)
    actions: NDArray[np.int32] = chosen.astype(np.int32)
    return actions
