"""Train MaskablePPO on 2048 for a fixed time, score it on other games and plot its curve.

Needs the extra ``sb3``, and matplotlib.
"""

import argparse
import math
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from gymnasium.spaces import Box
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import gridrules
from gridrules.sb3 import VecEnv

SLOTS = 512
DISCOUNT = 0.98
LEARNING_RATE = 2e-3
EVALUATION_GAMES = 1000
CURVE_POINTS = 40


class OneHotTiles(BaseFeaturesExtractor):
    """Gives each tile of each cell an input of its own: merges turn on equality, not on size."""

    KINDS = 13  # The empty cell, and the tiles up to 4096. Larger ones share the last input.

    def __init__(self, observation_space: Box) -> None:
        super().__init__(observation_space, math.prod(observation_space.shape) * self.KINDS)

    def forward(self, boards: torch.Tensor) -> torch.Tensor:
        exponents = boards.long().clamp(max=self.KINDS - 1)
        return torch.nn.functional.one_hot(exponents, self.KINDS).flatten(1).float()


class TimedRun(BaseCallback):
    """Stops training when the time is up, and notes when each game ended and what it scored."""

    def __init__(self, minutes: float, steps: float) -> None:
        super().__init__()
        self.budget, self.most_steps = minutes, steps
        self.start = time.monotonic()
        self.ends: list[float] = []
        self.scores: list[float] = []

    def minutes(self) -> float:
        return (time.monotonic() - self.start) / 60

    def learning_rate(self, _steps_left: float) -> float:
        """Falls to 0 with the clock, since the number of steps is not known beforehand."""
        return LEARNING_RATE * max(0.0, 1 - self.minutes() / self.budget)

    def _on_training_start(self) -> None:
        self.start = time.monotonic()

    def _on_step(self) -> bool:
        now = self.minutes()
        for slot in np.flatnonzero(self.locals["dones"]):
            self.ends.append(now)
            self.scores.append(self.locals["infos"][slot]["episode"]["r"])
        return now < self.budget and self.num_timesteps < self.most_steps


def train(run: TimedRun, seed: int) -> MaskablePPO:
    # The monitor sits inside the scaling, so it counts the game's own points.
    envs = VecNormalize(VecMonitor(VecEnv("2048", SLOTS)), norm_obs=False, gamma=DISCOUNT)
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        learning_rate=run.learning_rate,
        n_steps=16,
        batch_size=1024,
        n_epochs=2,
        gamma=DISCOUNT,
        gae_lambda=0.8,
        ent_coef=0.01,
        policy_kwargs={
            "features_extractor_class": OneHotTiles,
            "net_arch": [128, 128],
            "activation_fn": torch.nn.ReLU,
        },
        seed=seed,
        device="cpu",
        verbose=1,
    )
    model.learn(total_timesteps=sys.maxsize, callback=run, log_interval=50)
    return model


def policy_scores(model: MaskablePPO, seed: int) -> NDArray[np.float64]:
    # One game from each slot: the first games to end anywhere would be the worst ones.
    envs = VecMonitor(VecEnv("2048", EVALUATION_GAMES))
    envs.seed(seed)
    scores, _ = evaluate_policy(model, envs, EVALUATION_GAMES, return_episode_rewards=True)
    return np.array(scores, np.float64)


def random_scores(seed: int) -> NDArray[np.float64]:
    generator = np.random.default_rng(seed)
    games = [gridrules.make("2048", seed=seed, episode=i) for i in range(EVALUATION_GAMES)]
    for game in games:
        while not game.is_over:
            actions = game.legal_actions()
            game.step(actions[generator.integers(len(actions))])
    return np.array([game.score for game in games], np.float64)


def summary(scores: NDArray[np.float64]) -> str:
    error = scores.std(ddof=1) / math.sqrt(len(scores))
    return f"mean {scores.mean():,.0f} (standard error {error:.0f}) over {len(scores):,} games"


def plot(run: TimedRun, random_mean: float, path: Path) -> None:
    games, edges = np.histogram(run.ends, CURVE_POINTS)
    points, _ = np.histogram(run.ends, edges, weights=run.scores)
    played = games > 0
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(edges[1:][played], points[played] / games[played], label="training games")
    axes.axhline(random_mean, color="gray", linestyle="--", label="random play")
    axes.set(title="MaskablePPO on 2048", xlabel="minutes", ylabel="mean score")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.legend(loc="upper left")
    write_whole(path, figure.savefig)


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    """A failure halfway leaves the last run's file."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        write(draft)
        draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="time to train (default 10)")
    parser.add_argument("--steps", type=int, default=math.inf, help="stop sooner, after so many")
    parser.add_argument("--seed", type=int, default=0, help="evaluation uses the next seed")
    parser.add_argument("--out", type=Path, default="train_2048", help="folder for the results")
    arguments = parser.parse_args()
    if not 0 < arguments.minutes < math.inf:
        parser.error("--minutes must be a positive number")
    if not 0 <= arguments.seed < 2**32:
        parser.error("--seed must be from 0 to 2**32 - 1")
    arguments.out.mkdir(parents=True, exist_ok=True)

    # Torch's threads wait for each other, so on a busy machine more of them are slower.
    torch.set_num_threads(1)
    run, cpu_start = TimedRun(arguments.minutes, arguments.steps), time.process_time()
    model = train(run, arguments.seed)
    print(
        f"{model.num_timesteps:,} steps and {len(run.scores):,} games in {run.minutes():.1f}"
        f" minutes, with {(time.process_time() - cpu_start) / 60:.1f} minutes of CPU time"
    )
    write_whole(arguments.out / "policy.pt", lambda to: torch.save(model.policy.state_dict(), to))

    trained, random = policy_scores(model, arguments.seed + 1), random_scores(arguments.seed + 1)
    print(f"random play:    {summary(random)}")
    print(f"trained policy: {summary(trained)}, {trained.mean() / random.mean():.1f} times random")
    plot(run, random.mean(), arguments.out / "curve.png")
    print(f"The policy's weights and the curve are in {arguments.out}")


if __name__ == "__main__":
    main()
