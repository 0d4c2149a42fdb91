"""Reads the boards that games start from, and passes on what had to be guessed."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import gridrules
from gridrules._cli import files, streams

Board = NDArray[np.uint8]

MAX_MIB = 1


def read_board(path: Path, spec: str, cells: str | None) -> Board:
    with files.blaming(path), reporting_guesses():
        return gridrules.read_board(files.read_text(path, MAX_MIB), spec, cells)


def read_positions(path: Path, spec: str, cells: str | None) -> list[Board]:
    with files.blaming(path), reporting_guesses():
        return gridrules.read_boards(files.read_text(path, MAX_MIB), spec, cells)


@contextmanager
def reporting_guesses() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as guesses:
        warnings.simplefilter("always")
        yield
    for guess in guesses:
        streams.complain(f"warning: {guess.message}")
