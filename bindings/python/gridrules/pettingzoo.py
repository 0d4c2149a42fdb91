"""A match of Tetris as a PettingZoo environment.

>>> env = parallel_env(max_turns=100)
>>> observations, infos = env.reset(seed=7)
>>> actions = {agent: observations[agent]["action_mask"].argmax() for agent in env.agents}
>>> observations, rewards, terminations, truncations, infos = env.step(actions)
>>> observations["player_0"]["observation"]["boards"].shape
(2, 40, 10)
"""

import operator
import secrets
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from gridrules._native import Versus, _abridged_repr
from gridrules._spaces import Actions, match_space
from gridrules.vector import VersusVectorEnv

try:
    from pettingzoo import AECEnv, ParallelEnv
    from pettingzoo.utils import parallel_to_aec
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "gridrules.pettingzoo needs Python 3.11 and the extra 'pettingzoo': "
        f'pip install "gridrules[pettingzoo]" ({error})',
        name=error.name,
    ) from error

__all__ = ["VersusEnv", "env", "parallel_env"]

_AGENTS = ("player_0", "player_1")

_ByAgent = dict[str, Any]


class VersusEnv(ParallelEnv):
    """Each agent plays an action of the preset ``placements``, and one that is not legal loses.

    The reward is 1 for a win, -1 for a loss, and otherwise 0.

    Args:
        render_mode: ``"human"``, which prints, ``"ansi"``, ``"rgb_array"`` or ``None``.
        flat: If true, an observation is one row of bytes, as SuperSuit and Stable-Baselines3
            want: the boards, the states and then the mask. The info has the mask too.
        **options: Those of ``gridrules.Versus``. The seed goes to ``reset``.
    """

    metadata = {  # noqa: RUF012
        "name": "gridrules_tetris_versus_v0",
        "render_modes": ["human", "ansi", "rgb_array"],
        "render_fps": 8,
        "is_parallelizable": True,
    }

    def __init__(
        self, *, render_mode: str | None = None, flat: bool = False, **options: Any
    ) -> None:
        if render_mode not in ("human", "ansi", "rgb_array", None):
            wanted, given = "'human', 'ansi', 'rgb_array' or None", _abridged_repr(render_mode)
            raise ValueError(f"render_mode must be {wanted}, not {given}")
        if not isinstance(flat, bool | np.bool_):
            raise TypeError(f"flat must be True or False, not {type(flat).__name__}")
        if options.keys() & {"seed", "episode"}:
            raise ValueError("the seed goes to reset, which numbers the episodes itself")
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        self.agents: list[str] = []
        Versus(**options)
        self._options, self._is_flat = options, flat
        self._slot: VersusVectorEnv | None = None
        # A board changes no shape, but a batch refuses one that leaves no move.
        others = {name: value for name, value in options.items() if name != "board"}
        layout = VersusVectorEnv(**others)._batch.layout
        self.action_spaces = {agent: Actions(layout[-1]) for agent in _AGENTS}
        self.observation_spaces = {agent: self._observation_space(*layout) for agent in _AGENTS}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """``boards`` and ``states``, the agent's own first, beside its ``action_mask``."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The 1,920 placements."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[_ByAgent, _ByAgent]:
        """Deal episode 0 of ``seed``, or else the next episode. It has no ``options``."""
        episode = 0
        if seed is None and self._slot is not None:
            seed, episode = self._slot.seeds.item(), self._slot.episodes.item() + 1
        seed = secrets.randbits(64) if seed is None else seed
        versus = Versus(**self._options, seed=seed, episode=episode)
        if versus.is_over:
            raise ValueError("a match on this board is over from the start")
        observations, info = self._hold(versus).observe()
        self.agents = list(_AGENTS)
        return self._views(observations, info["action_mask"][0], [0, 0])

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[_ByAgent, _ByAgent, _ByAgent, _ByAgent, _ByAgent]:
        """Play a turn. Each agent's info has the rows that it ``sent``."""
        if self._slot is None or not self.agents:
            raise ResetNeeded("no match is in play: call reset() first")
        chosen, before = [self._checked(actions, agent) for agent in _AGENTS], self._slot.sent
        observations, rewards, terminated, truncated, info = self._slot.step(np.array([chosen]))
        is_lost, is_cut_short, masks = terminated.item(), truncated.item(), info["action_mask"][0]
        if is_lost or is_cut_short:
            self.agents = []
        if is_lost:
            # A batch flags every action of a match that is lost.
            masks = np.stack(self.versus._action_masks()).view(np.int8)
        views, infos = self._views(observations, masks, (self._slot.sent - before)[0].tolist())
        return (
            views,
            _by_agent(*rewards[0].tolist()),
            _by_agent(is_lost, is_lost),
            _by_agent(is_cut_short, is_cut_short),
            infos,
        )

    def render(self) -> Any:
        """Draw both games: a picture for ``rgb_array``, and otherwise coloured text."""
        if self.render_mode is None:
            return None
        if self.render_mode == "rgb_array":
            return self.versus.draw()
        text = self.versus.render(color=True)
        return text if self.render_mode == "ansi" else print(text)

    @property
    def versus(self) -> Versus:
        """A copy of the match, which can be saved."""
        return Versus(**self._options) if self._slot is None else self._slot.versus(0)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        # The pickles of the first release hold the match itself.
        if versus := self.__dict__.pop("_versus", None):
            self._slot, self._is_flat = None, False
            del self.__dict__["_masks"]
            if self.__dict__.pop("_is_seeded"):
                self._hold(versus)

    def _hold(self, versus: Versus) -> VersusVectorEnv:
        """Put a match in a batch of one, which plays it from here."""
        if self._slot is None:
            mode = AutoresetMode.DISABLED
            self._slot = VersusVectorEnv(autoreset_mode=mode, mask_dtype="int8", **self._options)
            self._slot.reset(seed=0)
        self._slot.set_versus(0, versus)
        return self._slot

    def _checked(self, actions: Mapping[str, SupportsIndex], agent: str) -> int:
        if agent not in actions:
            raise ValueError(f"there is no action for {agent}")
        action, count = operator.index(actions[agent]), int(self.action_spaces[agent].n)
        if not 0 <= action < count:
            given = _abridged_repr(action)
            raise ValueError(f"{agent}'s action must be from 0 to {count - 1}, not {given}")
        return action

    def _observation_space(
        self, boards: list[int], states: list[int], max_cell: int, state_max: bytes, actions: int
    ) -> spaces.Space[Any]:
        observation = match_space(boards[1:], states[1:], max_cell, state_max)
        mask = spaces.Box(0, 1, (actions,), np.int8)
        if not self._is_flat:
            return spaces.Dict(observation=observation, action_mask=mask)
        highest = (vars(part)["high"] for part in (*observation.values(), mask))
        return spaces.Box(0, _flattened(*highest), dtype=np.uint8)

    def _views(
        self, observations: Any, masks: NDArray[np.int8], sent: list[int]
    ) -> tuple[_ByAgent, _ByAgent]:
        views: _ByAgent = {}
        infos: _ByAgent = {}
        for own, agent in enumerate(_AGENTS):
            boards, states = observations["boards"][0, own], observations["states"][0, own]
            infos[agent] = {"sent": sent[own]}
            if self._is_flat:
                views[agent] = _flattened(boards, states, masks[own])
                infos[agent]["action_mask"] = masks[own]
            else:
                observation = {"boards": boards, "states": states}
                views[agent] = {"observation": observation, "action_mask": masks[own]}
        return views, infos


def parallel_env(**keywords: Any) -> VersusEnv:
    """Make a ``VersusEnv``, under the name that PettingZoo's own games use."""
    return VersusEnv(**keywords)


def env(**keywords: Any) -> AECEnv:
    """Make the same as an AEC environment, in which the agents choose one after the other."""
    return parallel_to_aec(VersusEnv(**keywords))


def _flattened(*parts: NDArray[Any]) -> NDArray[np.uint8]:
    return np.concatenate([part.view(np.uint8) for part in parts], axis=None)


def _by_agent(*values: Any) -> _ByAgent:
    return dict(zip(_AGENTS, values, strict=True))
