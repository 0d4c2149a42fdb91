"""Reads the boards that games start from."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import gridrules
from gridrules._cli import files
from gridrules._native import _parse_board

Board = NDArray[np.uint8]

MAX_MIB = 1


def read_board(path: Path, spec: str) -> Board:
    with files.blaming(path):
        return _playable(files.read_text(path, MAX_MIB), spec)


def read_positions(path: Path, spec: str) -> list[Board]:
    with files.blaming(path):
        try:
            document = json.loads(files.read_text(path, MAX_MIB))
        except (json.JSONDecodeError, RecursionError) as error:
            raise ValueError(f"cannot read the JSON: {error}") from None
        positions = document.get("positions") if isinstance(document, dict) else None
        if not positions or not isinstance(positions, list):
            raise ValueError('expected a JSON object whose "positions" lists at least one board')
        return [_position(number, rows, spec) for number, rows in enumerate(positions, 1)]


def _position(number: int, rows: object, spec: str) -> Board:
    with files.blaming(f"position {number}"):
        if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
            raise ValueError("expected a list with a string for each row")
        return _playable("\n".join(rows), spec)


def _playable(text: str, spec: str) -> Board:
    """Read a board, and have the game refuse it now if it is going to."""
    board = _parse_board(text)
    gridrules.make(spec, board=board)
    return board
