"""Answers the requests of `release.py`, with whichever build of gridrules is on the path."""

import mmap
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from batches import Workload
from timing import SEED, Side, time_round

import gridrules
from gridrules._native import _Batch

MEMORY_SLOTS = 100_000


class Job(NamedTuple):
    """Random legal play of "step", "afterstates" or a single "game"."""

    kind: str
    spec: str
    slots: int
    steps: int


def record(job: Job) -> Side:
    if job.kind == "game":
        return record_games(job)
    title = dict(_Batch.titles())[job.spec.partition("(")[0]]
    workload = Workload(job.spec, title, True, {"game": job.spec})
    if job.kind == "step":
        return workload.record(job.slots, job.steps)
    batches = [workload.make(job.slots) for _ in range(job.steps)]
    # Each is stopped at another stage of its games.
    for number, envs in enumerate(batches):
        envs.reset(seed=SEED + number)
        for _ in range(3 * number):
            envs.step(envs.random_actions())

    def play(_: None) -> Any:
        for envs in batches:
            after = envs.afterstates()
        return after.features

    return Side(job.spec, job.slots * job.steps, lambda: None, play, play(None))


def record_games(job: Job) -> Side:
    bot, lines = gridrules.bots.make("random"), list[list[int]]()
    while sum(map(len, lines)) < job.steps:
        lines.append(bot.play(gridrules.make(job.spec, episode=len(lines)), job.steps))

    def start() -> list[gridrules.Game]:
        return [gridrules.make(job.spec, episode=episode) for episode in range(len(lines))]

    def play(games: list[gridrules.Game]) -> list[int]:
        for game, actions in zip(games, lines, strict=True):
            for action in actions:
                game.step(action)
        return [game.score for game in games]

    return Side(job.spec, sum(map(len, lines)), start, play, play(start()))


def native_bytes(spec: str) -> float:
    """What a slot takes before the batch has any NumPy array."""

    def make(slots: int) -> tuple[_Batch, int]:
        batch = _Batch(
            spec,
            {},
            num_envs=slots,
            num_threads=1,
            step_ms=0,
            max_episode_steps=None,
            max_idle_steps=None,
            autoreset_mode="NextStep",
            copy=True,
            one_hot=False,
            max_cell=None,
            episode_stats=False,
        )
        return batch, int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    # A small batch loads the code and its tables, which belong to no slot.
    (_small, before), (_large, after) = make(256), make(MEMORY_SLOTS)
    return (after - before) / MEMORY_SLOTS


def main() -> None:
    with suppress(EOFError):
        while True:
            answer: object
            match pickle.load(sys.stdin.buffer):
                case ("kernel",):
                    answer = gridrules.kernel_name()
                case ("record", job):
                    side = record(Job(*job))
                    answer = side.ending
                case ("time",):
                    answer = time_round(side)
                case ("memory", spec):
                    answer = native_bytes(spec)
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
