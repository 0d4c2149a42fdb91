"""The Tetris Bot Protocol both ways, and `gridrules versus`."""

import json
import os
import random
import shlex
import subprocess
import sys
import time

import pytest
from PIL import Image

import gridrules
from gridrules._cli import main, protocol, tbp
from gridrules._cli.interval import share_interval95
from gridrules._cli.program import split

SERVE = [sys.executable, "-m", "gridrules", "tbp", "--bot", "attacker(width=4)"]
EMPTY = [[None] * 10] * 40
START = {"type": "start", "hold": None, "combo": 0, "back_to_back": False, "board": EMPTY}
GREETING = """
import json, os, subprocess, sys, time
child = subprocess.Popen(["sleep", "60"], stdout=subprocess.DEVNULL)
open(sys.argv[1], "w").write(f"{os.getpid()} {child.pid}")
say = lambda **message: print(json.dumps(message), flush=True)
say(type="info", name="rogue")
say(type="ready")
while "suggest" not in input():
    pass
"""


def move(piece, orientation, x, y, spin="none"):
    return {"location": {"type": piece, "orientation": orientation, "x": x, "y": y}, "spin": spin}


def serve(*messages):
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    return subprocess.run(SERVE, input=lines, capture_output=True, text=True, timeout=60)


def versus(capsys, *arguments):
    assert main(["versus", "--json", *map(str, arguments)]) == 0
    printed = capsys.readouterr()
    return json.loads(printed.out), printed.err


@pytest.mark.parametrize(
    ("given", "cells"),
    [
        # The centres are those that the protocol's text gives for O and I.
        (move("O", "north", 0, 0), [(38, 0), (38, 1), (39, 0), (39, 1)]),
        (move("O", "south", 1, 1), [(38, 0), (38, 1), (39, 0), (39, 1)]),
        (move("I", "east", 0, 2), [(36, 0), (37, 0), (38, 0), (39, 0)]),
        (move("I", "south", 2, 0), [(39, 0), (39, 1), (39, 2), (39, 3)]),
        (move("T", "west", 1, 1), [(37, 1), (38, 0), (38, 1), (39, 1)]),
    ],
)
def test_a_location_means_what_the_protocol_says(given, cells):
    assert protocol.Move.read(given).cells == cells


@pytest.mark.parametrize("piece", protocol.PIECES)
def test_every_placement_has_its_move(piece):
    game = gridrules.Tetris(preset="guideline", queue=piece, board=[[9, 0, 9, 9, 0, 0, 9, 0, 0, 0]])
    for placement in game.placements():
        assert protocol.Move.read(protocol.Move.of(placement).written()).find(game) == placement


def test_the_server_follows_a_game():
    well = [[None] + ["G"] * 9] * 4 + EMPTY[4:]
    done = serve(
        {"type": "rules", "randomizer": "seven_bag"},
        {"type": "of a later version"},
        {**START, "queue": [], "board": well},
        {"type": "suggest"},
        {"type": "new_piece", "piece": "I"},
        {"type": "suggest"},
        {"type": "play", "move": move("I", "west", 0, 1)},
        {"type": "new_piece", "piece": "O"},
        {"type": "suggest"},
        {"type": "quit"},
        {"type": "suggest"},
    )
    info, ready, nothing, tetris, square = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, info["name"], ready["type"]) == (0, "gridrules attacker", "ready")
    assert (nothing["moves"], tetris["moves"]) == ([], [move("I", "east", 0, 2)])
    assert [square["moves"][0]["location"][name] for name in ("type", "y")] == ["O", 0]


def test_the_server_names_a_bad_line():
    done = serve({"type": "rules"}, {**START, "queue": ["X"]})
    assert (done.returncode, done.stderr) == (
        1,
        "gridrules: line 2: 'X' is not one of I, L, J, T, Z, S, O\n",
    )


def test_any_damaged_message_is_a_value_error():
    rng, refused = random.Random(0), 0
    junk = [None, True, -1, 10**30, 1.5, "", "T", "north", [], [[]], {}, [None] * 40]

    def damaged(value):
        if isinstance(value, dict | list) and value and rng.random() < 0.8:
            value = value.copy()
            key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value[key] = damaged(value[key])
            return value
        return rng.choice(junk)

    start = {**START, "queue": ["O", "T"]}
    messages = [
        start,
        {"type": "play", "move": move("O", "north", 0, 0)},
        {"type": "new_piece", "piece": "S"},
    ]
    server = tbp.Server("random", None, {})
    for _ in range(1500):
        server.answer(start)
        try:
            server.answer(protocol.read(json.dumps(damaged(rng.choice(messages))).encode()))
            server.answer({"type": "suggest"})
        except ValueError:
            refused += 1
    assert 1000 < refused < 1500


def test_a_served_bot_plays_as_it_does_inside_until_it_is_buried(capsys, tmp_path):
    rules = ["--bot", "attacker(width=8)", "--matches", 2, "--ms", 0, "--timeout", 60]
    inside, outside, gif = tmp_path / "a.json", tmp_path / "b.json", tmp_path / "a.gif"
    expected, _ = versus(capsys, "--bot", "stacker", *rules, "--replay", inside)
    program = shlex.join([*SERVE[:-1], "stacker"])
    played, errors = versus(capsys, "--program", program, *rules, "--replay", outside, "--gif", gif)
    assert errors == ""
    assert [player["wins"] for player in played["players"]] == [0, 2]
    for figure in ("pieces", "attack_a_piece"):
        assert played["players"][0][figure] == expected["players"][0][figure]
    match, twin = (gridrules.Versus.load(path.read_text()) for path in (outside, inside))
    assert [turn[0][0] for turn in match.inputs] == [turn[0][0] for turn in twin.inputs]
    with Image.open(gif) as picture:
        assert picture.n_frames == min(match.turns + 1, 300)
    assert main(["replay", str(outside)]) == 0
    assert "won by player 2" in capsys.readouterr().out


def test_the_server_follows_any_spin_and_never_adds_previews():
    server = tbp.Server("attacker(previews=1)", None, {})
    assert [server.bot(previews).spec[-2] for previews in (0, 4)] == ["0", "1"]
    server.answer({**START, "queue": ["S", "T"]})
    server.answer({"type": "play", "move": move("S", "north", 4, 0, "mini")})
    assert server.answer({"type": "suggest"})["moves"][0]["location"]["type"] == "T"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state) and not state.startswith("Z")


@pytest.mark.skipif(os.name != "posix", reason="it looks for processes with ps")
@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("time.sleep(60)", "it sent no suggestion within 2 s"),
        ("sys.exit(3)", "it ended, with the status 3"),
        ("while True: say(type='chatter')", "it flooded its output"),
        ("while True: print('x' * 9999, end='')", "a message has at most 1 MiB"),
        ("print('hello', flush=True); time.sleep(60)", "a message must be JSON"),
        ("say(type='error', reason='unsupported_rules'); time.sleep(60)", "unsupported_rules"),
        (
            f"say(type='suggestion', moves=[{move('T', 'north', 4, 9)}]); time.sleep(60)",
            "impossible move",
        ),
        ("say(type='suggestion', moves=[7]); time.sleep(60)", "there is no location"),
    ],
)
def test_a_program_at_fault_loses_and_is_not_left_running(capsys, tmp_path, deed, cause):
    script, pids = tmp_path / "rogue bot.py", tmp_path / "pids"
    script.write_text(GREETING + deed)
    program = shlex.join([sys.executable, "-I", "-S", str(script), str(pids)])
    played, errors = versus(
        capsys, "--program", program, "--bot", "random", "--matches", 1, "--timeout", 2
    )
    assert [player["wins"] for player in played["players"]] == [0, 1]
    assert errors.startswith('gridrules: player 1, "rogue", loses match 1, turn 1: ')
    assert cause in errors
    deadline = time.monotonic() + 5
    while any(map(is_running, pids.read_text().split())):
        assert time.monotonic() < deadline


def test_no_shell_sees_a_program_and_no_spec_names_one(capsys, tmp_path):
    made = tmp_path / "made"
    versus(capsys, "--program", f"echo > {made}", "--bot", "random", "--matches", "1")
    assert not made.exists()
    assert main(["versus", "--bot", "random", "--bot", sys.executable]) == 1
    assert "there is no bot" in capsys.readouterr().err
    assert main(["versus", "--bot", "random", "--program", str(made)]) == 1
    assert "No such file" in capsys.readouterr().err
    assert main(["versus", "--bot", "random"]) == 1
    assert "two players" in capsys.readouterr().err


def test_the_interval_of_a_share_is_wilsons():
    # Its ends are the shares from which the count lies 1.96 standard deviations away.
    for share in share_interval95(81, 263):
        assert abs(81 - 263 * share) == pytest.approx(
            1.96 * (263 * share * (1 - share)) ** 0.5, 1e-4
        )
    assert share_interval95(0, 20)[0] == pytest.approx(0)


@pytest.mark.parametrize(
    ("platform", "command", "words"),
    [
        ("win32", r"C:\bots\cc2.exe -c .\my.json", [r"C:\bots\cc2.exe", "-c", r".\my.json"]),
        ("win32", r'"C:\My Bots\cc2.exe" "D:\" #1', [r"C:\My Bots\cc2.exe", "D:\\", "#1"]),
        ("win32", r"\\server\share\cc2", [r"\\server\share\cc2"]),
        ("linux", r"wine C:\bots\..\cc2.exe", ["wine", r"C:\bots\..\cc2.exe"]),
        ("linux", r"./my\ bot\'s \"2 'a\ b'", ["./my bot's", '"2', r"a\ b"]),
        ("linux", r"\\server\bots\cc.exe", [r"\\server\bots\cc.exe"]),
        ("linux", r'C:\bots\(x86)\cc.exe "D:\"', [r"C:\bots\(x86)\cc.exe", "D:\\"]),
    ],
)
def test_a_programs_words(platform, command, words, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = split(command)
    assert found == words


@pytest.mark.parametrize("flag", ["--replay", "--gif"])
@pytest.mark.parametrize("command", ["./bot.exe", "bot.exe -q", "sh bot.exe", "sh --rc=bot.exe"])
def test_no_output_replaces_a_program(flag, command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    own = tmp_path / "bot.exe"
    own.write_text("#!/bin/sh\n")
    own.chmod(0o755)
    if command.startswith("bot"):
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.chdir(tmp_path.parent)
    assert main(["versus", "--bot", "random", "--program", command, flag, str(own)]) == 1
    assert "already uses this file" in capsys.readouterr().err
    assert own.read_text() == "#!/bin/sh\n"
