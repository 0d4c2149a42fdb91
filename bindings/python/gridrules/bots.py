"""Players for every game, and trainers for those that learn.

A bot repeats itself exactly within a release. A later release may play better.

>>> game = gridrules.make("tetris", preset="research", seed=7)
>>> _ = gridrules.bots.make("bcts").play(game, max_moves=1000)
>>> game.score > 350
True
"""

import os
from collections.abc import Collection, Iterable
from typing import Final, SupportsFloat, SupportsIndex

from gridrules._native import (
    _BOT_NAMES,
    Bot,
    Game,
    Placement,
    Position,
    Trainer,
    Weights,
    _bot_options,
    _interval95,
    _make_bot,
    _perfect_clear_chance,
    _perfect_clears,
)
from gridrules._records import (
    Advice,
    Chance,
    CurvePoint,
    Grade,
    Grades,
    Landing,
    Move,
    Option,
    Review,
    Reviewed,
    Side,
    Skipped,
    Solution,
)

__all__ = [
    "NAMES",
    "Advice",
    "Bot",
    "Chance",
    "CurvePoint",
    "Grade",
    "Grades",
    "Landing",
    "Move",
    "Review",
    "Reviewed",
    "Side",
    "Skipped",
    "Solution",
    "Trainer",
    "Weights",
    "interval95",
    "make",
    "options",
    "perfect_clear_chance",
    "perfect_clears",
]

NAMES: Final[tuple[str, ...]] = _BOT_NAMES
"""The name of every bot."""


def make(
    name: str,
    seed: SupportsIndex | None = None,
    *,
    weights: str | os.PathLike[str] | Weights | Collection[SupportsFloat] | None = None,
    **options: SupportsIndex | SupportsFloat | str | None,
) -> Bot:
    """Make a bot from its name or spec text, and options.

    A keyword replaces the spec's option of the same name, unless it is None. The seed is 0 where
    neither gives one. `weights` is a file's path or a `Weights`. Only "linear" must have them, and
    also takes eight numbers in the order of `FEATURE_NAMES`. With them, "hint" plays as their bot.

    >>> gridrules.bots.make("random(seed=3)").spec
    'random(seed=3)'
    >>> gridrules.bots.make("linear", weights=[-1, 1, -1, -1, -4, -1, 0, 0]).name
    'linear'
    """
    return _make_bot(name, weights, {"seed": seed, **options})


def options(name: str) -> list[Option]:
    """List the options of the bot of this name.

    >>> "depth" in [option.name for option in gridrules.bots.options("expectimax")]
    True
    """
    return _bot_options(name)


def interval95(values: Iterable[float]) -> tuple[float, float] | None:
    """The 95% confidence interval of a mean, by Student's t, or None for fewer than two values.

    >>> [round(end, 1) for end in gridrules.bots.interval95([4, 6])]
    [-7.7, 17.7]
    """
    return _interval95(list(values))


def perfect_clears(
    game: Game | Position,
    rows: SupportsIndex = 4,
    limit: SupportsIndex | None = 1,
    *,
    hold: bool = True,
    threads: SupportsIndex = 1,
    known_pieces: SupportsIndex | None = None,
) -> list[list[Placement]]:
    """Find ways to empty a board of modern Tetris within so many rows: placements to play in turn.

    It uses the falling piece, hold, the previews and the rest of the option `queue`, or of those
    the first `known_pieces`. `limit=None` gives all, which differ in the cells of their pieces. It
    releases the GIL, and Ctrl-C stops it.

    >>> game = gridrules.make("tetris", preset="guideline", queue="TIOLJSZTIOL")
    >>> [solution] = gridrules.bots.perfect_clears(game)
    >>> _ = [game.place(placement) for placement in solution]
    >>> game.last_lock.perfect
    True
    """
    return _perfect_clears(game, rows, limit, hold, threads, known_pieces)


def perfect_clear_chance(
    game: Game | Position,
    pattern: str,
    rows: SupportsIndex = 4,
    hold: bool = True,
    *,
    threads: SupportsIndex = 1,
    failures: bool = False,
) -> Chance:
    """Count the queues of a pattern, such as "I,*p4", that can empty a board of modern Tetris.

    A queue takes the place of the falling piece and all after it, and a held piece stays. With
    `failures`, the result lists those that cannot. It releases the GIL, and Ctrl-C stops it.

    >>> game = gridrules.read_game("____XXXXXX\\n____XXXXXX", "tetris(preset=guideline)")
    >>> chance = gridrules.bots.perfect_clear_chance(game, "[LJO],L", failures=True)
    >>> chance.solved, chance.total, chance.failures
    (1, 3, ['JL', 'OL'])
    """
    return _perfect_clear_chance(game, pattern, rows, hold, threads, failures)
