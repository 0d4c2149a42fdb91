"""`gridrules dataset`."""

import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest
from command import COMMAND, run

import gridrules

SMALL = "2048(rows=3,cols=3)"
LIGHT = ("--bot", "expectimax(depth=1)")


def made(folder, spec, train, test, *flags):
    printed = run("dataset", spec, "--out", folder, "--train", train, "--test", test, *flags).stdout
    assert "by the bot" in printed
    lines = [(folder / f"{part}.jsonl").read_text().splitlines() for part in ("train", "test")]
    assert [len(part) for part in lines] == [train, test]
    return [[json.loads(line) for line in part] for part in lines]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("spec", "bot"),
    [
        (f"2048(rows=3,cols=4,seed={2**64 - 1},episode={2**64 - 1})", "expectimax(depth=1)"),
        ("samegame(rows=5,cols=5)", "beam(nodes=50)"),
        ("crossclear(rows=6,cols=6)", "beam(nodes=50)"),
        ("tetris(preset=research,rows=6)", "bcts"),
        ("tetris", "stacker"),
        ("tetris(preset=guideline)", "stacker"),
        ("tetris(preset=placements)", "stacker"),
    ],
)
def test_a_row_has_the_prompt_and_each_move_of_its_game(tmp_path, spec, bot):
    train, test = made(tmp_path, spec, 4, 2, "--bot", bot, "--threads", 2)
    for row in train + test:
        game, moves = gridrules.load(row["save"]), row["moves"]
        assert game.render(labels=True).strip() in row["prompt"]
        assert "seed" not in row["prompt"]
        assert [game.parse_action(move["name"]) for move in moves] == [m["action"] for m in moves]
        assert game.parse_action(row["completion"]) == moves[0]["action"]
        assert (moves[0]["rank"], moves[0]["regret"], moves[0]["quality"]) == (1, 0, 1)
        assert {type(move[name]) for move in moves for name in ("regret", "quality")} == {float}
        assert all(game.clone().step(move["action"]).legal for move in moves)
        assert bot.split("(")[0] in row["labelled_by"]
    assert row["labelled_by"] in (tmp_path / "README.md").read_text()


def test_only_the_seed_changes_it(tmp_path):
    train, test = made(tmp_path / "one", SMALL, 60, 9, *LIGHT)
    assert made(tmp_path / "two", SMALL, 60, 9, *LIGHT, "--threads", 3) == [train, test]
    assert made(tmp_path / "less", SMALL, 5, 9, *LIGHT)[1] == test
    assert made(tmp_path / "other", "2048(rows=3,cols=3,seed=1)", 5, 9, *LIGHT)[1] != test
    assert not {row["game"] for row in train} & {row["game"] for row in test}
    moves = [gridrules.load(row["save"]).moves for row in train]
    assert min(moves) < 10 < 60 < max(moves)


def test_no_position_comes_twice_even_turned(tmp_path):
    train, test = made(tmp_path, "2048(rows=2,cols=2)", 25, 10, *LIGHT)
    boards = [np.array(row["board"]) for row in train + test]
    images = [
        [np.rot90(side, k) for side in (board, board.T) for k in range(4)] for board in boards
    ]
    assert len({min(image.tobytes() for image in own) for own in images}) == 35


def test_a_game_with_too_few_positions_leaves_nothing(tmp_path):
    """Of four cells in two colours, only aabb has two groups, whichever colour is a."""
    out = tmp_path / "new" / "data"
    done = run("dataset", "samegame(rows=1,cols=4,colors=2)", "--out", out, status=1)
    assert "only 1 distinct position" in done.stderr
    assert contents(tmp_path) == {}


def test_files_are_replaced_only_by_force(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "--force" in run("dataset", SMALL, "--out", tmp_path, status=1).stderr
    assert "not a folder" in run("dataset", SMALL, "--out", tmp_path / "README.md", status=1).stderr
    assert contents(tmp_path) == {"README.md": b"mine"}
    made(tmp_path, SMALL, 2, 1, *LIGHT, "--force")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_leaves_the_old_files(tmp_path):
    made(tmp_path, SMALL, 2, 1, *LIGHT)
    before = contents(tmp_path)
    line = [*COMMAND, "dataset", "2048", "--out", tmp_path, "--train", "9000000", "--force", *LIGHT]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and len(os.listdir(tmp_path)) < 6:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 128 + signal.SIGINT
    assert contents(tmp_path) == before
