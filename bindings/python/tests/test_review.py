"""`gridrules review` and `Bot.review`."""

import json
from urllib.parse import quote

import pytest
from command import run

import gridrules
from gridrules import bots

DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
COLORS = " ILOZTJS"


def number(value, length):
    return "".join(DIGITS[value >> 6 * at & 63] for at in range(length))


def page(piece, row, col, grey=(), comment="", locks=True):
    """A page by fumen's format, with an unturned piece. `grey` lists the cells that it adds."""
    field = "".join(number((16 if cell in grey else 8) * 240, 2) for cell in range(240))
    flags = 8 * bool(comment) + 16 * (not locks)
    action = COLORS.index(piece) + 8 * 2 + 32 * (10 * row + col + 240 * flags)
    text = quote(comment)
    fours = [text[at : at + 4] for at in range(0, len(text), 4)]
    codes = [sum((ord(sign) - 32) * 96**at for at, sign in enumerate(four)) for four in fours]
    tail = number(len(text), 2) + "".join(number(code, 5) for code in codes) if text else ""
    return field + number(action, 3) + tail


@pytest.fixture
def blunder(tmp_path):
    """The middle pair first would have joined the others: 2 + 8 points, and not 2 + 2 + 2."""
    replay = gridrules.Replay("samegame", board=[[1, 1, 2, 2, 1, 1, 3]])
    for action in (6, 0, 0, 0):
        replay.step(action)
    path = tmp_path / "replay.json"
    path.write_text(replay.save())
    return path


def test_the_worst_move_comes_with_the_better_one_and_its_regret(blunder):
    lines = [" ".join(line.split()) for line in run("review", blunder).stdout.splitlines()]
    assert {"graded moves 3", "best moves 66.7%"} <= set(lines)
    played, better, regret = lines[lines.index("worst moves") + 1 :]
    assert (played, better) == ("move 1 played row 1, column 1", "better row 1, column 3")
    assert regret.startswith("regret 4 points")
    assert "worst" not in run("review", blunder, "--worst", 0).stdout


def test_stdin_threads_and_python_agree(blunder):
    text = blunder.read_text()
    printed = run("review", blunder, "--json").stdout
    assert run("review", "--json", "--threads", 3, input="\ufeff" + text).stdout == printed
    [side] = json.loads(printed)["players"]
    for record in text, gridrules.Replay.load(text):
        [own] = bots.make("hint").review(record, threads=2).players
        assert own.mean_quality == side["mean_quality"]
        assert [(move.number, move.input, move.regret) for move in own.worst] == [(1, 1, 4)]


def test_each_player_of_a_match_has_a_part(tmp_path):
    versus, bot = gridrules.Versus(), bots.make("stacker")
    for _ in range(4):
        versus.step(bot.placement(versus, 0), bots.make("random").placement(versus, 1))
    printed = run("review", "-", "--bot", "stacker", input=versus.save()).stdout
    assert printed.count("mean quality") == 2
    assert "worst moves of player 2\nturn " in printed
    assert "worst moves of player 1" not in printed
    assert bot.review(versus).players[0].best_share == 1


def test_a_fumen_says_what_it_cannot_grade():
    fumen = "v115@" + "".join(
        [
            page("I", 22, 1),
            page("T", 5, 4, locks=False),
            page("T", 22, 5, grey=[229]),
            page("I", 10, 1),
        ]
    )
    printed = run("review", "https://fumen.zui.jp/?" + fumen, "--json", "--bot", "stacker").stdout
    review = json.loads(printed)
    assert [move["label"] for move in review["players"][0]["moves"]] == ["page 1", "page 3"]
    edited, floating = review["skipped"]
    assert (edited["number"], "edited" in edited["reason"]) == (3, True)
    assert (floating["number"], floating["reason"]) == (4, "its I cannot get there")
    assert "page 4  its I cannot get there" in run("review", fumen).stdout


def test_a_quiz_gives_the_pieces_and_the_hold():
    well = [cell for cell in range(190, 230) if cell % 10 != 9]
    fumen = "v115@" + page("T", 18, 1, well, "#Q=[I](T)L") + page("I", 18, 4)
    first, second = bots.make("hint").review(fumen).players[0].moves
    assert first.best.words == "hold, then I: column 10 in rows 1-4"
    assert second.played.words == "hold, then I: columns 4-7 in row 5"


def test_one_position_is_sent_to_hint(tmp_path):
    save = tmp_path / "save.json"
    save.write_text(gridrules.make("2048").save())
    for source in save, "2 4\n0 8", "v115@" + page("I", 22, 1):
        assert "hint" in run("review", source, status=1).stderr
    assert "No such file" in run("review", tmp_path / "none.json", status=1).stderr
    with pytest.raises(TypeError, match="a Replay, a Versus or a str"):
        bots.make("hint").review(gridrules.make("2048"))
