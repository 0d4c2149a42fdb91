"""The sweep's cases run, and leave out no public call that does work."""

import os
import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from calls import CALLS
from cases import Case, all_cases
from partners import PARTNER_CALLS
from report import Row, in_order
from scene import Scene, Work
from sweep import DisagreementError, measure
from worker import describe
from workers import HERE, ROOT, Build, Pass, RefusedError, Worker

import gridrules
from gridrules.env import Env
from gridrules.text import TextEnv
from gridrules.vector import VectorEnv, VersusVectorEnv

NAMED = {case.call for case in all_cases()}
CLASSES = {
    "afterstate": [gridrules.Afterstate],
    "batch": VectorEnv.__mro__[:2],
    "bot": [gridrules.bots.Bot],
    "env": Env.__mro__[:2],
    "game": [gridrules.Game, *gridrules.Game.__subclasses__()],
    "model": [gridrules.Model],
    "placement": [gridrules.Placement],
    "position": [gridrules.Position],
    "replay": [gridrules.Replay],
    "session": [gridrules.Session],
    "text_env": [TextEnv],
    "trainer": [gridrules.bots.Trainer],
    "versus": [gridrules.Versus],
    "versus_batch": [VersusVectorEnv],
    "weights": [gridrules.bots.Weights],
}
FUNCTIONS = {
    "load": "game.load",
    "make": "game.new",
    "open_document": "document.open",
    "options": "game.options",
    "read_board": "notation.read_board",
    "read_boards": "notation.read_boards",
    "read_game": "notation.read_game",
}
NO_WORK = {
    *("kernel_name", "bot.with_seed", "trainer.options", "versus.resign"),
    *(f"session.{name}" for name in ("drop_hint", "release", "set_paused", "set_repeat", "wait")),
}
NO_WORK_IN_C = {
    "gr_interface_version",
    "gr_last_error_code",
    "gr_last_error_option",
    "gr_replay_length",
    "gr_size",
    "gr_version",
    "gr_versus_resign",
    "gr_versus_waiting",
}


def test_every_public_method_and_function_is_swept():
    public = {
        f"{owner}.{name}"
        for owner, classes in CLASSES.items()
        for each in classes
        for name in vars(each)
        if not name.startswith("_") and callable(getattr(each, name))
    }
    for name in gridrules.__all__:
        if callable(value := getattr(gridrules, name)) and not isinstance(value, type):
            public.add(FUNCTIONS.get(name, name))
    assert public - NAMED == NO_WORK


def test_every_function_of_the_header_is_swept():
    declared = set(re.findall(r"GR_CALL (gr_\w+)", (ROOT / "include/gridrules.h").read_text()))
    used = {name for path in HERE.glob("c/*") for name in re.findall(r"gr_\w+", path.read_text())}
    assert declared - used == NO_WORK_IN_C


def test_every_call_of_a_worker_has_a_case_and_every_case_a_worker():
    entries = {*CALLS, *PARTNER_CALLS}
    for path in HERE / "rust/src/calls.rs", HERE / "c/calls.h", ROOT / "bindings/js/bench/calls.js":
        entries.update(re.findall(r'(?m)^(?:CALL\(|    \(|  )"(.+?)"', path.read_text()))
    assert entries == NAMED | {"copy"}


def tiny(call):
    case = next(case for case in all_cases() if case.call == call)
    return replace(case, slots=min(case.slots, 2), steps=1)


@pytest.mark.skipif(sys.platform != "linux", reason="the sweep needs Linux")
def test_the_c_worker_makes_each_call(tmp_path):
    library = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/libgridrules.so"
    build = Build(tmp_path)
    [program] = build.command("c")
    program.parent.mkdir(parents=True)
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT / 'include'}"]
    subprocess.run(["cc", *flags, HERE / "c/worker.c", library, "-o", program], check=True)
    with closing(Worker(build, "c")) as worker:
        for call in NAMED.intersection(worker.calls):
            assert worker.open(tiny(call)).calls > 0
            assert worker.time(0) > 0
        with pytest.raises(RefusedError, match="chess"):
            worker.open(Case("game.new", "chess", 1, 1))


@pytest.mark.parametrize("call", sorted(NAMED & set(CALLS)))
def test_a_pass_runs_and_repeats_itself(call):
    case = tiny(call)
    first, second = (
        describe(CALLS[call](Scene(case.spec, case.slots, case.steps, case.bot)), case.slots)
        for _ in range(2)
    )
    assert first[0] > 0
    assert first == second or not case.is_stable


def test_every_spec_deals_a_batch():
    for spec in {case.spec for case in all_cases() if case.call.startswith("batch.")}:
        assert VectorEnv(spec).reset(seed=0)[1]["action_mask"].any()


def test_a_pass_counts_the_bytes_of_its_outputs():
    # A slot of 2048 has 16 cells, a reward, two flags and four actions.
    calls, items, size, _ = describe(CALLS["batch.step"](Scene("2048", 3, 5, "")), 3)
    assert (calls, items, size) == (5, 15, 15 * (16 + 8 + 2 + 4 + 1))


def test_the_checksum_sees_each_output():
    def checksum(*results):
        return describe(Work(lambda result: result, lambda: [(one,) for one in results]), 1)[3]

    games = [gridrules.make("2048", seed=seed) for seed in (1, 2)]
    assert checksum(games[0], {"a": 1}) == checksum(games[0].clone(), {"a": 1})
    assert checksum(games[0], {"a": 1}) != checksum(games[1], {"a": 1})
    assert checksum(games[0], {"a": 1}) != checksum(games[0], {"a": 2})


class FixedWorker:
    """Has a pass of two calls on ten items, which takes a fixed time."""

    def __init__(self, nanoseconds, checksum=0):
        self.nanoseconds, self.checksum = nanoseconds, checksum

    def open(self, case):
        if self.nanoseconds is None:
            raise RefusedError("no such call")
        self.is_copying = case.call == "copy"
        return Pass(case.steps if self.is_copying else 2, 10, 64, self.checksum)

    def time(self, _):
        return 256 * 5 if self.is_copying else self.nanoseconds


def test_times_are_for_an_item_and_builds_must_agree():
    case = Case("batch.step", "2048", 5, 2)
    assert measure(case, FixedWorker(100), FixedWorker(300), 3)[:3] == (10, 1, 30)
    assert measure(case, FixedWorker(100), FixedWorker(None), 3)[:3] == (10, 1, None)
    with pytest.raises(DisagreementError):
        measure(case, FixedWorker(100), FixedWorker(300, checksum=1), 3)


def test_the_worst_gap_comes_first():
    def row(call, now, copy, release):
        return Row("python", "avx2", Case(call, "2048", 1, 1), now, copy, release)

    rows = [
        row("batch.step", 30, 10, 10),
        row("bot.act", 20, 1, 10),
        row("game.save", 10, 1, None),
        row("game.load", 50, 10, 49),
        row("bot.play", 900, 1, 900),
        row("game.reseed", 5, None, 5),
    ]
    assert list(in_order(reversed(rows)).values()) == [rows[:2], rows[2:4], rows[4:]]
