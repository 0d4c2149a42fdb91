"""The command `gridrules`, as a user meets it."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND, run
from PIL import Image, ImageSequence

import gridrules
from gridrules import bots

SMALL = "linear(rows=6,population=12,elite=3,trials=2)"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")
each_writer = pytest.mark.parametrize(
    "line", ["run samegame --bot random --replay", f"train {SMALL} --force --generations 1 --out"]
)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cli(line):
    return run(*line.split()).stdout


def refusal(line, **options):
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    done = run(*line.split(), status=None, **options)
    assert (done.returncode in (1, 2), done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before
    return done.stderr


def load_replay(name):
    return gridrules.Replay.load(Path(name).read_text())


# The usual table of two-sided 95% values.
@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (9, 2.262), (30, 2.042)])
def test_the_interval_is_students(freedom, t):
    report = json.loads(cli(f"run 2048 --bot random --games {freedom + 1} --json"))
    scores = [result["score"] for result in report["results"]]
    low, high = report["score"]["interval95"]
    error = np.std(scores, ddof=1) / np.sqrt(len(scores))
    assert (high - low) / 2 / error == pytest.approx(t, abs=5e-4)
    assert (low + high) / 2 == pytest.approx(np.mean(scores))
    assert report["score"]["median"] == np.median(scores)


@pytest.mark.parametrize("threads", [1, 3])
def test_game_i_is_episode_plus_i_and_seed_plus_i(threads):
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
def test_max_rows_stops_at_the_move_that_reaches_it(preset):
    line = f"run tetris(preset={preset}) --games 1 --max-rows 13"
    report = json.loads(cli(f"{line} --json --replay game.json"))
    replay = load_replay("game.json")
    after = [replay.up_to(count + 1).game for count in range(len(replay.inputs))]
    cleared = [len(game.last_step.cleared_rows) for game in after]
    assert sum(cleared[:-1]) < 13 <= sum(cleared) == report["rows"]["total"]
    assert report["cut_short"] == 1
    assert "13 rows in 1 of 1 games" in cli(line)


def test_only_a_game_that_may_never_end_has_a_limit_by_default():
    tall = json.loads(cli("run tetris(preset=research) --games 1 --json"))
    assert (tall["max_rows"], tall["reached_max_rows"]) == (10_000, 1)
    assert "max_rows" not in json.loads(cli("run tetris(preset=research,rows=10) --games 1 --json"))
    wide = json.loads(cli("run 2048(rows=8,cols=8) --bot random --games 1 --json"))
    assert (wide["moves"]["total"], wide["cut_short"]) == (10_000, 1)


def test_the_default_limit_goes_by_the_largest_board():
    Path("set.json").write_text(json.dumps({"positions": [["11", "00"], ["1" * 8] * 8]}))
    report = json.loads(cli("run 2048 --bot random --positions set.json --json"))
    assert (report["moves"]["max"], report["cut_short"]) == (10_000, 1)


def test_max_moves():
    report = json.loads(cli("run 2048 --bot random --games 3 --max-moves 9 --json"))
    assert (report["moves"]["total"], report["cut_short"]) == (27, 3)


def test_boards_and_positions():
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
def test_positions_as_lists_or_text_with_colours_from_0(text):
    Path("set").write_text(text)
    report = json.loads(cli("run samegame --bot random --positions set --cells from-0 --json"))
    assert report["positions"] == [[8], [4]]


def test_a_replay_as_a_fumen():
    cli("run tetris --games 1 --max-moves 30 --replay r")
    assert load_replay("r").fumen() in cli("replay r --fumen")


@pytest.mark.parametrize(
    ("line", "content", "message"),
    [
        ("", b"", "requires a subcommand"),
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
        ("options chess", b"", "there is no game, bot or trainer"),
        ("options beam(nodes=0)", b"", "nodes must be"),
        ("run 2048 --game 3", b"", "--games"),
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
def test_bad_input_is_one_line_and_writes_nothing(line, content, message):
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
        "hint 2048 {}",
        "hint 2048 --cells {}",
        "pc {} --queue I",
        "pc empty --queue {}",
        "pc empty --game {}",
        "options {}",
        "completions {}",
    ],
)
@pytest.mark.parametrize("hostile", [HOSTILE, HOSTILE.replace("\udcff", "")])
def test_a_complaint_cuts_and_escapes_an_argument(line, hostile):
    complaint = refusal(line.format(hostile + "x" * 5000 + hostile))
    assert complaint.removesuffix("\n").isprintable()
    assert len(complaint) < 400


@posix_only
def test_a_file_name_is_escaped_wherever_it_is_shown():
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


def test_a_strict_replay_names_the_action_that_is_not_legal():
    replay = gridrules.Replay("samegame", board=[[1, 1, 2, 3, 3]])
    replay.step(0)
    assert gridrules.Replay.load(replay.save(), strict=True) == replay
    replay.step(0)
    Path("r").write_text(replay.save())
    cli("replay r")
    assert "input 1: action 0 is not legal" in refusal("replay r --strict")


def test_a_replay_past_its_limit():
    with Path("f").open("wb") as file:
        file.truncate((64 << 20) + 1)
    assert "larger than 64 MiB" in refusal("replay f")


@posix_only
def test_a_failed_write_leaves_the_old_file():
    import resource

    Path("f").write_text("old")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))}
    assert "too large" in refusal(f"train {SMALL} --force --generations 1 --out f", **limit)


@posix_only
def test_a_pipe_is_not_replaced():
    os.mkfifo("pipe")
    assert "regular file" in refusal("run 2048 --replay pipe")
    assert Path("pipe").is_fifo()


@posix_only
@each_writer
def test_a_replaced_file_keeps_its_links_and_permissions(line):
    real = Path("w" * 255)
    real.touch(0o600)
    Path("link").symlink_to(real)
    cli(f"{line} link")
    assert (Path("link").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert real.read_text().startswith('{"format":"gridrules-')


@posix_only
def test_a_loop_of_links_is_not_replaced():
    Path("loop").symlink_to("loop")
    run("run", "samegame", "--bot", "random", "--replay", "loop", status=1)
    assert Path("loop").is_symlink()


@posix_only
@each_writer
def test_a_read_only_file_is_refused(line):
    cli(f"{line} f")
    Path("f").chmod(0o400)
    # Root may write any file, until it gives that right up.
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run([*plain, *COMMAND, *line.split(), "f"], capture_output=True, text=True)
    assert (done.returncode, "Permission denied" in done.stderr) == (1, True)


def test_training_resumes_to_a_total():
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
    cli(f"train {SMALL} --out game.json --generations 1 --force")
    assert Path("game.old.json").read_text() == game


def test_a_few_games_of_ntuple_claim_no_speed():
    out = cli("train ntuple --out w --games 5")
    assert "5 games" in out
    assert "a second" not in out


def test_coherence_trains_weights_for_ntuple():
    assert "2 generations" in cli("train coherence --out w --generations 2 --threads 2")
    assert bots.Weights.load("w").bot == "ntuple"


def test_ntuple_trains_and_plays():
    assert 'has no option "rate"' in refusal("train ntuple(rate=0.1) --out w")
    assert "20 games" in cli("train ntuple --out w --games 20")
    assert "one game has no interval" in cli("run 2048 --bot ntuple --weights w --games 1")


def test_plot():
    cli(f"train {SMALL} --out w --generations 3 --plot curve.png")
    with Image.open("curve.png") as image:
        assert image.format == "PNG"
        red, _, blue = np.asarray(image, int).T
    assert (blue - red > 100).sum() > 500, "the curve is blue"


def test_a_pipe_is_shown_every_frame_plain():
    cli("run 2048 --bot random --games 1 --max-moves 3 --replay r")
    output = cli("replay r --show --speed 0.1")
    assert all(f", moves {moves}\n" in output for moves in range(4))
    assert "\x1b" not in output


def test_a_long_replay_is_sampled():
    cli("run tetris(preset=research) --games 1 --max-moves 1001 --replay r")
    cli("replay r --gif r.gif")
    with Image.open("r.gif") as gif:
        assert gif.n_frames == 300


def test_a_gif_has_room_for_a_board_that_grows():
    replay = gridrules.Replay("crossclear", board=[[5, 0, 0, 5]], grow=8)
    replay.step(1)
    replay.next_level()
    Path("r").write_text(replay.save())
    cli("replay r --gif r.gif")
    last = np.asarray(Image.open(io.BytesIO(replay.game._repr_png_())))
    with Image.open("r.gif") as gif:
        assert gif.n_frames == 3
        gif.seek(2)
        shown = np.asarray(gif.convert("RGB"), int)[: last.shape[0], : last.shape[1]]
    assert np.array_equal(shown, last)


def test_a_slow_gif_of_a_picture_that_stays():
    replay = gridrules.Replay("2048")
    for _ in range(100):
        replay.advance(1)
    replay.step(replay.game.legal_actions()[0])
    Path("r").write_text(replay.save())
    cli("replay r --gif r.gif --speed 0.1")
    with Image.open("r.gif") as gif:
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(gif)] == [60_000, 10_000]


@pytest.mark.parametrize("name", ["samegame", "tetris(preset=guideline)", "versus"])
def test_the_options_of_a_game(name):
    rows, text = json.loads(cli(f"options {name} --json")), cli(f"options {name}")
    listed = [(option.name, option.help) for option in gridrules.options(name)]
    assert [(row["name"], row["help"]) for row in rows] == listed
    assert all(option in text and words in text for option, words in listed)


def test_a_bot_and_its_trainer_share_a_name():
    assert {row["of"] for row in json.loads(cli("options attacker --json"))} == {"bot", "trainer"}
    assert "the bot" not in cli("options attacker(population=9,elite=3)")
    assert all(name in cli("options") for name in [*bots.NAMES, "crossclear", "coherence"])


@pytest.mark.skipif(not shutil.which("bash"), reason="absent peer: bash")
def test_bash_completes_a_flag():
    ask = "COMP_WORDS=(gridrules run --max-m); COMP_CWORD=2; _gridrules gridrules --max-m run"
    script = f'{cli("completions bash")}\n{ask}; echo "${{COMPREPLY[@]}}"'
    assert subprocess.check_output(["bash"], input=script, text=True) == "--max-moves\n"


def test_the_command_imports_no_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--version"],
        capture_output=True,
        text=True,
    )
    assert imports.stdout == f"gridrules {gridrules.__version__}\n"
    assert ("_gridrules_command" in imports.stderr, "numpy" in imports.stderr) == (True, False)
