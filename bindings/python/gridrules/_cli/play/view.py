"""Lays out the screen: the board, its figures, the keys and a line of news."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from gridrules import CrossClear, Game, Lock, Tetris
from gridrules._cli.play import pictures
from gridrules._cli.play.console import Console
from gridrules._cli.play.controls import Aiming, Binding, Pointing
from gridrules._cli.play.text import FAINT, STRONG, Block, Line, gap, padded, side_by_side, width

TITLES = {"2048": "2048", "samegame": "SameGame", "crossclear": "Cross Clear", "tetris": "Tetris"}
MAIN_KEYS = {"u": "undo", "h": "hint", "b": "bot", "p": "pause", "s": "save", "?": "help"}
CLEARS = ("", "Single", "Double", "Triple", "Tetris")
SPINS = {"none": "", "mini": "Mini T-spin ", "full": "T-spin "}
# Room for the longest seed, so that the well stays put.
FIGURES_WIDTH = 20


@dataclass(frozen=True, slots=True)
class Page:
    """The lines of a window, and where in it the board's first cell is."""

    lines: Block
    origin: tuple[int, int] = 0, 0
    complaint: str | None = None
    """Why the window does not do, if it does not."""


def page(console: Console, columns: int, rows: int) -> Page:
    game = console.session.game
    if console.shows_help:
        parts, status = [_help(console)], [(FAINT, "Any key goes back")]
    elif isinstance(game, Tetris):
        parts, status = [_tetris(console, game)], _status(console, columns)
    else:
        parts, status = _under_banner(console, columns, rows), _status(console, columns)
    needed_columns, needed_rows = _size(parts)
    if needed_columns > columns or needed_rows > rows:
        complaint = (
            f"the window is too small: this needs {needed_columns} x {needed_rows} "
            f"(columns x rows), and it is {columns} x {rows}"
        )
        wrapped = textwrap.wrap(complaint.capitalize(), max(columns, 1))
        return Page([[("", line)] for line in wrapped], complaint=complaint)
    lines: Block = [[] for _ in range((rows - needed_rows) // 2)]
    corners = []
    for part in [*parts, [status]]:
        indent = max(columns - width(part), 0) // 2
        corners.append((len(lines), indent))
        lines += [[gap(indent), *line] for line in part]
    top, left = corners[1]
    return Page(lines, (top + 1, left + 1))


def glance(console: Console) -> object:
    """All that time can change on the screen. It is cheap, and spares drawing at every tick."""
    game = console.session.game
    seconds = _seconds_left(game) if isinstance(game, CrossClear) else None
    thinks = console.is_thinking and not console.bot_plays
    return game.picture.tobytes(), game.moves, game.is_over, seconds, thinks, console.message


def _size(parts: Sequence[Block]) -> tuple[int, int]:
    """The columns and rows for these blocks, one under another, and the status line."""
    return max(map(width, parts)), sum(map(len, parts)) + 1


def _under_banner(console: Console, columns: int, rows: int) -> list[Block]:
    game, controls = console.session.game, console.controls
    banner: Line = [(STRONG, TITLES[game.name])]
    for name, value in _figures(game).items():
        banner += [(FAINT, f"  {name} "), (STRONG, value)]
    keys = [_key_line({**MAIN_KEYS, "q": "quit"})]
    seed: Block = [[(FAINT, f"Seed {game.seed}")]]
    if isinstance(controls, Pointing):
        board = pictures.pointing_board(game, controls, with_cursor=console.is_players_turn)
        return [[banner], board, seed, keys]
    for roomy in True, False:
        parts = [[banner], pictures.sliding_board(game, roomy=roomy), seed, keys]
        needed_columns, needed_rows = _size(parts)
        if needed_columns <= columns and needed_rows <= rows:
            break
    return parts


def _tetris(console: Console, game: Tetris) -> Block:
    controls = console.controls
    aims = isinstance(controls, Aiming) and not (console.bot_plays or game.is_over)
    left: Block = [[(STRONG, TITLES[game.name])], []]
    if hasattr(game, "held_piece"):
        held = game.held_piece
        if aims and isinstance(controls, Aiming) and controls.aim.choice.hold:
            held = game.piece
        left += [[(FAINT, "Hold")], *pictures.piece(held), []]
    for name, value in _figures(game).items():
        left.append([(FAINT, f"{name:<7}"), (STRONG, value)])
    left += [[], [(FAINT, "Seed")], [(FAINT, str(game.seed))]]
    if hasattr(game, "last_lock"):
        left += [[], *([(STRONG, feat)] for feat in _feats(game.last_lock, game.combo))]
    keys = _key_table(controls.bindings(), [*MAIN_KEYS.items(), ("q", "quit")])
    well = pictures.well(game, controls, with_aim=aims)
    return side_by_side([padded(left, FIGURES_WIDTH), well, _previews(game), keys], 2)


def _previews(game: Tetris) -> Block:
    if hasattr(game, "piece_queue"):
        title, pieces = "Next", list[int | None](game.piece_queue)
    elif hasattr(game, "next_piece"):
        title, pieces = "Next", [game.next_piece]
    else:
        title, pieces = "Piece", [game.piece]
    block: Block = [[(FAINT, f"{title:<8}")]]
    for number in pieces:
        block += [*pictures.piece(number), []]
    return block


def _figures(game: Game) -> dict[str, str]:
    figures = {"Score": f"{game.score:,}"}
    if isinstance(game, CrossClear):
        minutes, seconds = divmod(_seconds_left(game), 60)
        goal, time = str(game.winning_score), f"{minutes}:{seconds:02}"
        return {**figures, "Goal": goal, "Level": str(game.level), "Time": time}
    if not isinstance(game, Tetris):
        return {**figures, "Moves": f"{game.moves:,}"}
    figures["Lines"] = f"{game._rows_cleared:,}"
    if hasattr(game, "level"):
        figures |= {"Level": str(game.level), "Attack": f"{game.attack:,}"}
    return figures


def _seconds_left(game: CrossClear) -> int:
    return math.ceil(game.time_left_ms / 1000)


def _feats(lock: Lock | None, combo: int) -> list[str]:
    if lock is None:
        return []
    feats = [
        (SPINS[lock.spin] + CLEARS[lock.rows]).strip(),
        "Back-to-back" if lock.back_to_back else "",
        f"{combo} clears in a row" if combo > 1 else "",
        "Perfect clear" if lock.perfect else "",
    ]
    return [feat for feat in feats if feat]


def _status(console: Console, columns: int) -> Line:
    state, advice = _state(console)
    badge: Line = [(f"{STRONG} reverse", f" {state} "), gap(1)] if state else []
    news, room = console.message or advice, columns - width([badge])
    return [*badge, ("", news if len(news) <= room else f"{news[: max(room - 3, 0)]}...")]


def _state(console: Console) -> tuple[str, str]:
    game = console.session.game
    if game.is_over:
        onward = ""
        if isinstance(game, CrossClear):
            onward = "n next level, " if game.is_won else "n try again, "
        return "You won" if game.is_won else "Game over", f"{onward}u undo, q quit"
    if console.is_paused:
        return "Paused", "p goes on"
    if console.bot_plays:
        return "Bot playing", f"{console.speed:g} a second: + faster, - slower, b takes over"
    if console.is_thinking:
        return "", "Thinking..."
    if isinstance(console.controls, Pointing):
        return "", _worth(game, console.controls.action)
    return ("You won", "Play on for more") if game.is_won else ("", "")


def _worth(game: Game, action: int) -> str:
    tiles = len(game.would_remove(action))
    return f"{tiles} tiles: {game.clone().step(action).reward:+,} points" if tiles else ""


def _help(console: Console) -> Block:
    game = console.session.game
    heading: Block = [[(STRONG, f"{TITLES[game.name]} keys")], []]
    return heading + _key_table([*console.controls.bindings(), *console.commands()], [])


def _key_table(bindings: Sequence[Binding], more: Sequence[tuple[str, str]]) -> Block:
    pairs = [(binding.label, binding.purpose) for binding in bindings]
    pairs += [("", ""), *more] if more else []
    size = max(len(label) for label, _ in pairs)
    return [[(STRONG, f"{label:>{size}}"), (FAINT, f" {purpose}")] for label, purpose in pairs]


def _key_line(keys: dict[str, str]) -> Line:
    return [span for key, name in keys.items() for span in ((STRONG, key), (FAINT, f" {name}  "))]
