"""One game or match as a Gymnasium environment."""

import copy
import functools
import sys
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from gridrules._native import Game, Versus, _abridged_repr
from gridrules.bots import Bot
from gridrules.vector import VectorEnv, VersusVectorEnv

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Env", "VersusEnv"]

_VECTOR_KEYWORDS = ("num_envs", "num_threads", "autoreset_mode", "copy")


class _SlotEnv(gymnasium.Env[Any, Any]):
    """A batch of one, so that seeding and truncation cannot differ from a larger batch's."""

    metadata = VectorEnv.metadata
    _slot: VectorEnv | VersusVectorEnv
    _RESET_OPTIONS: tuple[str, ...] = ()

    def _wrap(self, make: Callable[..., Any], keywords: dict[str, Any], caller: FrameType) -> None:
        for name in _VECTOR_KEYWORDS:
            if name in keywords:
                raise ValueError(f"{name} is a keyword of the native vector environment only")
        if keywords.get("episode_stats"):
            keywords.setdefault("max_episode_steps", _time_limit_of(caller))
        self._slot = make(autoreset_mode=AutoresetMode.DISABLED, **keywords)
        # The vectorisers of some Gymnasium releases write into this.
        self.metadata = dict(self.metadata)
        self.render_mode = self._slot.render_mode
        self.observation_space = self._slot.single_observation_space
        self.action_space = self._slot.single_action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal episode 0 of ``seed``, or else the next episode.

        A first reset with no seed picks a fresh one. A deal that is over from the
        start is passed over. ``options["board"]`` starts a game, but no match, on a board
        of your own.
        """
        for name in options or {}:
            if name not in self._RESET_OPTIONS:
                known = "".join(f", only {own!r}" for own in self._RESET_OPTIONS)
                raise ValueError(f"reset has no option {_abridged_repr(name)}{known}")
        observations, info = self._slot.reset(seed=[seed], options=options)
        super().reset(seed=None if seed is None else int(seed))
        return _only_observation(observations), {"action_mask": info["action_mask"][0]}

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play an action. One that is not legal does nothing, or loses a match.

        Raises:
            TypeError: The action is not an integer.
            ValueError: It is out of range.
            gymnasium.error.ResetNeeded: There has been no reset since the last episode ended.
        """
        slot = self._slot
        if slot._mask_style is None:
            return slot._batch.step_alone(action)
        observation, reward, terminated, truncated, info = slot._batch.step_alone(action)
        return slot._mask_style.apply(observation, info), reward, terminated, truncated, info

    def action_masks(self) -> NDArray[Any]:
        """Whether each action is legal, as in ``info["action_mask"]``: all true once over."""
        mask: NDArray[Any] = self._slot.action_masks()[0]
        return mask

    def render(self) -> Any:
        """Draw the game: coloured text for ``ansi``, a picture for ``rgb_array``, else ``None``."""
        frames = self._slot.render()
        return None if frames is None else frames[0]

    def __copy__(self) -> "Self":
        """An independent copy: one that shared its game would move with the original."""
        return copy.deepcopy(self)


class Env(_SlotEnv):
    """What ``gymnasium.make`` gives for a gridrules id, inside its usual wrappers.

    >>> env = gymnasium.make("gridrules/2048-v0")
    >>> board, info = env.reset(seed=7)
    >>> board, reward, terminated, truncated, info = env.step(info["action_mask"].argmax())
    >>> board.shape, env.unwrapped.game.moves
    ((4, 4), 1)

    Args:
        game: The game's name, as ``gridrules.make`` takes it.
        **keywords: The game's options, and the keywords of ``VectorEnv`` except
            ``num_envs``, ``num_threads``, ``autoreset_mode`` and ``copy``.
    """

    _slot: VectorEnv
    _RESET_OPTIONS = ("board",)

    def __init__(self, game: str, **keywords: Any) -> None:
        self._wrap(functools.partial(VectorEnv, game), keywords, sys._getframe(1))

    def draw(self, cell_size: SupportsIndex = 8) -> NDArray[np.uint8]:
        """Draw the cells as RGB pixels, (height, width, 3), as ``VectorEnv.draw`` does."""
        pixels: NDArray[np.uint8] = self._slot.draw(cell_size)[0]
        return pixels

    @property
    def game(self) -> Game:
        """A copy of the game in play, with its seed, episode, score and generator."""
        return self._slot.game(0)


class VersusEnv(_SlotEnv):
    """A match of Tetris against a bot, which ``gridrules/TetrisVersus-v0`` is.

    >>> env = gymnasium.make("gridrules/TetrisVersus-v0", rules="league")
    >>> observation, info = env.reset(seed=7)
    >>> observation, reward, terminated, truncated, info = env.step(info["action_mask"].argmax())
    >>> env.unwrapped.versus.turns
    1

    Args:
        opponent: A bot or its spec.
        **keywords: The match's options, and the keywords of ``VersusVectorEnv`` except
            ``num_envs``, ``num_threads``, ``autoreset_mode`` and ``copy``.
    """

    _slot: VersusVectorEnv

    def __init__(self, opponent: str | Bot, **keywords: Any) -> None:
        if opponent is None:
            raise ValueError("one agent needs an opponent: for two, use gridrules.pettingzoo")
        self._wrap(VersusVectorEnv, {"opponent": opponent, **keywords}, sys._getframe(1))

    @property
    def versus(self) -> Versus:
        """A copy of the match in play."""
        return self._slot.versus(0)


def _time_limit_of(caller: FrameType) -> int | None:
    """The limit of the ``TimeLimit`` that ``gymnasium.make`` is about to add, if it is the caller.

    It tells an environment nothing of that wrapper, and an id whose spec added a wrapper of ours
    outside it could have no native batch.
    """
    if caller.f_code is not gymnasium.make.__code__:
        return None
    limit: int | None = caller.f_locals["max_episode_steps"]
    if limit is None:
        limit = caller.f_locals["env_spec"].max_episode_steps
    # -1 asks for no limit, and a batch counts steps in 32 bits.
    return limit if isinstance(limit, int) and 0 < limit < 2**32 else None


def _only_observation(observations: Any) -> Any:
    if isinstance(observations, dict):
        return {name: _only_observation(part) for name, part in observations.items()}
    return observations[0]
