"""The plain records that games hand back."""

from dataclasses import dataclass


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
