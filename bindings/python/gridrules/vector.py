"""Many games or matches stepped natively, as Gymnasium vector environments."""

import contextlib
import copy
import secrets
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.spaces import Space
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridrules import bots
from gridrules._masks import MaskStyle
from gridrules._native import Game, Versus, _abridged_repr, _Batch, _VersusBatch
from gridrules._records import BatchAfterstates, Children, Positions, VersusChildren
from gridrules._reset_options import check_length, chosen_boards, chosen_slots
from gridrules._spaces import Actions, match_space, observation_space

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["VectorEnv", "VersusVectorEnv"]


class _UnexpectedKeywordError(TypeError, ValueError):
    """An unknown option. TorchRL drops a keyword of its own only on Python's usual error."""


@contextlib.contextmanager
def _naming_unknown_options() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if getattr(error, "kind", None) != "unknown_option":
            raise
        cause = f"unexpected keyword argument {_abridged_repr(vars(error)['option'])}"
        unexpected = _UnexpectedKeywordError(f"{error} ({cause})")
        vars(unexpected).update(vars(error))
        raise unexpected from None


class _NativeVectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """What batches of games and of matches have in common."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}  # noqa: RUF012
    # The pickles of the first release have none of their own.
    _mask_style: MaskStyle | None = None
    _batch: _Batch | _VersusBatch

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Play an action in each slot. One that is not legal does nothing, or loses a match.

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

    def action_masks(self) -> NDArray[Any]:
        """Whether each slot's actions are legal, as in ``info["action_mask"]``."""
        masks = self._batch.action_masks()
        return masks.view(self._mask_style.dtype) if self._mask_style else masks

    def random_actions(self, seed: int | None = None) -> NDArray[np.int64]:
        """Draw a legal action for each slot, or 0 where the game is over.

        The draws come from a generator that no game shares. It restarts from
        ``seed`` if that is given, and whenever a reset seeds slot 0.
        """
        return self._batch.random_actions(seed)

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

    def __copy__(self) -> "Self":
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

    def _reset(self, seed: Any, *chosen: Any) -> tuple[Any, dict[str, Any]]:
        seeds = self._seeds_to_use(seed)
        result = self._styled(*self._batch.reset(seeds, *chosen))
        if seeds is not None and not isinstance(seeds, list):
            super().reset(seed=int(seeds))
        return result

    def _read_keywords(
        self,
        autoreset_mode: AutoresetMode | str,
        mask_in_observation: bool,
        mask_dtype: DTypeLike,
        render_mode: str | None,
    ) -> str:
        """Check those that the native batch does not, and give the mode as it takes it."""
        render_modes = [*self.metadata["render_modes"], None]
        if render_mode not in render_modes:
            given = _abridged_repr(render_mode)
            raise ValueError(f"render_mode must be one of {render_modes}, not {given}")
        self.render_mode = render_mode
        self._mask_style = MaskStyle.of(mask_dtype, mask_in_observation)
        return autoreset_mode.value if isinstance(autoreset_mode, AutoresetMode) else autoreset_mode

    def _describe(
        self, mode: str, observation: Space[Any], action: Space[Any], mask_shape: tuple[int, ...]
    ) -> None:
        """Set Gymnasium's attributes, from one slot's spaces."""
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode(mode)}
        self.num_envs = self._batch.size
        if self._mask_style:
            observation = self._mask_style.space(observation, mask_shape)
        self.single_observation_space, self.single_action_space = observation, action
        self.observation_space = batch_space(observation, self.num_envs)
        self.action_space = batch_space(action, self.num_envs)


class VectorEnv(_NativeVectorEnv):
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

    _batch: _Batch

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
        mode = self._read_keywords(autoreset_mode, mask_in_observation, mask_dtype, render_mode)
        with _naming_unknown_options():
            self._batch = _Batch(
                game,
                options,
                num_envs=num_envs,
                num_threads=num_threads,
                step_ms=step_ms,
                max_episode_steps=max_episode_steps,
                max_idle_steps=max_idle_steps,
                autoreset_mode=mode,
                copy=copy,
                one_hot=one_hot,
                max_cell=max_cell,
                episode_stats=episode_stats,
            )
        shape, max_cell, state_max, num_actions = self._batch.layout
        space = observation_space(shape, max_cell, state_max, one_hot=one_hot)
        self._describe(mode, space, Actions(num_actions), (num_actions,))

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
            chosen = chosen_slots(options, self.num_envs, "boards", "board")
            boards = chosen_boards(options, chosen, self._batch)
        return self._reset(seed, chosen, boards)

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

    def game(self, slot: SupportsIndex) -> Game:
        """Copy a slot's game, with its generator. Playing the copy leaves the slot alone."""
        return self._batch.game(slot)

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
    def scores(self) -> NDArray[np.int64]:
        """The score of each slot's game."""
        return self._batch.scores


class VersusVectorEnv(_NativeVectorEnv):
    """Matches of Tetris, played by the actions of the preset ``placements``.

    A win is 1 and a loss -1. An action that is not legal loses, and ``max_turns`` truncates.
    An observation has ``boards`` and ``states``, the player's own first.

    With no opponent, actions, rewards, masks and observations have an axis for the player:

    >>> envs = VersusVectorEnv(256, rules="league")
    >>> observations, info = envs.reset(seed=7)
    >>> observations, rewards, terminated, truncated, info = envs.step(envs.random_actions())
    >>> observations["boards"].shape, info["action_mask"].shape, rewards.shape, terminated.shape
    ((256, 2, 2, 40, 10), (256, 2, 1920), (256, 2), (256,))

    With one, you are player 0 and they have none:

    >>> envs = gymnasium.make_vec("gridrules/TetrisVersus-v0", num_envs=8, opponent="stacker")
    >>> envs.reset(seed=7)[0]["boards"].shape
    (8, 2, 40, 10)

    Args:
        num_envs: The number of slots.
        opponent: A bot or its spec, which plays player 1 on the batch's threads.
        num_threads: The most threads to step on. Results do not depend on it.
        max_episode_steps: Truncates an episode at this many turns, if ``max_turns`` has not.
        autoreset_mode: When a slot that has ended starts again.
        copy: If false, each call may overwrite the observations and masks that
            earlier calls returned.
        episode_stats: If true, ``info`` reports the episodes that end, as
            Gymnasium's ``RecordEpisodeStatistics`` does.
        mask_in_observation: If true, an observation is a dict of ``observation``
            and ``action_mask``.
        mask_dtype: ``"bool"``, or ``"int8"`` for a library that wants it.
        render_mode: ``"ansi"``, ``"rgb_array"`` or ``None``.
        **options: Those of ``gridrules.Versus``, such as ``rules`` and ``max_turns``.
    """

    _batch: _VersusBatch

    def __init__(
        self,
        num_envs: int = 1,
        *,
        opponent: str | bots.Bot | None = None,
        num_threads: int = 1,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        episode_stats: bool = False,
        mask_in_observation: bool = False,
        mask_dtype: DTypeLike = "bool",
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        mode = self._read_keywords(autoreset_mode, mask_in_observation, mask_dtype, render_mode)
        if not isinstance(opponent, str | bots.Bot | None):
            given = type(opponent).__name__
            raise TypeError(f"opponent must be a bot, its spec or None, not {given}")
        bot = bots.make(opponent) if isinstance(opponent, str) else opponent
        with _naming_unknown_options():
            self._batch = _VersusBatch(
                options,
                opponent=bot,
                num_envs=num_envs,
                num_threads=num_threads,
                max_episode_steps=max_episode_steps,
                autoreset_mode=mode,
                copy=copy,
                episode_stats=episode_stats,
            )
        boards, states, max_cell, state_max, num_actions = self._batch.layout
        action: Space[Any] = Actions(num_actions)
        if bot is None:
            action = batch_space(action, 2)
        space = match_space(boards, states, max_cell, state_max)
        self._describe(mode, space, action, (*states[:-2], num_actions))

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | NDArray[np.integer[Any]] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Start every slot again, or those that ``options["reset_mask"]`` flags.

        With one seed, deal ``k`` of slot ``i`` is the ``Versus`` of that seed and the
        episode ``i * 2**32 + k``. With a list, each slot plays episodes 0, 1, 2, ... of
        its own seed. A slot with no seed deals its next match, or in the first reset
        gets a fresh seed.
        """
        return self._reset(seed, chosen_slots(options, self.num_envs) if options else None)

    def children(self, *, boards: bool = False) -> VersusChildren:
        """Describe each legal placement of each player of yours. A match that is lost has none.

        >>> envs = VersusVectorEnv(4, rules="league")
        >>> _ = envs.reset(seed=7)
        >>> children = envs.children()
        >>> values = np.full((4, 2, 1920), -np.inf)
        >>> values[children.parents, children.players, children.actions] = children.attacks
        >>> _ = envs.step(values.argmax(axis=2))

        Args:
            boards: Whether to give the board that each leaves too.

        Raises:
            ValueError: They would take over 2 GiB.
            gymnasium.error.ResetNeeded: There has been no reset.
        """
        return self._batch.children(boards)

    def versus(self, slot: SupportsIndex) -> Versus:
        """Copy a slot's match, with all its turns. Playing the copy leaves the slot alone."""
        return self._batch.versus(slot)

    def set_versus(self, slot: SupportsIndex, versus: Versus) -> None:
        """Put a copy of a match in a slot, whose later deals then follow that one's.

        ``observe`` shows the result.

        Raises:
            ValueError: The match has other options, or a placement that no action plays.
        """
        self._batch.set_versus(slot, versus)

    def render(self) -> tuple[Any, ...] | None:
        """Draw each slot: coloured text for ``ansi``, a picture for ``rgb_array``."""
        if self.render_mode is None:
            return None
        matches = map(self.versus, range(self.num_envs))
        if self.render_mode == "ansi":
            return tuple(versus.render(color=True) for versus in matches)
        return tuple(versus.draw() for versus in matches)

    @property
    def turns(self) -> NDArray[np.int64]:
        """The turns played in each slot's match."""
        return self._batch.turns

    @property
    def sent(self) -> NDArray[np.int64]:
        """The rows that both players have sent in each slot's match, (num_envs, 2)."""
        return self._batch.sent.reshape(-1, 2)
