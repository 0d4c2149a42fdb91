"""Finds the game that play starts with: a new deal, a given board, a save or a replay."""

import argparse
import secrets
from pathlib import Path

import gridrules
from gridrules import Game, Replay
from gridrules._cli import boards, files
from gridrules._cli.replay import MAX_MIB
from gridrules._native import _document_kind, _parse_spec

# Few enough digits to read off the screen and type again.
RANDOM_SEEDS = 1_000_000


def read(options: argparse.Namespace) -> Replay | Game:
    """The game with its history, or alone if it comes from a save, which has none."""
    if options.resume:
        return _resumed(options.resume, options.spec)
    if options.spec is None:
        raise ValueError("name a game (2048, samegame, crossclear or tetris), or give --resume")
    # A fault of the spec alone comes first, so that a board's file is not blamed for it.
    gridrules.make(options.spec)
    seed = None if "seed" in _options(options.spec) else secrets.randbelow(RANDOM_SEEDS)
    if not options.board:
        return Replay(options.spec, seed=seed)
    game = boards.read_game(options.board, options.spec, options)
    return Replay(game.spec, seed=seed, board=game.board)


def _resumed(path: Path, spec: str | None) -> Replay | Game:
    named = None if spec is None else gridrules.make(spec)
    with files.blaming(path):
        text = files.read_text(path, MAX_MIB)
        start = Replay.load(text) if _document_kind(text) == "replay" else gridrules.load(text)
        game = start.game if isinstance(start, Replay) else start
        if spec is not None and named is not None:
            wanted, found = _options(named.spec), _options(game.spec)
            differs = any(wanted.get(option) != found.get(option) for option in _options(spec))
            if named.name != game.name or differs:
                raise ValueError(f"it holds {game.spec}, which is not the game that was named")
    return start


def _options(spec: str) -> dict[str, str]:
    return dict(_parse_spec(spec)[1])
