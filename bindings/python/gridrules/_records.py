"""The plain records that games hand back."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray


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


@dataclass(frozen=True, slots=True, eq=False)
class BatchAfterstates:
    """`Afterstates` by slot and action. The entries of an action that is not legal are 0."""

    legal: NDArray[np.bool_]
    """Whether each action is legal, (num_envs, num_actions). None is in a game that is over."""
    boards: NDArray[np.uint8] | None
    """The boards after rows clear, (num_envs, num_actions, rows, cols), if asked for."""
    rows_cleared: NDArray[np.int64]
    """The rows that each clears, which is its reward, (num_envs, num_actions)."""
    features: NDArray[np.float32]
    """The features in the order of `FEATURE_NAMES`, (num_envs, num_actions, 8)."""


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """Totals over a stretch of training: 1,000 games of `ntuple`, or a generation of `linear`."""

    games: int
    """The games played."""
    moves: int
    """Their moves."""
    points: int
    """The sum of their scores."""
    wins: int
    """How many were won."""
