"""A game as a Gymnasium environment of strings, for language models."""

import copy
import secrets
import string
from typing import TYPE_CHECKING, Any, SupportsIndex

import gymnasium

from gridrules import bots
from gridrules._native import Game, _abridged_repr, _TextEnv
from gridrules.vector import VectorEnv, _naming_unknown_options

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["TextEnv"]


class _AnyText(gymnasium.spaces.Text):
    """Every string, though it samples short ones. A reason can quote whatever a model wrote."""

    def __init__(self) -> None:
        super().__init__(max_length=64, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    @property
    def is_np_flattenable(self) -> bool:
        return False


@gymnasium.vector.utils.create_shared_memory.register(_AnyText)
def _refuse_shared_memory(*arguments: object, **keywords: object) -> None:
    # `AsyncVectorEnv` answers this by asking for `shared_memory=False`.
    raise gymnasium.error.CustomSpaceError("text of any length does not fit in shared memory")


class TextEnv(gymnasium.Env[str, str]):
    """A game whose observations are text, and whose actions are a model's whole answers.

    >>> env = gridrules.text.TextEnv("2048", goal=128, max_turns=200)
    >>> prompt, info = env.reset(seed=7)
    >>> observation, reward, terminated, truncated, info = env.step("So: <move>left</move>")
    >>> info["legal"], env.game.moves
    (True, 1)

    Args:
        game: The game's name or spec, as ``gridrules.make`` takes it.
        goal: Ends an episode: a tile in 2048, rows cleared in Tetris, and elsewhere a score.
        max_turns: Truncates an episode at this many answers, played or not. By default 1,000.
        reward: ``"points"``; ``"goal"``, which is 1 for reaching the goal or, with none, for
            winning; or ``"grade"``, the move's quality from 0 to 1.
        legal_moves: Whether an observation lists the legal moves.
        repeat_rules: Whether every observation has the rules and the goal, and not only the first.
        bot: A bot or its spec, to grade every move. The reward ``"grade"`` defaults to ``hint``.
        render_mode: ``"ansi"`` or ``"rgb_array"``.
        **options: The game's options.
    """

    metadata = VectorEnv.metadata

    def __init__(
        self,
        game: str,
        *,
        goal: SupportsIndex | None = None,
        max_turns: SupportsIndex | None = None,
        reward: str = "points",
        legal_moves: bool = False,
        repeat_rules: bool = False,
        bot: str | bots.Bot | None = None,
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        modes = [*self.metadata["render_modes"], None]
        if render_mode not in modes:
            given = _abridged_repr(render_mode)
            raise ValueError(f"render_mode must be one of {modes}, not {given}")
        if not isinstance(bot, str | bots.Bot | None):
            raise TypeError(f"bot must be a bot, its spec or None, not {type(bot).__name__}")
        grader = bots.make(bot) if isinstance(bot, str) else bot
        with _naming_unknown_options():
            self._env = _TextEnv(
                game, options, goal, max_turns, reward, legal_moves, repeat_rules, grader
            )
        self._started = False
        # The vectorisers of some Gymnasium releases write into this.
        self.metadata = dict(self.metadata)
        self.render_mode = render_mode
        self.observation_space = _AnyText()
        self.action_space = _AnyText()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Deal episode 0 of ``seed``, or else the next episode, and give the rules and the board.

        A first reset with no seed picks a fresh one. A deal that is over from the start is
        passed over. ``options["board"]`` starts the game on a board of your own.
        """
        options = options or {}
        for name in options.keys() - {"board"}:
            raise ValueError(f"reset has no option {_abridged_repr(name)}, only 'board'")
        used = secrets.randbits(64) if seed is None and not self._started else seed
        first = self._env.reset(used, options.get("board"))
        super().reset(seed=None if seed is None else int(seed))
        self._started = True
        return first

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Play the move that an answer names. If it cannot be played, that only costs a turn.

        ``info`` has ``score``, ``turns``, ``is_success`` and ``legal``, and the ``action`` or else
        the ``reason``. A bot adds ``quality``, and for a legal move ``rank`` and ``regret``.

        Raises:
            TypeError: The answer is not a string.
            gymnasium.error.ResetNeeded: There has been no reset since the last episode ended.
        """
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset before step")
        return self._env.step(action)

    def render(self) -> Any:
        """Draw the game: coloured text for ``ansi``, a picture for ``rgb_array``, else ``None``."""
        if self.render_mode is None:
            return None
        return self.game.render(color=True) if self.render_mode == "ansi" else self.game.draw()

    @property
    def game(self) -> Game:
        """A copy of the game in play. It has the seed, so it is not for the model."""
        if not self._started:
            raise gymnasium.error.ResetNeeded("there is no game until reset is called")
        return self._env.game()

    def __copy__(self) -> "Self":
        """An independent copy: one that shared its game would move with the original."""
        return copy.deepcopy(self)
