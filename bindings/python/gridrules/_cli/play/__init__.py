"""Play a game in the terminal."""

import argparse
import os
import sys
from pathlib import Path

import gridrules
from gridrules._cli import arguments, signals, streams, terminal
from gridrules._cli.play import opening
from gridrules._cli.play.adviser import Adviser
from gridrules._cli.play.console import FASTEST, SLOWEST, Console
from gridrules._cli.play.outputs import Outputs

DEFAULT_SPEED = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "spec",
        nargs="?",
        metavar="GAME",
        help='2048, samegame, crossclear or tetris, with any options: "tetris(preset=guideline)"',
    )
    start = parser.add_mutually_exclusive_group().add_argument
    start("--board", type=Path, metavar="FILE", help="start from the board in this file")
    start("--resume", type=Path, metavar="FILE", help="go on from this save or replay")
    arguments.add_cells(parser)
    add(
        "--save",
        type=arguments.output_file,
        metavar="FILE",
        help="save the game here, with the key s and on leaving",
    )
    add("--replay", type=arguments.output_file, metavar="FILE", help="write a replay on leaving")
    add(
        "--bot",
        default="hint",
        help="the bot that gives hints and can take over: "
        f"{', '.join(gridrules.bots.NAMES)} (default hint)",
    )
    add("--weights", type=Path, metavar="FILE", help="the weights of a bot that learns")
    add(
        "--speed",
        type=arguments.real(SLOWEST, FASTEST),
        default=DEFAULT_SPEED,
        metavar="N",
        help=f"the bot's moves a second (default {DEFAULT_SPEED})",
    )


def main(options: argparse.Namespace) -> None:
    start = opening.read(options)
    outputs = Outputs(options, start)
    bot = gridrules.bots.make(options.bot, weights=options.weights)
    with signals.deferred(), Adviser(bot) as adviser:
        console = Console(start, adviser, outputs, options.speed)
        _check_terminal()
        # Slow to import, and of no use to the other subcommands.
        from gridrules._cli.play.app import App

        app = App(console)
        try:
            app.run()
        finally:
            _leave(console, outputs)


def _check_terminal() -> None:
    for name, stream in ("stdin", sys.stdin), ("stdout", sys.stdout):
        if stream is None or not stream.isatty():
            raise ValueError(f"play needs a terminal, and {name} is not one")
    if os.environ.get("TERM") == "dumb":
        raise ValueError("play needs a terminal that can move its cursor, and TERM is dumb")


def _leave(console: Console, outputs: Outputs) -> None:
    game = console.session.game
    # The files come first, since the terminal may be gone.
    try:
        outputs.finish(console.session)
    finally:
        streams.say(game.render(color=terminal.has_color()))
        streams.say(terminal.table({"game": game.spec, **outputs.written}))
