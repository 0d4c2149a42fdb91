"""`gridrules pc`."""

import json

import py_fumen_py as fumen
import pytest
from command import run

import gridrules

WELL = "XXXXXXXXX.\n" * 4
GAP = "XXXXXX....\n" * 2


def pc(*arguments, **options):
    return json.loads(run("pc", *arguments, "--json", **options).stdout)


def test_only_an_i_fills_a_well():
    answer = pc(WELL, "--queue", "*p2", "--failures", "--threads", 2)
    assert (answer["solved"], answer["total"], len(answer["solutions"])) == (12, 42, 1)
    assert sorted(answer["failures"]) == sorted(a + b for a in "LJTZSO" for b in "LJTZSO" if a != b)
    assert pc("--queue", "*p2", "--no-hold", input=WELL)["solved"] == 6
    assert pc(WELL, "--queue", "*p2", "--hold", "i")["solved"] == 42
    words = run("pc", WELL, "--queue", "[SI]p2,*", "--no-hold", "--failures").stdout
    assert "50.00%: 7 of 14 queues" in words
    assert set(words.split("queues that fail\n")[1].split()) == {f"SI{last}" for last in "ILJTZSO"}


def test_a_solution_is_a_picture_an_order_and_a_page_for_each_piece():
    words = run("pc", "IIIIXX....\nXXXXXX....\nNext: O, S, O").stdout
    assert "solution 1, for the queue OSO\n 2 | X X X X X X O O O O\n" in words
    assert "order  O, O (after hold)\n" in words
    first, second, end = fumen.decode(words.split()[-1])
    assert [page.operation.mino.name for page in (first, second)] == ["O", "O"]
    assert (first.field.string().count("X"), set(end.field.string()) - {"\n"}) == (8, {"_"})


def test_all_gives_each_filling_once():
    # Two of a kind fill the gap, but for S, Z and T.
    solutions = pc(GAP, "--queue", "*,*", "--all")["solutions"]
    assert sorted(own["queue"] for own in solutions) == ["II", "JJ", "LL", "OO"]
    for wanted in (0, 2):
        assert len(pc(GAP, "--queue", "*,*", "--solutions", wanted)["solutions"]) == wanted


def test_the_placements_empty_an_empty_board():
    queue = "ILJTZSOILJT"
    (solution,) = pc("empty", "--queue", queue, "--solutions", 1)["solutions"]
    game = gridrules.make("tetris", preset="guideline", queue=queue)
    for step in solution["placements"]:
        wanted = (sorted(map(tuple, step["cells"])), step["hold"])
        game.place(
            next(p for p in game.placements(hold=True) if (sorted(p.cells), p.hold) == wanted)
        )
    assert not game.board.any()


def test_the_rows_fit_the_stack_unless_they_are_given():
    tall = "XXXXXXXX..\n" * 6
    assert "up to 6, since no fewer" in run("pc", tall, "--queue", "OOO").stdout
    answer = pc(tall, "--queue", "OOO", "--rows", 4)
    assert (answer["solved"], answer["rows"], bool(answer["reason"])) == (0, 4, True)


@pytest.mark.parametrize(
    ("board", "why"),
    [
        # The bag deals a second O, which must not count.
        (GAP + "Next: O", "2 pieces"),
        ("XXXXXXX...\nNext: O, I", "odd number"),
        (GAP + "Next: S, Z", "No way of placing"),
    ],
)
def test_it_says_why_nothing_clears(board, why):
    words = run("pc", board, "--game", "tetris(bag=o)").stdout
    assert "0%: 0 of 1 queue\nwhy not" in words
    assert why in words


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([GAP], "which pieces come?"),
        (["--queue", "[SZ"], "pattern"),
        (["--queue", "I", "--game", "2048"], "guideline or placements"),
        (["--queue", "I", "--game", "tetris(preset=basic)"], "guideline or placements"),
        (["--queue", "I", "--hold", "Q"], "hold"),
        (["absent.txt", "--queue", "I"], "absent.txt"),
    ],
)
def test_bad_input_is_refused(arguments, complaint):
    done = run("pc", *arguments, status=1)
    assert (done.stdout, complaint in done.stderr) == ("", True), done.stderr
