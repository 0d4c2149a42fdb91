"""`Bot.grade` with each kind of game and move. The Rust tests check what the figures mean."""

import pickle

import numpy as np
import pytest

import gridrules
from gridrules import bots
from gridrules.vector import VectorEnv


def test_a_regret_is_what_the_move_loses():
    # Only taking the middle pair first makes a group of four, which scores (4 - 2)².
    game = gridrules.SameGame(preset="standard", board=[[1, 1, 2, 2, 1, 1]])
    grade = bots.make("hint").grade(game, np.int64(5))
    assert grade == bots.Grade(best=2, rank=2, regret=4, quality=1.5 / 5.5, unit="points")
    assert bots.make("hint").grade(game.position, 3) == bots.Grade(2, 1, 0, 1, "points")
    assert pickle.loads(pickle.dumps(grade)) == grade


@pytest.mark.parametrize("preset", ["basic", "research", "guideline", "placements"])
def test_the_best_of_a_placement_is_a_placement(preset):
    game, bot = gridrules.Tetris(preset=preset, seed=3), bots.make("hint")
    highest = min(game.placements(), key=lambda placement: placement.cells)
    grade = bot.grade(game, highest)
    assert grade.best == bot.placement(game)
    assert bot.grade(game, (highest.cells, highest.spin, highest.hold)) == grade
    assert bot.grade(game, grade.best).quality == 1
    assert game.place(grade.best).legal


def test_a_player_of_a_match_is_graded_by_placement_or_action():
    versus, bot = gridrules.Versus(rules="league", seed=3), bots.make("attacker", width=4)
    own = bot.placement(versus, 1)
    assert bot.grade(versus, own, 1).best == own
    assert bot.grade(versus, own.action, player=1).best == own.action
    with pytest.raises(TypeError, match="needs the player"):
        bot.grade(versus, own)


def test_a_batch_is_graded_as_its_games_are():
    envs, bot = VectorEnv("2048", 64), bots.make("ntuple")
    envs.reset(seed=3)
    actions = np.arange(64) % 4
    grades = bot.grade(envs, actions)
    legal = envs.action_masks()[np.arange(64), actions]
    assert not legal.all()
    for slot, game in enumerate(map(envs.game, range(64))):
        found = grades.best[slot], grades.rank[slot], grades.regret[slot], grades.quality[slot]
        if legal[slot]:
            own = bot.grade(game, actions[slot])
            assert found == (own.best, own.rank, own.regret, own.quality)
        else:
            assert found == (-1, 0, np.inf, 0)
    for wrong in [0], actions - 1, actions + 1:
        with pytest.raises(ValueError, match="action"):
            bot.grade(envs, wrong)


def test_what_cannot_be_graded_is_refused():
    game = gridrules.SameGame(board=[[1, 2, 2]])
    with pytest.raises(ValueError, match="not legal"):
        bots.make("hint").grade(game, 0)
    with pytest.raises(TypeError, match="action"):
        bots.make("hint").grade(game, "left")
    with pytest.raises(ValueError, match="cannot grade"):
        bots.make("random").grade(game, 1)
