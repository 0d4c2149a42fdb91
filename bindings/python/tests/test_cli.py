"""The command `gridrules`, as a user meets it."""

import json
import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gridrules
from gridrules import bots
from gridrules._cli import files, main, playing
from gridrules._cli.interval import critical_t, interval95
from gridrules._cli.replay import MAX_GIF_FRAMES, states
from gridrules._drawing import rgb_array

SMALL = "linear(rows=6,population=12,elite=3,trials=2)"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")
each_writer = pytest.mark.parametrize(
    "line", ["run samegame --bot random --replay", f"train {SMALL} --force --generations 1 --out"]
)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def refusal(capsys):
    def run(line):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        with pytest.raises(SystemExit) as stop:
            sys.exit(main(line.split()))
        out, err = capsys.readouterr()
        assert (stop.value.code in (1, 2), out, err.count("\n")) == (True, "", 1)
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return err

    return run


def load_replay(name):
    return gridrules.Replay.load(Path(name).read_text())


# The usual table of two-sided 95% values.
@pytest.mark.parametrize(
    ("freedom", "t"), [(1, 12.706), (2, 4.303), (9, 2.262), (30, 2.042), (999_999, 1.960)]
)
def test_critical_t(freedom, t):
    assert critical_t(freedom) == pytest.approx(t, abs=5e-4)


def test_interval():
    assert interval95([5]) is None
    assert interval95([4, 6]) == pytest.approx((5 - 12.706, 5 + 12.706), abs=5e-4)


@pytest.mark.parametrize("threads", [1, 3])
def test_game_i_is_episode_plus_i_and_seed_plus_i(cli, monkeypatch, threads):
    monkeypatch.setattr(playing, "SLICE_MOVES", 7)
    last = 2**64 - 1
    games = [gridrules.make("2048", seed=3, episode=episode) for episode in (last, 0, 1, 2)]
    for i, game in enumerate(games):
        bots.make("random", seed=5 + i).play(game)
    line = f"run 2048(seed=3,episode={last}) --bot random(seed=5) --games 4 --threads {threads}"
    report = json.loads(cli(f"{line} --json --replay best.json"))
    scores, tops = [game.score for game in games], [2 ** int(game.board.max()) for game in games]
    assert [result["score"] for result in report["results"]] == scores
    assert report["score"]["mean"] == sum(scores) / 4
    assert report["reached_tile"][str(min(tops))] == 4
    assert report["reached_tile"][str(max(tops))] == tops.count(max(tops))
    assert load_replay("best.json").game == games[scores.index(max(scores))]
    assert f"{sum(scores) / 4:,.1f} (95% interval" in cli(line)


@pytest.mark.parametrize("preset", ["basic", "research", "guideline"])
def test_max_rows_stops_at_the_move_that_reaches_it(cli, preset):
    line = f"run tetris(preset={preset}) --games 1 --max-rows 13"
    report = json.loads(cli(f"{line} --json --replay game.json"))
    _, *after = states(load_replay("game.json"))
    cleared = [len(game.last_step.cleared_rows) for game in after]
    assert sum(cleared[:-1]) < 13 <= sum(cleared) == report["rows"]["total"]
    assert report["cut_short"] == 1
    assert "13 rows in 1 of 1 games" in cli(line)


def test_only_a_game_that_may_never_end_has_a_limit_by_default(cli):
    tall = json.loads(cli("run tetris(preset=research) --games 1 --json"))
    assert (tall["max_rows"], tall["reached_max_rows"]) == (10_000, 1)
    assert "max_rows" not in json.loads(cli("run tetris(preset=research,rows=10) --games 1 --json"))
    wide = json.loads(cli("run 2048(rows=8,cols=8) --bot random --games 1 --json"))
    assert (wide["moves"]["total"], wide["cut_short"]) == (10_000, 1)


def test_the_default_limit_goes_by_the_largest_board(cli):
    Path("set.json").write_text(json.dumps({"positions": [["11", "00"], ["1" * 8] * 8]}))
    report = json.loads(cli("run 2048 --bot random --positions set.json --json"))
    assert (report["moves"]["max"], report["cut_short"]) == (10_000, 1)


def test_max_moves(cli):
    report = json.loads(cli("run 2048 --bot random --games 3 --max-moves 9 --json"))
    assert (report["moves"]["total"], report["cut_short"]) == (27, 3)


def test_boards_and_positions(cli):
    Path("board.txt").write_bytes("\ufeff# two pairs\r\n1 2\r\n\r\n1 2\r\n".encode())
    report = json.loads(cli("run samegame --bot random --board board.txt --json --replay r"))
    assert (report["games"], report["score"]["total"], report["wins"]) == (1, 4, 1)
    assert load_replay("r").start.board.tolist() == [[1, 2], [1, 2]]

    Path("set.json").write_text(
        '{"source": "", "positions": [["11", "11"], ["1..", "122"], ["1"]]}'
    )
    line = "run samegame --bot random --positions set.json --games 2"
    assert json.loads(cli(f"{line} --json"))["positions"] == [[8, 8], [4, 4], [0, 0]]
    lines = [row.split() for row in cli(line).splitlines()]
    assert ["position", "2", "4", "4"] in lines
    assert ["sum", "of", "bests", "12"] in lines


@pytest.mark.parametrize("text", ["[[[0, 0], [0, 0]], [[0, 1], [0, 1]]]", "0 0\n0 0\n\n0 1\n0 1\n"])
def test_positions_as_lists_or_text_with_colours_from_0(cli, text):
    Path("set").write_text(text)
    report = json.loads(cli("run samegame --bot random --positions set --cells from-0 --json"))
    assert report["positions"] == [[8], [4]]


def test_a_replay_as_a_fumen(cli):
    cli("run tetris --games 1 --max-moves 30 --replay r")
    assert load_replay("r").fumen() in cli("replay r --fumen")


@pytest.mark.parametrize(
    ("line", "content", "message"),
    [
        ("", b"", "required"),
        ("run chess", b"", "chess"),
        ("run 2048 --bot bcts --threads 2", b"", "plays only"),
        ("run samegame --bot bcts --board f", b"1", "plays only"),
        ("run 2048 --games 0", b"", "from 1 to 1,000,000"),
        ("run 2048 --threads 257", b"", "from 1 to 256"),
        ("run 2048 --max-rows 5", b"", "for tetris"),
        ("run 2048 --bot ntuple --weights f", b"\x00", "f: cannot read the weights"),
        ("run 2048 --board missing", b"", "missing: No such file"),
        ("run 2048 --board f", b"\xff\xfe1\x00", "f: the file is not UTF-8"),
        pytest.param("run 2048 --board f", b" " * (2**20 + 1), "larger than 1 MiB", id="huge"),
        ("run 2048 --board f", b"1x\n11", "f: line 1: expected a tile"),
        ("run 2048 --board f --replay ./f", b"11\n11", "already uses"),
        ("run 2048 --replay no/r", b"", "cannot write"),
        ("run 2048 --replay new/", b"", "not the folder new/"),
        ("run 2048 --replay new/.", b"", "not the folder"),
        ("run 2048 --replay ..", b"", "regular file"),
        ("run samegame --positions f", b"[]", "no row"),
        pytest.param("run samegame --positions f", b"[" * 10**5, "no row", id="deep"),
        ("run samegame --positions f", b'{"positions": [["1"], [{}]]}', "position 2"),
        ("run samegame --positions f", b'{"positions": [["1"], ["1", "."]]}', "position 2"),
        ("train linear --out f", b"mine", "--resume goes on from it"),
        ("train linear --out no/w", b"", "cannot write"),
        ("train linear --out w --resume", b"", "No such file"),
        ("train linear --out w --games 5", b"", "takes --generations"),
        ("train linear --out w --generations 100001", b"", "at most 100,000"),
        ("train linear --out w --plot p.svg", b"", ".png"),
        ("train linear --out w --plot p.png", b"", "gridrules[plot]"),
        ("train linear --out w --checkpoint-seconds nan", b"", "must be a number"),
        ("replay f --gif g.gif", b"{}", "f: "),
        ("replay f", b'{"format": "gridrules-replay", "version": 2}', "later release"),
        (
            "train linear --out f --resume",
            b'{"format": "gridrules-weights", "version": 2}',
            "later release",
        ),
        ("replay f --speed 0", b"", "must be a number"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(refusal, monkeypatch, line, content, message):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    Path("f").write_bytes(content)
    assert message in refusal(line)


# An escape that clears the screen, a byte that is no letter, and both kinds of quote.
HOSTILE = "\x1b[2J\udcff'\""


@pytest.mark.parametrize(
    "line",
    [
        "{}",
        "--={}",
        "run {}",
        "run 2048 {}",
        "run 2048 --{}",
        "run 2048 --json={}",
        "run 2048 --bot {}",
        "run 2048 --games {}",
        "run 2048 --board {}",
        "run 2048 --bot linear --weights {}",
        "run 2048 --replay {}",
        "run 2048 --replay {}/",
        "train {} --out w",
        "train linear --out {}",
        "train linear --out w --plot {}",
        "replay {}",
    ],
)
def test_a_complaint_cuts_and_escapes_an_argument(refusal, line):
    complaint = refusal(line.format(HOSTILE + "x" * 5000 + HOSTILE))
    assert complaint.removesuffix("\n").isprintable()
    assert len(complaint) < 400


@posix_only
def test_a_file_name_is_escaped_wherever_it_is_shown(cli, refusal):
    name = "\x1b[2J"
    cli(f"run 2048 --bot random --games 1 --max-moves 1 --replay {name}.json")
    for message in [
        cli(f"replay {name}.json --gif {name}.gif"),
        cli(f"train {SMALL} --generations 1 --out {name}"),
        cli(f"train {SMALL} --generations 1 --out {name} --resume"),
        refusal(f"train linear --out {name}"),
        refusal(f"train ntuple --out {name} --resume"),
        refusal(f"replay {name}"),
        refusal(f"replay {name} --gif {name}"),
    ]:
        assert ("[2J" in message, "\x1b" in message) == (True, False)


def test_a_strict_replay_names_the_action_that_is_not_legal(cli, refusal):
    replay = gridrules.Replay("samegame", board=[[1, 1, 2, 3, 3]])
    replay.step(0)
    assert gridrules.Replay.load(replay.save(), strict=True) == replay
    replay.step(0)
    Path("r").write_text(replay.save())
    cli("replay r")
    assert "input 1: action 0 is not legal" in refusal("replay r --strict")


def test_a_replay_past_its_limit(refusal):
    with Path("f").open("wb") as file:
        file.truncate((64 << 20) + 1)
    assert "larger than 64 MiB" in refusal("replay f")


def test_running_out_of_memory(refusal, monkeypatch):
    monkeypatch.setattr(files, "read_text", lambda *_: bytes(sys.maxsize // 2))
    assert "not enough memory" in refusal("replay f")


def test_threads_that_cannot_start(refusal, monkeypatch):
    def start(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", start)
    assert "lower --threads" in refusal("run 2048 --threads 2")


@posix_only
@each_writer
def test_a_replaced_file_keeps_its_links_and_permissions(cli, line):
    real = Path("w" * 255)
    real.touch(0o600)
    Path("link").symlink_to(real)
    cli(f"{line} link")
    assert (Path("link").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert real.read_text().startswith('{"format":"gridrules-')


@posix_only
def test_a_loop_of_links_is_not_replaced():
    Path("loop").symlink_to("loop")
    assert main(["run", "samegame", "--bot", "random", "--replay", "loop"]) == 1
    assert Path("loop").is_symlink()


@contextmanager
def as_plain_user():
    """Root may write any file, so it becomes nobody for a while."""
    if os.name != "posix" or os.geteuid() != 0:
        yield
        return
    os.seteuid(65534)
    try:
        yield
    finally:
        os.seteuid(0)


@each_writer
def test_a_read_only_file_is_refused(cli, refusal, line):
    # This run does the imports, which the plain user may not be able to read.
    cli(f"{line} f")
    # Only their owner may enter pytest's folders.
    with as_plain_user(), tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        cli(f"{line} f")
        Path("f").chmod(0o400)
        assert "Permission denied" in refusal(f"{line} f")
        os.chdir(Path(folder).parent)


def test_training_resumes_to_a_total(cli, refusal):
    assert "moves a second" in cli(f"train {SMALL} --out whole --generations 4 --threads 2")
    cli(f"train {SMALL} --out parts --generations 2")
    assert "disagrees" in refusal("train linear(rows=7) --out parts --resume")
    assert "disagrees" in refusal("train ntuple --out parts --resume")
    cli("train linear(rows=06) --out parts --generations 4 --resume")
    assert "already has 4" in cli("train linear --out parts --generations 3 --resume")
    assert Path("parts").read_bytes() == Path("whole").read_bytes()
    cli(f"train {SMALL} --out parts --generations 1 --force")
    assert bots.Trainer.load("parts").steps == 1


def test_training_keeps_a_game_that_it_replaces():
    game = gridrules.make("2048").save()
    Path("game.json").write_text(game)
    assert main(f"train {SMALL} --out game.json --generations 1 --force".split()) == 0
    assert Path("game.old.json").read_text() == game


def test_coherence_trains_weights_for_ntuple(cli):
    assert "2 generations" in cli("train coherence --out w --generations 2 --threads 2")
    assert bots.Weights.load("w").bot == "ntuple"


def test_ntuple_trains_and_plays(cli, refusal):
    assert 'has no option "rate"' in refusal("train ntuple(rate=0.1) --out w")
    assert "20 games" in cli("train ntuple --out w --games 20")
    assert "one game has no interval" in cli("run 2048 --bot ntuple --weights w --games 1")


def test_plot(cli):
    pytest.importorskip("matplotlib")
    cli(f"train {SMALL} --out w --generations 3 --plot curve.png")
    with Image.open("curve.png") as image:
        assert image.format == "PNG"


@pytest.mark.parametrize(("terminal", "no_color"), [(False, ""), (True, ""), (True, "1")])
def test_show(cli, monkeypatch, terminal, no_color):
    cli("run 2048 --bot random --games 1 --max-moves 3 --replay r")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    output = cli("replay r --show --speed 10000")
    assert all(f", moves {moves}\n" in output for moves in range(4))
    assert ("\x1b" in output) == terminal
    assert ("\x1b[48;2" in output) == (terminal and not no_color)


def test_a_long_replay_is_sampled_with_both_ends(cli):
    cli("run tetris(preset=research) --games 1 --max-moves 1001 --replay r")
    moves = [game.moves for game in states(load_replay("r"), MAX_GIF_FRAMES)]
    assert (len(moves), moves[0], moves[-1]) == (300, 0, 1001)
    assert set(np.diff(moves)) == {3, 4}


def test_a_gif_has_room_for_a_board_that_grows(cli):
    replay = gridrules.Replay("crossclear", board=[[5, 0, 0, 5]], grow=8)
    replay.step(1)
    replay.next_level()
    Path("r").write_text(replay.save())
    cli("replay r --gif r.gif")
    last = rgb_array(replay.game)
    with Image.open("r.gif") as gif:
        assert gif.n_frames == 3
        gif.seek(2)
        shown = np.asarray(gif.convert("RGB"), int)[: last.shape[0], : last.shape[1]]
    assert np.abs(shown - last).mean() < 3


def test_a_slow_gif_of_a_picture_that_stays(cli):
    replay = gridrules.Replay("2048")
    for _ in range(100):
        replay.advance(1)
    replay.step(replay.game.legal_actions()[0])
    Path("r").write_text(replay.save())
    cli("replay r --gif r.gif --speed 0.1")
    with Image.open("r.gif") as gif:
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(gif)] == [60_000, 10_000]
