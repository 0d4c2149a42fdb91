"""The processes that time calls: one for each language and build, since two builds cannot share.

A worker speaks in lines of words parted by tabs. It starts with its kernel's name, or "-" if it
cannot tell, and then the names of its calls. It answers two requests:

    open CALL SPEC SLOTS STEPS BOT
        Sets a pass of calls up and makes it once. Gives the calls in a pass, the items that they
        work on, the bytes that they give, and a checksum of the first 64 KiB of each output.
    time NANOSECONDS
        Makes passes for that long, and at least one. Gives the nanoseconds of the quickest,
        without its set-up.

An answer that starts with "refused" has the reason next. The call "copy" copies SLOTS bytes.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from cases import Case

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


class RefusedError(Exception):
    """The build lacks the call, or does not allow it on this game."""


class Pass(NamedTuple):
    calls: int
    items: int
    size: int
    checksum: int


class Build(NamedTuple):
    """A checkout that `cargo xtask compare` has built, and the folder of its Python package."""

    root: Path
    site: Path | None = None

    def command(self, language: str) -> list[str | Path]:
        if language == "python":
            return [sys.executable, HERE / "worker.py"]
        if language == "js":
            # Otherwise a call's time would depend on how soon Node chose to optimise it.
            node = ["node", "--no-liftoff"]
            return [*node, ROOT / "bindings/js/bench/worker.js", self.root / "bindings/js"]
        return [self.root / f"target/release/sweep-{language}"]


class Worker:
    def __init__(self, build: Build, language: str, kernel: str = "") -> None:
        variables = os.environ | {"OPENBLAS_NUM_THREADS": "1", "GRIDRULES_KERNEL": kernel}
        if language == "c":
            # `cargo run` names its debug folder here, which would give both builds that library.
            variables["LD_LIBRARY_PATH"] = str(build.root / "target/release")
        if build.site:
            variables["PYTHONPATH"] = os.pathsep.join([str(build.site), *sys.path[1:]])
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            build.command(language), stdin=pipe, stdout=pipe, text=True, env=variables
        )
        self._request = "its start"
        self.kernel, *self.calls = self._answer()

    def open(self, case: Case) -> Pass:
        if case.call not in self.calls:
            raise RefusedError("it has no such call")
        words = self._ask("open", case.call, case.spec, case.slots, case.steps, case.bot)
        return Pass(*map(int, words))

    def time(self, nanoseconds: int) -> float:
        return float(self._ask("time", nanoseconds)[0])

    def close(self) -> None:
        self._process.communicate()

    def _ask(self, *words: object) -> list[str]:
        self._request = " ".join(map(str, words))
        print(*words, sep="\t", file=self._process.stdin, flush=True)
        return self._answer()

    def _answer(self) -> list[str]:
        assert self._process.stdout
        words: list[str] = self._process.stdout.readline().rstrip("\n").split("\t")
        if words == [""]:
            raise RuntimeError(f"{self._process.args!r} ended at {self._request}")
        if words[0] == "refused":
            raise RefusedError(words[1])
        return words
