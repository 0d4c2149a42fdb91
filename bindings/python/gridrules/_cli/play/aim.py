"""Aims a piece among its legal resting places, in the Tetris presets where none falls."""

from collections.abc import Iterable
from dataclasses import dataclass

from gridrules import Tetris

Cells = frozenset[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Choice:
    action: int
    piece: int
    hold: bool
    cells: Cells

    @property
    def shape(self) -> Cells:
        return _in_corner(self.cells)

    @property
    def top(self) -> int:
        return min(row for row, _ in self.cells)

    @property
    def left(self) -> int:
        return min(col for _, col in self.cells)


class Aim:
    """One of the choices of a game that is not over."""

    def __init__(self, game: Tetris) -> None:
        self._choices = _choices(game)
        self.choice = self._choices[0]
        self._settle(self._alike(), (game.cols - 3) // 2)

    def point_at(self, action: int) -> None:
        self.choice = next(choice for choice in self._choices if choice.action == action)

    def shift(self, direction: int) -> None:
        left = self.choice.left
        self._settle([each for each in self._alike() if (each.left - left) * direction > 0], left)

    def rotate(self, quarters_clockwise: int) -> None:
        """Turn by so much, and by as much again while the result has no place."""
        shape = self.choice.shape
        for _ in range(3):
            for _ in range(quarters_clockwise):
                shape = _in_corner((col, -row) for row, col in shape)
            if turned := self._shaped(shape):
                self._settle(turned, self.choice.left)
                return

    def tuck(self) -> None:
        """Go to the next place down in these columns, and from the lowest back to the top."""
        column = [each for each in self._alike() if each.left == self.choice.left]
        lower = [each for each in column if each.top > self.choice.top]
        self._settle(lower or column, self.choice.left)

    def hold(self) -> None:
        others = [each for each in self._choices if each.hold != self.choice.hold]
        self._settle([each for each in others if each.shape == others[0].shape], self.choice.left)

    def _alike(self) -> list[Choice]:
        return self._shaped(self.choice.shape)

    def _shaped(self, shape: Cells) -> list[Choice]:
        hold = self.choice.hold
        return [each for each in self._choices if each.hold == hold and each.shape == shape]

    def _settle(self, choices: list[Choice], left: int) -> None:
        self.choice = min(
            choices, key=lambda each: (abs(each.left - left), each.top), default=self.choice
        )


def locked_cells(game: Tetris, actions: Iterable[int]) -> Cells:
    """Where these actions would lock the piece."""
    trial = game.clone()
    for action in actions:
        trial.step(action)
    step = trial.last_step
    return frozenset(divmod(cell, game.cols) for cell in (step.locked if step else []))


def _choices(game: Tetris) -> list[Choice]:
    actions, piece = game.legal_actions(), game.piece
    assert piece is not None
    if not hasattr(game, "can_hold"):
        return [Choice(action, piece, False, locked_cells(game, [action])) for action in actions]
    placements = {placement.action: placement for placement in game.placements(hold=True)}
    found = ((action, placements[action]) for action in actions)
    return [Choice(action, each.piece, each.hold, frozenset(each.cells)) for action, each in found]


def _in_corner(cells: Iterable[tuple[int, int]]) -> Cells:
    rows, cols = zip(*cells, strict=True)
    top, left = min(rows), min(cols)
    return frozenset((row - top, col - left) for row, col in zip(rows, cols, strict=True))
