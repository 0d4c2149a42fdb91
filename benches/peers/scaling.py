"""Print how batches scale with threads and slots. Needs Linux, two cores and gridrules."""

import math
import mmap
import multiprocessing
from pathlib import Path
from statistics import median

from batches import WORKLOADS, Workload
from timing import SEED, measure, parse_lengths, print_row, ratios

THREADED_SIZES = (64, 1024, 16_384)
SIZES = (1024, 16_384, 100_000)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def bytes_a_slot(workload: Workload, slots: int) -> float:
    """Weigh batches, each with the results of one step. Call this in a fresh process."""

    def stepped(slots: int) -> object:
        envs = workload.make(slots)
        envs.reset(seed=SEED)
        return envs, envs.step(envs.random_actions())

    stepped(1)  # Loads the code and its tables, which belong to no slot.
    before = resident_bytes()
    # One small batch could hide in memory that the allocator already holds.
    batches = [stepped(slots) for _ in range(math.ceil(max(SIZES) / slots))]
    return (resident_bytes() - before) / (len(batches) * slots)


def print_threads(rounds: int, steps: int) -> None:
    print_row("two threads against one", *(f"{slots:,} slots" for slots in THREADED_SIZES))
    print_row("---", *["---:"] * len(THREADED_SIZES))
    for workload in WORKLOADS:
        cells = []
        for slots in THREADED_SIZES:
            sides = [workload.record(slots, steps, threads) for threads in (1, 2)]
            gain, _, _ = ratios(*measure(sides, rounds).values())
            cells.append(f"{gain:.2f} x")
        print_row(workload.name, *cells)


def print_sizes(rounds: int, steps: int) -> None:
    columns = [f"{unit} at {slots:,}" for unit in ("ns", "bytes") for slots in SIZES]
    print_row("each slot", *columns)
    print_row("---", *["---:"] * len(columns))
    for workload in WORKLOADS:
        times = measure([workload.record(slots, steps) for slots in SIZES], rounds)
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            memory = [pool.apply(bytes_a_slot, (workload, slots)) for slots in SIZES]
        print_row(
            workload.name,
            *(f"{median(each):.1f}" for each in times.values()),
            *(f"{each:,.0f}" for each in memory),
        )


if __name__ == "__main__":
    lengths = parse_lengths(__doc__, rounds=5, steps=128)
    print_threads(*lengths)
    print()
    print_sizes(*lengths)
