"""Learn 2048 by temporal differences over afterstates, in NumPy, alone or on Ray workers.

The method and the shape of the network are Szubert and Jaskowski's (2014).
"""

import argparse
from contextlib import nullcontext

import numpy as np
from numpy.typing import NDArray

from gridrules.vector import VectorEnv

Weights = NDArray[np.float32]

# Two rows and three squares of cells, each in the board's eight symmetries.
TUPLES = [(0, 1, 2, 3), (4, 5, 6, 7), (0, 1, 4, 5), (1, 2, 5, 6), (5, 6, 9, 10)]
GRID = np.arange(16).reshape(4, 4)
SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (GRID, GRID.T) for turns in range(4)]
CELLS = np.array([grid[list(cells)] for cells in TUPLES for grid in SYMMETRIES])
# A tuple's exponents are the digits of an index into its own table, so one product gives them all.
BASE = 18
DIGITS = np.zeros((16, len(CELLS)), np.float32)
DIGITS[CELLS, np.arange(len(CELLS))[:, None]] = BASE ** np.arange(4)
STARTS = np.arange(len(CELLS), dtype=np.float32) // 8 * BASE**4
SLOTS = 256
ROUND_STEPS = 2000


def choose(weights: Weights, envs: VectorEnv) -> tuple[NDArray[np.intp], Weights, NDArray[np.intp]]:
    """Each slot's best action, its reward plus its afterstate's value, and that one's entries."""
    after = envs.afterstates(boards=True)
    assert after.boards is not None
    entries = (after.boards.reshape(-1, 16) @ DIGITS + STARTS).astype(np.intp)
    entries = entries.reshape(envs.num_envs, 4, -1)
    values = np.where(after.legal, after.rewards + weights.take(entries).sum(axis=2), -np.inf)
    best = np.arange(envs.num_envs), values.argmax(axis=1)
    return best[1], values[best], entries[best]


def learn(weights: Weights, envs: VectorEnv, rate: float, steps: int) -> tuple[Weights, VectorEnv]:
    """Play on, and move each afterstate's value towards that of the best move after it."""
    weights = weights.copy()
    actions, _, entries = choose(weights, envs)
    for _ in range(steps):
        _, _, terminated, _, _ = envs.step(actions)
        actions, targets, next_entries = choose(weights, envs)
        old = weights.take(entries)
        errors = np.where(terminated, 0, targets) - old.sum(axis=1)
        # Where slots share an entry only one of them moves it, which keeps the steps small.
        weights.put(entries, old + (rate / len(CELLS) * errors)[:, None])
        entries = next_entries
    return weights, envs


def scores(weights: Weights, games: int) -> NDArray[np.int64]:
    """Greedy play of games that training never sees."""
    envs, final = VectorEnv("2048", games), np.full(games, -1)
    envs.reset(seed=2**32)
    while (final < 0).any():
        _, _, terminated, _, _ = envs.step(choose(weights, envs)[0])
        final = np.where(terminated & (final < 0), envs.scores, final)
    return final


def train(steps: int, workers: int = 0) -> Weights:
    """With workers, each plays its own batch, and their weights are averaged after every round."""
    weights = np.zeros(len(TUPLES) * BASE**4, np.float32)
    batches = [VectorEnv("2048", SLOTS, autoreset_mode="SameStep") for _ in range(workers or 1)]
    for seed, envs in enumerate(batches):
        envs.reset(seed=seed)
    rounds = max(1, round(steps / ROUND_STEPS))
    for rate in np.geomspace(0.3, 0.02, rounds):
        jobs = [(weights, envs, rate, steps // rounds) for envs in batches]
        if workers:
            import ray

            results = ray.get([ray.remote(learn).remote(*job) for job in jobs])
        else:
            results = [learn(*job) for job in jobs]
        weights = np.mean([own for own, _ in results], axis=0)
        batches = [envs for _, envs in results]
    return weights


def main() -> None:
    from ray_rollouts import local_cluster, positive

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=positive, default=200_000, help="moves in each slot")
    parser.add_argument("--workers", type=positive, default=0, help="train on so many Ray workers")
    parser.add_argument(
        "--games", type=positive, default=1000, help="games to measure the result on"
    )
    arguments = parser.parse_args()
    with local_cluster(arguments.workers) if arguments.workers else nullcontext():
        weights = train(arguments.steps, arguments.workers)
    points = scores(weights, arguments.games)
    interval = 1.96 * points.std() / len(points) ** 0.5
    print(f"{points.mean():,.0f} +/- {interval:,.0f} points in {len(points):,} games")


if __name__ == "__main__":
    main()
