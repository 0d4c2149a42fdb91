"""Boards and games that the caller puts into environments."""

import json
import pickle

import gymnasium
import numpy as np
import pytest

import gridrules
from gridrules.vector import VectorEnv

BOARD = np.array([[11, 10, 9, 8], [4, 5, 6, 7], [3, 2, 1, 1], [0, 0, 0, 0]])
STUCK = np.indices((4, 4)).sum(axis=0) % 2 + 1
SPECS = ["2048", "samegame", "tetris", "tetris(preset=research)", "tetris(preset=guideline)"]
SPECS += ["tetris(preset=guideline,rules=league,chain=6)"]
each_spec = pytest.mark.parametrize("spec", [*SPECS, "crossclear"])


def started(spec="2048", slots=4, **keywords):
    envs = VectorEnv(spec, slots, **keywords)
    envs.reset(seed=1)
    return envs


def games(envs):
    return [envs.game(slot) for slot in range(envs.num_envs)]


def test_one_environment_starts_on_a_board_once():
    env = gymnasium.make("gridrules/2048-v0")
    board, info = env.reset(seed=7, options={"board": BOARD.tolist()})
    assert np.array_equal(board, BOARD)
    assert info["action_mask"].tolist() == [True, False, True, True]
    game = gridrules.make("2048", seed=7, board=BOARD)
    game.step(0)
    assert np.array_equal(env.step(0)[0], game.board)
    assert np.array_equal(env.reset()[0], gridrules.make("2048", seed=7, episode=1).board)


@pytest.mark.parametrize("boards", [[BOARD, BOARD.T], [STUCK, BOARD, STUCK, BOARD.T]])
def test_boards_go_to_the_slots_that_the_mask_flags(boards):
    envs = started()
    before = envs.observe()[0]
    flags = np.array([False, True, False, True])
    after, _ = envs.reset(options={"boards": boards, "reset_mask": flags})
    assert np.array_equal(after, [before[0], BOARD, before[2], BOARD.T])


@each_spec
def test_a_slot_plays_a_given_game_and_then_its_own_deals(spec):
    envs, plain, game = started(spec), started(spec), gridrules.make(spec, seed=99)
    game.step(game.legal_actions()[0])
    envs.set_game(2, game)
    envs = pickle.loads(pickle.dumps(envs))
    actions = envs.random_actions()
    envs.step(actions)
    game.step(actions[2])
    # A slot keeps no last step.
    assert json.loads(envs.game(2).save())["state"] == json.loads(game.save())["state"]
    envs.reset()
    plain.reset()
    assert games(envs) == games(plain)


@each_spec
def test_copies_are_read_before_they_are_written(spec):
    envs, plain = started(spec), started(spec)
    first, second, _, last = games(envs)
    envs.copy_slots([0, 1, 1], np.array([1, 0, 2]))
    assert games(envs) == [second, first, second, last]
    envs.copy_slots([3], [0], seeds=[2**64 - 1])
    last.reseed(2**64 - 1)
    assert envs.game(0) == last
    envs.reset()
    plain.reset()
    assert games(envs) == games(plain)


def highest(exponent):
    board = BOARD.copy()
    board[0, :2] = exponent
    return board


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda envs: envs.reset(options={"boards": [BOARD] * 3}), r"\(4, 4, 4\)"),
        (lambda envs: envs.reset(options={"boards": [BOARD] * 3 + [STUCK]}), "slot 3.*over"),
        (lambda envs: envs.reset(seed=5, options={"board": highest(17)}), "max_cell=18"),
        (lambda envs: envs.reset(options={"board": -BOARD}), "-11"),
        (lambda envs: envs.reset(options={"board": BOARD, "boards": [BOARD] * 4}), "not both"),
        (lambda envs: envs.set_game(0, gridrules.make("2048", rows=5)), "rows=5"),
        (lambda envs: envs.set_game(0, gridrules.make("tetris")), "tetris"),
        (lambda envs: envs.set_game(0, gridrules.make("2048", board=highest(17))), "max_cell"),
        (lambda envs: envs.set_game(4, gridrules.make("2048")), "slot"),
        (lambda envs: envs.copy_slots([0, 1], [2, 2]), "slot 2"),
        (lambda envs: envs.copy_slots([0, 1], [2, 4]), "slot"),
        (lambda envs: envs.copy_slots([0, 1], [2, 3], seeds=[1]), "seeds"),
    ],
)
def test_what_is_refused_changes_nothing(call, message):
    envs = started()
    before = games(envs)
    with pytest.raises(ValueError, match=message):
        call(envs)
    assert games(envs) == before


def test_the_largest_ordinary_board_needs_no_max_cell():
    snake = np.arange(17, 1, -1).reshape(4, 4)
    snake[3, 3] = 0
    assert (2**snake)[snake > 0].sum() < 2**18
    envs = started()
    assert envs.observation_space.contains(envs.reset(options={"board": snake})[0])


@pytest.mark.parametrize("one_hot", [False, True])
def test_max_cell_widens_the_space(one_hot):
    envs = pickle.loads(pickle.dumps(started(max_cell=18, one_hot=one_hot)))
    envs.reset(options={"board": highest(17)})
    merged = envs.step([0] * 4)[0]
    assert envs.observation_space.contains(merged)
    assert merged[0, 18, 0, 0] == 1 if one_hot else merged[0, 0, 0] == 18


def test_a_cell_that_is_no_byte_is_named_as_the_caller_gave_it():
    boards = np.stack([BOARD] * 4)
    boards[3, 1, 1] = -1
    mask = np.array([False, False, True, True])
    with pytest.raises(ValueError, match=r"^boards\[3\] holds -1"):
        started().reset(options={"boards": boards, "reset_mask": mask})
    with pytest.raises(ValueError, match=r"^board holds 256"):
        started().reset(options={"board": BOARD + 245})


def test_a_list_of_seeds_may_lie_on_both_sides_of_two_to_the_63():
    envs, seeds = started(), [1, 2**64 - 1]
    envs.copy_slots([0, 0], [1, 2], seeds=seeds)
    assert envs.seeds.tolist()[1:3] == seeds
    dealt = [gridrules.make("2048", seed=seed).board for seed in seeds]
    assert np.array_equal(gridrules.Model("2048").deal(seeds).boards, dealt)
    with pytest.raises(TypeError, match="seeds must be integers"):
        envs.copy_slots([0, 0], [1, 2], seeds=[1.0, 2**63])
