"""Spread rollouts over Ray workers, and check that one process gets the very same results."""

import argparse
import importlib.util
import os
import site
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import gymnasium
import numpy as np
from numpy.typing import NDArray

# One record for each seed and step.
TRANSITION = np.dtype([("action", np.int64), ("reward", np.float64), ("ended", np.bool_)])


def rollout(env_id: str, seeds: Sequence[int], steps: int) -> NDArray[np.void]:
    """Play random legal actions in one slot for each seed, and give (seeds, steps) transitions.

    A slot's games and its policy's draws come from its own seed, so it does not matter
    which slots share a batch.
    """
    # The prefix makes Gymnasium import the package, which registers the ids in a new worker.
    envs = gymnasium.make_vec(f"gridrules:{env_id}", num_envs=len(seeds))
    draws = np.array([np.random.default_rng(seed).random(steps) for seed in seeds])
    transitions = np.zeros((len(seeds), steps), TRANSITION)
    _, info = envs.reset(seed=list(seeds))  # type: ignore[arg-type]
    for step in range(steps):
        legal_so_far = info["action_mask"].cumsum(axis=1)
        actions = (legal_so_far > draws[:, [step]] * legal_so_far[:, -1:]).argmax(axis=1)
        _, rewards, terminated, truncated, info = envs.step(actions)
        transitions["action"][:, step] = actions
        transitions["reward"][:, step] = rewards
        transitions["ended"][:, step] = terminated | truncated
    return transitions


def spread_rollout(env_id: str, seeds: Sequence[int], steps: int, tasks: int) -> NDArray[np.void]:
    """Do what `rollout` does, in at most this many Ray tasks."""
    import ray

    size = -(-len(seeds) // tasks)
    shards = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    task = ray.remote(rollout)
    return np.concatenate(ray.get([task.remote(env_id, shard, steps) for shard in shards]))


@contextmanager
def local_cluster(workers: int) -> Iterator[None]:
    """Run a Ray cluster that listens on loopback and contacts no other address."""
    if "ray" in sys.modules:
        raise RuntimeError("enter local_cluster before importing ray, which reads its settings")
    with tempfile.TemporaryDirectory() as home:
        # Without this file Ray asks the clouds' metadata servers where it runs, even when
        # usage statistics are off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        settings = {
            "HOME": home,
            "USERPROFILE": home,
            # Workers must still find the packages in the real home.
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_USAGE_STATS_ENABLED": "0",
            # On Linux too, this stops Ray from swapping 127.0.0.1 for its route to 8.8.8.8.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        with mock.patch.dict(os.environ, settings):
            import ray

            with ray.init(
                address="local",
                _node_ip_address="127.0.0.1",
                include_dashboard=False,
                num_cpus=workers,
                num_gpus=0,
                # A TPU that Ray detects is looked up on a metadata server.
                resources={"TPU": 0},
                object_store_memory=200 * 2**20,
            ):
                yield


def positive(text: str) -> int:
    """Read a count from the command line."""
    if (count := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {count}")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=positive, default=2)
    parser.add_argument("--slots", type=positive, default=256)
    parser.add_argument("--steps", type=positive, default=500)
    arguments = parser.parse_args()
    if importlib.util.find_spec("ray") is None:
        sys.exit("this example needs Ray: install the extra gridrules[ray]")
    seeds = range(arguments.slots)

    with local_cluster(arguments.workers):
        for title in ["2048", "SameGame", "Tetris", "CrossClear"]:
            env_id = f"gridrules/{title}-v0"
            spread = spread_rollout(env_id, seeds, arguments.steps, arguments.workers)
            if not np.array_equal(spread, rollout(env_id, seeds, arguments.steps)):
                sys.exit(f"{env_id}: the workers' results differ from those of one process")
            print(
                f"{env_id}: {spread.size:,} steps, {spread['ended'].sum():,} episodes, "
                f"{spread['reward'].sum():,.0f} points, the same as in one process"
            )


if __name__ == "__main__":
    main()
