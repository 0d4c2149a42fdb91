"""Python's calls for other libraries, which are swept only where those are installed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scene import Scene, Work


def stepping_sb3(scene: Scene) -> Work:
    from gridrules.sb3 import VecEnv

    envs = VecEnv(scene.spec, scene.slots)
    recording = scene.stepping(autoreset_mode="SameStep").prepare()

    def prepare() -> Any:
        envs.seed(0)
        envs.reset()
        return recording

    return Work(envs.step, prepare)


def stepping_pettingzoo(scene: Scene) -> Work:
    from gridrules.pettingzoo import parallel_env

    env, recording = parallel_env(), list[tuple[Any]]()
    generator = np.random.default_rng(0)
    seen, _ = env.reset(seed=0)
    while env.agents and len(recording) < scene.steps:
        legal = {agent: np.flatnonzero(seen[agent]["action_mask"]) for agent in env.agents}
        recording.append(({agent: generator.choice(own) for agent, own in legal.items()},))
        seen, *_ = env.step(*recording[-1])

    def prepare() -> Any:
        env.reset(seed=0)
        return recording

    return Work(env.step, prepare)


def stepping_jax(scene: Scene) -> Work:
    import jax

    import gridrules.jax

    now, keys = scene.batch.positions(), jax.random.split(jax.random.key(0), scene.slots)
    start = jax.vmap(lambda board, state: gridrules.jax.from_board(scene.spec, board, state=state))
    states, actions = start(now.boards, now.states), jax.device_put(scene.batch.random_actions(0))
    step = jax.jit(jax.vmap(gridrules.jax.step))
    return scene.repeat(lambda: jax.block_until_ready(step(states, actions, keys)))


# Each call, with the library that it needs.
PARTNER_CALLS: dict[str, tuple[str, Callable[[Scene], Work]]] = {
    "sb3.step": ("stable_baselines3", stepping_sb3),
    "pettingzoo.step": ("pettingzoo", stepping_pettingzoo),
    "jax.step": ("jax", stepping_jax),
}
