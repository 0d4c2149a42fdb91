"""Have a bot play games, and report how well it did."""

import argparse
import json
import time
from collections.abc import Sequence
from pathlib import Path

import gridrules
from gridrules._cli import arguments, boards, files, report, streams, terminal
from gridrules._cli.playing import Match

DEFAULT_GAMES = 10
MAX_GAMES = 1_000_000
# On a Tetris board with more cells than this, a good bot's game can last for hours.
MOST_CELLS_TO_PLAY_OUT = 120
DEFAULT_MAX_ROWS = 10_000
# On a larger board than this, a game of 2048 can last for days.
USUAL_2048_CELLS = 16
DEFAULT_MAX_MOVES = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, count = parser.add_argument, arguments.whole(1)
    add("spec", metavar="SPEC", help='the game, such as 2048 or "tetris(preset=research,rows=10)"')
    add(
        "--bot",
        default="hint",
        help=f'a name or a spec such as "expectimax(depth=3)": {", ".join(gridrules.bots.NAMES)} '
        "(default hint)",
    )
    add("--weights", type=Path, metavar="FILE", help="the weights of a bot that learns")
    add(
        "--games",
        type=arguments.whole(1, MAX_GAMES),
        metavar="N",
        help=f"how many games (default {DEFAULT_GAMES}, or 1 for each board that is given)",
    )
    arguments.add_threads(parser, "how many games are played at once")
    add(
        "--max-moves",
        type=count,
        metavar="N",
        help=f"stop a game after this many moves (in 2048 on over {USUAL_2048_CELLS} cells, "
        f"{DEFAULT_MAX_MOVES} by default)",
    )
    add(
        "--max-rows",
        type=count,
        metavar="N",
        help="stop a Tetris game at this many cleared rows (with no other limit, "
        f"{DEFAULT_MAX_ROWS} on a board of over {MOST_CELLS_TO_PLAY_OUT} cells)",
    )
    start = parser.add_mutually_exclusive_group().add_argument
    start("--board", type=Path, metavar="FILE", help="start from the board in this text file")
    start("--positions", type=Path, metavar="FILE", help="play each board in this file")
    arguments.add_cells(parser)
    add(
        "--replay",
        type=arguments.output_file,
        metavar="FILE",
        help="write the replay of the best game",
    )
    add("--json", action="store_true", help="print JSON, with each game's result")


def main(options: argparse.Namespace) -> None:
    match = _match(options)
    if options.replay:
        files.check_writable(options.replay, options.weights, options.board, options.positions)
    start = time.perf_counter()
    with terminal.progress_bar(len(match), "game") as bar:
        results = match.play(options.threads, lambda done: bar.update(done - bar.n))
    seconds = time.perf_counter() - start
    summary = report.summarize(match, results, seconds, by_position=bool(options.positions))
    # Neither a failed replay nor a closed pipe loses the other half of the output.
    try:
        if options.replay:
            files.write(options.replay, match.best_replay().save().encode())
    finally:
        streams.say(json.dumps(summary) if options.json else report.as_table(summary))


def _match(options: argparse.Namespace) -> Match:
    # A fault of the spec alone comes first, so that a board's file is not blamed for it.
    game = gridrules.make(options.spec)
    if options.max_rows and not isinstance(game, gridrules.Tetris):
        raise ValueError(f"--max-rows is for tetris, not {game.name}")
    if options.page and not options.board:
        raise ValueError("--page is for --board")
    spec: str = options.spec
    starts: Sequence[boards.Board | None] = [None]
    if options.board:
        game = boards.read_game(options.board, spec, options)
        spec, starts = game.spec, [game.board]
    elif options.positions:
        starts = boards.read_positions(options.positions, spec, options.cells)
    games = options.games or (DEFAULT_GAMES if starts[0] is None else 1)
    if games * len(starts) > MAX_GAMES:
        raise ValueError(f"a run has at most {MAX_GAMES:,} games, not {games * len(starts):,}")
    cells = max((game.board if start is None else start).size for start in starts)
    max_moves, max_rows = _limits(game.name, cells, options)
    return Match(
        spec,
        gridrules.bots.make(options.bot, weights=options.weights),
        starts,
        games,
        max_moves=max_moves,
        max_rows=max_rows,
        record=bool(options.replay),
    )


def _limits(name: str, cells: int, options: argparse.Namespace) -> tuple[int | None, int | None]:
    """The most moves and rows: those given, or else a default for a game that may never end."""
    if not (options.max_moves or options.max_rows):
        if name == "2048" and cells > USUAL_2048_CELLS:
            return DEFAULT_MAX_MOVES, None
        if name == "tetris" and cells > MOST_CELLS_TO_PLAY_OUT:
            return None, DEFAULT_MAX_ROWS
    return options.max_moves, options.max_rows
