"""Time perfect clears beside solution-finder's and pcf's, on one core. Needs Linux."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from timing import print_row

import gridrules
from gridrules.bots import perfect_clear_chance

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MANIFEST = """\
[package]
name = "first-clear"
edition = "2024"

[[bin]]
name = "first-clear"
path = {source}

[dependencies]
gridrules.path = {core}
gridrules-bots.path = {bots}
pcf.path = {pcf}

[profile.release]
lto = "thin"
codegen-units = 1
"""


def ours(case: dict[str, Any]) -> float:
    """The seconds that a count takes. It must be the published one."""
    start = time.perf_counter()
    game = gridrules.read_game(case["fumen"], "tetris(preset=guideline)")
    chance = perfect_clear_chance(game, case["pattern"], case["rows"], case["hold"])
    if (chance.solved, chance.total) != (case["solved"], case["total"]):
        raise RuntimeError(f"{chance} differs from {case}")
    return time.perf_counter() - start


def finder(case: dict[str, Any], classpath: str, folder: str) -> tuple[float, float]:
    """The seconds of the whole process, and those that it reports for its search."""
    command = ["java", "-cp", classpath, "Main", "percent", "--threads", "1", "-t", case["fumen"]]
    command += ["-p", case["pattern"], "-c", str(case["rows"])]
    start = time.perf_counter()
    printed = subprocess.check_output(command, text=True, cwd=folder)
    seconds, search = time.perf_counter() - start, re.search(r"avg.time = (\d+) ms", printed)
    if not search or f"({case['solved']}/{case['total']})" not in printed:
        raise RuntimeError(f"solution-finder gave another count for {case}")
    return seconds, int(search[1]) / 1000


def beside_finder(cases: list[dict[str, Any]], classpath: str) -> None:
    chosen = [case for case in cases if case["hold"] and case["total"] == 5040][:12]
    with tempfile.TemporaryDirectory() as folder:
        times = [(ours(case), *finder(case, classpath, folder)) for case in chosen]
    own, whole, search = map(sum, zip(*times, strict=True))
    print_row("ours, s", "solution-finder", "its search alone", "ratio to that")
    print_row(f"{own:.3f}", f"{whole:.1f}", f"{search:.1f}", f"{search / own:.0f}")


def beside_pcf(pcf: Path, cores: set[int]) -> None:
    crates, folder = ROOT / "crates", ROOT / "target/first-clear"
    paths = {"source": HERE / "first_clear.rs", "pcf": pcf.resolve()}
    paths |= {"core": crates / "gridrules", "bots": crates / "gridrules-bots"}
    folder.mkdir(parents=True, exist_ok=True)
    manifest = MANIFEST.format_map({name: json.dumps(str(path)) for name, path in paths.items()})
    (folder / "Cargo.toml").write_text(f"{manifest}\n[workspace]\n")
    os.sched_setaffinity(0, cores)
    subprocess.run(["cargo", "run", "--quiet", "--release"], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="solution-finder's test cases, as JSON")
    parser.add_argument("--all", action="store_true", help="check and time every count")
    parser.add_argument("--finder", metavar="CLASSPATH", help="a built solution-finder")
    parser.add_argument("--pcf", type=Path, help="the source of pcf")
    arguments, cores = parser.parse_args(), os.sched_getaffinity(0)
    cases = json.loads(arguments.counts.read_text())["cases"]
    os.sched_setaffinity(0, [max(cores)])
    if arguments.all:
        times = sorted(map(ours, cases))
        middle = f"the median {1000 * times[len(times) // 2]:.2f} ms"
        print(f"{len(times)} match in {sum(times):.1f} s: {middle}, the most {times[-1]:.1f} s")
    if arguments.finder:
        beside_finder(cases, arguments.finder)
    if arguments.pcf:
        beside_pcf(arguments.pcf, cores)


if __name__ == "__main__":
    main()
