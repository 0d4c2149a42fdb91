"""Prints the table of docs/puzzles.md, which compares clearable deals with ordinary ones."""

import numpy as np
from numpy.typing import NDArray

import gridrules

DEALS = 1000
CASES = [
    ("samegame", 5, 5, 3),
    ("samegame", 10, 10, 3),
    ("samegame", 15, 15, 5),
    ("samegame", 12, 12, 7),
    ("samegame", 32, 32, 9),
    ("samegame", 1, 32, 4),
    ("crossclear", 12, 21, 8),
    ("crossclear", 12, 21, 16),
]


def group_sizes(board: NDArray[np.uint8]) -> list[int]:
    """The sizes of the connected sets of one colour, lone tiles included."""
    left = {cell: color for cell, color in np.ndenumerate(board) if color}
    sizes = []
    while left:
        first, color = left.popitem()
        group = [first]
        for row, col in group:
            for cell in (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1):
                if left.get(cell) == color:
                    del left[cell]
                    group.append(cell)
        sizes.append(len(group))
    return sizes


def alike(first: NDArray[np.uint8], second: NDArray[np.uint8]) -> str:
    """Of the pairs of tiles, the percentage that have one colour."""
    are_tiles = (first > 0) & (second > 0)
    return f"{100 * (first == second)[are_tiles].mean():.0f}" if are_tiles.any() else "-"


def figures(boards: NDArray[np.uint8], colors: int) -> list[str]:
    groups = [group_sizes(board) for board in boards]
    sizes = np.concatenate(groups)
    counts = np.stack([(boards == 1 + color).sum(axis=(1, 2)) for color in range(colors)])
    return [
        f"{sizes.mean():.2f}",
        f"{100 * (sizes == 1).sum() / sizes.sum():.0f}",
        f"{np.mean([max(own) for own in groups]):.1f}",
        f"{100 * (counts / counts.sum(axis=0)).std():.1f}",
        alike(boards[:, 1:], boards[:, :-1]),
        alike(boards[:, :, 1:], boards[:, :, :-1]),
        alike(boards[:, 0, 1:], boards[:, 0, :-1]),
        alike(boards[:, -1, 1:], boards[:, -1, :-1]),
    ]


def main() -> None:
    for name, rows, cols, colors in CASES:
        sides = []
        for clearable in False, True:
            model = gridrules.Model(name, rows=rows, cols=cols, colors=colors, clearable=clearable)
            sides.append(figures(model.deal(range(DEALS)).boards, colors))
        cells = [" / ".join(pair) for pair in zip(*sides, strict=True)]
        print(f"| {name} {rows} x {cols}, {colors} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
