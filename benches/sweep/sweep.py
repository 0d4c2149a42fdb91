"""Time every public call on one core, beside a copy of its outputs and the last release.

Name any of python, rust, c and js to build and time only those. The calls for JAX, PettingZoo and
Stable-Baselines3 are swept where Python can import those libraries. Needs Linux.

Times are nanoseconds for an item: a slot or board, a child in `children`, a game in `rollouts`, a
move in `bot.play`, or else a call. Each is the least of several rounds, in which the two builds
take turns at the same work. Rows come in three tables, each with its worst gap first:

1. Slower than the release by more than the noise, in order of `gain`: the release's time over
   today's. A dash means that the release lacks the call.
2. The rest, in order of `copies`: the time over that of one plain copy of as many bytes as the
   call gives, made in the same language. No call can beat that floor by much.
3. Searches and calls that give nothing, whose outputs say nothing of their work, in order of time.

The sweep fails if today's build refuses a case, or gives other results than the release.
"""

import argparse
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from cases import LANGUAGES, Case, all_cases
from report import NOISE, Row, print_tables, write_csv
from workers import ROOT, Build, RefusedError, Worker

KERNELS = ("portable", "sse4", "avx2", "avx512", "neon")
ROUND_NANOSECONDS = 1_000_000
# A case that has taken this long makes do with two rounds.
ENOUGH_SECONDS = 0.1


class DisagreementError(Exception):
    """The builds gave different results."""


def least_times(workers: Sequence[Worker], rounds: int) -> list[float]:
    """The time of each worker's quickest pass."""
    least, began = dict.fromkeys(workers, float("inf")), time.monotonic()
    for number in range(rounds):
        if number >= 2 and time.monotonic() - began > ENOUGH_SECONDS:
            break
        for worker in reversed(workers) if number % 2 else workers:
            least[worker] = min(least[worker], worker.time(ROUND_NANOSECONDS))
    return list(least.values())


def copy_time(worker: Worker, size: int) -> float:
    """The nanoseconds of one copy of `size` bytes."""
    copies = worker.open(Case("copy", "-", size, max(1, min(256, 2**20 // size)))).calls
    return least_times([worker], 2)[0] / copies


def measure(
    case: Case, now: Worker, release: Worker, rounds: int
) -> tuple[float, float | None, float | None, str]:
    """A row's three times, and why the release has none."""
    new, old, note = now.open(case), None, ""
    try:
        old = release.open(case)
    except RefusedError as reason:
        note = f"the release refused: {reason}"
    if old and case.is_stable and (old.items, old.checksum) != (new.items, new.checksum):
        raise DisagreementError("the release gives other results")

    def item_times() -> list[float]:
        passes = [new, old] if old else [new]
        times = least_times([now, release][: len(passes)], rounds)
        return [taken / made.items for taken, made in zip(times, passes, strict=True)]

    times = item_times()
    if old and times[0] > times[1] * NOISE:
        # Most such gaps are another program's doing, and do not last.
        times = list(map(min, times, item_times()))
    size = new.size // new.calls
    copy = copy_time(now, size) * new.calls / new.items if size else None
    return times[0], copy, times[1] if old else None, note


def workers(options: argparse.Namespace) -> Iterator[tuple[str, str, Worker, Worker]]:
    """Each language and kernel, with today's worker and the release's."""
    builds = Build(ROOT), Build(options.release / "source", options.release)
    for language in options.languages:
        # WebAssembly has one kernel.
        for asked in [""] if language == "js" else options.kernels:
            with (
                closing(Worker(builds[0], language, asked)) as now,
                closing(Worker(builds[1], language, asked)) as release,
            ):
                kernel = (asked or "best") if now.kernel == "-" else now.kernel
                yield language, kernel, now, release


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def language_named(text: str) -> str:
    if text not in LANGUAGES:
        raise argparse.ArgumentTypeError(f"must be one of {', '.join(LANGUAGES)}, not {text}")
    return text


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"is no regular expression: {error}") from None


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "cargo xtask compare",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("languages", nargs="*", type=language_named, metavar="LANGUAGE", help="by default, all")
    add("--list-languages", action="store_true", help=argparse.SUPPRESS)
    add("--release", type=Path, required=True, help=argparse.SUPPRESS)
    add(
        "--only",
        type=pattern,
        default="",
        metavar="PATTERN",
        help="a regular expression to find in 'CALL SPEC BOT', such as 'batch.step 2048'",
    )
    add("--slots", nargs="+", type=positive, metavar="N", help="only these: 1 64 1024 100000")
    add(
        "--kernels",
        nargs="+",
        choices=KERNELS,
        default=[os.environ.get("GRIDRULES_KERNEL", "")],
        help="the levels to ask both builds for (default: GRIDRULES_KERNEL, or the best)",
    )
    add("--rounds", type=positive, default=5, metavar="N", help="the most rounds (default: 5)")
    add("--top", type=positive, metavar="N", help="print only the first rows of each table")
    add(
        "--csv",
        type=Path,
        default=ROOT / "target/compare/sweep.csv",
        metavar="FILE",
        help="where to write all rows (default: target/compare/sweep.csv)",
    )
    options = parser.parse_args()
    options.languages = options.languages or LANGUAGES
    return options


def main() -> str | None:
    options = parse_options()
    cases = [
        case
        for case in all_cases()
        if options.only.search(case.name) and case.slots in (options.slots or [case.slots])
    ]
    if not cases:
        return "no case matches"
    if options.list_languages:
        print(*options.languages, sep="\n")
        return None
    # The workers inherit the core.
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    rows, faults = [], []
    for language, kernel, now, release in workers(options):
        own = [case for case in cases if case.call in now.calls and language in case.languages]
        began = time.monotonic()
        for case in own:
            try:
                rows.append(
                    Row(language, kernel, case, *measure(case, now, release, options.rounds))
                )
            except (RefusedError, DisagreementError) as fault:
                faults.append(f"{language}, {case.name}, {case.slots} slots: {fault}")
        seconds = time.monotonic() - began
        print(f"== {language}, {kernel}: {len(own)} cases, {seconds:.1f} s", file=sys.stderr)
    write_csv(rows, options.csv)
    print_tables(rows, options.top)
    print(f"\nAll rows are in {options.csv}", flush=True)
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main())
