"""The plain records that games hand back."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

_Record = TypeVar("_Record", bound=type)


def _grown(record: _Record) -> _Record:
    """Let a record open the pickles from before it gained fields, which get their defaults."""

    def set_state(self: Any, state: Sequence[object]) -> None:
        for index, own in enumerate(fields(self)):
            object.__setattr__(self, own.name, state[index] if index < len(state) else own.default)

    # Python 3.10 would replace a method that the class itself defined.
    record.__setstate__ = set_state  # type: ignore[attr-defined]
    return record


@dataclass(frozen=True, slots=True)
class Step:
    """What `Game.step` reports."""

    reward: int
    """The change of the score."""
    legal: bool
    """Whether the action was legal. If not, nothing changed."""
    is_over: bool
    """Whether the game is now over."""


@dataclass(frozen=True, slots=True)
class LastStep:
    """What a step did. Cells are indices, `row * cols + col`, in ascending order.

    >>> game = gridrules.Game2048(board=[[0, 3, 3], [0, 0, 0]])
    >>> _ = game.step(game.LEFT)
    >>> game.last_step.moved, game.last_step.merged, game.last_step.points
    ([(1, 0), (2, 0)], [0], 16)
    """

    action: int
    """The action. A piece that the clock locked counts as a tick."""
    points: int
    """The points that it scored."""
    moved: list[tuple[int, int]]
    """Each tile of 2048 or SameGame that changed cells, as (from, to)."""
    merged: list[int]
    """The cells that hold a merged tile."""
    spawned: list[int]
    """The cells that got a new tile."""
    locked: list[int]
    """Where a piece locked, before any row cleared."""
    cleared_cells: list[int]
    """The cells that were removed, where they stood before anything fell."""
    cleared_rows: list[int]
    """The full rows that were removed, numbered before anything fell."""


@dataclass(frozen=True, slots=True)
class Tile:
    """How to draw one cell."""

    label: str
    """ASCII that tells the tile apart without colour. An empty cell has none."""
    fill: tuple[int, int, int]
    """The background, as red, green and blue."""
    ink: tuple[int, int, int]
    """The label's colour."""


@_grown
@dataclass(frozen=True, slots=True)
class Lock:
    """The kind of a lock in `guideline` Tetris."""

    rows: int
    """How many rows it cleared."""
    spin: Literal["none", "mini", "full"]
    """Whether it was a T-spin."""
    back_to_back: bool
    """Whether it was a difficult clear that followed another."""
    perfect: bool
    """Whether it left the board empty."""
    attack: int = 0
    """The rows of garbage that it sends."""


@dataclass(frozen=True, slots=True, eq=False)
class Afterstates:
    """What each of the `n` legal actions of a `research` Tetris game leads to."""

    actions: NDArray[np.int64]
    """The legal actions in ascending order, (n,)."""
    boards: NDArray[np.uint8]
    """The boards after rows clear, (n, rows, cols)."""
    rows_cleared: NDArray[np.int64]
    """The rows that each clears, which is its reward, (n,)."""
    features: NDArray[np.float32]
    """The features in the order of `FEATURE_NAMES`, (n, 8)."""


@dataclass(frozen=True, slots=True)
class Group:
    """Two or more connected tiles of one colour, in SameGame."""

    action: int
    """An action that removes it: the lowest cell of its leftmost column."""
    color: int
    """Its colour, from 1."""
    size: int
    """Its number of tiles."""


@dataclass(frozen=True, slots=True, eq=False)
class Positions:
    """The position of each of `n` slots, as `Model` takes them."""

    boards: NDArray[np.uint8]
    """(n, rows, cols). In Tetris, the locked cells."""
    states: NDArray[np.uint32] | None
    """An entry for each of `Model.state_names`, (n, entries), or None if it has none."""


@_grown
@dataclass(frozen=True, slots=True, eq=False)
class BatchAfterstates:
    """What each action of `n` boards leads to. The entries of an action that is not legal are 0."""

    legal: NDArray[np.bool_]
    """Whether each action is legal, (n, num_actions). None is in a game that is over."""
    boards: NDArray[np.uint8] | None
    """The boards before chance, (n, num_actions, rows, cols). A batch gives them if asked."""
    rows_cleared: NDArray[np.int64] | None
    """For a batch of `research` or `placements` Tetris, the rows cleared, (n, num_actions)."""
    features: NDArray[np.float32] | None
    """For such a batch, the features in the order of `FEATURE_NAMES`, (n, num_actions, 8)."""
    states: NDArray[np.uint32] | None = field(default=None, kw_only=True)
    """The states of the boards, (n, num_actions, entries), in a game that has them."""
    rewards: NDArray[np.float64] | None = None
    """Each action's points, (n, num_actions)."""


@_grown
@dataclass(frozen=True, slots=True, eq=False)
class Children:
    """An afterstate for each of `m` distinct legal actions, by parent and then by action."""

    parents: NDArray[np.intp]
    """The index of the board that each comes from, (m,)."""
    actions: NDArray[np.intp]
    """The action that leads to it, (m,)."""
    # `Any` stands for None, which a caller who asked for boards should not have to rule out.
    boards: NDArray[np.uint8] | Any
    """The boards before chance, (m, rows, cols). A batch gives None unless asked for them."""
    states: NDArray[np.uint32] | None
    """Their states, (m, entries), in a game that has them."""
    rewards: NDArray[np.float64]
    """The action's points, (m,)."""
    rows_cleared: NDArray[np.int64] | None = None
    """In `research` or `placements` Tetris, the rows cleared, (m,)."""
    features: NDArray[np.float32] | None = None
    """In those presets, the features in the order of `FEATURE_NAMES`, (m, 8)."""


@dataclass(frozen=True, slots=True, eq=False)
class VersusChildren:
    """What each of `m` legal placements in a batch of matches does, by slot, player and action."""

    parents: NDArray[np.intp]
    """The slot of each, (m,)."""
    players: NDArray[np.intp]
    """Its player, 0 or 1, (m,)."""
    actions: NDArray[np.intp]
    """Its action, (m,)."""
    boards: NDArray[np.uint8] | Any
    """Its player's board before garbage rises, (m, 40, 10). It is None unless asked for."""
    rewards: NDArray[np.float64]
    """The lock's points in `guideline`, (m,)."""
    rows_cleared: NDArray[np.int64]
    """The rows that it clears, (m,)."""
    features: NDArray[np.float32]
    """Its features in the order of `FEATURE_NAMES`, (m, 8)."""
    spins: NDArray[np.uint8]
    """0 for no spin, 1 for a mini and 2 for a full one, (m,)."""
    attacks: NDArray[np.int64]
    """Its attack, before cancelling, (m,)."""


@dataclass(frozen=True, slots=True, eq=False)
class Transitions:
    """The position that each of `n` boards has come to."""

    boards: NDArray[np.uint8]
    """(n, rows, cols)."""
    states: NDArray[np.uint32] | None
    """Their states, (n, entries), in a game that has them."""
    rewards: NDArray[np.float64]
    """The points on the way, which are 0 for chance alone, (n,)."""
    terminated: NDArray[np.bool_]
    """Whether the game is over, (n,)."""
    action_mask: NDArray[np.bool_]
    """Whether each action is legal, (n, num_actions). None is in a game that is over."""


@dataclass(frozen=True, slots=True)
class Audit:
    """What a replay holds that bears on its score."""

    has_board: bool
    """Whether it starts on a board of its own."""
    reseeds: int
    """How often it restarts the generator."""
    garbage: int
    """How often it adds garbage."""
    placements: int
    """Its whole placements."""
    illegal_moves: int
    """Its steps that are not legal."""
    time_ms: int
    """The time that it passes before its game is over."""


@dataclass(frozen=True, slots=True)
class Option:
    """One option of a game, a match, a bot or a trainer."""

    name: str
    """Its keyword, and its name in a spec."""
    type: builtins.type
    """`int`, `float`, `bool` or `str`; or `object` for one that no spec holds, such as `board`."""
    default: int | float | bool | str | None
    """What it is unless given, or None if it then has no value."""
    range: tuple[float, float] | None
    """The lowest and the highest value of a number."""
    choices: tuple[str, ...] | None
    """The words that it can be, if it is one of a few."""
    values: str
    """What it can be, in words."""
    help: str
    """What it means, in a line."""


@dataclass(frozen=True, slots=True)
class Solution:
    """A whole game that `Bot.solve` found."""

    actions: list[int]
    """The actions, to the end of the game."""
    is_proved: bool
    """Whether no line does better by the bot's goal."""


@dataclass(frozen=True, slots=True)
class Chance:
    """What `gridrules.bots.perfect_clear_chance` counts."""

    solved: int
    """The queues that can clear the board."""
    total: int
    """All of the pattern's."""
    failures: list[str] | None = field(repr=False)
    """The others, as letters, if they were asked for."""


@dataclass(frozen=True, slots=True)
class Grade:
    """How a move compares with a bot's own, which `Bot.grade` gives."""

    best: Any
    """The bot's own move: an action, or a `Placement` if a placement was graded."""
    rank: int
    """Its place among the distinct moves, from 1. It is 1 exactly when there is no regret."""
    regret: float
    """What the move loses beside the bot's own. It is 0 for one that proves as good or better."""
    quality: float
    """From 0 to 1, and 1 for no regret. For one bot and game, it depends on the regret alone."""
    unit: str
    """What the regret counts: "points", "clicks", "tiles", or "units" of the bot's own scale."""


@dataclass(frozen=True, slots=True, eq=False)
class Grades:
    """A `Grade` for each slot of a batch, as arrays of shape (num_envs,).

    An action that is not legal, or one in a game that is over, has best -1, rank 0, an infinite
    regret and quality 0.
    """

    best: NDArray[np.int64]
    """The bot's own actions."""
    rank: NDArray[np.int64]
    """From 1."""
    regret: NDArray[np.float64]
    """In the unit of a `Grade` of that game."""
    quality: NDArray[np.float64]
    """From 0 to 1."""


@dataclass(frozen=True, slots=True)
class Hint:
    """A move as a person is shown it: in a review, or what is left of a `Session`'s."""

    actions: list[int]
    """The actions that make it, if no time passes between them."""
    words: str
    """What people call it: by the controls, in a game where those are the actions."""
    cells: list[int]
    """The cells that it removes, or where its piece locks, as `row * cols + col`."""


@dataclass(frozen=True, slots=True)
class Landing:
    """Where a Tetris piece locks."""

    piece: int
    """The piece, numbered as in a `Placement`."""
    cells: list[tuple[int, int]]
    """Its cells as (row, column), before any row clears. A row above the board is negative."""
    spin: Literal["none", "mini", "full"]
    """What the lock counts as."""
    hold: bool
    """Whether it is the piece that hold brings."""


@dataclass(frozen=True, slots=True)
class Move:
    """An action, or in Tetris all that is done with one piece."""

    action: int
    """The action that it starts with."""
    actions: list[int]
    """All that make it, if no time passes between them."""
    value: float
    """Higher is better, as in `Bot.values`."""
    words: str
    """What people call it."""
    cells: list[int]
    """The cells that it removes, or where its piece locks, as `row * cols + col`."""
    landing: Landing | None
    """In Tetris, where the piece goes."""


@dataclass(frozen=True, slots=True)
class Advice:
    """What `Bot.advise` gives."""

    bot: str
    """The spec of the bot that judged. For "hint", it is the one chosen for this game."""
    moves: list[Move]
    """Each distinct move, the best first. A game that is over has none."""

    @property
    def best(self) -> Move | None:
        """The best move, unless the game is over."""
        return self.moves[0] if self.moves else None

    @property
    def alternatives(self) -> list[Move]:
        """The others, in their order."""
        return self.moves[1:]


@dataclass(frozen=True, slots=True)
class Reviewed:
    """A move with its grade. In Tetris it is all that was done with one piece."""

    number: int
    """The turn or the page, from 1. In a replay, one more than the game's `moves` before it."""
    label: str
    """The same in words, such as "move 40 (piece 7)"."""
    input: int
    """How many inputs, turns or pages come before its position."""
    wait_ms: int
    """How much of the next input's time does too, where gravity locked the piece before."""
    played: Hint
    """What was played."""
    best: Hint
    """What the bot would have played."""
    rank: int
    """The move's place among the distinct moves, from 1."""
    regret: float
    """What it loses beside the bot's own."""
    unit: str
    """What the regret counts."""
    quality: float
    """From 0 to 1, and 1 for no regret."""


@dataclass(frozen=True, slots=True)
class Side:
    """One player's part of a review."""

    mean_quality: float | None
    """From 0 to 1, if there are any moves."""
    best_share: float | None
    """The share of the moves that have rank 1, if there are any."""
    worst: list[Reviewed]
    """Of those with any regret, the lowest quality first."""
    moves: list[Reviewed] = field(repr=False)
    """All of them, in the order of play."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A place in a record that has no grade."""

    number: int
    """As in `Reviewed`."""
    label: str
    """The same in words."""
    reason: str
    """Why it has none."""


@dataclass(frozen=True, slots=True)
class Review:
    """What `Bot.review` gives."""

    game: str
    """The spec of the game at the start."""
    bot: str
    """The spec of the bot that graded."""
    players: list[Side]
    """Only a match has two."""
    skipped: list[Skipped]
    """What could not be graded, such as a page whose piece cannot get there."""


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """Totals over a stretch of training: 1,000 games of `ntuple`, or a generation of the others."""

    games: int
    """The games played."""
    moves: int
    """Their moves."""
    points: int
    """The sum of their scores."""
    wins: int
    """How many were won."""
