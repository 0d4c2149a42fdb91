"""Cross Clear's calls on many boards give what its single games do."""

import numpy as np
import pytest

import gridrules
from gridrules.vector import VectorEnv


@pytest.mark.parametrize(("rows", "cols"), [(2, 5), (3, 7), (7, 9), (8, 8), (12, 21), (32, 31)])
def test_positions_masks_and_points_are_each_games(rows, cols):
    options = {"rows": rows, "cols": cols, "colors": 2}
    envs, model = VectorEnv("crossclear", 275, **options), gridrules.Model("crossclear", **options)
    envs.reset(seed=1)
    for _ in range(7):
        envs.step(envs.random_actions())
    games, positions = [envs.game(slot) for slot in range(275)], envs.positions()
    boards, states = positions.boards, positions.states
    assert np.array_equal(boards, [game.board for game in games])
    assert states.ravel().tolist() == [np.count_nonzero(game.board) + game.score for game in games]
    masks = model.action_masks(boards, states=states)
    assert np.array_equal(masks, [game.action_mask() for game in games])
    rewards = envs.afterstates().rewards
    for slot in [0, 70, 274]:
        points = [games[slot].clone().step(action).reward for action in range(rows * cols)]
        assert rewards[slot].tolist() == points
