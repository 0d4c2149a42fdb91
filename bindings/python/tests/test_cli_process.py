"""The command `gridrules` as a process: its signals, its streams and its rivals."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command import run

import gridrules
from gridrules import bots

SMALL = "linear(rows=6,population=12,elite=3,trials=2)"
ENDLESS = f"train {SMALL} --generations 100000"
ROOT = Path(__file__).parents[3]
PYPROJECT = (ROOT / "pyproject.toml").read_text()
# What an installer's script does with the entry point, and what `python -m` does.
SCRIPT = ["-c", "from {0} import {1}; raise SystemExit({1}())"]
SCRIPT[1] = SCRIPT[1].format(*re.search(r'^gridrules = "(.+):(.+)"', PYPROJECT, re.M).groups())
MODULE = ["-m", "gridrules"]
PROGRAM = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/gridrules"
STOPS = {
    "SIGINT": (b"gridrules: interrupted\n", 130),
    "SIGTERM": (b"gridrules: stopped by SIGTERM\n", 143),
    "SIGHUP": (b"gridrules: stopped by SIGHUP\n", 129),
    "SIGQUIT": (b"gridrules: stopped by SIGQUIT\n", 131),
}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="watches the process in /proc")


@pytest.fixture(params=["wheel", "program"])
def start(request, tmp_path, monkeypatch):
    """Starts the wheel's script or Cargo's program, in an empty folder."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    usual = [sys.executable, *SCRIPT] if request.param == "wheel" else [PROGRAM]
    processes = []

    def start(line, launch=None, setup=lambda: None, **options):
        def prepare():
            # A runner in the background hands down ignored signals.
            set_all(signal.SIG_DFL)
            setup()

        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        words = [*([sys.executable, *launch] if launch else usual), *line.split()]
        prepare = prepare if os.name == "posix" else None
        processes.append(subprocess.Popen(words, preexec_fn=prepare, **pipes | options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


# Rust's start-up puts /dev/null in the place of a closed stream.
wheel_only = pytest.mark.parametrize("start", ["wheel"], indirect=True)


def set_all(handler):
    for name in STOPS:
        signal.signal(signal.Signals[name], handler)


def wait_until(holds, process):
    while not holds():
        assert process.poll() is None
        time.sleep(0.005)


def wait_until_it_takes_signals(process):
    wait_until(lambda: len(os.listdir(f"/proc/{process.pid}/task")) > 1, process)


def wait_until_it_has_worked(process):
    def ticks():
        return int(Path(f"/proc/{process.pid}/stat").read_text().split()[13])

    wait_until_it_takes_signals(process)
    before = ticks()
    wait_until(lambda: ticks() > before + 10, process)


def finish(process):
    out, err = process.communicate(timeout=300)
    return out, (err, process.returncode)


def write_replay(moves):
    replay = gridrules.Replay("2048")
    for _ in range(moves):
        replay.advance(1)
    Path("r").write_text(replay.save())


@wheel_only
@pytest.mark.parametrize("launch", [MODULE, ["-Bmgridrules"]], ids=lambda flags: flags[0])
def test_the_module_is_the_command(start, launch):
    out, end = finish(start("--version", launch))
    assert (out.split(), end) == ([b"gridrules", gridrules.__version__.encode()], (b"", 0))


@wheel_only
def test_another_module_may_import_the_package(start):
    Path("mine").mkdir()
    Path("mine/__init__.py").write_text("import gridrules")
    Path("mine/__main__.py").write_text(
        "import signal; print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)"
    )
    out, end = finish(start("-m gridrules", launch=["-m", "mine"]))
    assert (out.strip(), end) == (b"True", (b"", 0))


@linux_only
def test_ignored_signals_stay_ignored(start):
    process = start("hint samegame", setup=lambda: set_all(signal.SIG_IGN))
    wait_until_it_takes_signals(process)
    for name in STOPS:
        process.send_signal(signal.Signals[name])
    out, err = process.communicate(b"AAB")
    assert (b"best move" in out, err, process.returncode) == (True, b"", 0)


@linux_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(
    "line",
    [
        "run 2048(rows=8,cols=8) --bot expectimax(depth=12,cutoff=1e-6) --threads 2 --replay r",
        "hint samegame(preset=standard) {board} --bot beam(nodes=1000000000000)",
        "pc empty --queue I,L,J,*! --all --threads 2",
    ],
    ids=["run", "hint", "pc"],
)
def test_a_signal_ends_a_long_search(start, line, name):
    process = start(line.format(board=gridrules.make("samegame").game_id()))
    wait_until_it_has_worked(process)
    process.send_signal(signal.Signals[name])
    assert (finish(process), os.listdir()) == ((b"", STOPS[name]), [])


@linux_only
def test_a_signal_ends_the_wait_for_stdin(start):
    process = start("hint 2048")
    wait_until_it_takes_signals(process)
    process.terminate()
    process.wait()
    assert finish(process) == (b"", STOPS["SIGTERM"])


@linux_only
@pytest.mark.parametrize("name", STOPS)
def test_a_signal_saves_the_training_however_often_it_comes(start, name):
    process = start(f"{ENDLESS} --checkpoint-seconds 1000000 --out w")
    wait_until_it_has_worked(process)
    while not Path("w").exists() and process.poll() is None:
        process.send_signal(signal.Signals[name])
    out, end = finish(process)
    assert (end, os.listdir()) == (STOPS[name], ["w"])
    assert f": {bots.Trainer.load('w').steps:,} generations" in out.decode()


@linux_only
def test_a_signal_does_not_hide_a_failed_checkpoint(start):
    process = start(f"{ENDLESS} --checkpoint-seconds 1000000 --out w")
    wait_until_it_has_worked(process)
    os.mkdir("w")
    process.terminate()
    out, (err, status) = finish(process)
    assert (out, b"regular file" in err, status) == (b"", True, 1)


@linux_only
def test_a_terminal_that_vanishes_does_not_lose_the_training(start):
    import fcntl
    import termios

    window, terminal = os.openpty()
    process = start(
        f"{ENDLESS} --checkpoint-seconds 1000000 --out w",
        setup=lambda: fcntl.ioctl(1, termios.TIOCSCTTY),
        start_new_session=True,
        stdout=terminal,
        stderr=terminal,
    )
    os.close(terminal)
    wait_until_it_has_worked(process)
    os.close(window)
    assert (process.wait(), os.listdir()) == (129, ["w"])
    assert bots.Trainer.load("w").steps > 0


@posix_only
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_signal_gives_the_terminal_its_cursor_back(start, monkeypatch, no_color):
    write_replay(3)
    monkeypatch.setenv("NO_COLOR", no_color)
    window, terminal = os.openpty()
    process, out = start("replay r --show --speed 0.1", stdout=terminal), b""
    while b"moves 0" not in out:
        out += os.read(window, 1 << 16)
    process.terminate()
    assert finish(process)[1] == STOPS["SIGTERM"]
    while b"?7h" not in out:
        out += os.read(window, 1 << 16)
    os.close(terminal)
    os.close(window)
    assert re.findall(rb"\x1b\[\?(\w+)", out) == [b"25l", b"7l", b"25h", b"7h"]
    assert (b"\x1b[48;2" in out) == (not no_color)


@linux_only
def test_a_stalled_reader_does_not_hold_up_a_stop(start):
    write_replay(10_000)
    process = start("replay r --show")
    process.stdout.read(1)
    process.terminate()
    assert process.wait() == 143


def test_a_second_trainer_is_refused_until_the_first_is_killed(start):
    first = start(f"{ENDLESS} --checkpoint-seconds 0 --out w")
    wait_until(Path("w").exists, first)
    spellings = ["w", "../work/w"]
    if os.name == "posix":
        Path("link").symlink_to("w")
        Path("here").symlink_to(".")
        spellings += ["link", "here/w"]
    for out in spellings:
        refused = run(*f"train {SMALL} --generations 1 --force --out {out}".split(), status=1)
        assert "another trainer" in refused.stderr
    run(*f"train {SMALL} --generations 1 --out other".split())
    first.kill()
    first.wait()
    run(*f"train {SMALL} --generations 1 --resume --out w".split())
    assert not list(Path().glob("*.lock"))


def closing(descriptor):
    return {"setup": lambda: os.close(descriptor)}


LINES = ["run 2048 --bot random", f"train {SMALL} --generations 1 --out w", "replay r"]


@posix_only
@pytest.mark.parametrize("line", LINES)
def test_stderr_may_be_closed(start, line):
    write_replay(1)
    out, (_, status) = finish(start(line, **closing(2)))
    assert (b"moves" in out, status) == (True, 0)


@posix_only
def test_a_complaint_never_goes_to_stdout(start):
    assert finish(start("run chess", **closing(2))) == (b"", (b"", 1))


@posix_only
@wheel_only
@pytest.mark.parametrize("line", LINES[:2])
def test_a_closed_stdout_is_refused_before_the_work(start, line):
    _, end = finish(start(line, **closing(1)))
    assert (end, os.listdir()) == ((b"gridrules: cannot write to stdout: it is closed\n", 1), [])


@posix_only
@pytest.mark.parametrize("line", ["replay r", "--version"])
def test_a_stdout_that_fails_is_reported(start, line):
    write_replay(1)
    with Path("r").open() as unwritable:
        _, (err, status) = finish(start(line, stdout=unwritable))
    assert (err, status) == (b"gridrules: cannot write to stdout: Bad file descriptor\n", 1)


@posix_only
def test_a_closed_pipe_is_quiet(start):
    process = start("hint samegame")
    process.stdout.close()
    with process.stdin:
        process.stdin.write(b"AAB")
    assert (process.stderr.read(), process.wait()) == (b"", 141)
