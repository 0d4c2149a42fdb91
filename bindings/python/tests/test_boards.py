"""Boards as text from Python, and what other programs make of ours."""

import io
import random
import shutil
import subprocess

import numpy as np
import py_fumen_py as fumen
import pytest
from command import run
from py_fumen_py.action import Action

import gridrules
from gridrules import bots, read_board, read_boards, read_game

GUIDELINE = "tetris(preset=guideline)"
LETTERS = "_ILJTZSOXX"
SAME_GAME = shutil.which("sgt-samegame") or shutil.which("sgt-samegame", path="/usr/games")


def test_numbers_that_can_be_tiles_are_tiles_unless_cells_decides():
    assert read_board("2 4\n8 16", "2048").tolist() == [[1, 2], [3, 4]]
    assert read_board("2 4\n8 16", "2048", "exponents").tolist() == [[2, 4], [8, 16]]
    assert read_board("1 0\n2 0", "samegame", cells="from-0").tolist() == [[2, 1], [3, 1]]


@pytest.mark.parametrize("name", ["2048", "samegame", "crossclear", "tetris"])
def test_what_numpy_writes(name):
    game = gridrules.make(name, seed=5)
    bots.make("random").play(game, 12)
    saved = io.StringIO()
    np.savetxt(saved, game.board, header="a board")
    cells = {"2048": "exponents", "tetris": None}.get(name, "from-1")
    for text in (saved.getvalue(), str(game.board), repr(game.board), str(game.board.tolist())):
        assert np.array_equal(read_board(text, name, cells), game.board), text
    both = read_boards(str(np.stack([game.board] * 2).tolist()), name, cells)
    assert np.array_equal(both, [game.board] * 2)


@pytest.mark.parametrize(
    ("arguments", "kind", "cause"),
    [
        ((b"11", "2048"), TypeError, "text"),
        (("11\n11", 2048), TypeError, "game"),
        (("11\n11", "chess"), ValueError, "chess"),
        (("11\n11", "2048", "powers"), ValueError, "exponents, tiles, from-0 or from-1"),
        (("11\n1?", "2048"), ValueError, "line 2"),
        (("1" * 2**21, "2048"), ValueError, "1 MiB"),
    ],
    ids=range(6),
)
def test_refusals(arguments, kind, cause):
    with pytest.raises(kind, match=cause):
        read_board(*arguments)


def test_action_names():
    game = gridrules.make("2048")
    assert [game.action_name(action) for action in range(4)] == ["left", "up", "right", "down"]
    with pytest.raises(ValueError, match="4"):
        game.action_name(4)


def letters(board):
    rows = ("".join(LETTERS[cell] for cell in row) for row in board)
    return "\n".join(row for row in rows if row != "_" * 10)


def stack(page):
    return page.field.string(with_garbage=False)


@pytest.mark.parametrize("seed", range(5))
def test_py_fumen_and_we_read_each_others_positions(seed):
    game = gridrules.make("tetris", preset="guideline", seed=seed)
    game.add_garbage(2, seed)
    bots.make("stacker").play(game, 40 + seed)
    (page,) = fumen.decode(game.fumen())
    assert stack(page) == letters(game.board)
    queue = "".join(LETTERS[piece + 1] for piece in game.values["piece_queue"])
    assert page.comment.endswith(f"({LETTERS[game.piece + 1]}){queue}")

    theirs = fumen.encode([fumen.Page(field=fumen.Field(field=letters(game.board)))])
    assert np.array_equal(read_board(theirs, GUIDELINE), game.board)


@pytest.mark.parametrize("preset", ["basic", "research", "guideline"])
def test_py_fumen_plays_our_replay_to_the_same_stacks(preset):
    game, bot = gridrules.make("tetris", preset=preset, seed=2), bots.make("hint")
    replay, stacks = gridrules.Replay(game.spec), [""]
    while len(stacks) <= 30:
        action = bot.act(game)
        game.step(action)
        replay.step(action)
        if game.last_step.locked:
            stacks.append(letters(game.board))
    pages = fumen.decode(replay.fumen())
    assert [stack(page) for page in pages] == stacks
    for page, after in zip(pages, stacks[1:], strict=False):
        page.field.lock(page.operation)
        page.field.clear_line()
        assert stack(page) == after


@pytest.mark.parametrize("seed", range(4))
def test_each_page_that_py_fumen_writes(seed):
    """Pieces in every turn, on fields that mirror, with a quiz that goes on."""
    choose = random.Random(seed).choice
    field = fumen.Field(field="XXXXXX____\nXXXXXXXX__", garbage="XXX_XXXXXX")
    pieces, pages = random.Random(seed).sample("ILJTZSO", 7), []
    for index, letter in enumerate(pieces):
        rotation = choose([fumen.Rotation(number) for number in range(4)])
        operation = fumen.Operation(fumen.Mino[letter], rotation, choose(range(2, 8)), 20)
        while field.is_placeable(operation.shifted(0, -1)):
            operation.shift(0, -1)
        quiz = f"#Q=[]({letter}){''.join(pieces[index + 1 :])}"
        flags = fumen.Flags(mirror=index == 4)
        pages.append(fumen.Page(field=field.copy(), operation=operation, comment=quiz, flags=flags))
        field.apply_action(Action(operation, False, flags.mirror, True, False, True))
    text = fumen.encode(pages)
    for index, page in enumerate(pages):
        game = read_game(text, GUIDELINE, page=index + 1)
        assert letters(game.board) == stack(page)
        assert np.array_equal(read_board(text, GUIDELINE, page=index + 1), game.board)
        assert f"queue={''.join(pieces[index:]).lower()}," in game.spec


def test_a_fumen_can_leave_pieces_out():
    game = gridrules.make("tetris", preset="guideline", queue="TIO", hold="Z")
    assert fumen.decode(game.fumen(pieces=2))[0].comment == "#Q=[Z](T)I"


def test_a_run_starts_from_the_whole_position(tmp_path):
    board, replay = tmp_path / "board.txt", tmp_path / "replay.json"
    board.write_text("XXXX..XXXX\nNext: O, T\nHold: I")
    files = "--board", str(board), "--replay", str(replay)
    run("run", "tetris", "--max-moves", "1", *files)
    assert "queue=ot,hold=i" in gridrules.Replay.load(replay.read_text()).start.spec


@pytest.mark.skipif(not SAME_GAME, reason="absent peer: sgt-samegame, of Debian's sgt-puzzles")
def test_same_game_and_we_read_each_others_game_ids():
    def generate(text):
        return subprocess.run([SAME_GAME, "--generate", "1", text], capture_output=True, text=True)

    theirs = generate("7x4c3s2#1").stdout.strip()
    game = gridrules.SameGame(board=read_board(theirs, "samegame"))
    assert (game.rows, game.cols, game.game_id()) == (4, 7, theirs)

    game = gridrules.make("samegame", preset="standard", seed=1)
    bots.make("random").play(game, 20)
    assert generate(game.game_id()).stdout.strip() == game.game_id()
    assert generate(game.game_id()[:-2]).returncode != 0


def test_a_hint_offers_the_other_order_of_hexadecimal():
    assert "--cells reversed" in run("hint", "2048", "0000000100210132", "--bot", "random").stderr
