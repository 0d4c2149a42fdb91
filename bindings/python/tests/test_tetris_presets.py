"""What `research` and `guideline` add, on cases worked out from docs/rules.md and tetris.md."""

import copy
import itertools

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import gridrules
from gridrules import Lock, Tetris

I_PIECE, L_PIECE, T_PIECE, O_PIECE = 0, 1, 3, 6


def dealt(piece, preset, *bottom_rows, rows=40):
    """The first game that starts with that piece, on a board that ends with those rows."""
    board = np.zeros((rows, len(bottom_rows[0])), int)
    board[-len(bottom_rows) :] = [[int(cell == "X") for cell in row] for row in bottom_rows]
    games = (Tetris(preset=preset, seed=seed, board=board) for seed in itertools.count())
    return next(game for game in games if game.piece == piece)


def t_slot():
    return dealt(T_PIECE, "guideline", "XXXX......", "XXX...XXXX", "XXXX.XXXXX")


def play(game, keys):
    assert all(game.step(key).legal for key in keys)


def make_vec(num_envs, **keywords):
    return gymnasium.make_vec("gridrules/Tetris-v0", num_envs=num_envs, **keywords)


def test_guideline_queue_hold_and_actions():
    # Seed 0's first words, 804192318 and 3594542985, take L and then O from the bag.
    game = Tetris(preset="guideline", level=3)
    assert (game.piece, game.piece_queue[0], game.held_piece) == (L_PIECE, O_PIECE, None)
    assert len({game.piece, *game.piece_queue}) == 6
    assert (game.lines, game.level, game.combo, game.last_lock) == (0, 3, 0, None)
    assert (game.hidden_rows, game.can_hold is True, game.back_to_back is False) == (18, True, True)
    play(game, [Tetris.ROTATE_CLOCKWISE, Tetris.SOFT_DROP])
    assert (game.piece_cells, game.score) == ([(20, 4), (21, 4), (22, 4), (22, 5)], 1)
    play(game, [Tetris.HOLD])
    assert (game.piece, game.held_piece, game.can_hold) == (O_PIECE, L_PIECE, False)


def test_a_t_spin_double():
    game = t_slot()
    slot = [(38, 3), (38, 4), (38, 5), (39, 4)]
    [placement] = [each for each in game.placements() if each.cells == slot]
    assert placement.spin == "full"
    play(game, placement.keys)
    assert game.last_lock == Lock(rows=2, spin="full", back_to_back=False, perfect=False, attack=4)
    assert (game.last_points, game.lines, game.combo, game.back_to_back) == (1200, 2, 1, True)


def test_a_perfect_clear():
    game = dealt(I_PIECE, "guideline", "XXX....XXX")
    play(game, [Tetris.DROP])
    assert game.last_lock == Lock(rows=1, spin="none", back_to_back=False, perfect=True, attack=10)


def test_keys_play_each_placement_even_if_read_after_the_game_has_ended():
    game = t_slot()
    start, placements = game.clone(), game.placements()
    game.advance(2**64 - 1)
    assert (game.is_over, game.placements()) == (True, [])
    assert {placement.spin for placement in placements} == {"none", "mini", "full"}
    for placement in placements:
        trial = start.clone()
        play(trial, placement.keys)
        assert [divmod(cell, 10) for cell in trial.last_step.locked] == placement.cells
        assert trial.last_lock.spin == placement.spin


def test_placements_are_values():
    game = Tetris(preset="guideline")
    placements = game.placements()
    play(game, [Tetris.LEFT])
    # An L has two shapes that fit in 8 columns and two that fit in 9.
    assert len({*placements, *game.placements(), *copy.deepcopy(placements)}) == 34
    with pytest.raises(AttributeError):
        placements[0].spin = "full"


def test_features_have_their_names():
    game = dealt(O_PIECE, "research", "XXX...", ".X..X.", "XX..XX", rows=5)
    after = game.afterstates()
    index = after.actions.tolist().index(3)
    # ......
    # ...OO.
    # XXXOO.
    # .X..X.
    # XX..XX
    assert (after.boards[index] == O_PIECE + 1).nonzero()[0].tolist() == [1, 1, 2, 2]
    assert dict(zip(gridrules.FEATURE_NAMES, after.features[index], strict=True)) == {
        "landing_height": 2.5,
        "eroded_cells": 0,
        "row_transitions": 2 + 4 + 2 + 6 + 2,
        "column_transitions": 3 + 1 + 3 + 3 + 1 + 1,
        "holes": 5,
        "cumulative_wells": 1 + 3 + 2 + 1,
        "hole_depth": 1 + 1 + 2,
        "rows_with_holes": 2,
    }


@pytest.mark.parametrize(("rows", "cols"), [(20, 10), (8, 4), (32, 16)])
def test_afterstates_are_what_steps_give(rows, cols):
    game = Tetris(preset="research", rows=rows, cols=cols)
    for _ in range(50):
        after = game.afterstates()
        assert after.actions.tolist() == game.legal_actions()
        assert after.boards.shape == (len(after.actions), rows, cols)
        for index, action in enumerate(after.actions):
            trial = game.clone()
            assert trial.step(action).reward == after.rows_cleared[index]
            assert np.array_equal(trial.board, after.boards[index])
        if not game.is_over:
            game.step(after.actions[after.features.sum(axis=1).argmin()])
    assert game.score > 0


def test_a_batchs_afterstates_are_its_games():
    options = {"preset": "research", "rows": 6, "cols": 5}
    envs = make_vec(32, **options)
    envs.reset(seed=3)
    games = [Tetris(seed=3, episode=episode, **options) for episode in envs.episodes]
    for _ in range(5):
        padded, light = envs.afterstates(boards=True), envs.afterstates()
        assert light.boards is None
        assert np.array_equal(light.features, padded.features)
        for slot, game in enumerate(games):
            legal, alone = padded.legal[slot], game.afterstates()
            assert np.array_equal(legal, game.action_mask())
            for name in ["boards", "rows_cleared", "features"]:
                ours, expected = getattr(padded, name)[slot], getattr(alone, name)
                np.testing.assert_array_equal(ours[legal], expected, strict=True)
                assert not ours[~legal].any()
        actions = envs.random_actions()
        envs.step(actions)
        for slot, episode in enumerate(envs.episodes):
            if episode == games[slot].episode:
                games[slot].step(actions[slot])
            else:
                games[slot] = Tetris(seed=3, episode=episode, **options)
    assert envs.episodes.tolist() != [slot << 32 for slot in range(32)]


def test_the_state_beside_the_board():
    research, _ = make_vec(1, preset="research").reset(seed=0)
    assert research["state"].tolist() == [[L_PIECE]]
    guideline, _ = make_vec(1, preset="guideline", level=4).reset(seed=0)
    queue = Tetris(preset="guideline").piece_queue
    [in_bag] = set(range(7)) - {L_PIECE, *queue}
    expected = [L_PIECE, 0, 19 + 2, 3 + 2, 0, *queue, 7, 1, 1 << in_bag, 0, 0, 4, 0]
    assert guideline["state"].tolist() == [expected]


@pytest.mark.parametrize(
    ("preset", "name"),
    [
        ("basic", "piece_queue"),
        ("basic", "can_hold"),
        ("basic", "last_lock"),
        ("research", "next_piece"),
        ("guideline", "piece_shape"),
    ],
)
def test_a_property_that_the_preset_lacks(preset, name):
    with pytest.raises(AttributeError, match=f"preset={preset}.* has no {name}"):
        getattr(Tetris(preset=preset), name)


def test_a_call_that_the_preset_lacks():
    envs = make_vec(2)
    with pytest.raises(ResetNeeded):
        envs.afterstates()
    envs.reset()
    assert envs.afterstates().features is None
    with pytest.raises(ValueError, match='needs Tetris with preset="research"'):
        Tetris(preset="guideline").afterstates()
