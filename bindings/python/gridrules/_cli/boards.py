"""Reads the positions that games start from."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import gridrules
from gridrules._cli import files

Board = NDArray[np.uint8]

MAX_MIB = 1


def read_game(path: Path, spec: str, options: argparse.Namespace) -> gridrules.Game:
    """The position in a file, under the flags of `arguments.add_cells`."""
    with files.blaming(path):
        text = files.read_text(path, MAX_MIB)
        return gridrules.read_game(text, spec, options.cells, options.page)


def read_positions(path: Path, spec: str, cells: str | None) -> list[Board]:
    with files.blaming(path):
        return gridrules.read_boards(files.read_text(path, MAX_MIB), spec, cells)
