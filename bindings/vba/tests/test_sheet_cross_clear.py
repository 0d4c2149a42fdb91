from sheets import assert_shows_cross_clear, click_cell, deal, fills, outlined, resume, stored

from gridrules import CrossClear


def test_a_click_clears_and_outlines_its_matches(excel):
    deal(excel, "Cross Clear", 7)
    game = CrossClear(seed=7, grow=1)
    assert_shows_cross_clear(excel, game)
    for pick in (0, -1):
        action = game.legal_actions()[pick]
        matches = game.would_remove(action)
        click_cell(excel, game, action)
        assert_shows_cross_clear(excel, game)
        assert outlined(excel, game) == {action, *matches}
    assert excel.is_looping
    for _ in range(4):
        excel.wait(250)
    game.advance(1000)
    assert stored(excel).save() == game.save()


def test_the_bar_counts_down_to_game_over(excel):
    game = CrossClear(seed=7, rows=4, cols=10, colors=2, level=19)
    resume(excel, "Cross Clear", game)
    excel.click("StartPause")
    for seconds in range(10, 0, -1):
        bar = fills(excel, "TimeBar", (1, 10))
        assert (excel.value("TimeLeft"), bar.count(bar[0])) == (seconds, seconds)
        for _ in range(4):
            excel.wait(250)
    assert excel.value("Status") == "Game over: time is up"
    assert not excel.is_looping
    action = game.legal_actions()[0]
    game.advance(10_000)
    click_cell(excel, game, action)
    assert_shows_cross_clear(excel, game)


def test_outlines_from_before_a_reset_do_not_linger(excel):
    game = CrossClear(board=[[1, 0, 1], [2, 0, 2]])
    resume(excel, "Cross Clear", game)
    click_cell(excel, game, 1)
    assert outlined(excel, game) == {0, 1, 2}
    excel.reset_vba()
    click_cell(excel, game, 4)
    assert outlined(excel, game) == {3, 4, 5}


def test_a_win_leads_to_a_larger_level(excel):
    game = CrossClear(seed=7, board=[[1, 0, 1], [0, 0, 0]], grow=1)
    resume(excel, "Cross Clear", game)
    click_cell(excel, game, 1)
    assert (excel.value("Status"), excel.value("StartPause")) == ("Level won!", "Next level")
    excel.click("StartPause")
    game.next_level()
    assert (game.level, game.rows, game.cols) == (2, 3, 4)
    assert_shows_cross_clear(excel, game)
    assert outlined(excel, game) == set()


def test_a_lost_level_is_tried_again(excel):
    game = CrossClear(seed=7, rows=4, cols=10, colors=2, level=19, grow=1)
    game.advance(10_000)
    resume(excel, "Cross Clear", game)
    assert excel.value("StartPause") == "Try again"
    excel.click("StartPause")
    again = stored(excel)
    assert (again.level, again.rows, again.cols, again.is_over) == (19, 4, 10, False)
