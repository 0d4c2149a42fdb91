"""Placements, their features and a batch's children, in every preset of Tetris."""

import pickle

import numpy as np
import pytest

import gridrules
from gridrules.vector import VectorEnv

PRESETS = ["basic", "research", "guideline", "placements"]
EDITIONS = ["2048", "samegame", "crossclear", *(f"tetris(preset={name})" for name in PRESETS)]


def with_a_gap(preset, make=gridrules.make):
    """An O over a row that lacks only its first two cells."""
    board = gridrules.make("tetris", preset=preset).board
    board[-1, 2:] = 1
    return make("tetris", preset=preset, board=board, queue="oo")


def into_the_gap(game):
    (found,) = (own for own in game.placements() if own.cells[3] == (game.rows - 1, 1))
    return found


@pytest.mark.parametrize("preset", PRESETS)
def test_a_square_has_a_place_for_each_pair_of_columns(preset):
    game = gridrules.Tetris(preset=preset, queue="oo")
    floor = game.rows - 1
    squares = [[(floor - 1, c), (floor - 1, c + 1), (floor, c), (floor, c + 1)] for c in range(9)]
    assert sorted(own.cells for own in game.placements()) == squares
    assert game.position.placements() == game.placements()
    held = [own for own in game.placements(hold=True) if own.hold]
    assert len(held) == (9 if preset in ("guideline", "placements") else 0)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_placement_has_its_rows_and_features(preset):
    game = with_a_gap(preset)
    placement = into_the_gap(game)
    assert placement.rows_cleared == 1
    # The square's top half is left. Each row then changes twice, and each column once.
    assert placement.features.tolist() == [0.5, 2, 2 * game.rows, 10, 0, 0, 0, 0]
    assert placement.features.dtype == np.float32


@pytest.mark.parametrize("preset", PRESETS)
def test_place_its_actions_and_a_replay_lock_the_same_cells(preset):
    placed, stepped = with_a_gap(preset), with_a_gap(preset)
    replay = with_a_gap(preset, gridrules.Replay)
    placement = pickle.loads(pickle.dumps(into_the_gap(placed)))
    assert placed.place(placement).legal
    assert all(stepped.step(action).legal for action in placement.actions)
    replay.place((placement.cells, "none", False))
    for game in (placed, stepped, gridrules.Replay.load(replay.save()).game):
        assert np.argwhere(game.board).tolist() == [[game.rows - 1, 0], [game.rows - 1, 1]]
    if preset in ("research", "placements"):
        assert placement.actions == [placement.action]
        assert replay.inputs == [("step", placement.action)]


def test_a_placement_above_the_board_is_recorded_and_played_again():
    board = gridrules.Tetris().board
    board[3:, :9] = 1
    replay = gridrules.Replay("tetris", board=board, queue="ii")
    placement = min(replay.game.placements(), key=lambda own: own.cells)
    assert placement.cells[0][0] == -1
    replay.place(placement)
    game, ((_, recorded),) = replay.start, replay.inputs
    assert recorded == (placement.cells, "none", False)
    game.place(recorded)
    assert game == replay.game


def test_the_keys_of_the_preset_placements_are_those_of_guideline():
    game = with_a_gap("placements")
    keyed = game.to_preset("guideline")
    for key in into_the_gap(game).keys:
        keyed.step(key)
    assert (keyed.lines, keyed.last_lock.rows, game.lines) == (1, 1, 0)
    assert keyed.to_preset("placements").num_actions == 2 * 4 * 24 * 10


@pytest.mark.parametrize(("start", "end"), [("basic", "guideline"), ("guideline", "research")])
def test_only_the_modern_presets_convert(start, end):
    with pytest.raises(ValueError, match=r"guideline \w+ placements"):
        gridrules.Tetris(preset=start).to_preset(end)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_bot_chooses_one_of_the_placements(preset):
    game = with_a_gap(preset)
    placement = gridrules.bots.make("hint").placement(game)
    assert placement in game.placements(hold=True)
    assert all(game.step(action).legal for action in placement.actions)
    assert [divmod(cell, game.cols) for cell in game.last_step.locked] == placement.cells
    assert gridrules.bots.make("random").placement(game.position) in game.placements(hold=True)


def test_only_tetris_has_placements():
    position = gridrules.make("2048").position
    for call in (position.placements, lambda: gridrules.bots.make("random").placement(position)):
        with pytest.raises(ValueError, match="placements are for tetris, not 2048"):
            call()


@pytest.mark.parametrize("spec", EDITIONS)
def test_a_state_is_what_the_model_takes(spec):
    model, position = gridrules.Model(spec), gridrules.make(spec, seed=3).position
    assert (position.state is None) == (not model.state_names)
    assert model.position(position.board, state=position.state) == position
    action = position.distinct_actions()[0]
    states = None if position.state is None else [position.state]
    children = model.children([position.board], states=states)
    expected = None if states is None else children.states[children.actions == action][0]
    np.testing.assert_array_equal(position.afterstate(action).state, expected)


@pytest.mark.parametrize("spec", EDITIONS)
def test_a_batchs_children_are_its_legal_moves(spec):
    envs = VectorEnv(spec, 3)
    envs.reset(seed=1)
    bare, full = envs.children(), envs.children(boards=True)
    positions = [envs.game(slot).position for slot in range(3)]
    moves = [(slot, a) for slot, own in enumerate(positions) for a in own.distinct_actions()]
    after = [positions[slot].afterstate(action) for slot, action in moves]
    assert list(zip(bare.parents, bare.actions, strict=True)) == moves
    assert bare.rewards.tolist() == [own.reward for own in after]
    assert (bare.boards, bare.states) == (None, None)
    np.testing.assert_array_equal(full.boards, [own.board for own in after])
    has_features = "research" in spec or "placements" in spec
    assert (bare.features is not None, bare.rows_cleared is not None) == (has_features,) * 2


@pytest.mark.parametrize("preset", ["research", "placements"])
def test_children_have_the_features_of_their_placements(preset):
    game = with_a_gap(preset)
    envs = VectorEnv("tetris", 1, preset=preset, board=game.board, queue="oo")
    envs.reset(seed=0)
    model = gridrules.Model("tetris", preset=preset, queue="oo")
    placements = sorted(game.placements(hold=True), key=lambda own: own.action)
    for children in (envs.children(), model.children([game.board], states=[game.position.state])):
        assert children.actions.tolist() == [own.action for own in placements]
        assert children.rows_cleared.tolist() == [own.rows_cleared for own in placements]
        np.testing.assert_array_equal(children.features, [own.features for own in placements])


def test_a_placement_is_restored_from_the_arguments_that_old_pickles_hold():
    position, cells = with_a_gap("guideline").position, [(38, 0), (38, 1), (39, 0), (39, 1)]
    placement = gridrules.Placement._restore(position, (cells, "none", False))
    assert (placement.cells, placement.rows_cleared) == (cells, 1)


def test_children_from_before_features_open():
    children = object.__new__(gridrules.Children)
    children.__setstate__([[0], [1], [[[2]]], None, [4.0]])
    assert (children.rewards, children.rows_cleared, children.features) == ([4.0], None, None)
