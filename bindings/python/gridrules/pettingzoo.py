"""A match of Tetris as a PettingZoo parallel environment.

>>> env = parallel_env(max_turns=100)
>>> observations, infos = env.reset(seed=7)
>>> actions = {agent: observations[agent]["action_mask"].argmax() for agent in env.agents}
>>> observations, rewards, terminations, truncations, infos = env.step(actions)
>>> observations["player_0"]["observation"]["boards"].shape
(2, 40, 10)
"""

import copy
import operator
import secrets
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from gridrules._native import Tetris, Versus, _abridged_repr
from gridrules._spaces import Actions

try:
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "gridrules.pettingzoo needs Python 3.11 and the extra 'pettingzoo': "
        f'pip install "gridrules[pettingzoo]" ({error})',
        name=error.name,
    ) from error

__all__ = ["VersusEnv", "parallel_env"]

_AGENTS = ("player_0", "player_1")
_NO_PIECE = 7
# The piece, five previews, the held piece, the combo, back-to-back, and the waiting rows.
_STATE_MAX = np.array([_NO_PIECE, 6, 6, 6, 6, 6, _NO_PIECE, 255, 1, 255], np.uint8)

_ByAgent = dict[str, Any]


class VersusEnv(ParallelEnv):
    """Each agent plays an action of the preset ``placements``, and one that is not legal loses.

    The reward is 1 for a win, -1 for a loss, and otherwise 0.

    Args:
        render_mode: ``"ansi"``, ``"rgb_array"`` or ``None``.
        **options: Those of ``gridrules.Versus``. The seed goes to ``reset``.
    """

    metadata = {  # noqa: RUF012
        "name": "gridrules_tetris_versus_v0",
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": 8,
    }

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        if render_mode not in ("ansi", "rgb_array", None):
            given = _abridged_repr(render_mode)
            raise ValueError(f"render_mode must be 'ansi', 'rgb_array' or None, not {given}")
        if options.keys() & {"seed", "episode"}:
            raise ValueError("the seed goes to reset, which numbers the episodes itself")
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        self.agents: list[str] = []
        self._options = options
        self._versus = Versus(**options)
        self._is_seeded = False
        self._masks = self._versus._action_masks()
        actions, shape = len(self._masks[0]), self._versus.games[0].board.shape
        self.action_spaces = {agent: Actions(actions) for agent in _AGENTS}
        self.observation_spaces = {agent: _observation_space(shape, actions) for agent in _AGENTS}

    def observation_space(self, agent: str) -> spaces.Dict:
        """``boards`` and ``states``, the agent's own first, beside its ``action_mask``."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The 1,920 placements."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[_ByAgent, _ByAgent]:
        """Deal episode 0 of ``seed``, or else the next episode. It has no ``options``."""
        game, episode = self._versus.games[0], 0
        if seed is None and self._is_seeded:
            seed, episode = game.seed, game.episode + 1
        seed = secrets.randbits(64) if seed is None else seed
        versus = Versus(**self._options, seed=seed, episode=episode)
        if versus.is_over:
            raise ValueError("a match on this board is over from the start")
        self._versus, self._is_seeded, self.agents = versus, True, list(_AGENTS)
        return self._observe(), _by_agent({"sent": 0}, {"sent": 0})

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[_ByAgent, _ByAgent, _ByAgent, _ByAgent, _ByAgent]:
        """Play a turn. Each agent's info has the rows that it ``sent``."""
        if not self.agents:
            raise ResetNeeded("no match is in play: call reset() first")
        chosen = [self._checked(actions, agent) for agent in _AGENTS]
        illegal = [not mask[action] for mask, action in zip(self._masks, chosen, strict=True)]
        versus, sent = self._versus, (0, 0)
        if any(illegal):
            versus.resign(*illegal)
        else:
            sent = versus.step(*chosen)
        if versus.is_over:
            self.agents = []
        first, second = versus.losers
        terminated = first or second
        truncated = versus.is_over and not terminated
        return (
            self._observe(),
            _by_agent(float(second - first), float(first - second)),
            _by_agent(terminated, terminated),
            _by_agent(truncated, truncated),
            _by_agent({"sent": sent[0]}, {"sent": sent[1]}),
        )

    def render(self) -> Any:
        """Draw both games: coloured text for ``ansi``, a picture for ``rgb_array``."""
        if self.render_mode == "ansi":
            return "\n\n".join(game.render(color=True) for game in self._versus.games)
        if self.render_mode == "rgb_array":
            return self._versus.draw()
        return None

    @property
    def versus(self) -> Versus:
        """A copy of the match, which can be saved."""
        return copy.copy(self._versus)

    def _checked(self, actions: Mapping[str, SupportsIndex], agent: str) -> int:
        if agent not in actions:
            raise ValueError(f"there is no action for {agent}")
        action, count = operator.index(actions[agent]), len(self._masks[0])
        if not 0 <= action < count:
            given = _abridged_repr(action)
            raise ValueError(f"{agent}'s action must be from 0 to {count - 1}, not {given}")
        return action

    def _observe(self) -> _ByAgent:
        games, self._masks = self._versus.games, self._versus._action_masks()
        boards = np.stack([game.board for game in games])
        states = np.array(list(map(_state, games, self._versus.waiting)), np.uint8)
        return {
            agent: {
                "observation": {"boards": boards[[own, 1 - own]], "states": states[[own, 1 - own]]},
                "action_mask": self._masks[own].astype(np.int8),
            }
            for own, agent in enumerate(_AGENTS)
        }


def parallel_env(**keywords: Any) -> VersusEnv:
    """Make a ``VersusEnv``, under the name that PettingZoo's own games use."""
    return VersusEnv(**keywords)


def _observation_space(shape: tuple[int, ...], actions: int) -> spaces.Dict:
    observation = spaces.Dict(
        boards=spaces.Box(0, Tetris.GARBAGE, (2, *shape), np.uint8),
        states=spaces.Box(0, np.stack([_STATE_MAX] * 2), dtype=np.uint8),
    )
    return spaces.Dict(observation=observation, action_mask=spaces.Box(0, 1, (actions,), np.int8))


def _state(game: Tetris, waiting: list[tuple[int, int]]) -> list[int]:
    piece, held = (_NO_PIECE if own is None else own for own in (game.piece, game.held_piece))
    rows = sum(rows for rows, _ in waiting)
    return [piece, *game.piece_queue, held, min(game.combo, 255), game.back_to_back, min(rows, 255)]


def _by_agent(*values: Any) -> _ByAgent:
    return dict(zip(_AGENTS, values, strict=True))
