"""Makes the game that a hint is asked for."""

import itertools
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import gridrules
from gridrules._cli import boards, files, streams
from gridrules._native import _parse_spec

PIECES = "ILJTZSO"
MODERN = ("guideline", "placements")
# One word in lower case is a row of colours too, but far likelier a file that is not there.
FILE_NAME = re.compile(r"(?!(0x)?[0-9a-f]+\Z)[\w./\\~-]*[a-z][\w./\\~-]*|[^\n@#]*\w\.[a-z]{3,4}")


@dataclass(frozen=True)
class Spec:
    """A game's spec, with the pieces that the user knows."""

    text: str
    name: str
    is_modern: bool
    queue: str
    hold: str


def spec_with_pieces(text: str, queue: str | None, hold: str | None) -> Spec:
    name, pairs = _parse_spec(text)
    given = dict(pairs)
    if name != "tetris" and (queue is not None or hold is not None):
        gridrules.make(text)
        raise ValueError(f"--queue and --hold are for tetris, not {name}")
    flags = {"queue": queue and queue.replace(",", ""), "hold": hold}
    given |= {key: value for key, value in flags.items() if value is not None}
    if name == "tetris" and ("queue" in given or "hold" in given):
        given.setdefault("preset", "guideline")
    is_modern = given.get("preset") in MODERN
    pieces = {key: given[key] for key in flags if key in given}
    if pieces:
        # Only this preset has the options, and so checks their letters.
        gridrules.make("tetris", preset="guideline", **pieces)
    if pieces and not is_modern:
        given.pop("queue", None)
    game = gridrules.make(name, **given)
    queue, hold = ("".join(pieces.get(key, "").split()).upper() for key in flags)
    # The game's own spec would give the size, which is the board's to say.
    options = ",".join(f"{key}={value}" for key, value in given.items())
    return Spec(f"{name}({options})", game.name, is_modern, queue, hold)


def game_on(source: str, spec: Spec, cells: str | None) -> gridrules.Game:
    board = _read(source, spec.text, cells)
    if spec.name == "tetris" and not spec.queue:
        streams.complain("warning: without --queue, the pieces are those that the seed deals")
    if spec.is_modern or not spec.queue:
        return gridrules.make(spec.text, board=board)
    # The other presets take no queue, so this looks for a deal that starts with it.
    deals = (gridrules.make(spec.text, board=board, episode=number) for number in itertools.count())
    return next(game for game in deals if _starts_with(game, spec.queue))


def _starts_with(game: gridrules.Game, queue: str) -> bool:
    shown = (game.values.get(name) for name in ("piece", "next_piece"))
    pairs = zip(shown, queue, strict=False)
    return all(number in (None, PIECES.index(letter)) for number, letter in pairs)


def _read(source: str, spec: str, cells: str | None) -> boards.Board:
    # Shells pass a typed \n on as it is. In JSON it is the reader's to unescape.
    typed = source if '"' in source else source.replace("\\n", "\n")
    if source != "-" and (os.path.exists(source) or FILE_NAME.fullmatch(typed)):
        return boards.read_board(Path(source), spec, cells)
    with boards.reporting_guesses():
        return gridrules.read_board(_from_stdin() if source == "-" else typed, spec, cells)


def _from_stdin() -> str:
    if sys.stdin is None:
        raise ValueError("no board was given, and stdin is closed")
    if sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
        streams.complain(f"type or paste the board, and then press {end} on a new line")
    with files.blaming("stdin"):
        return files.read_stream(sys.stdin.buffer, boards.MAX_MIB)
