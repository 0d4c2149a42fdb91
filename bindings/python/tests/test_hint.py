"""`gridrules hint`, on positions whose best move follows from the rules."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest
from command import run

import gridrules

# Only a slide down moves anything.
ONLY_DOWN = "2 4 8 16\n4 8 16 32\n64 128 256 512\n0 0 0 0"
WELL = "XXXXXXXXX_\n" * 4


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Printed(NamedTuple):
    out: str
    err: str


def hint(*arguments, **options):
    done = run("hint", *arguments, **options)
    return Printed(done.stdout, done.stderr)


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_a_file_the_text_itself_and_stdin_give_one_answer():
    Path("board.txt").write_text(ONLY_DOWN)
    out, err = hint("2048", input=ONLY_DOWN)
    assert (out, "") == hint("2048", "board.txt") == hint("2048", ONLY_DOWN)
    assert (out, err) == hint("2048", ONLY_DOWN.replace("\n", r"\n"))
    assert "64 128 256 512" in words(out)
    assert "best move down" in words(out)


def test_the_other_moves_come_in_the_order_of_their_values():
    board = "0 0 0 0\n0 2 0 0\n0 0 64 0\n0 0 0 0"
    report = json.loads(hint("2048", board, "--json").out)
    values = gridrules.bots.make("hint").values(gridrules.make("2048", board=report["board"]))
    assert [move["value"] for move in report["moves"]] == sorted(values, reverse=True)
    assert report["best"] == report["moves"][0]
    others = hint("2048", board).out.partition("other moves, and their regrets in points\n")[2]
    assert [line.split()[0] for line in words(others)] == [m["name"] for m in report["moves"][1:]]


def test_numbers_that_can_be_tiles_are_tiles():
    out, err = hint("2048", "2 4\n8 0", "--json", "--cells", "exponents")
    assert (json.loads(out)["board"], err) == ([[2, 4], [8, 0]], "")
    out, err = hint("2048", "2 4\n8 0", "--json")
    assert (json.loads(out)["board"], err) == ([[1, 2], [3, 0]], "")


def test_numbers_that_are_read_as_exponents_are_announced():
    board = "2 4 0 0  0 0 0 0  0 0 2 0  0 0 0 6"
    assert "read as exponents" in hint("2048", board).err
    assert hint("2048", board, "--cells", "exponents").err == ""


def test_words_count_from_1_and_json_from_0():
    # Taking the pair of B first joins the four A.
    board = "AABBAA"
    assert "best move row 1, column 3" in words(hint("samegame", board).out)
    report = json.loads(hint("samegame", board, "--solve", "--json").out)
    assert [(move["row"], move["col"]) for move in report["line"]] == [(0, 2), (0, 0)]
    assert report["won"]
    assert "2. row 1, column 1" in words(hint("samegame", board, "--solve").out)


def test_a_proof_is_announced():
    clear = "--solve", "--bot", "beam(goal=clear)"
    assert "it is proved best" in hint("samegame", "AABBAA", "--solve").out
    assert "it is proved that no line wins" in hint("samegame", "AABBAC", *clear).out
    large = str(gridrules.make("samegame"))
    report = json.loads(hint("samegame", large, "--solve", "--bot", "beam(nodes=9)", "--json").out)
    assert not report["proved"]


@pytest.mark.parametrize("spec", ["samegame(rows=6,cols=6)", "crossclear(rows=6,cols=6,colors=3)"])
def test_a_solved_line_scores_what_it_says(spec):
    game = gridrules.make(spec, seed=4)
    report = json.loads(hint(spec, str(game), "--solve", "--json").out)
    assert all(game.step(move["action"]).legal for move in report["line"])
    assert (game.is_over, game.score, game.is_won) == (True, report["score"], report["won"])


@pytest.mark.parametrize("preset", ["basic", "research", "guideline", "placements"])
def test_the_keys_put_an_i_into_the_well(preset):
    arguments = f"tetris(preset={preset})", WELL, "--queue", "I"
    report = json.loads(hint(*arguments, "--json").out)
    game = gridrules.make(report["game"], board=report["board"])
    assert sorted(report["best"]["cells"]) == [[game.rows - up, 9] for up in (4, 3, 2, 1)]
    assert all(game.step(key).legal for key in report["best"]["keys"])
    assert not game.board.any()
    assert "1 | X X X X X X X X X *" in words(hint(*arguments).out)


def test_a_held_piece_is_used():
    out = hint("tetris", WELL, "--queue", "o", "--hold", "i").out
    assert "best move hold, then I: column 10 in rows 1-4" in " ".join(words(out))
    assert any(line.startswith("keys hold, rotate clockwise") for line in words(out))


@pytest.mark.parametrize(
    ("preset", "bot"),
    [
        ("basic", "hint"),
        ("research", "hint"),
        ("guideline", "hint"),
        ("guideline", "stacker"),
        ("placements", "attacker(width=9)"),
    ],
)
@pytest.mark.parametrize("queue", ["T", "TO"])
def test_nothing_that_is_printed_depends_on_the_seeds_pieces(preset, bot, queue):
    asked = WELL, "--queue", queue, "--bot", bot
    assert len({hint(f"tetris(preset={preset},seed={seed})", *asked) for seed in range(4)}) == 1


def test_the_picture_and_the_fumen_keep_the_given_pieces():
    out = hint("tetris", WELL, "--queue", "TOS").out
    assert "piece T, level 1, piece queue O S, lines 0" in out
    report = json.loads(hint("tetris", WELL, "--queue", "TOS", "--json").out)
    assert "queue=tos" in re.split("[(,)]", gridrules.read_game(report["fumen"], "tetris").spec)
    assert report["bot"].startswith("attacker(")


def test_a_game_that_is_over_has_no_move():
    assert "the game is over" in hint("samegame", "AB").out
    assert json.loads(hint("samegame", "AB", "--solve", "--json").out)["best"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2048", "board.txt"], "board.txt: No such file"),
        (["crossclear", "board.txt"], "board.txt: No such file"),
        (["2048", "boards/mine"], "boards/mine: No such file, and no board"),
        (["2048", "2 2\n2 ?"], "line 2"),
        (["2048", ONLY_DOWN, "--solve"], "--solve is for"),
        (["2048", ONLY_DOWN, "--queue", "T"], "for tetris"),
        (["2048", ONLY_DOWN, "--bot", "beam"], "plays only"),
        (["tetris", WELL], "--queue"),
        (["tetris", WELL, "--hold", "T"], "--queue"),
        (["tetris", WELL, "--queue", "TQ"], "queue"),
        (["tetris(preset=basic)", WELL, "--hold", "T"], "hold"),
        (["chess", "11"], "chess"),
    ],
)
def test_refusals(arguments, cause):
    out, err = hint(*arguments, status=1)
    assert (out, cause in err, err.count("\n")) == ("", True, 1)


def test_other_moves_may_be_worth_nothing():
    assert "up 0" in words(hint("2048", "0000000100210132", "--bot", "random").out)


def test_compact_rows_may_be_parted_by_a_typed_newline():
    assert hint("samegame", r"CA..\nCCAB\nABCA") == hint("samegame", "CA..\nCCAB\nABCA")


@pytest.mark.parametrize(("third", "depth"), [(256, 3), (512, 5)])
def test_2048_is_searched_deeper_with_three_tiles_from_512(third, depth):
    board = f"2048 1024 {third} 4  2 8 16 2  0 0 4 8  0 0 0 2"
    assert f"depth={depth}," in json.loads(hint("2048", board, "--json").out)["bot"]


def test_weights_choose_their_bot():
    weights = Path(__file__).parents[3] / "fixtures/v1/weights/coherence.weights"
    report = json.loads(hint("2048", ONLY_DOWN, "--weights", str(weights), "--json").out)
    assert report["bot"].startswith("ntuple(")


def test_a_text_that_names_no_file_is_a_board():
    assert json.loads(hint("samegame", "rrg", "--json").out)["board"] == [[2, 2, 1]]
    Path("rrg").write_text("1 1\n2 2")
    assert json.loads(hint("samegame", "rrg", "--json").out)["board"] == [[1, 1], [2, 2]]


def test_each_of_many_boards_gets_the_answer_that_it_would_alone():
    boards = [ONLY_DOWN, "2 0 0 0\n4 0 0 0\n8 0 0 0\n2 0 0 0", "2 4\n4 2"]
    Path("all").write_text("\n\n".join(boards))
    report = json.loads(hint("2048", "--positions", "all", "--json").out)
    assert report["positions"] == [json.loads(hint("2048", one, "--json").out) for one in boards]
    assert words(hint("2048", "--positions", "-", input=Path("all").read_text()).out) == [
        "position 1 down",
        "position 2 right",
        "position 3 the game is over, so there is no move",
    ]


def test_each_of_many_tetris_positions_has_its_own_pieces():
    Path("all").write_text(f"{WELL}Next: I\n\n{WELL}Next: O\nHold: I\n")
    assert words(hint("tetris", "--positions", "all").out) == [
        "position 1 I: column 10 in rows 1-4",
        "position 2 hold, then I: column 10 in rows 1-4",
    ]
    Path("all").write_text(f"{WELL}Next: I\n\n{WELL}")
    assert "position 2: which piece" in hint("tetris", "--positions", "all", status=1).err


def test_pieces_belong_to_the_title_above_them():
    text = f"Board 1\n{WELL}Next: O\nBoard 2\n{WELL}Next: I\n"
    report = json.loads(hint("tetris", "--positions", "-", "--json", input=text).out)
    assert [answer["best"]["piece"] for answer in report["positions"]] == ["O", "I"]


def test_many_boards_are_not_misread_in_silence():
    stray = ONLY_DOWN.replace("\n", "\n\n", 1) + f"\n\n{ONLY_DOWN}"
    assert "line 1: this row" in hint("2048", "--positions", "-", input=stray, status=1).err
    assert "as exponents" in hint("2048", "--positions", "-", input="2 4\n0 0\n\n3 0\n0 1").err


def test_a_text_that_starts_like_a_flag_is_told_of_the_dashes():
    assert "'-- -1'" in hint("samegame", "-1 0 0", status=2).err
    assert "no row" in hint("2048", "", status=1).err


@pytest.mark.parametrize(
    "question",
    [
        ("2048", "2 2 4 8 / 0 0 16 64 / 0 0 0 128 / 0 0 0 2"),
        ("samegame", "1 1 2 2 1 1\n1 2 2 3 3 1"),
        ("crossclear", "1 . 1 2\n2 . . 1\n1 2 . 2\n2 . 1 1"),
        ("tetris", "XXXX..XXXX", "--queue", "TIOL"),
        ("tetris(preset=research)", "XXXX..XXXX", "--queue", "T"),
    ],
)
def test_moves_are_listed_with_their_regrets(question):
    report = json.loads(run("hint", *question, "--json").stdout)
    regrets = [move["regret"] for move in report["moves"]]
    assert regrets == sorted(regrets)
    assert regrets[0] == 0 < regrets[-1]
    assert report["unit"] != "units" or regrets[-1] <= 100
    assert f"regrets in {report['unit']}" in run("hint", *question).stdout
