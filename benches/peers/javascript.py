"""Time a 2048 batch in Node beside the native one, on the same recorded actions."""

import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from batches import GAME_2048
from timing import SEED, Side, parse_lengths, print_row, ratios, time_round

import gridrules

SLOTS = 4096
SCRIPT = Path(__file__).parents[2] / "bindings/js/bench/batch.js"


def main() -> None:
    rounds, steps = parse_lengths(__doc__, rounds=15, steps=SLOTS * 2000)
    envs = GAME_2048.make(SLOTS)
    envs.reset(seed=SEED)
    recorded = np.empty((max(1, steps // SLOTS), SLOTS), np.uint32)
    for actions in recorded:
        actions[:] = envs.random_actions()
        envs.step(actions)
    total = int(envs.scores.sum())

    def play(_: object) -> None:
        for actions in recorded:
            envs.step(actions)

    side = Side("native", recorded.size, lambda: envs.reset(seed=SEED), play, None)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "actions")
        recorded.tofile(path)
        command = ["node", str(SCRIPT), str(path), str(SLOTS), str(SEED)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as node:
            assert node.stdin
            assert node.stdout
            native, script = [], []
            for _ in range(1 + rounds):
                native.append(time_round(side))
                node.stdin.write("\n")
                nanoseconds, score = node.stdout.readline().split()
                if int(score) != total:
                    raise RuntimeError("Node did not end as the games were recorded")
                script.append(float(nanoseconds))

    # The first round warms both up.
    native, script = native[1:], script[1:]
    share, least, most = ratios(native, script)
    print_row(f"native {gridrules.kernel_name()}, ns a step", "Node", "Node's share of the speed")
    print_row(*["---:"] * 3)
    medians = (f"{statistics.median(times):.2f}" for times in (native, script))
    print_row(*medians, f"{share:.2f} ({least:.2f} to {most:.2f})")


if __name__ == "__main__":
    main()
