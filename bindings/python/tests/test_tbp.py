"""The Tetris Bot Protocol both ways, and `gridrules versus`."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest
from command import COMMAND, run
from PIL import Image

import gridrules

SERVE = [*COMMAND, "tbp", "--bot"]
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


def serve(*messages, status=0):
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    return run("tbp", "--bot", "attacker(width=4)", input=lines, status=status)


def versus(*arguments):
    done = run("versus", "--json", *arguments)
    return json.loads(done.stdout), done.stderr


def refusal(*arguments, **options):
    return run("versus", "--bot", "random", *arguments, status=1, **options).stderr


def rogue(folder, deed):
    """The command of a program that does this when asked for a move, and the file of its pids."""
    script, pids = folder / "rogue bot.py", folder / "pids"
    script.write_text(GREETING + deed)
    return shlex.join([sys.executable, "-I", "-S", str(script), str(pids)]), pids


def await_end(pids):
    deadline = time.monotonic() + 5
    while any(map(is_running, pids.read_text().split())):
        assert time.monotonic() < deadline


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
    assert (nothing["moves"], tetris["moves"][0]) == ([], move("I", "east", 0, 2))
    assert len(tetris["moves"]) == 7 + 10
    assert [square["moves"][0]["location"][name] for name in ("type", "y")] == ["O", 0]


def test_the_server_names_a_bad_line():
    done = serve({"type": "rules"}, {**START, "queue": ["X"]}, status=1)
    assert (done.returncode, done.stderr) == (
        1,
        "gridrules: line 2: 'X' is not one of I, L, J, T, Z, S, O\n",
    )


def test_the_server_refuses_a_bot_for_another_game_and_an_endless_line():
    done = run("tbp", "--bot", "expectimax", status=1)
    assert (done.stdout, "plays only" in done.stderr) == ("", True)
    assert "line 1: a message has at most 1 MiB" in run("tbp", input=" " * 2**21, status=1).stderr


def test_a_served_bot_plays_as_it_does_inside_until_it_is_buried(tmp_path):
    rules = ["--bot", "attacker(width=8)", "--matches", 2, "--ms", 0, "--timeout", 60]
    inside, outside, gif = tmp_path / "a.json", tmp_path / "b.json", tmp_path / "a.gif"
    expected, _ = versus("--bot", "stacker", *rules, "--replay", inside)
    program = shlex.join([*SERVE, "stacker"])
    played, errors = versus("--program", program, *rules, "--replay", outside, "--gif", gif)
    assert errors == ""
    assert [player["wins"] for player in played["players"]] == [0, 2]
    for figure in ("pieces", "attack_a_piece"):
        assert played["players"][0][figure] == expected["players"][0][figure]
    match, twin = (gridrules.Versus.load(path.read_text()) for path in (outside, inside))
    assert [turn[0][0] for turn in match.inputs] == [turn[0][0] for turn in twin.inputs]
    with Image.open(gif) as picture:
        assert picture.n_frames == min(match.turns + 1, 300)
    assert "won by player 2" in run("replay", outside).stdout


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
        ("while True: say(type='suggestion', moves=[]); input()", "it suggested no move"),
        ("say(type='suggestion', moves=[7]); time.sleep(60)", "there is no location"),
    ],
)
def test_a_program_at_fault_loses_and_is_not_left_running(tmp_path, deed, cause):
    program, pids = rogue(tmp_path, deed)
    played, errors = versus("--program", program, "--bot", "random", "--matches", 1, "--timeout", 2)
    assert [player["wins"] for player in played["players"]] == [0, 1]
    assert errors.startswith('gridrules: player 1, "rogue", loses match 1, turn 1: ')
    assert cause in errors
    await_end(pids)


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("wait", ["--ms=60000", "--timeout=60"])
def test_a_signal_stops_the_programs_too(tmp_path, wait):
    program, pids = rogue(tmp_path, "time.sleep(60)")
    command = [*COMMAND, "versus", "--bot", "random", "--program", program, wait]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (pids.exists() and pids.read_text()):
            assert process.poll() is None
            time.sleep(0.01)
        process.terminate()
        assert process.communicate(timeout=30)[1] == "gridrules: stopped by SIGTERM\n"
    assert process.returncode == 128 + signal.SIGTERM
    await_end(pids)


def test_no_shell_sees_a_program_and_no_spec_names_one(tmp_path):
    made = tmp_path / "made"
    versus("--program", f"echo > {made}", "--bot", "random", "--matches", "1")
    assert not made.exists()
    assert "there is no bot" in refusal("--bot", sys.executable)
    assert "No such file" in refusal("--program", made)
    assert "two players" in refusal()


def test_the_table_and_the_interval_of_the_wins():
    players = ["--bot", "random", "--bot", "random", "--matches", 30]
    played, _ = versus(*players)
    table = run("versus", *players).stdout
    for player in played["players"]:
        # Two random bots do not mirror each other.
        wins = player["wins"]
        assert wins > 0
        assert f"{wins}: {wins / 30:.0%} (95% interval" in table
        # Wilson's ends are the shares from which the count lies 1.96 standard deviations away.
        for share in player["interval95"]:
            deviation = (30 * share * (1 - share)) ** 0.5
            assert abs(wins - 30 * share) == pytest.approx(1.96 * deviation, 1e-4)


@pytest.mark.parametrize("flag", ["--replay", "--gif"])
@pytest.mark.parametrize("command", ["./bot.exe", "bot.exe -q", "sh bot.exe", "sh --rc=bot.exe"])
def test_no_output_replaces_a_program(flag, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = tmp_path / "bot.exe"
    own.write_text("#!/bin/sh\n")
    own.chmod(0o755)
    if command.startswith("bot"):
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.chdir(tmp_path.parent)
    assert "already uses this file" in refusal("--program", command, flag, own)
    assert own.read_text() == "#!/bin/sh\n"


def test_a_league_match_is_played_over_the_protocol(tmp_path):
    program = shlex.join([*SERVE, "attacker(width=4)", "--rules", "league"])
    flags = ["--rules", "league", "--matches", 1, "--ms", 0, "--timeout", 60]
    _, errors = versus("--program", program, "--bot", "stacker", *flags, "--replay", tmp_path / "a")
    match = gridrules.Versus.load((tmp_path / "a").read_text())
    assert (errors, match.winner, "rules=league" in match.games[0].spec) == ("", 0, True)


def test_a_bot_takes_a_seat_as_it_does_in_the_command(tmp_path):
    specs = "attacker(width=4)", "attacker(width=2)"
    flags = ["--rules", "league", "--matches", 1, "--replay", tmp_path / "a"]
    versus("--bot", specs[0], "--bot", specs[1], *flags)
    match, players = gridrules.Versus(rules="league", seed=0), [*map(gridrules.bots.make, specs)]
    with pytest.raises(TypeError, match="needs the player"):
        players[0].placement(match)
    with pytest.raises(TypeError, match="only a Versus"):
        players[0].placement(match.games[0], 0)
    with pytest.raises(ValueError, match="0 and 1, not 2"):
        players[0].placement(match, 2)
    while not match.is_over:
        match.step(*(bot.placement(match, player) for player, bot in enumerate(players)))
    assert match.inputs == gridrules.Versus.load((tmp_path / "a").read_text()).inputs
    with pytest.raises(ValueError, match="the match is over"):
        players[0].placement(match, 0)
