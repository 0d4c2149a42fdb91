"""Asks a bot what it makes of each move."""

from dataclasses import dataclass, field, replace

import gridrules
from gridrules._cli.hint.question import Spec
from gridrules._native import _parse_spec
from gridrules.bots import Bot, Weights

TILE_GAMES = (gridrules.SameGame, gridrules.CrossClear)
MOST_PREVIEWS = 5


@dataclass(frozen=True)
class Lock:
    """Where a Tetris piece goes, and the actions of the game that put it there."""

    piece: int
    cells: list[tuple[int, int]]
    keys: list[int]
    spin: str = "none"
    hold: bool = False


@dataclass(frozen=True)
class Move:
    action: int
    value: float | None = None
    lock: Lock | None = None


@dataclass(frozen=True)
class Advice:
    game: gridrules.Game
    bot: Bot
    moves: list[Move]
    """The best first. There are none in a game that is over."""
    line: list[Move] = field(default_factory=list)
    end: gridrules.Game | None = None
    """The game after the line, if one was asked for."""
    is_proved: bool = False


def usual_bot(spec: Spec, game: gridrules.Game, weights: Weights | None) -> str:
    """The strongest that answers in about a second, and takes the weights."""
    if weights and not (spec.is_modern and weights.bot == "attacker"):
        return "ntuple(depth=3)" if weights.bot == "ntuple" else weights.bot
    if spec.is_modern:
        # The game fills a short queue up, and the bot must not count on those pieces.
        previews = min(len(spec.queue) - 1, MOST_PREVIEWS) if spec.queue else MOST_PREVIEWS
        return f"attacker(previews={previews})"
    # A longer side does not fit the vector kernels.
    is_quick = spec.name == "samegame" and max(game.rows, game.cols) <= 16
    return "beam(nodes=1500000)" if is_quick else "hint"


def solve(game: gridrules.Game, bot: Bot) -> Advice:
    if game.is_over:
        return Advice(game, bot, [], [], game)
    end, found = game.clone(), bot.solve(game)
    for action in found.actions:
        end.step(action)
    line = [Move(action) for action in found.actions]
    return Advice(game, bot, line[:1], line, end, found.is_proved)


def advise(game: gridrules.Game, bot: Bot, spec: Spec) -> Advice:
    if game.is_over:
        return Advice(game, bot, [])
    if spec.is_modern and isinstance(game, gridrules.Tetris):
        moves = _placements(game, bot, spec)
    else:
        values = bot.values(game)
        moves = [Move(action, float(values[action])) for action in game.position.distinct_actions()]
    moves.sort(key=lambda move: -(move.value or 0))
    if isinstance(game, gridrules.Tetris) and not spec.is_modern:
        moves = _with_lock(game, bot, moves)
    return Advice(game, bot, moves)


def _placements(game: gridrules.Tetris, bot: Bot, spec: Spec) -> list[Move]:
    """A key's value says little, so the bot is shown the preset whose actions are placements."""
    options = dict(_parse_spec(game.spec)[1]) | {"preset": "placements"}
    options.pop("max_piece_ms", None)
    twin = gridrules.make("tetris", board=game.board, **options)
    values = bot.values(twin)
    is_keyed = twin.num_actions != game.num_actions
    hold_is_known = len(spec.queue) != 1 or bool(spec.hold)
    moves: dict[int, Move] = {}
    # An action plays the best spin that its cells allow, so that one comes last.
    spins = ["none", "mini", "full"]
    for own in sorted(game.placements(hold=hold_is_known), key=lambda own: spins.index(own.spin)):
        if own.action is not None and values[own.action] > float("-inf"):
            keys = own.keys if is_keyed else [own.action]
            lock = Lock(own.piece, own.cells, keys, own.spin, own.hold)
            moves[own.action] = Move(keys[0], float(values[own.action]), lock)
    return list(moves.values())


def _with_lock(game: gridrules.Tetris, bot: Bot, moves: list[Move]) -> list[Move]:
    """Follow the bot until its piece locks, and put the move that it starts with first."""
    after, keys = game.clone(), []
    while not (after.last_step and after.last_step.locked) and not after.is_over:
        keys += bot.play(after, 1)
    locked = after.last_step.locked if after.last_step else []
    lock = Lock(game.piece or 0, [divmod(cell, game.cols) for cell in locked], keys)
    best = next(move for move in moves if move.action == keys[0])
    return [replace(best, lock=lock), *(move for move in moves if move is not best)]
