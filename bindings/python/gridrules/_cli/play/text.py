"""Blocks of styled text, and ways to put them together."""

from collections.abc import Sequence
from itertools import zip_longest

# A style, in prompt_toolkit's words, and the text that has it.
Span = tuple[str, str]
Line = list[Span]
Block = list[Line]

FAINT, STRONG = "#8a8f9c", "bold"


def length(line: Line) -> int:
    return sum(len(text) for _, text in line)


def width(block: Block) -> int:
    return max(map(length, block), default=0)


def gap(columns: int) -> Span:
    return "", " " * columns


def padded(block: Block, columns: int) -> Block:
    return [[*line, gap(columns - length(line))] for line in block]


def side_by_side(blocks: Sequence[Block], between: int) -> Block:
    widths = [width(block) + between for block in blocks[:-1]] + [width(blocks[-1])]
    rows: Block = []
    for lines in zip_longest(*blocks):
        parts = (padded([line or []], size)[0] for line, size in zip(lines, widths, strict=True))
        rows.append([span for part in parts for span in part])
    return rows


def framed(block: Block, *, lid: bool = True) -> Block:
    rule = "─" * width(block)
    top: Block = [[(FAINT, f"┌{rule}┐")]] if lid else []
    sides = [[(FAINT, "│"), *line, (FAINT, "│")] for line in block]
    return [*top, *sides, [(FAINT, f"└{rule}┘")]]
