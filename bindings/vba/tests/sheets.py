"""What each sheet must show for a game of the Python package, and ways to set one up."""

import json
import math

import numpy as np

import gridrules

WHITE = 0xFFFFFF
CELLS_PER_2048_TILE = 4
LANDING = 8
HINT = 9
EDGES = (7, 8, 9, 10)  # xlEdgeLeft, xlEdgeTop, xlEdgeBottom and xlEdgeRight.


def deal(excel, sheet, seed):
    excel.show(sheet)
    excel.type("TypedSeed", str(seed))


def resume(excel, sheet, game):
    """Continue a game that would take too long to reach by playing."""
    excel.show(sheet)
    excel.cell("SavedGame").vba_set("Value", game.save())
    excel.reset_vba()
    excel.click("Status")


def write_dellacherie_weights(path):
    header = {"format": "gridrules-weights", "version": 1, "bot": "linear"}
    path.write_text(json.dumps(header | {"weights": [-1, 1, -1, -1, -4, -1, 0, 0]}))


def stored(excel):
    return gridrules.load(excel.value("SavedGame"))


def click_cell(excel, game, action):
    excel.click("Board", *divmod(action, game.cols))
    return game.step(action)


def fills(excel, name, shape, span=1):
    return [
        int(cell.vba_get("Interior").vba_get("Color")) for cell in tiles(excel, name, shape, span)
    ]


def tiles(excel, name, shape, span=1):
    area = excel.sheet.vba_get("Range", [name])
    return [area.vba_get("Cells", [r * span + 1, c * span + 1]) for r, c in np.ndindex(shape)]


def outlined(excel, game):
    backdrop = excel.cell("A1").vba_get("Interior").vba_get("Color")
    return {
        index
        for index, cell in enumerate(tiles(excel, "Board", game.board.shape))
        if all(cell.vba_get("Borders", [edge]).vba_get("Color") != backdrop for edge in EDGES)
    }


def assert_one_look_per_kind(grid, looks):
    kinds = np.ravel(grid).tolist()
    assert len(set(zip(kinds, looks, strict=True))) == len(set(kinds)) == len(set(looks))


def assert_shows_2048(excel, game):
    span = CELLS_PER_2048_TILE
    numbers = [row[::span] for row in excel.value("Board")[::span]]
    assert numbers == [[2**tile if tile else None for tile in row] for row in game.board.tolist()]
    assert_one_look_per_kind(game.board, fills(excel, "Board", game.board.shape, span))
    assert (excel.value("Score"), excel.value("Moves")) == (game.score, game.moves)


def assert_shows_symbols(excel, game):
    symbols = np.array(excel.value("Board"), dtype=object)
    expected = np.zeros(symbols.shape, int)
    expected[: game.rows, : game.cols] = game.board
    assert (symbols.astype(bool) == (expected > 0)).all()
    assert_one_look_per_kind(expected, symbols.ravel().tolist())
    assert_one_look_per_kind(game.board, fills(excel, "Board", game.board.shape))
    assert excel.value("Score") == game.score


def assert_shows_samegame(excel, game):
    assert_shows_symbols(excel, game)
    assert excel.value("LastPoints") == game.last_points


def assert_shows_cross_clear(excel, game):
    assert_shows_symbols(excel, game)
    assert (excel.value("Level"), excel.value("WinningScore")) == (game.level, game.winning_score)
    assert excel.value("TimeLeft") == math.ceil(game.time_left_ms / 1000)


def assert_shows_tetris(excel, game, hinted=()):
    well, preview = game.board.copy(), np.zeros((2, 4), int)
    for cell in game.landing_cells:
        well[cell] = LANDING
    well.flat[list(hinted)] = HINT
    for cell in game.piece_cells:
        well[cell] = game.piece + 1
    for cell in game.next_piece_cells:
        preview[cell] = game.next_piece + 1
    looks = fills(excel, "Board", well.shape) + fills(excel, "NextPiece", preview.shape)
    assert_one_look_per_kind([*well.ravel(), *preview.ravel()], looks)
    assert excel.value("Score") == game.score


ASSERT_SHOWS = {
    "2048": assert_shows_2048,
    "SameGame": assert_shows_samegame,
    "Tetris": assert_shows_tetris,
    "Cross Clear": assert_shows_cross_clear,
}
