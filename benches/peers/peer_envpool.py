"""EnvPool's C++ ports of Jumanji's tasks, as sides to time."""

from typing import Any

import envpool  # type: ignore[import-not-found]
import numpy as np
from peer_actions import draw
from timing import SEED, Side


def record_envpool(task: str, slots: int, steps: int, *, legal: bool) -> Side:
    """Record random play of a task, with one worker thread."""

    def deal() -> tuple[Any, Any]:
        # A pool takes its seed only when it is made. The Gymnasium kind is far slower: at every
        # step it copies each slot in Python, for its renderer.
        pool = envpool.make_dm(task, num_envs=slots, num_threads=1, seed=SEED)
        return pool, pool.reset().observation

    def play(pool: Any) -> Any:
        for actions in recording:
            result = pool.step(actions)
        return result.observation.action_mask

    generator = np.random.default_rng(SEED)
    recording = []
    pool, observation = deal()
    for _ in range(steps):
        recording.append(draw(generator, observation.action_mask, legal=legal))
        observation = pool.step(recording[-1]).observation
    ending = np.copy(observation.action_mask)
    return Side(f"EnvPool `{task}`", slots * steps, lambda: deal()[0], play, ending)
