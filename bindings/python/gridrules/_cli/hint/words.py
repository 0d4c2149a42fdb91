"""Puts advice into words, or into JSON."""

import re
from contextlib import suppress

import gridrules
from gridrules._cli import terminal
from gridrules._cli.hint.advice import TILE_GAMES, Advice, Landing, Move, known_pieces

LABELS = ".ILJTZSOXX"
MOST_OTHERS = 9


def as_text(advice: Advice) -> str:
    game, moves = advice.game, advice.moves
    parts = [_position(game)]
    if not moves:
        return f"{parts[0]}\n\nthe game is over, so there is no move"
    best, *others = moves
    lines = {"best move": _name(game, best)}
    if best.landing:
        parts.append(_picture(game, best.landing))
        if _has_plain_names(game):
            lines["keys"] = terminal.counted(map(game.action_name, best.landing.keys))
    if best.value is not None:
        lines["value"] = _number(best.value)
    parts.append(terminal.table(lines | _codes(game)))
    if others:
        values = {_name(game, move): _number(move.value or 0.0) for move in others[:MOST_OTHERS]}
        parts.append(f"other moves\n{terminal.table(values)}")
        if len(others) > MOST_OTHERS:
            parts[-1] += f"\nand {len(others) - MOST_OTHERS:,} more, which --json lists"
    if advice.end:
        steps = {f"{number}.": _name(game, move) for number, move in enumerate(advice.line, 1)}
        parts += [terminal.table(steps), _ending(advice, advice.end)]
    return "\n\n".join(parts)


def as_json(advice: Advice) -> dict[str, object]:
    game = advice.game
    moves = [_fields(game, move) for move in advice.moves]
    report = {
        "game": game.spec,
        "board": game.board.tolist(),
        **{name.replace(" ID", "_id"): code for name, code in _codes(game).items()},
        "bot": advice.bot,
        "best": moves[0] if moves else None,
        "moves": moves,
    }
    if advice.end:
        line = [_fields(game, move) for move in advice.line]
        report |= {"line": line, "score": advice.end.score, "won": advice.end.is_won}
        report["proved"] = advice.is_proved
    return report


def _position(game: gridrules.Game) -> str:
    """The game's picture, less the previews that the seed dealt."""
    given = known_pieces(game) - 1

    def given_previews(figure: re.Match[str]) -> str:
        pieces = figure[2].split()[:given]
        return f", {figure[1]} {' '.join(pieces)}" if pieces else ""

    picture = game.render(color=terminal.has_color())
    return re.sub(r", (next piece|piece queue)((?: [A-Z])+)", given_previews, picture)


def _fields(game: gridrules.Game, move: Move) -> dict[str, object]:
    fields: dict[str, object] = {"action": move.action}
    if isinstance(game, TILE_GAMES):
        fields["row"], fields["col"] = divmod(move.action, game.cols)
    elif _has_plain_names(game):
        fields["name"] = game.action_name(move.action)
    if move.value is not None:
        fields["value"] = move.value
    if move.landing:
        fields |= vars(move.landing)
    return fields


def _has_plain_names(game: gridrules.Game) -> bool:
    """Whether actions are directions or keys, whose names count nothing from 1."""
    return "column" not in game.action_name(0)


def _name(game: gridrules.Game, move: Move) -> str:
    if not (landing := move.landing):
        return game.action_name(move.action)
    spin = {"none": "", "mini": " with a mini spin", "full": " with a spin"}[landing.spin]
    where = terminal.place(landing.cells, game.rows)
    return f"{'hold, then ' if landing.hold else ''}{landing.piece}{spin}: {where}"


def _picture(game: gridrules.Game, landing: Landing) -> str:
    """The stack with the piece in its place, and its rows' numbers."""
    labels = [[LABELS[cell] for cell in row] for row in game.board.tolist()]
    for row, col in landing.cells:
        if row >= 0:
            labels[row][col] = "*"
    top = next(row for row, cells in enumerate(labels) if set(cells) != {"."})
    rows = range(top, game.rows)
    return "\n".join(f"{game.rows - row:>2} | {' '.join(labels[row])}" for row in rows)


def _codes(game: gridrules.Game) -> dict[str, str]:
    """The position for another program, if that can hold it."""
    with suppress(ValueError):
        if isinstance(game, gridrules.Tetris):
            return {"fumen": game.fumen(pieces=known_pieces(game))}
        if isinstance(game, gridrules.SameGame):
            return {"game ID": game.game_id()}
    return {}


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 or value.is_integer() else f"{value:.2f}"


def _ending(advice: Advice, end: gridrules.Game) -> str:
    tiles = int((end.board > 0).sum())
    result = "wins" if end.is_won else "does not win"
    ending = f"this line {result}: it scores {end.score:,} and leaves {tiles:,} of the tiles"
    if not advice.is_proved:
        return ending
    seeks_win = isinstance(end, gridrules.CrossClear) or "goal=clear" in advice.bot
    if seeks_win and not end.is_won:
        return f"{ending}\nit is proved that no line wins, or leaves fewer tiles"
    return f"{ending}\nit is proved best"
