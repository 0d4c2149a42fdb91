"""Many games stepped natively, as a Gymnasium vector environment."""

import secrets
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from gridrules._native import _Batch
from gridrules._records import BatchAfterstates
from gridrules._spaces import observation_space

__all__ = ["VectorEnv"]


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """What ``gymnasium.make_vec`` gives for a gridrules id.

    >>> envs = gymnasium.make_vec("gridrules/2048-v0", num_envs=1024)
    >>> boards, info = envs.reset(seed=7)
    >>> boards, rewards, terminated, truncated, info = envs.step(envs.random_actions())
    >>> boards.shape, info["action_mask"].shape
    ((1024, 4, 4), (1024, 4))

    Args:
        game: The game's name, as ``gridrules.make`` takes it.
        num_envs: The number of slots.
        num_threads: The most threads to step on. Results do not depend on it.
        step_ms: The time that passes after each step.
        max_episode_steps: Truncates an episode at this many steps, legal or not.
        max_idle_steps: Truncates it after this many steps in a row that leave
            the board as it was.
        autoreset_mode: When a slot that has ended starts again.
        copy: If false, each call may overwrite the observations and masks that
            earlier calls returned.
        render_mode: Must be ``None``.
        **options: The game's options.
    """

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        num_threads: int = 1,
        step_ms: int = 0,
        max_episode_steps: int | None = None,
        max_idle_steps: int | None = 1000,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        render_mode: None = None,
        **options: object,
    ) -> None:
        if render_mode is not None:
            raise ValueError(f"render_mode must be None, not {render_mode!r}")
        if isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = autoreset_mode.value
        self._batch = _Batch(
            game,
            options,
            num_envs=num_envs,
            num_threads=num_threads,
            step_ms=step_ms,
            max_episode_steps=max_episode_steps,
            max_idle_steps=max_idle_steps,
            autoreset_mode=autoreset_mode,
            copy=copy,
        )
        self.metadata = {
            "autoreset_mode": AutoresetMode(autoreset_mode),
            "render_modes": [],
        }
        self.num_envs = self._batch.size
        shape, max_cell, state_max, num_actions = self._batch.layout
        self.single_observation_space = observation_space(shape, max_cell, state_max)
        self.single_action_space = Discrete(num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | NDArray[np.integer[Any]] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Start every slot again, or those that ``options["reset_mask"]`` flags.

        With one seed, deal ``k`` of slot ``i`` is that seed's episode
        ``i * 2**32 + k``. With a list, each slot plays episodes 0, 1, 2, ... of its
        own seed. A slot with no seed deals its next game, or in the first reset
        gets a fresh seed.
        """
        chosen = self._chosen_slots(options or {})
        seeds = self._seeds_to_use(seed)
        result = self._batch.reset(seeds, chosen)
        if seeds is not None and not isinstance(seeds, list):
            super().reset(seed=int(seeds))
        return result

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Play one action in each slot. One that is not legal does nothing.

        Raises:
            TypeError: The actions are not integers. No slot has moved.
            ValueError: Their shape or range is wrong. No slot has moved.
            gymnasium.error.ResetNeeded: There has been no reset, or a slot has ended
                and autoreset is disabled.
        """
        return self._batch.step(actions)

    def random_actions(self, seed: int | None = None) -> NDArray[np.int64]:
        """Draw a legal action for each slot, or 0 where the game is over.

        The draws come from a generator that no game shares. It restarts from
        ``seed`` if that is given, and whenever a reset seeds slot 0.
        """
        return self._batch.random_actions(seed)

    def afterstates(self, *, boards: bool = False) -> BatchAfterstates:
        """Describe what every action of every slot of ``research`` Tetris leads to.

        Args:
            boards: Whether to give the boards too. They take ``rows * cols`` bytes for
                each slot and action.

        Raises:
            ValueError: The game is not Tetris with the preset ``research``.
            gymnasium.error.ResetNeeded: There has been no reset.
        """
        return self._batch.afterstates(boards)

    @property
    def seeds(self) -> NDArray[np.uint64]:
        """The seed of each slot's game."""
        return self._batch.seeds

    @property
    def episodes(self) -> NDArray[np.uint64]:
        """The episode of each slot's game."""
        return self._batch.episodes

    @property
    def scores(self) -> NDArray[np.int64]:
        """The score of each slot's game."""
        return self._batch.scores

    def _seeds_to_use(self, seed: Any) -> int | list[int | None] | None:
        if isinstance(seed, np.ndarray):
            seed = seed.tolist()

        def or_fresh(given: int | None) -> int | None:
            is_missing = given is None and not self._batch.started
            return secrets.randbits(64) if is_missing else given

        if isinstance(seed, list | tuple | range):
            return [or_fresh(each) for each in seed]
        return or_fresh(seed)

    def _chosen_slots(self, options: dict[str, Any]) -> list[bool]:
        for name in options:
            if name != "reset_mask":
                raise ValueError(f"reset has no option {name!r}, only 'reset_mask'")
        if not options:
            return [True] * self.num_envs
        mask = np.asarray(options["reset_mask"])
        if mask.dtype != np.bool_:
            raise TypeError(f"reset_mask must hold bools, not {mask.dtype}")
        if mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must have the shape ({self.num_envs},), not {mask.shape}")
        if not mask.any():
            raise ValueError("reset_mask must flag at least one slot")
        chosen: list[bool] = mask.tolist()
        return chosen
