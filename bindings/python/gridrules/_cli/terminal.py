"""Tables, progress bars and moving pictures. What is not a terminal gets plain text."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NoReturn

from tqdm import tqdm

from gridrules._cli import streams

# A line that wrapped would spoil the count of lines to go back over.
HIDE_CURSOR_AND_CLIP, SHOW_CURSOR_AND_WRAP = "\x1b[?25l\x1b[?7l", "\x1b[?25h\x1b[?7h"
ERASE_RIGHT, ERASE_BELOW = "\x1b[K", "\x1b[J"


def table(lines: Mapping[str, str]) -> str:
    width = max(map(len, lines))
    return "\n".join(f"{name:<{width}}  {value}" for name, value in lines.items())


def counted(names: Iterable[str]) -> str:
    """A list such as "left x3, drop"."""
    runs = ((name, len(list(run))) for name, run in groupby(names))
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in runs)


def place(cells: Iterable[tuple[int, int]], rows: int) -> str:
    """Where a Tetris piece lies. Players count rows from the floor, where the stack stands."""
    by_row = groupby(sorted(cells, reverse=True), key=lambda cell: rows - cell[0])
    spans = [(_span("column", [col + 1 for _, col in own]), row) for row, own in by_row]
    runs = groupby(spans, key=lambda span: span[0])
    return ", ".join(f"{cols} in {_span('row', [row for _, row in run])}" for cols, run in runs)


def _span(what: str, numbers: list[int]) -> str:
    low, high = min(numbers), max(numbers)
    return f"{what} {low}" if low == high else f"{what}s {low}-{high}"


def progress_bar(total: int, unit: str, done: int = 0) -> "tqdm[NoReturn]":
    """A bar on stderr if that is a terminal, which vanishes at the end."""
    return tqdm(total=total, initial=done, unit=unit, disable=None, leave=False, miniters=0)


def has_color() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def animate(frames: Iterable[str], per_second: float) -> None:
    """Draw each frame over the one before, on a terminal. The last one stays."""
    frame, back = "", ""
    try:
        streams.say(HIDE_CURSOR_AND_CLIP, end="")
        for frame in frames:
            lines = frame.splitlines()[: max(shutil.get_terminal_size().lines - 1, 1)]
            picture = "".join(f"{ERASE_RIGHT}{line}\n" for line in lines)
            streams.say(back + picture, end=ERASE_BELOW)
            back = f"\x1b[{len(lines)}F"
            time.sleep(1 / per_second)
    finally:
        streams.say(back + ERASE_BELOW + SHOW_CURSOR_AND_WRAP + frame)
