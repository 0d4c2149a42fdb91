"""A match's replays and pictures."""

import io
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import gridrules
from gridrules import Replay, Versus

RED = (0xE5, 0x48, 0x4D)


def attacked(rules="league"):
    """Player 0 has cleared four rows of a well, and player 1 none."""
    versus = Versus(rules=rules, board=[[0] + [1] * 9] * 5, queue="IO")
    well = ([(row, 0) for row in range(36, 40)], "none", False)
    flat = ([(34, col) for col in range(1, 5)], "none", False)
    assert versus.step(well, flat) == (4, 0)
    return versus


def command(tmp_path, saved, *flags):
    (tmp_path / "saved.json").write_text(saved.save())
    words = [sys.executable, "-m", "gridrules", "replay", tmp_path / "saved.json", *flags]
    return subprocess.run(words, capture_output=True, text=True)


@pytest.mark.parametrize("rules", ["guideline", "league"])
def test_a_players_replay_has_the_garbage_and_gives_a_fumen(rules, tmp_path):
    versus = attacked(rules)
    [(rows, hole)] = versus.waiting[1]
    versus.step(*(game.placements()[0] for game in versus.games))
    replay = versus.replay(1)
    assert replay.inputs[2:] == [("rise", rows, hole)]
    game, again = replay.start, replay.up_to(0)
    for name, *arguments in replay.inputs:
        getattr(game, name)(*arguments)
        getattr(again, name)(*arguments)
    assert game == versus.games[1]
    assert Replay.load(replay.save()) == again == replay

    fumen = command(tmp_path, versus, "--fumen", "--player", "2").stdout.strip()
    assert fumen == replay.fumen()
    last = gridrules.read_game(fumen, "tetris(preset=guideline)", page=3)
    assert np.array_equal(last.board, game.board)
    assert re.search(r"garbage +1", command(tmp_path, versus, "--player", "2").stdout)


def test_a_fumen_shows_the_lowest_rows_of_a_buried_player():
    replay = Replay(
        "tetris(preset=guideline,queue=IO)", board=[[0, 0, 0, 0, 0, 0, 0, 0, 0, 9]] * 30
    )
    replay.add_garbage(4, 0)
    boards = [replay.game.board]
    replay.place(([(row, 0) for row in range(36, 40)], "none", False))
    boards.append(replay.game.board)
    for page, board in enumerate(boards, 1):
        shown = gridrules.read_game(replay.fumen(), "tetris(preset=guideline)", page=page).board
        assert np.array_equal(shown[17:], board[17:])


def test_a_player_is_one_of_a_match(tmp_path):
    with pytest.raises(ValueError, match="0 and 1, not 2"):
        Versus().replay(2)
    assert "add --player" in command(tmp_path, Versus(), "--fumen").stderr
    assert command(tmp_path, Versus(), "--player", "0").returncode == 2
    assert "is for a match" in command(tmp_path, Replay("2048"), "--player", "1").stderr


def test_text_has_both_sides_in_80_columns(tmp_path):
    versus = attacked()
    versus.resign(False, True)
    lines = str(versus).splitlines()
    left, right = ("\n".join(line[at : at + 40] for line in lines) for at in (0, 40))
    assert re.search("(?s)Player 1.*attack 4.*waiting 0.*chain 1.*won", left)
    assert re.search("(?s)Player 2.*attack 0.*waiting 4.*chain 0.*lost", right)
    assert [line[0] + line[40] for line in lines[-5:]] == ["||"] + ["|#"] * 4
    assert (len(lines), max(map(len, lines)) < 80) == (23, True)
    assert "chain" not in str(attacked("guideline"))
    assert "\x1b[48;2;" in versus.render(color=True)
    assert str(attacked()) in command(tmp_path, attacked(), "--show").stdout


def test_pixels_have_the_meter_and_the_result():
    versus = attacked()
    picture = versus.draw()
    sides = np.hsplit(picture, 2)
    # The meter stands in the margin, with 18 of each row's 20 pixels.
    assert [(side[:, 8] == RED).all(axis=1).sum() for side in sides] == [0, 4 * 18]
    assert np.array_equal(Image.open(io.BytesIO(versus._repr_png_())), picture)
    versus.resign(True, True)
    assert not np.array_equal(versus.draw()[:40], picture[:40])


@pytest.mark.parametrize("name", ["", "W" * 10_000, "\x1b[2J\n\u202e", "e" + "\u0301" * 99, "得点"])
def test_any_name_stays_in_its_place(name):
    versus, names = attacked(), [name, name]
    assert np.array_equal(versus.draw(names=names)[40:], versus.draw()[40:])
    heading, *rest = versus.render(names=names).splitlines()
    assert (heading.isprintable(), len(heading) < 80) == (True, True)
    assert rest == str(versus).splitlines()[1:]


@pytest.mark.parametrize("names", ["ab", ["a"], ["a", 1], 7])
def test_names_are_two_texts(names):
    with pytest.raises(TypeError, match="name"):
        Versus().render(names=names)
