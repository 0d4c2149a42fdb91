"""Serve a game as text to OpenEnv's clients, and print the address."""

import argparse

from gridrules import bots
from gridrules.openenv._server import HOST, MAX_GAMES, PORT, serve


def main() -> None:
    parser = argparse.ArgumentParser("python -m gridrules.openenv", description=__doc__)
    add = parser.add_argument
    add("game", nargs="?", default="2048", help="a game's name or spec (default: %(default)s)")
    add("--goal", type=int, help="a tile in 2048, rows in Tetris, and elsewhere a score")
    add("--max-turns", type=int, help="the answers in an episode (default: 1000)")
    add("--reward", default="points", help="points (the default), goal or grade")
    add("--legal-moves", action="store_true", help="list the legal moves in each observation")
    add("--repeat-rules", action="store_true", help="give the rules in each observation")
    add("--bot", help="the spec of a bot that grades every move")
    add("--weights", metavar="FILE", help="that bot's weights")
    add("--host", default=HOST, help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=PORT, help="0 picks a free one (default: %(default)s)")
    add("--max-games", type=int, default=MAX_GAMES, help="clients at once (default: %(default)s)")
    keywords = vars(parser.parse_args())
    try:
        if weights := keywords.pop("weights"):
            keywords["bot"] = bots.make(keywords["bot"] or "hint", weights=weights)
        serve(**keywords)
    except (ValueError, OverflowError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
