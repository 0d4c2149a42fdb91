"""The kinds of number that flags take."""

import argparse
from collections.abc import Callable
from typing import TypeVar

Number = TypeVar("Number", int, float)


def _in_range(kind: type[Number], what: str, low: Number, high: Number) -> Callable[[str], Number]:
    def read(text: str) -> Number:
        refusal = f"must be {what} from {low:,} to {high:,}, not {text[:40]!r}"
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


def add_threads(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--threads", type=whole(1, 256), default=1, metavar="N", help=f"{purpose} (default 1)"
    )
