"""Asks a bot what it makes of each move."""

from dataclasses import dataclass, field

import gridrules
from gridrules._native import _parse_spec
from gridrules.bots import Bot

TILE_GAMES = (gridrules.SameGame, gridrules.CrossClear)


@dataclass(frozen=True)
class Landing:
    """Where a Tetris piece goes, and the actions of the game that put it there."""

    piece: str
    cells: list[tuple[int, int]]
    keys: list[int]
    spin: str
    hold: bool


@dataclass(frozen=True)
class Move:
    action: int
    value: float | None = None
    landing: Landing | None = None


@dataclass(frozen=True)
class Advice:
    game: gridrules.Game
    bot: str
    moves: list[Move]
    """The best first. There are none in a game that is over."""
    line: list[Move] = field(default_factory=list)
    end: gridrules.Game | None = None
    """The game after the line, if one was asked for."""
    is_proved: bool = False


def known_pieces(game: gridrules.Game) -> int:
    """How many Tetris pieces the user gave. The seed deals the rest, which nothing may show."""
    return len(dict(_parse_spec(game.spec)[1]).get("queue", ""))


def solve(game: gridrules.Game, bot: Bot) -> Advice:
    if game.is_over:
        return Advice(game, bot.spec, [], [], game)
    end, found = game.clone(), bot.solve(game)
    for action in found.actions:
        end.step(action)
    line = [Move(action) for action in found.actions]
    return Advice(game, bot.spec, line[:1], line, end, found.is_proved)


def advise(game: gridrules.Game, bot: Bot) -> Advice:
    spec, ranked = bot._advise(game, known_pieces(game))
    moves = [Move(action, value, Landing(*at) if at else None) for action, value, at in ranked]
    return Advice(game, spec, moves)
