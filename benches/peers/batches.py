"""Our vector environments, as sides to time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

import gymnasium
import numpy as np
from timing import SEED, Side

from gridrules.vector import VectorEnv


@dataclass(frozen=True)
class Workload:
    """A game, and whether its actions are drawn among the legal ones or among all."""

    name: str
    title: str
    legal: bool
    options: dict[str, Any] = field(default_factory=dict)

    def make(self, slots: int, threads: int = 1) -> VectorEnv:
        """Make a batch as a user does, with the defaults."""
        envs = gymnasium.make_vec(
            f"gridrules/{self.title}-v0", slots, num_threads=threads, **self.options
        )
        return cast(VectorEnv, envs)

    def record(
        self, slots: int, steps: int, threads: int = 1, use: Callable[[Any], None] | None = None
    ) -> Side:
        """Record random play from the seed. Playing it gives each step's observations to `use`."""
        envs = self.make(slots, threads)
        envs.action_space.seed(SEED)
        draw = envs.random_actions if self.legal else envs.action_space.sample

        def start() -> VectorEnv:
            envs.reset(seed=SEED)
            return envs

        def play(envs: VectorEnv) -> Any:
            for actions in recording:
                # Held until the next step returns, as a training loop holds it.
                result = envs.step(actions)
                if use:
                    use(result[0])
            return result[-1]["action_mask"]

        start()
        recording = []
        for _ in range(steps):
            recording.append(draw())
            *_, info = envs.step(recording[-1])
        return Side(self.name, slots * steps, start, play, np.copy(info["action_mask"]))


GAME_2048 = Workload("2048", "2048", legal=False)
RESEARCH = Workload(
    "Tetris `research`, 10 x 10", "Tetris", True, {"preset": "research", "rows": 10, "cols": 10}
)
BASIC = Workload("Tetris `basic`", "Tetris", legal=False)
SAMEGAME = Workload("SameGame `standard`", "SameGame", True, {"preset": "standard"})
CROSS_CLEAR = Workload("Cross Clear", "CrossClear", legal=True)
PLACEMENTS = Workload("Tetris `placements`", "TetrisPlacements", legal=True)
WORKLOADS = (GAME_2048, RESEARCH, BASIC, SAMEGAME, CROSS_CLEAR)
