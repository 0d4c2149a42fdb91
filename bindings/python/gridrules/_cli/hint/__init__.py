"""Read a board, and give the best move."""

import argparse
import json
from pathlib import Path

import gridrules
from gridrules._cli import arguments, streams
from gridrules._cli.hint import advice, question, words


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
    add("--solve", action="store_true", help="SameGame and Cross Clear: print the whole line")
    add("--queue", metavar="PIECES", help="Tetris: the falling piece and those to come, as in TIO")
    add("--hold", metavar="PIECE", help="Tetris: the piece in hold")
    add("--bot", metavar="SPEC", help="another bot, or other options")
    add("--weights", type=Path, metavar="FILE", help="that bot's weights")
    add("--json", action="store_true", help="print JSON, with rows and columns counted from 0")


def main(options: argparse.Namespace) -> None:
    spec = question.spec_with_pieces(options.spec, options.queue, options.hold)
    if options.solve and not isinstance(gridrules.make(spec.text), advice.TILE_GAMES):
        raise ValueError("--solve is for samegame and crossclear, which leave nothing to chance")
    game = question.game_on(options.board, spec, options.cells)
    weights = options.weights and gridrules.bots.Weights.load(options.weights)
    usual = advice.usual_bot(spec, game, weights)
    bot = gridrules.bots.make(options.bot or usual, weights=weights)
    given = advice.solve(game, bot) if options.solve else advice.advise(game, bot, spec)
    streams.say(json.dumps(words.as_json(given)) if options.json else words.as_text(given))
