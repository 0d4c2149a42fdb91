"""Read a board, and give the best move."""

import argparse
import json
from pathlib import Path

import gridrules
from gridrules._cli import streams
from gridrules._cli.hint import advice, question, words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    question.add_arguments(parser)
    add = parser.add_argument
    add("--solve", action="store_true", help="SameGame and Cross Clear: print the whole line")
    add("--bot", default="hint", metavar="SPEC", help="another bot, or other options")
    add("--weights", type=Path, metavar="FILE", help="that bot's weights")
    add("--json", action="store_true", help="print JSON, with rows and columns counted from 0")


def main(options: argparse.Namespace) -> None:
    bot = gridrules.bots.make(options.bot, weights=options.weights)
    game = question.game_asked(options)
    if options.solve and not isinstance(game, advice.TILE_GAMES):
        raise ValueError("--solve is for samegame and crossclear, which leave nothing to chance")
    if isinstance(game, gridrules.Tetris) and not advice.known_pieces(game):
        raise ValueError("which piece is falling? Give it, and any that follow, as in --queue TIO")
    given = advice.solve(game, bot) if options.solve else advice.advise(game, bot)
    streams.say(json.dumps(words.as_json(given)) if options.json else words.as_text(given))
