"""Makes the game that a hint is asked for."""

import argparse
import os
import re
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

import gridrules
from gridrules._cli import arguments, boards, files, streams
from gridrules._native import _parse_spec

# One word in lower case is a row of colours too, but far likelier a file that is not there.
FILE_NAME = re.compile(r"(?!(0x)?[0-9a-f]+\Z)[\w./\\~-]*[a-z][\w./\\~-]*|[^\n@#]*\w\.[a-z]{3,4}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", metavar="GAME", help='the game, such as 2048 or "samegame(preset=standard)"')
    add(
        "board",
        nargs="?",
        default="-",
        metavar="BOARD",
        help="a file, or the board's text itself (default: stdin)",
    )
    arguments.add_cells(parser)
    add("--queue", metavar="PIECES", help="Tetris: the falling piece and those to come, as in TIO")
    add("--hold", metavar="PIECE", help="Tetris: the piece in hold")


def game_asked(options: argparse.Namespace) -> gridrules.Game:
    """The position. Its spec has `queue` and `hold` only if the user gave those pieces."""
    spec, source = _spec(options), options.board
    # Shells pass a typed \n on as it is. In JSON it is the reader's to unescape.
    text = source if '"' in source else source.replace("\\n", "\n")
    is_file = source != "-" and (os.path.exists(source) or FILE_NAME.fullmatch(text))
    with files.blaming(source) if is_file else nullcontext():
        if is_file:
            text = files.read_text(Path(source), boards.MAX_MIB)
        elif source == "-":
            text = _from_stdin()
        game = gridrules.read_game(text, spec, options.cells, options.page)
    if options.cells is None and isinstance(game, gridrules.Game2048):
        if (other := _board_as("reversed", text, spec)) is not None:
            if (other != game.board).any():
                streams.complain("for the last digit at the top left, add --cells reversed")
        elif _board_as("tiles", text, spec) is None:
            streams.complain("not all numbers can be tiles, so they were read as exponents")
    return game


def _board_as(cells: str, text: str, spec: str) -> boards.Board | None:
    with suppress(ValueError):
        return gridrules.read_board(text, spec, cells)
    return None


def _spec(options: argparse.Namespace) -> str:
    """The game with the pieces of the flags, which is checked before a board is asked for."""
    name, pairs = _parse_spec(options.spec)
    flags = {"queue": options.queue and options.queue.replace(",", ""), "hold": options.hold}
    pieces = {key: value for key, value in flags.items() if value is not None}
    if pieces and name != "tetris":
        gridrules.make(options.spec)
        raise ValueError(f"--queue and --hold are for tetris, not {name}")
    given = dict(pairs) | pieces
    if name == "tetris" and given.keys() & flags:
        given.setdefault("preset", "guideline")
    gridrules.make(name, **given)
    # The game's own spec would give the size, which is the board's to say.
    return f"{name}({','.join(f'{key}={value}' for key, value in given.items())})"


def _from_stdin() -> str:
    if sys.stdin is None:
        raise ValueError("no board was given, and stdin is closed")
    if sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
        streams.complain(f"type or paste the board, and then press {end} on a new line")
    with files.blaming("stdin"):
        return files.read_stream(sys.stdin.buffer, boards.MAX_MIB)
