import ctypes

from sheets import assert_shows_2048, deal, resume, tiles
from windows import native_library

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


def test_colours_are_those_of_the_librarys_picture(excel):
    game = gridrules.make("2048", board=[[1, 6, 11, 17], [0] * 4, [0] * 4, [0] * 4])
    resume(excel, "2048", game)
    library, game_id, listed = native_library(), ctypes.c_int32(), (ctypes.c_int32 * 16)()
    assert library.gr_load(game.save().encode(), ctypes.byref(game_id)) == 0
    for name, part in [(b"fills", "Interior"), (b"inks", "Font")]:
        assert library.gr_list(game_id, name, listed, 16, ctypes.byref(ctypes.c_int32())) == 0
        shown = [tile.vba_get(part).vba_get("Color") for tile in tiles(excel, "Board", (1, 4), 4)]
        assert [int(bgr).to_bytes(3, "little") for bgr in shown] == [
            rgb.to_bytes(3, "big") for rgb in listed[:4]
        ]


def test_game_over(excel):
    game = gridrules.make("2048", board=[[0, 3, 4, 5], [6, 7, 8, 9], [3, 4, 5, 6], [6, 7, 8, 9]])
    resume(excel, "2048", game)
    assert excel.value("Status") != "Game over"
    for action in (0, 2):
        excel.press(KEYS[action])
        game.step(action)
        assert excel.value("Status") == "Game over"
        assert_shows_2048(excel, game)
