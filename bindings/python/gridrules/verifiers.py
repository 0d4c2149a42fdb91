"""A `TextEnv` as a taskset and environment of `verifiers`. Needs the extra `verifiers`."""

import asyncio
import itertools
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import verifiers.v1 as vf
from verifiers.v1.harnesses.null import NullHarnessConfig

from gridrules.text import TextEnv

__all__ = ["GameConfig", "GameEnv", "GameTaskset", "load_environment"]


class GameConfig(vf.TasksetConfig):
    """The keywords of `TextEnv`, and the first task's seed."""

    game: str = "2048"
    """A game's name or spec."""
    goal: int | None = None
    """A tile in 2048, rows in Tetris, and elsewhere a score."""
    max_turns: int | None = None
    """The answers in an episode."""
    reward: str = "points"
    """`points`, `goal` or `grade`."""
    legal_moves: bool = False
    """Whether an observation lists the legal moves."""
    repeat_rules: bool = False
    """Whether every observation has the rules."""
    bot: str | None = None
    """The spec of a bot that grades every move."""
    seed: int = 0
    """Task `i` is the game of this seed plus `i`."""

    def make(self) -> TextEnv:
        names = GameConfig.model_fields.keys() - vf.TasksetConfig.model_fields.keys() - {"seed"}
        return TextEnv(**{name: getattr(self, name) for name in names})


class GameData(vf.TaskData):
    seed: int


class GameTask(vf.Task[GameData]):
    pass


class GameTaskset(vf.Taskset[GameTask, GameConfig]):
    """A game for each seed, whose prompt is its first observation."""

    INFINITE = True

    def __init__(self, config: GameConfig) -> None:
        super().__init__(config)
        # Or a bad setting would be the first rollout's error.
        config.make().reset(seed=config.seed)

    def load(self) -> Iterator[GameTask]:
        env = self.config.make()
        for seed in itertools.count(self.config.seed):
            prompt, _ = env.reset(seed=seed)
            data = GameData(name=f"{self.config.game}#{seed}", prompt=prompt, seed=seed)
            yield GameTask(data, self.config.task)


class GameEnvConfig(vf.EnvConfig):
    # The library's default gives the model a shell in a hosted sandbox. A game needs only a chat.
    player: vf.AgentConfig = vf.AgentConfig(
        harness=NullHarnessConfig(id="null"), runtime=vf.SubprocessConfig()
    )


class GameEnv(vf.Env[GameEnvConfig]):
    """Plays a task's game with the model, and records the reward and some metrics."""

    async def run(self, task: GameTask, agents: Any) -> None:
        config = self.taskset.config
        env, rewards, infos = config.make(), list[float](), list[dict[str, Any]]()
        env.reset(seed=task.data.seed)
        async with agents.player.interaction(task) as interaction:
            segment = await interaction.turn()
            while not segment.terminated:
                # A grade can take long enough to hold up the other rollouts.
                text, reward, *ends, info = await asyncio.to_thread(env.step, segment.last_reply)
                rewards.append(reward)
                infos.append(info)
                if any(ends):
                    break
                segment = await interaction.turn(text)
        trace = interaction.trace
        # A sum of grades would pay for putting off the goal.
        is_mean = config.reward == "grade" and rewards
        trace.record_reward(config.reward, fmean(rewards) if is_mean else sum(rewards))
        if infos:
            for name in infos[0].keys() & {"legal", "quality"}:
                trace.record_metric(name, fmean(info[name] for info in infos))
            trace.record_metrics({name: infos[-1][name] for name in ("score", "is_success")})


def load_environment(game: str = "2048", **settings: Any) -> GameEnv:
    """The environment of these fields of `GameConfig`, with its tasks as `taskset`."""
    return GameEnv(GameEnvConfig(taskset={"id": "gridrules-verifiers", "game": game, **settings}))
