"""Time ten times the work, and the refusal of input past each limit, in 2 GB of address space.

Needs Linux and an installed gridrules. docs/limits.md has the limits.
"""

import json
import pickle
import resource
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import gridrules
from gridrules import bots
from gridrules._native import _Batch
from gridrules.vector import VectorEnv

Call = Callable[[], object]

MIB = 1 << 20
ROUNDS = 5
REPLAY = gridrules.Replay("2048").save().removesuffix("[]}")


def batch(slots: int, game: str = "2048") -> VectorEnv:
    envs = VectorEnv(game, slots)
    envs.reset(seed=7)
    return envs


def load_batch(text: str) -> object:
    """What unpickling a vector environment calls."""
    return _Batch.restore(text, "NextStep", True, False, True, (0, 0, 0))


def replay_of(moves: int) -> gridrules.Replay:
    replay = gridrules.Replay("2048", rows=8, cols=8)
    for move in range(moves):
        replay.step(move % 4)
    assert not replay.game.is_over, "the inputs after the end would cost nothing"
    return replay


def weights_file(folder: Path, entries: int, stated: int | None = None) -> Path:
    rows = np.ones(entries, [("index", "<u4"), ("weight", "<f4")])
    rows["index"] = np.arange(entries)
    table = {"entries": stated or entries, "crc32": zlib.crc32(rows.tobytes())}
    header = {"format": "gridrules-weights", "version": 1, "bot": "ntuple", "table": table}
    path = folder / f"{entries}.weights"
    path.write_bytes(json.dumps(header).encode() + rows.tobytes())
    return path


def work(folder: Path, scale: int) -> Iterator[tuple[str, Call]]:
    """Each piece of work, at `scale` times the size that its name gives."""
    replay = replay_of(100_000 * scale)
    yield "save a replay of 100,000 moves of 8 by 8 2048", replay.save
    yield "load it", partial(gridrules.Replay.load, replay.save())
    yield "make and reset a batch of 10,000 slots of 2048", partial(batch, 10_000 * scale)
    envs = batch(10_000 * scale)
    yield "step it ten times", lambda: [envs.step(envs.random_actions())[1] for _ in range(10)]
    yield "pickle it", partial(pickle.dumps, envs)
    yield "unpickle it", partial(pickle.loads, pickle.dumps(envs))
    game = gridrules.make("samegame", preset="standard")
    yield "`beam` with a million nodes", lambda: bots.make("beam", nodes=10**6 * scale).act(game)
    tetris = gridrules.make("tetris", preset="guideline")
    yield (
        "`stacker` of width 5, for 200 moves",
        lambda: bots.make("stacker", width=5 * scale).play(tetris.clone(), 200),
    )
    path = weights_file(folder, 4_000_000 * scale)
    yield "load an n-tuple table of 4 million entries", partial(bots.Weights.load, path)


def refusals(folder: Path) -> Iterator[tuple[str, str, Call]]:
    """Each input past a limit, words of the error that it must get, and the call."""
    yield "a batch of 2^20 + 1 slots", "1048576", partial(VectorEnv, "2048", 2**20 + 1)
    yield "257 threads", "256", partial(VectorEnv, "2048", num_threads=257)
    yield "a depth of 13", "12", partial(bots.make, "expectimax", depth=13)
    yield "a width of 257", "256", partial(bots.make, "stacker", width=257)
    yield "a save of 100 MiB", "1 MiB", partial(gridrules.load, " " * 100 * MIB)

    def replay(inputs: str) -> Call:
        return partial(gridrules.Replay.load, f"{REPLAY}[{inputs}0]}}")

    yield "a replay past 64 MiB", "64 MiB", replay(" " * 64 * MIB)
    yield "a replay of 10,000,001 inputs", "10000000 inputs", replay("0," * 10**7)
    yield "a replay with 63 MiB of them", "10000000 inputs", replay("0," * (63 * MIB // 2))
    yield "a replay with one input of 62 MiB", "1 MiB", replay(f"[{'0,' * 31 * MIB}0],")
    long = gridrules.Replay("2048")
    for _ in range(10**7):
        long.advance(1000)
    yield "saving a replay that passes 64 MiB", "64 MiB", long.save
    del long

    header, slot = batch(1)._batch.__reduce__()[1][0].splitlines(keepends=True)

    def padded(length: int) -> str:
        return slot.rstrip().ljust(length - 1) + "\n"

    def saved(slots: int, last: str) -> Call:
        first = json.dumps(json.loads(header) | {"slots": slots})
        return partial(load_batch, "".join([first, "\n", padded(500) * (slots - 1), last]))

    yield "a saved batch past 512 MiB", "512 MiB", saved(1, " " * 512 * MIB)
    yield "a saved batch of 2^20 + 1 slots", "1048576", saved(2**20 + 1, slot)
    yield "a saved batch whose 2^20th slot passes 1 MiB", "1 MiB", saved(2**20, padded(2 * MIB))
    yield (
        "a long slot after 500 MiB of blank lines",
        "1 MiB",
        saved(1, "\n" * 500 * MIB + padded(2 * MIB)),
    )
    guideline = batch(125_001, "tetris(preset=guideline)")
    yield "pickling 125,001 slots of `guideline`", "cells", partial(pickle.dumps, guideline)

    path = weights_file(folder, 1, stated=2**26 + 1)
    yield "weights with a table of 2^26 + 1 entries", "67108864", partial(bots.Weights.load, path)
    path.write_text("{" + " " * 100 * MIB)
    yield "weights with 100 MiB of JSON", "16 MiB", partial(bots.Weights.load, path)


def median_ms(call: Call) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def expect_refusal(cause: str, call: Call) -> None:
    try:
        call()
    except ValueError as error:
        if cause not in str(error):
            raise
    else:
        raise AssertionError(f"no error said {cause!r}")


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("| work | ms | ten times the work, ms | ratio |\n| --- | ---: | ---: | ---: |")
        for (what, small), (_, large) in zip(work(folder, 1), work(folder, 10), strict=True):
            once, tenfold = median_ms(small), median_ms(large)
            print(f"| {what} | {once:,.1f} | {tenfold:,.1f} | {tenfold / once:.1f} x |")
        del small, large
        print("\n| input | refused in, ms |\n| --- | ---: |")
        for what, cause, call in refusals(folder):
            print(f"| {what} | {median_ms(partial(expect_refusal, cause, call)):,.1f} |")
            del call


if __name__ == "__main__":
    main()
