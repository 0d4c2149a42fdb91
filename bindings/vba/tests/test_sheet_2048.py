from sheets import assert_shows_2048, deal, resume, tiles

import gridrules

KEYS = ["LEFT", "UP", "RIGHT", "DOWN"]


def test_arrow_keys_play_and_new_game_resets(excel):
    deal(excel, "2048", 7)
    game = gridrules.make("2048", seed=7)
    for action in [0, 0, 0, 1, 2, 3] * 3:
        excel.press(KEYS[action])
        game.step(action)
        assert_shows_2048(excel, game)
    assert game.score > 0
    excel.click("NewGame")
    assert_shows_2048(excel, gridrules.make("2048", seed=7))


def test_every_tile_has_a_colour_and_long_numbers_shrink(excel):
    board = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]
    game = gridrules.make("2048", board=board)
    resume(excel, "2048", game)
    assert_shows_2048(excel, game)
    sizes = [tile.vba_get("Font").vba_get("Size") for tile in tiles(excel, "Board", (4, 4), 4)]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] > sizes[6] > sizes[9] > sizes[13]


def test_game_over(excel):
    game = gridrules.make("2048", board=[[0, 3, 4, 5], [6, 7, 8, 9], [3, 4, 5, 6], [6, 7, 8, 9]])
    resume(excel, "2048", game)
    assert excel.value("Status") != "Game over"
    for action in (0, 2):
        excel.press(KEYS[action])
        game.step(action)
        assert excel.value("Status") == "Game over"
        assert_shows_2048(excel, game)
