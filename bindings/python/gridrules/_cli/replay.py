"""Check a replay or a match, and show it in the terminal or as a GIF."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from gridrules import Game, Replay, Versus
from gridrules._cli import arguments, files, gif, streams, terminal
from gridrules._native import _document_kind, _quoted_path

MAX_MIB = 64
MAX_GIF_FRAMES = 300
GIVEN_BOARD = {"board": "given, not dealt"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="the replay")
    add(
        "--deal",
        metavar="SPEC",
        help='refuse it unless a player could have made it from this deal, such as "2048(seed=7)"',
    )
    add("--allow-place", action="store_true", help="with --deal, let whole placements pass")
    add("--strict", action="store_true", help="refuse it if an action is not legal")
    add("--show", action="store_true", help="play it in the terminal")
    add("--fumen", action="store_true", help="print a Tetris replay as a fumen, and nothing else")
    add(
        "--gif",
        type=arguments.output_file,
        metavar="FILE",
        help=f"write a GIF of at most {MAX_GIF_FRAMES} frames",
    )
    add(
        "--speed",
        type=arguments.real(0.1, 10_000),
        default=10,
        metavar="N",
        help="frames a second (default 10); a GIF goes up to 50",
    )


def main(options: argparse.Namespace) -> None:
    if options.allow_place and options.deal is None:
        raise ValueError("--allow-place needs --deal")
    if options.deal is not None:
        # A fault of the deal comes first, so that the file is not blamed for it.
        Replay(options.deal)
    if options.gif:
        files.check_writable(options.gif, options.file)
    with files.blaming(options.file):
        replay = _opened(files.read_text(options.file, MAX_MIB), options)
        if options.fumen and isinstance(replay, Versus):
            raise ValueError("a fumen holds one game, not a match")
        fumen = replay.fumen() if options.fumen and isinstance(replay, Replay) else None
    verdict = "is valid" + (", and could have been played from that deal" if options.deal else "")
    lines = {"replay": f"{_quoted_path(options.file)} {verdict}", **_facts(replay)}
    if options.gif:
        files.write(options.gif, gif.encode(list(_frames(replay, MAX_GIF_FRAMES)), options.speed))
        lines["gif"] = _quoted_path(options.gif)
    if options.show:
        _show(replay, options.speed)
    streams.say(fumen or terminal.table(lines))


def _opened(text: str, options: argparse.Namespace) -> Replay | Versus:
    is_match = _document_kind(text) == "match"
    if options.deal is None:
        return Versus.load(text) if is_match else Replay.load(text, strict=options.strict)
    if is_match:
        raise ValueError("--deal is for a replay of one game, not a match")
    return Replay.verify(text, options.deal, allow_place=options.allow_place, strict=options.strict)


def _facts(replay: Replay | Versus) -> dict[str, str]:
    if isinstance(replay, Versus):
        result = "a draw" if replay.winner is None else f"won by player {replay.winner + 1}"
        return {
            "match": replay.games[0].spec,
            **(GIVEN_BOARD if replay.start.games[0].board.any() else {}),
            "turns": f"{replay.turns:,}",
            "attack": " and ".join(f"{game.attack:,}" for game in replay.games),
            "state": result if replay.is_over else "not over",
        }
    game, audit = replay.game, replay.audit()
    counts = {
        "illegal moves": audit.illegal_moves,
        "placements": audit.placements,
        "reseeds": audit.reseeds,
        "garbage": audit.garbage,
    }
    return {
        "game": replay.start.spec,
        **(GIVEN_BOARD if audit.has_board else {}),
        "score": f"{game.score:,}",
        "moves": f"{game.moves:,}",
        **{name: f"{count:,}" for name, count in counts.items() if count},
        "time": f"{audit.time_ms / 1000:,.1f} s",
        "state": ("won, " if game.is_won else "") + ("over" if game.is_over else "not over"),
    }


def _frames(replay: Replay | Versus, at_most: int = sys.maxsize) -> Iterator[Sequence[Game]]:
    if isinstance(replay, Versus):
        return match_states(replay, at_most)
    return ([game] for game in states(replay, at_most))


def states(replay: Replay, at_most: int = sys.maxsize) -> Iterator[Game]:
    """The game at its start and after each input, or an even sample that has both ends."""
    game, inputs = replay.start, replay.inputs
    yield game.clone()
    for stretch in _stretches(len(inputs), at_most):
        for method, *values in inputs[stretch]:
            getattr(game, method)(*values)
        yield game.clone()


def match_states(match: Versus, at_most: int) -> Iterator[Sequence[Game]]:
    """The same for the games of a match."""
    versus, turns = match.start, match.inputs
    yield versus.games
    for stretch in _stretches(len(turns), at_most):
        for first, second in turns[stretch]:
            versus.step(first, second)
        yield versus.games


def _stretches(inputs: int, frames: int) -> Iterator[slice]:
    count = min(inputs, frames - 1)
    return (slice(index * inputs // count, (index + 1) * inputs // count) for index in range(count))


def _show(replay: Replay | Versus, speed: float) -> None:
    color = terminal.has_color()
    frames = (
        "".join(game.render(color=color) + "\n" for game in games) for games in _frames(replay)
    )
    if sys.stdout.isatty():
        terminal.animate(frames, speed)
    else:
        for frame in frames:
            streams.say(frame)
