"""Print the memory that a slot of a vector environment takes. Needs Linux and gridrules."""

import mmap
import multiprocessing
from pathlib import Path

from gridrules._native import _Batch
from gridrules.vector import VectorEnv

SLOTS = 16_384
SPECS = (
    "2048",
    "samegame(preset=basic)",
    "samegame(preset=standard)",
    "tetris(preset=basic)",
    "tetris(preset=research)",
    "tetris(preset=guideline)",
    "crossclear",
)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def resident_in_play(spec: str, slots: int, one_hot: bool) -> int:
    envs = VectorEnv(spec, slots, one_hot=one_hot)
    envs.reset(seed=7)
    for _ in range(4):
        # Held until the next step returns, as a training loop holds it.
        _result = envs.step(envs.random_actions())
    return resident_bytes()


def bytes_a_slot(spec: str, one_hot: bool) -> float:
    # One slot loads the code and its tables, which belong to no slot.
    before = resident_in_play(spec, 1, one_hot)
    return (resident_in_play(spec, SLOTS, one_hot) - before) / SLOTS


def native_bytes_a_slot(spec: str) -> float:
    """What a slot takes before the batch has any NumPy array, as in Rust or C."""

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
        return batch, resident_bytes()

    (_small, before), (_large, after) = make(256), make(SLOTS)
    return (after - before) / SLOTS


def main() -> None:
    print("| game | bytes a slot | with `one_hot` | native |\n| --- | ---: | ---: | ---: |")
    # Each batch gets a fresh process, so that none hides in memory that another has freed.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for spec in SPECS:
            plain, planes = (pool.apply(bytes_a_slot, (spec, flag)) for flag in (False, True))
            sizes = plain, planes, pool.apply(native_bytes_a_slot, (spec,))
            print(f"| `{spec}` |", *(f"{round(size, -1):,.0f} |" for size in sizes))


if __name__ == "__main__":
    main()
