"""The kinds of value that flags take."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from gridrules._native import _quoted, _quoted_path

Number = TypeVar("Number", int, float)


def _in_range(kind: type[Number], what: str, low: Number, high: Number) -> Callable[[str], Number]:
    def read(text: str) -> Number:
        refusal = f"must be {what} from {low:,} to {high:,}, not {_quoted(text)}"
        try:
            number = kind(text)
        except ValueError:
            raise argparse.ArgumentTypeError(refusal) from None
        if not low <= number <= high:
            raise argparse.ArgumentTypeError(refusal)
        return number

    return read


def whole(low: int, high: int = 10**18) -> Callable[[str], int]:
    return _in_range(int, "a whole number", low, high)


def real(low: float, high: float) -> Callable[[str], float]:
    return _in_range(float, "a number", low, high)


def output_file(text: str) -> Path:
    # Path would drop the slash, and so make a file of what was meant as a folder.
    if os.path.basename(text) in ("", "."):
        raise argparse.ArgumentTypeError(f"must name a file, not the folder {_quoted_path(text)}")
    return Path(text)


def add_threads(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--threads", type=whole(1, 256), default=1, metavar="N", help=f"{purpose} (default 1)"
    )


def add_cells(parser: argparse.ArgumentParser) -> None:
    """Add the flags that decide how a position is read."""
    parser.add_argument(
        "--cells",
        type=str.lower,
        choices=["tiles", "exponents", "reversed", "from-0", "from-1"],
        help="what the board's numbers mean (default: their likely meaning)",
    )
    parser.add_argument(
        "--page", type=whole(1, 10**6), metavar="N", help="the page of a fumen, from 1"
    )


def add_rotation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--kicks", type=str.lower, choices=["srs", "srs+"], help="the kicks (default srs)")
    add("--half-turns", action="store_true", help="let pieces make half a turn at once")


def rotation(options: argparse.Namespace) -> dict[str, Any]:
    """The game's options for the flags of `add_rotation`."""
    return {"kicks": options.kicks, "half_turns": options.half_turns or None}
