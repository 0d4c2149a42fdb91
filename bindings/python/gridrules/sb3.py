"""Many games stepped natively, as a Stable-Baselines3 vector environment."""

import copy
import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from gridrules._native import _abridged_repr
from gridrules.vector import VectorEnv, VersusVectorEnv

try:
    from stable_baselines3.common.vec_env import base_vec_env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"gridrules.sb3 needs the extra 'sb3': pip install \"gridrules[sb3]\" ({error})",
        name=error.name,
    ) from error

__all__ = ["VecEnv"]

_FLOAT = np.dtype(np.float32)


class VecEnv(base_vec_env.VecEnv):
    """A native batch that ``MaskablePPO`` and the other algorithms take as it is.

    Observations are float32, since Stable-Baselines3 stores even normalised ones in the type of
    the observation space.

    >>> envs = VecEnv("samegame", num_envs=256, preset="standard")
    >>> envs.reset().shape, envs.action_masks().shape
    ((256, 15, 15), (256, 225))

    Args:
        game: The game's name, as ``gridrules.make`` takes it, or ``"versus"`` for matches
            against the keyword ``opponent``, which is ``"stacker"`` unless given.
        num_envs: The number of slots.
        **keywords: The game's options and the keywords of ``gridrules.vector.VectorEnv``
            or ``VersusVectorEnv``, except
            ``autoreset_mode``, ``copy`` and ``render_mode="ansi"``.
    """

    def __init__(self, game: str, num_envs: int = 1, **keywords: Any) -> None:
        if "autoreset_mode" in keywords:
            raise TypeError("autoreset_mode is fixed: Stable-Baselines3 resets in the same step")
        if "copy" in keywords:
            raise TypeError("copy is fixed: Stable-Baselines3 holds observations across a step")
        if keywords.get("render_mode") == "ansi":
            raise ValueError("render_mode must be 'rgb_array' or None: a VecEnv gives no text")
        keywords["autoreset_mode"] = AutoresetMode.SAME_STEP
        envs: VectorEnv | VersusVectorEnv
        if game != "versus":
            envs = VectorEnv(game, num_envs, **keywords)
        elif keywords.setdefault("opponent", "stacker") is not None:
            envs = VersusVectorEnv(num_envs, **keywords)
        else:
            raise ValueError("one agent needs an opponent: for two, use gridrules.pettingzoo")
        self._envs = envs
        self._next_seed: int | None = None
        self._masks: NDArray[np.bool_] | None = None
        observation_space = _float_space(envs.single_observation_space)
        self._parts = _parts_of(observation_space)
        super().__init__(envs.num_envs, observation_space, envs.single_action_space)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset, afresh if ``seed`` is ``None``, and give each slot's seed.

        The slots share the seed and differ by episode. With the usual ``seed + i``, runs
        seeded 0 and 1 would play nearly the same games.
        """
        self._next_seed = secrets.randbits(64) if seed is None else seed
        return [self._next_seed] * self.num_envs

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Refuse any option for the next reset, which takes none."""
        if any(options if isinstance(options, list) else [options]):
            raise ValueError("reset takes no options: give the game's options to VecEnv")

    def reset(self) -> Any:
        """Start every slot again, and give the observations."""
        observations, info = self._envs.reset(seed=self._next_seed)
        self._masks = info["action_mask"]
        self._next_seed = None
        return _cast(observations, self._parts)

    def step_async(self, actions: ArrayLike) -> None:
        """Keep the actions for ``step_wait``."""
        self._actions = actions

    def step_wait(self) -> tuple[Any, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        """Play the actions. A slot that ends deals at once, and its info says how it ended."""
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        self._masks = info["action_mask"]
        dones = terminated | truncated
        infos = self._envs._batch.running_infos()
        if "final_obs" in info:
            ended = dones.nonzero()[0]
            timeouts = (~terminated[ended]).tolist()
            for slot, timeout, last in zip(
                ended.tolist(), timeouts, info["final_obs"][ended], strict=True
            ):
                last = _cast(last, self._parts)
                infos[slot] = {"TimeLimit.truncated": timeout, "terminal_observation": last}
                if "episode" in info:
                    infos[slot]["episode"] = {k: v.item(slot) for k, v in info["episode"].items()}
        return _cast(observations, self._parts), rewards.astype(_FLOAT), dones, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions for the last observations, with a row for each slot.

        Raises:
            gymnasium.error.ResetNeeded: There has been no reset.
        """
        return self._envs.action_masks()

    def get_images(self) -> Sequence[Any]:
        """Draw each slot, for ``render`` to tile.

        Raises:
            ValueError: ``render_mode`` is not ``"rgb_array"``.
        """
        if self.render_mode != "rgb_array":
            raise ValueError(f"images need render_mode='rgb_array', not {self.render_mode!r}")
        return list(self._envs.render() or ())

    def get_attr(self, attr_name: str, indices: base_vec_env.VecEnvIndices = None) -> list[Any]:
        """Give an attribute of each chosen slot, as if it were an environment of its own.

        A slot has ``action_masks``, ``action_space``, ``observation_space`` and ``render_mode``.
        """
        slots = self._slots(indices)
        if attr_name == "action_masks":
            return [lambda slot=slot: self._current_masks()[slot].copy() for slot in slots]
        if attr_name == "render_mode":
            return [self._envs.render_mode] * len(slots)
        if attr_name in ("action_space", "observation_space"):
            return [getattr(self, attr_name)] * len(slots)
        raise AttributeError(
            f"a slot of a native batch has no attribute {_abridged_repr(attr_name)}"
        )

    def set_attr(
        self, attr_name: str, value: Any, indices: base_vec_env.VecEnvIndices = None
    ) -> None:
        """Refuse: a slot has no attribute that can be set."""
        raise AttributeError(f"cannot set {_abridged_repr(attr_name)} on a slot of a native batch")

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: base_vec_env.VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Call a method of each chosen slot. The only one is ``action_masks``."""
        if method_name != "action_masks":
            raise AttributeError(
                f"a slot of a native batch has no method {_abridged_repr(method_name)}"
            )
        masks = self.action_masks(*method_args, **method_kwargs)
        return list(masks if indices is None else masks[self._slots(indices)])

    def env_is_wrapped(
        self, wrapper_class: type, indices: base_vec_env.VecEnvIndices = None
    ) -> list[bool]:
        """False for each chosen slot: only the whole batch can be wrapped."""
        return [False] * len(self._slots(indices))

    def close(self) -> None:
        """Close the batch."""
        self._envs.close()

    def __copy__(self) -> "VecEnv":
        """An independent copy: one that shared its games would move with the original."""
        return copy.deepcopy(self)

    def _current_masks(self) -> NDArray[np.bool_]:
        # Writing every slot's mask again for each slot would take quadratic time.
        return self.action_masks() if self._masks is None else self._masks

    def _slots(self, indices: base_vec_env.VecEnvIndices) -> NDArray[np.intp]:
        slots = np.arange(self.num_envs)
        return slots if indices is None else slots[list(self._get_indices(indices))]


class _FloatBox(spaces.Box):
    """Equals a box of any type with its bounds. Saved models name this class.

    A model loads only onto an equal space, and one from a Gymnasium id or from 0.2.0 has uint8.
    """

    def __eq__(self, other: object) -> bool:
        return isinstance(other, spaces.Box) and np.array_equal(
            [self.low, self.high], [other.low, other.high]
        )


def _float_space(space: spaces.Space[Any]) -> spaces.Space[Any]:
    if isinstance(space, spaces.Dict):
        return spaces.Dict({name: _float_space(part) for name, part in space.items()})
    assert isinstance(space, spaces.Box)
    return _FloatBox(space.low.astype(np.float32), space.high.astype(np.float32))


def _parts_of(space: spaces.Space[Any]) -> dict[str, Any]:
    """A space's keys in order, each with its own. A space is too slow to walk at each step."""
    parts = space.items() if isinstance(space, spaces.Dict) else ()
    return {name: _parts_of(part) for name, part in parts}


def _cast(observation: Any, parts: dict[str, Any]) -> Any:
    if not parts:
        return observation.astype(_FLOAT)
    cast = {}
    for name, own in parts.items():
        cast[name] = _cast(observation[name], own)
    return cast
