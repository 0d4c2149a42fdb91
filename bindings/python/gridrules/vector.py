"""Many games stepped natively, as a Gymnasium vector environment."""

import copy
import secrets
from collections.abc import Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridrules._masks import MaskStyle
from gridrules._native import Game, _abridged_repr, _Batch
from gridrules._records import BatchAfterstates, Children, Positions
from gridrules._reset_options import check_length, chosen_boards, chosen_slots
from gridrules._spaces import Actions, observation_space

__all__ = ["VectorEnv"]


class _UnexpectedKeywordError(TypeError, ValueError):
    """An unknown option. TorchRL drops a keyword of its own only on Python's usual error."""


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
        one_hot: If true, a board is observed as planes of 0 and 1, one for each
            value of a cell.
        max_cell: Raises the highest value of the observation space, to make room
            for boards of your own.
        episode_stats: If true, ``info`` reports the episodes that end, as
            Gymnasium's ``RecordEpisodeStatistics`` does.
        mask_in_observation: If true, an observation is a dict of ``observation``
            and ``action_mask``.
        mask_dtype: ``"bool"``, or ``"int8"`` for a library that wants it.
        render_mode: ``"ansi"``, ``"rgb_array"`` or ``None``.
        **options: The game's options, which ``gridrules.options`` lists.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}  # noqa: RUF012
    # The pickles of the first release have none of their own.
    _mask_style: MaskStyle | None = None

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
        one_hot: bool = False,
        max_cell: int | None = None,
        episode_stats: bool = False,
        mask_in_observation: bool = False,
        mask_dtype: DTypeLike = "bool",
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        render_modes = [*self.metadata["render_modes"], None]
        if render_mode not in render_modes:
            given = _abridged_repr(render_mode)
            raise ValueError(f"render_mode must be one of {render_modes}, not {given}")
        if isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = autoreset_mode.value
        self._mask_style = MaskStyle.of(mask_dtype, mask_in_observation)
        try:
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
                one_hot=one_hot,
                max_cell=max_cell,
                episode_stats=episode_stats,
            )
        except ValueError as error:
            if getattr(error, "kind", None) != "unknown_option":
                raise
            cause = f"unexpected keyword argument {_abridged_repr(vars(error)['option'])}"
            unexpected = _UnexpectedKeywordError(f"{error} ({cause})")
            vars(unexpected).update(vars(error))
            raise unexpected from None
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode(autoreset_mode)}
        self.render_mode = render_mode
        self.num_envs = self._batch.size
        shape, max_cell, state_max, num_actions = self._batch.layout
        self.single_observation_space = observation_space(
            shape, max_cell, state_max, one_hot=one_hot
        )
        if self._mask_style:
            plain = self.single_observation_space
            self.single_observation_space = self._mask_style.space(plain, num_actions)
        self.single_action_space = Actions(num_actions)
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

        ``options["boards"]`` starts that game on a board of your own. It has one for
        each slot, or for each flagged one; ``options["board"]`` is one for all.

        Raises:
            ValueError: A board is not the game's, has no move, or could leave the
                observation space. No slot has changed.
        """
        chosen = boards = None
        if options:
            chosen = chosen_slots(options, self.num_envs)
            boards = chosen_boards(options, chosen, self._batch)
        seeds = self._seeds_to_use(seed)
        result = self._styled(*self._batch.reset(seeds, chosen, boards))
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
        if self._mask_style is None:
            return self._batch.step(actions)
        observations, rewards, terminated, truncated, info = self._batch.step(actions)
        return self._mask_style.apply(observations, info), rewards, terminated, truncated, info

    def observe(self) -> tuple[Any, dict[str, Any]]:
        """The observations and ``info`` as they stand, as ``reset`` gives them."""
        return self._styled(*self._batch.observe())

    def set_game(self, slot: SupportsIndex, game: Game) -> None:
        """Start an episode in a slot from a copy of a game, with its score, clock and generator.

        The slot's later deals stay its own. ``observe`` shows the result.

        Raises:
            ValueError: The game has other options, is over, or could leave the
                observation space.
        """
        self._batch.set_game(slot, game)

    def copy_slots(
        self, sources: ArrayLike, targets: ArrayLike, seeds: ArrayLike | None = None
    ) -> None:
        """Copy each source's episode over its target's. All are read before any is written.

        A copy carries the generator, unless it is given a seed. The target's later
        deals stay its own. ``observe`` shows the result.
        """
        self._batch.copy_slots(sources, targets, seeds)

    def positions(self) -> Positions:
        """Each slot's board and state, as ``gridrules.Model`` takes them."""
        return self._batch.positions()

    def render(self) -> tuple[Any, ...] | None:
        """Draw each slot: coloured text for ``ansi``, a picture for ``rgb_array``."""
        if self.render_mode is None:
            return None
        games = self._batch.games()
        if self.render_mode == "ansi":
            return tuple(game.render(color=True) for game in games)
        return tuple(game.draw() for game in games)

    def draw(
        self, cell_size: SupportsIndex = 8, *, out: NDArray[np.uint8] | None = None
    ) -> NDArray[np.uint8]:
        """Draw every slot as RGB pixels, for an agent: (num_envs, height, width, 3).

        A picture has the board, and in Tetris the pieces beside it, but no figures or
        margin. It needs no ``render_mode``, and uses the threads that a step does.

        >>> envs = VectorEnv("2048", 64)
        >>> _ = envs.reset(seed=7)
        >>> envs.draw(21).shape
        (64, 84, 84, 3)

        Args:
            cell_size: The pixels along a cell's side, from 1 to 128.
            out: A C-contiguous uint8 array of the result's shape, to fill and return.

        Raises:
            MemoryError: There is no room for the result.
            gymnasium.error.ResetNeeded: There has been no reset.
        """
        return self._batch.draw(cell_size, out)

    def action_masks(self) -> NDArray[Any]:
        """Whether each slot's actions are legal, as in ``info["action_mask"]``."""
        masks = self._batch.action_masks()
        return masks.view(self._mask_style.dtype) if self._mask_style else masks

    def game(self, slot: SupportsIndex) -> Game:
        """Copy a slot's game, with its generator. Playing the copy leaves the slot alone."""
        return self._batch.game(slot)

    def random_actions(self, seed: int | None = None) -> NDArray[np.int64]:
        """Draw a legal action for each slot, or 0 where the game is over.

        The draws come from a generator that no game shares. It restarts from
        ``seed`` if that is given, and whenever a reset seeds slot 0.
        """
        return self._batch.random_actions(seed)

    def afterstates(self, *, boards: bool = False) -> BatchAfterstates:
        """Describe what every action of every slot leads to, before any chance.

        Args:
            boards: Whether to give the boards and states too. They take ``rows * cols``
                bytes for each slot and action.

        Raises:
            ValueError: They would take over 2 GiB, not counting any features.
            gymnasium.error.ResetNeeded: There has been no reset.
        """
        return self._batch.afterstates(boards)

    def children(self, *, boards: bool = False) -> Children:
        """Like ``afterstates``, as a flat list of the legal actions alone.

        In SameGame there is one for each group. ``parents`` has the slot of each.

        Args:
            boards: Whether to give the boards and states too.

        Raises:
            ValueError: They would take over 2 GiB.
            gymnasium.error.ResetNeeded: There has been no reset.
        """
        return self._batch.children(boards)

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """When a slot that has ended starts again."""
        return AutoresetMode(self.metadata["autoreset_mode"])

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

    def __copy__(self) -> "VectorEnv":
        """An independent copy: one that shared its games would move with the original."""
        return copy.deepcopy(self)

    def _seeds_to_use(self, seed: Any) -> int | list[int | None] | None:
        def or_fresh(given: int | None) -> int | None:
            is_missing = given is None and not self._batch.started
            return secrets.randbits(64) if is_missing else given

        if not isinstance(seed, list | tuple | range) and not getattr(seed, "ndim", 0):
            return or_fresh(seed)
        check_length(seed, self.num_envs, "seeds")
        return [or_fresh(each) for each in seed]

    def _styled(self, observations: Any, info: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        style = self._mask_style
        return style.apply(observations, info) if style else observations, info
