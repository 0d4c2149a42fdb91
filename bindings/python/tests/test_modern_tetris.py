"""Own positions, placements as moves, garbage and matches."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import gridrules
from gridrules import bots

WELL = [[0] + [9] * 9] * 5
TETRIS = ([(row, 0) for row in range(36, 40)], "none", True)


def guideline(**options):
    return gridrules.make("tetris", preset="guideline", **options)


def test_a_position_of_ones_own():
    game = guideline(board=WELL, queue="TOL", hold="I", combo=2, back_to_back=np.True_)
    assert (game.piece, game.piece_queue[:2], game.held_piece) == (3, [6, 1], 0)
    assert gridrules.load(game.save()) == game
    assert game.place(TETRIS) == gridrules.Step(1200 + 100, legal=True, is_over=False)
    assert (game.last_lock.attack, game.attack, game.combo, game.moves) == (6, 6, 3, 1)
    assert game.last_lock == gridrules.Lock(4, "none", back_to_back=True, perfect=False, attack=6)
    assert game.last_lock != gridrules.Lock(4, "none", back_to_back=True, perfect=False, attack=4)
    assert pickle.loads(pickle.dumps(game.position)) == game.position


@pytest.mark.parametrize(
    "options", [{"queue": 5}, {"queue": ["T"]}, {"half_turns": 1}, {"combo": True}, {"hold": 3}]
)
def test_an_option_of_the_wrong_type_is_named(options):
    with pytest.raises(TypeError, match=next(iter(options))):
        guideline(**options)


def test_placements_with_hold_are_played_by_their_keys_too():
    game = guideline(queue="OI", kicks="srs+", half_turns=True)
    placements = game.placements(hold=True)
    assert [(own.hold, own.piece) for own in placements] == [(False, 6)] * 9 + [(True, 0)] * 17
    assert len(set(placements)) == 26
    for placement in placements:
        placed, keyed = game.clone(), game.clone()
        placed.place(placement)
        for key in placement.keys:
            keyed.step(key)
        assert placed.position == keyed.position


@pytest.mark.parametrize(
    ("placement", "error", "cause"),
    [
        (guideline(queue="O").placements()[0], ValueError, "no such placement"),
        ((TETRIS[0], "full", True), ValueError, "with a full spin"),
        ((TETRIS[0], "big", True), ValueError, "spin must be"),
        (([(36, -1)] * 4, "none", True), ValueError, "no such placement"),
        (([(36, 300)] * 4, "none", True), ValueError, "col 300 is out of range"),
        ((TETRIS[0][:3], "none", True), TypeError, "placement must be"),
        (7, TypeError, "placement must be"),
    ],
)
def test_a_placement_that_is_refused_changes_nothing(placement, error, cause):
    game = guideline(board=WELL, queue="TI")
    before = game.clone()
    with pytest.raises(error, match=cause):
        game.place(placement)
    assert game == before


def test_a_replays_inputs_play_again():
    replay = gridrules.Replay("tetris", preset="guideline", board=WELL, hold="I")
    replay.place(TETRIS)
    replay.add_garbage(2, 7)
    loaded = gridrules.Replay.load(replay.save(), strict=True)
    assert loaded.inputs == [("place", TETRIS), ("add_garbage", 2, 7)]
    game = loaded.start
    for method, *arguments in loaded.inputs:
        getattr(game, method)(*arguments)
    assert game == replay.game
    assert game.board[-3:].tolist() == [WELL[0], *[[9] * 7 + [0, 9, 9]] * 2]


def test_the_placement_environment():
    env = gymnasium.make("gridrules/TetrisPlacements-v0", board=WELL, queue="TI", reward="attack")
    check_env(env.unwrapped, skip_render_check=True)
    _, info = env.reset(seed=1)
    assert (env.action_space.n, info["action_mask"].sum()) == (1920, 34 + 17)
    assert env.step(((4 + 1) * 24 + 36 - 16) * 10)[1] == 4


def test_a_batch_of_placements_has_afterstates_with_features():
    envs = gymnasium.make_vec("gridrules/TetrisPlacements-v0", num_envs=8, board=WELL)
    envs.reset(seed=1)
    for _ in range(5):
        envs.step(envs.random_actions())
    after, now = envs.afterstates(boards=True), envs.positions()
    modelled = gridrules.Model("tetris(preset=placements)").afterstates(
        now.boards, states=now.states
    )
    for name in ("legal", "boards", "states", "rewards"):
        assert np.array_equal(getattr(after, name), getattr(modelled, name))
    filled = after.boards[after.legal] > 0
    holes = (np.maximum.accumulate(filled, axis=1) & ~filled).sum(axis=(1, 2))
    assert np.array_equal(
        after.features[after.legal][:, gridrules.FEATURE_NAMES.index("holes")], holes
    )
    before = (now.boards > 0).sum(axis=(1, 2))[after.legal.nonzero()[0]]
    assert np.array_equal(
        10 * after.rows_cleared[after.legal], before + 4 - filled.sum(axis=(1, 2))
    )


def test_place_plays_the_action_in_the_preset_placements():
    game = gridrules.make("tetris", preset="placements", board=WELL, hold="I", reward="rows")
    assert game.place(TETRIS).reward == 4
    game.add_garbage(1, 3)
    assert game.board[-1].tolist() == [9, 9, 9, 0, 9, 9, 9, 9, 9, 9]


def test_a_match():
    versus = gridrules.Versus(board=WELL, queue="OT", hold="I", max_turns=2)
    square = versus.games[1].placements()[0]
    with pytest.raises(ValueError, match="player 1: action 0 is not legal"):
        versus.step(TETRIS, 0)
    assert versus.step(TETRIS, square.action) == (4, 0)
    ([], [(rows, hole)]) = versus.waiting
    assert rows == 4
    twin = copy.copy(versus)
    versus.step(
        *map(bots.make("stacker").placement, [versus.games[0]]), versus.games[1].placements()[0]
    )
    assert versus.games[1].board[-4:, hole].tolist() == [0] * 4
    assert (versus.is_over, versus.winner, twin.turns) == (True, None, 1)
    assert pickle.loads(pickle.dumps(versus)) == versus
    again = versus.start
    for turn in versus.inputs:
        again.step(*turn)
    assert again == versus


def test_the_preset_placements_lists_and_plays_only_the_best_spin():
    game = gridrules.Tetris(preset="placements", queue="T", board=[[0] + [9] * 9])
    cells = [(37, 0), (38, 0), (38, 1), (39, 0)]
    assert [own.spin for own in game.placements() if own.cells == cells] == ["mini"]
    with pytest.raises(ValueError, match="only the best spin"):
        game.place((cells, "none", False))


def test_a_placement_pickles_with_its_keys():
    placement = guideline(seed=7).placements(hold=True)[-1]
    again = pickle.loads(pickle.dumps(placement))
    assert (again, again.keys) == (placement, placement.keys)


@pytest.mark.parametrize("preset", ["basic", "guideline", "placements"])
def test_a_reset_stands_a_short_board_on_the_floor(preset):
    envs = gymnasium.make_vec("gridrules/Tetris-v0", num_envs=2, preset=preset, max_cell=9)
    for options in [{"board": WELL}, {"boards": [WELL] * 2}]:
        envs.reset(seed=1, options=options)
        assert envs.game(1).board[-6:].tolist() == [[0] * 10, *WELL]
    with pytest.raises(ValueError, match="must have the shape"):
        gymnasium.make("gridrules/Tetris-v0", preset="research").reset(options={"board": WELL})
