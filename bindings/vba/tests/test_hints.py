"""The Hint button. Each board leaves one sensible answer, so no test depends on a bot's tuning."""

import datetime
from pathlib import Path

import numpy as np
import pytest
from sheets import (
    assert_shows_cross_clear,
    assert_shows_tetris,
    click_cell,
    deal,
    outlined,
    resume,
    stored,
    write_dellacherie_weights,
)
from windows import native_library

from gridrules import CrossClear, Tetris, make


@pytest.fixture
def excel(excel):
    yield excel
    excel.windows.replaced_exports.clear()
    excel.cell("TypedBot").vba_set("Value", "hint")
    excel.cell("TypedWeights").vba_set("Value", "")


@pytest.mark.parametrize(
    ("turns", "status"), list(enumerate(["← left", "↑ up", "→ right", "↓ down"]))
)
def test_2048_names_the_direction(excel, turns, status):
    only_left = [[0, 1, 2, 3], [0, 4, 5, 6], [0, 1, 2, 3], [0, 4, 5, 6]]
    game = make("2048", board=np.rot90(only_left, -turns))
    resume(excel, "2048", game)
    if turns % 2:
        excel.click("Hint")
    else:
        excel.press("h")
    assert excel.value("Status") == f"Hint: {status}"
    assert stored(excel).save() == game.save()
    excel.press(status.split()[1].upper())
    assert "Hint" not in excel.value("Status")


def test_samegame_outlines_the_group(excel):
    game = make("samegame", board=[[1, 2, 3], [3, 2, 2]])
    resume(excel, "SameGame", game)
    excel.type("TypedBot", " Beam ( nodes = 100 )")
    excel.click("Hint")
    assert outlined(excel, game) == {1, 4, 5}
    assert stored(excel).save() == game.save()
    click_cell(excel, game, 1)
    assert outlined(excel, game) == set()


def test_cross_clear_marks_the_cell_and_outlines_its_matches(excel):
    game = CrossClear(board=[[2, 3, 4], [1, 0, 1]])
    resume(excel, "Cross Clear", game)
    excel.type("TypedBot", "")
    excel.click("Hint")
    assert excel.value("Board")[1][1] == "+"
    assert outlined(excel, game) == {3, 5}
    assert stored(excel).save() == game.save()
    assert not excel.is_looping
    click_cell(excel, game, 4)
    assert_shows_cross_clear(excel, game)


@pytest.mark.parametrize("running", [False, True])
def test_tetris_shows_where_to_land_until_the_piece_locks(excel, running):
    # Only an O in the gap clears the board.
    board = np.zeros((20, 10), int)
    board[18:, :8] = 1
    gap = [188, 189, 198, 199]
    game = next(game for seed in range(100) if (game := Tetris(seed=seed, board=board)).piece == 6)
    resume(excel, "Tetris", game)
    if running:
        excel.press("~")
    excel.press("h")
    assert_shows_tetris(excel, game, hinted=gap)
    assert (stored(excel).save(), excel.is_looping) == (game.save(), running)
    excel.press("~")
    for key, action, hinted in [("LEFT", game.LEFT, gap), ("DOWN", game.DROP, [])]:
        excel.press(key)
        game.step(action)
        assert_shows_tetris(excel, game, hinted)


@pytest.mark.parametrize(
    ("sheet", "game"),
    [("Tetris", Tetris(seed=7)), ("Cross Clear", CrossClear(rows=4, cols=6, colors=2))],
)
def test_thinking_is_not_on_the_players_clock(excel, sheet, game):
    def slow_hint(*arguments):
        excel.vba.freeze(excel.vba.clock() + datetime.timedelta(seconds=2))
        return native_library().gr_hint(*arguments)

    excel.windows.replaced_exports["gr_hint"] = slow_hint
    resume(excel, sheet, game)
    excel.click("StartPause")
    excel.click("Hint")
    excel.press("h")
    assert "Hint" in excel.value("Status")
    assert excel.is_looping
    excel.click("StartPause")
    assert stored(excel).save() == game.save()


@pytest.mark.parametrize(
    ("bot", "weights", "cause"),
    [
        ("oracle", "", "no bot"),
        ("beam", "", "plays only SameGame"),
        ("linear", "", "needs weights"),
        ("ntuple", "missing.json", "missing.json"),
        # These two find the file, as only its contents can tell.
        ("ntuple", "poids élus.json", "are for linear"),
        ("ntuple", ' "{folder}/poids élus.json" ', "are for linear"),
    ],
)
def test_an_error_is_a_message_and_leaves_the_game(excel, bot, weights, cause):
    folder = Path(excel.book.path)
    write_dellacherie_weights(folder / "poids élus.json")
    deal(excel, "2048", 7)
    excel.type("TypedBot", bot)
    excel.type("TypedWeights", weights.format(folder=folder))
    excel.click("Hint")
    (message,) = excel.take_messages()
    assert cause in message
    assert stored(excel).save() == make("2048", seed=7).save()


def test_a_game_that_is_over_has_no_hint(excel):
    resume(excel, "SameGame", make("samegame", board=[[1, 2]]))
    excel.click("Hint")
    (message,) = excel.take_messages()
    assert "over" in message


def test_letters_can_be_typed_in_the_bots_cells(excel):
    deal(excel, "Tetris", 7)
    for name in ("TypedBot", "TypedWeights"):
        excel.click("StartPause")
        assert {"h", "p"} <= excel.hotkeys.keys()
        excel.click(name)
        assert not {"h", "p"} & excel.hotkeys.keys()
        assert not excel.is_looping
