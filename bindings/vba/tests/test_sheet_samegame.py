import pytest
from sheets import assert_shows_samegame, click_cell, deal, resume, stored

import gridrules


def test_buttons_choose_size_and_difficulty(excel):
    deal(excel, "SameGame", 7)
    for button, side, colors in [
        ("Medium", 10, 4),
        ("Hard", 10, 5),
        ("Large", 18, 5),
        ("Middle", 14, 5),
        ("Small", 10, 5),
        ("Easy", 10, 3),
    ]:
        excel.click(button)
        game = gridrules.make("samegame", seed=7, rows=side, cols=side, colors=colors)
        assert_shows_samegame(excel, game)


def test_clicks_play_to_the_end(excel):
    deal(excel, "SameGame", 7)
    game = gridrules.make("samegame", seed=7)
    while not game.is_over:
        assert excel.value("Status") != "Game over"
        click_cell(excel, game, max(game.legal_actions(), key=lambda a: len(game.would_remove(a))))
        assert_shows_samegame(excel, game)
    assert excel.value("Status") == "Game over"


def test_the_same_cell_can_be_clicked_twice_to_win(excel):
    game = gridrules.make("samegame", board=[[1, 1, 2, 2]])
    resume(excel, "SameGame", game)
    click_cell(excel, game, 0)
    click_cell(excel, game, 0)
    assert_shows_samegame(excel, game)
    assert "cleared" in excel.value("Status")


@pytest.mark.parametrize(("row", "col"), [(0, 2), (0, 3), (2, 0)])
def test_a_click_on_no_group_changes_nothing(excel, row, col):
    game = gridrules.make("samegame", board=[[1, 1, 2], [3, 3, 1]])
    resume(excel, "SameGame", game)
    excel.click("Board", row, col)
    assert stored(excel).save() == game.save()
