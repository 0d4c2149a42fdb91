"""Time Jumanji and pgx on JAX's default device, beside our batch on all cores.

`run.py --gpu` runs this. Each side is shown at the number of slots that suits it best.
"""

import os
from collections.abc import Callable
from functools import partial
from statistics import median

import jax
from batches import GAME_2048, PLACEMENTS, RESEARCH
from peer_jax import record_jumanji, record_pgx
from timing import Side, measure, parse_lengths, print_row

import gridrules

SIZES = [4**power for power in range(5, 11)]
# A side whose recording plays for longer than this is given no more slots.
LONG_SECONDS = 0.5


def to_device(observations: object) -> None:
    """A policy must wait for them, so the copy does not overlap the next step."""
    jax.block_until_ready(jax.device_put(observations, may_alias=False))


def print_best(record: Callable[[int], Side], where: str, rounds: int) -> None:
    times = {}
    for slots in SIZES:
        side = record(slots)
        times[slots] = median(measure([side], rounds)[side])
        if times[slots] * side.steps > LONG_SECONDS * 1e9:
            break
    best = min(times, key=times.__getitem__)
    print_row(side.name, where, f"{times[best]:,.2f}", f"{best:,}", f"{slots:,}")


def main() -> None:
    rounds, steps = parse_lengths(__doc__, rounds=5, steps=64)
    device, cores = jax.devices()[0].device_kind, len(os.sched_getaffinity(0))
    print_row("side", "runs on", "ns a step", "best slots", "most slots tried")
    print_row("---", "---", "---:", "---:", "---:")
    for peer in (
        partial(record_jumanji, "Game2048-v1", steps=steps, legal=False),
        partial(record_pgx, steps=steps),
        partial(record_jumanji, "Tetris-v0", steps=steps, legal=True),
    ):
        print_best(peer, f"JAX's {device}", rounds)
    where = f"{cores} cores, {gridrules.kernel_name()}"
    for workload in (GAME_2048, RESEARCH, PLACEMENTS):
        ours = partial(workload.record, steps=steps, threads=cores)
        print_best(ours, where, rounds)
        print_best(partial(ours, use=to_device), f"{where}, copied to JAX's {device}", rounds)


if __name__ == "__main__":
    main()
