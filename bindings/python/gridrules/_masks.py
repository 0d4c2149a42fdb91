"""Where an environment puts its masks, and of which type."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from gridrules._native import _abridged_repr


@dataclass(frozen=True)
class MaskStyle:
    """A style other than the native one, which is bools in ``info`` alone."""

    dtype: type[np.bool_] | type[np.int8]
    in_observation: bool

    @staticmethod
    def of(mask_dtype: DTypeLike, mask_in_observation: object) -> "MaskStyle | None":
        """Check the two keywords."""
        if not isinstance(mask_in_observation, bool | np.bool_):
            given = type(mask_in_observation).__name__
            raise TypeError(f"mask_in_observation must be True or False, not {given}")
        if mask_dtype in ("int8", np.int8):
            return MaskStyle(np.int8, bool(mask_in_observation))
        if mask_dtype in ("bool", bool, np.bool_):
            return MaskStyle(np.bool_, True) if mask_in_observation else None
        raise ValueError(f"mask_dtype must be 'bool' or 'int8', not {_abridged_repr(mask_dtype)}")

    def space(self, observation: spaces.Space[Any], shape: tuple[int, ...]) -> spaces.Space[Any]:
        """The space of one slot's observation in this style, where its mask has this shape."""
        if not self.in_observation:
            return observation
        mask = spaces.Box(0, 1, shape, self.dtype)  # type: ignore[arg-type]
        return spaces.Dict({"observation": observation, "action_mask": mask})

    def apply(self, observations: Any, info: dict[str, Any]) -> Any:
        """Restyle ``info`` in place, and give the observations."""
        masks = info["action_mask"] = info["action_mask"].view(self.dtype)
        if "final_info" in info:
            last = info["final_info"]
            last["action_mask"] = last["action_mask"].view(self.dtype)
            for slot in info["_final_obs"].nonzero()[0]:
                mask = last["action_mask"][slot].copy()
                info["final_obs"][slot] = self._joined(info["final_obs"][slot], mask)
        return self._joined(observations, masks)

    def _joined(self, observation: Any, mask: NDArray[Any]) -> Any:
        if not self.in_observation:
            return observation
        return {"observation": observation, "action_mask": mask}
