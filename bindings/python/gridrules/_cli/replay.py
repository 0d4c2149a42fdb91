"""Check a replay or a match, and show it in the terminal or as a GIF."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from gridrules import Game, Replay, Versus
from gridrules._cli import arguments, files, gif, streams, terminal
from gridrules._native import _quoted_path

MAX_MIB = 64
MAX_GIF_FRAMES = 300


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="the replay")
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
    if options.gif:
        files.check_writable(options.gif, options.file)
    with files.blaming(options.file):
        text = files.read_text(options.file, MAX_MIB)
        is_match = '"gridrules-versus"' in text
        replay = Versus.load(text) if is_match else Replay.load(text, strict=options.strict)
        if options.fumen and isinstance(replay, Versus):
            raise ValueError("a fumen holds one game, not a match")
        fumen = replay.fumen() if options.fumen and isinstance(replay, Replay) else None
    lines = {"replay": f"{_quoted_path(options.file)} is valid", **_facts(replay)}
    if options.gif:
        files.write(options.gif, gif.encode(list(_frames(replay, MAX_GIF_FRAMES)), options.speed))
        lines["gif"] = _quoted_path(options.gif)
    if options.show:
        _show(replay, options.speed)
    streams.say(fumen or terminal.table(lines))


def _facts(replay: Replay | Versus) -> dict[str, str]:
    if isinstance(replay, Versus):
        result = "a draw" if replay.winner is None else f"won by player {replay.winner + 1}"
        return {
            "match": replay.games[0].spec,
            "turns": f"{replay.turns:,}",
            "attack": " and ".join(f"{game.attack:,}" for game in replay.games),
            "state": result if replay.is_over else "not over",
        }
    game = replay.game
    return {
        "game": replay.start.spec,
        "score": f"{game.score:,}",
        "moves": f"{game.moves:,}",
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
