"""Work that does not fit in memory is an error, and a later format version is named as such."""

import json
import mmap
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import gridrules.vector

V1 = Path(__file__).parents[3] / "fixtures/v1"
# glibc would otherwise keep large blocks that the set-up freed.
TIGHT = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "131072"}
CAPPED = """
import resource
from pathlib import Path
import gridrules.vector

def leave_mib(mib):
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (mib << 20),) * 2)

{}
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space as Linux does")
@pytest.mark.parametrize(
    ("code", "error"),
    [
        (
            "leave_mib(20); gridrules.vector.VectorEnv('samegame', 2**20)",
            "ValueError: there is not enough memory for 1048576 slots",
        ),
        (
            "envs = gridrules.vector.VectorEnv('samegame', 2**12, rows=32, cols=32, one_hot=True);"
            "leave_mib(8); envs.reset()",
            "MemoryError",
        ),
        (
            "envs = gridrules.vector.VectorEnv('2048', 2**12); envs.reset();"
            "leave_mib(8); envs.draw(128)",
            "MemoryError",
        ),
        (
            "leave_mib(100); gridrules.bots.Trainer('ntuple')",
            "ValueError: there is not enough memory for an n-tuple network",
        ),
        (
            "trainer = gridrules.bots.Trainer('ntuple'); leave_mib(100); trainer.weights",
            "ValueError: there is not enough memory for an n-tuple network",
        ),
    ],
    ids=["slots", "arrays", "pictures", "network", "copy of a network"],
)
def test_running_out_of_memory_is_an_exception(code, error):
    result = subprocess.run(
        [sys.executable, "-c", CAPPED.format(code)],
        env=TIGHT,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1, result.stderr
    assert error in result.stderr.splitlines()[-1]


LONG_REPLAY = """
text = gridrules.Replay('2048', board=[[1, 2], [2, 1]]).save()
text = text.replace('[]', '[' + '0,{"advance":1000},' * 150_000 + '0]')
"""
# Each cap runs in a child of its own, so that it meets the memory as the set-up left it.
UNDER_EACH_CAP = """
import copy, os, pickle, sys
{set_up}
def attempt(mib):
    leave_mib(mib)
    try:
        {call}
    except MemoryError:
        return 3
    except ValueError as error:
        assert "not enough memory" in str(error), error
        return 3
    return 0

for attempts, mib in enumerate([2, 3, 4, 6, 8, 11, 16, 22, 32, 45, 64, 90, 128, 256, 512, 2048]):
    if os.fork() == 0:
        os._exit(attempt(mib))
    if (status := os.waitstatus_to_exitcode(os.wait()[1])) != 3:
        sys.exit(f"status {{status}} with {{mib}} MiB" if status or not attempts else 0)
sys.exit("it never fitted")
"""
WORK = {
    "Replay.load": (LONG_REPLAY, "gridrules.Replay.load(text)"),
    "Replay.inputs": (LONG_REPLAY + "replay = gridrules.Replay.load(text)", "replay.inputs"),
    "Replay.save": (
        LONG_REPLAY + "replay = gridrules.Replay.load(text)",
        "[replay.save() for _ in range(3)]",
    ),
    "copy of a replay": (LONG_REPLAY + "replay = gridrules.Replay.load(text)", "copy.copy(replay)"),
    "Replay.step": ("replay = gridrules.Replay('2048')", "for _ in range(300_000): replay.step(0)"),
    "Bot.play": (
        "bot, game = gridrules.bots.make('random'), gridrules.make('2048', rows=8, cols=8)",
        "bot.play(game, 400_000)",
    ),
    "beam": (
        "bot = gridrules.bots.make('beam', nodes=5 * 10**6, goal='clear');"
        "game = gridrules.make('samegame', rows=15, cols=15, colors=9)",
        "bot.act(game)",
    ),
    "final observations": (
        "envs = gridrules.vector.VectorEnv("
        "'tetris', 20_000, max_episode_steps=1, autoreset_mode='SameStep', copy=False);"
        "envs.reset(); actions = envs.random_actions()",
        "envs.step(actions)",
    ),
    "a batch": (
        "",
        "envs = gridrules.vector.VectorEnv('2048', 100_000); envs.reset(); envs.scores",
    ),
    "a pickle": (
        "envs = gridrules.vector.VectorEnv('2048', 10_000)",
        "pickle.loads(pickle.dumps(envs))",
    ),
    "a save full of lists": (
        "text = gridrules.make('2048').save().replace("
        "'\"board\":', '\"x\":[' + '[0,0],' * 150_000 + '[0,0]],\"board\":')\n"
        "def load():\n try: gridrules.load(text)\n"
        " except ValueError as error:\n  if 'is unknown' not in str(error): raise",
        "load()",
    ),
    "weights with a long curve": (
        f"import json; path = Path({str(V1)!r}, 'weights/linear.weights');"
        "weights = json.loads(path.read_text());"
        "weights['training']['curve'] = [[1, 1, 1, 1]] * 100_000;"
        "Path('weights').write_text(json.dumps(weights))",
        "gridrules.bots.Trainer.load('weights').curve",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space as Linux does")
@pytest.mark.parametrize("work", WORK)
def test_work_fails_as_an_error_until_it_fits(work, tmp_path):
    set_up, call = WORK[work]
    result = subprocess.run(
        [sys.executable, "-c", CAPPED.format(UNDER_EACH_CAP.format(set_up=set_up, call=call))],
        env=TIGHT,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads the resident size as Linux gives it")
def test_the_empty_part_of_a_large_result_takes_no_memory():
    modes = Path("/sys/kernel/mm/transparent_hugepage/enabled")
    if modes.exists() and "[always]" in modes.read_text():
        pytest.skip("the system gives every large block huge pages")

    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    envs = gridrules.vector.VectorEnv("tetris(preset=placements)", 256)
    envs.reset(seed=1)
    before = resident()
    after = envs.afterstates(boards=True)
    assert resident() - before < after.boards.nbytes / 2


def later(name):
    return json.dumps(json.loads((V1 / name).read_text()) | {"version": 2, "new": []})


def test_a_later_version_is_named(tmp_path):
    weights = tmp_path / "weights.json"
    weights.write_text(later("weights/linear.json"))
    envs = pickle.dumps(gridrules.vector.VectorEnv("2048"))
    for read, stored in [
        (gridrules.load, later("saves/2048.1.json")),
        (gridrules.Replay.load, later("replays/2048.1.json")),
        (pickle.loads, envs.replace(b'"version":1', b'"version":2')),
        (gridrules.bots.Weights.load, weights),
        (gridrules.bots.Trainer.load, weights),
    ]:
        with pytest.raises(ValueError, match=r"from a later release of gridrules.*upgrade"):
            read(stored)
