"""Work that does not fit in memory is an error, and a later format version is named as such."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import gridrules.vector

V1 = Path(__file__).parents[3] / "fixtures/v1"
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
            "leave_mib(100); gridrules.bots.Trainer('ntuple')",
            "ValueError: there is not enough memory for an n-tuple network",
        ),
        (
            "trainer = gridrules.bots.Trainer('ntuple'); held = trainer.weights;"
            "leave_mib(100); trainer.train(1)",
            "ValueError: there is not enough memory for an n-tuple network",
        ),
    ],
    ids=["slots", "arrays", "network", "copy of a network"],
)
def test_running_out_of_memory_is_an_exception(code, error):
    result = subprocess.run(
        [sys.executable, "-c", CAPPED.format(code)],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1, result.stderr
    assert error in result.stderr.splitlines()[-1]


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
