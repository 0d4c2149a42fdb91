"""What holds for every game, checked during seeded random play."""

import copy
import pickle
import random
import re

import numpy as np
import pytest

import gridrules

CLASSES = {
    "2048": gridrules.Game2048,
    "2048(rows=2,cols=5)": gridrules.Game2048,
    "samegame": gridrules.SameGame,
    "samegame(preset=standard,rows=6,cols=19)": gridrules.SameGame,
    "tetris": gridrules.Tetris,
    "tetris(preset=research)": gridrules.Tetris,
    "tetris(preset=research,rows=7,cols=4)": gridrules.Tetris,
    "tetris(preset=guideline,level=3)": gridrules.Tetris,
    "tetris(preset=guideline,rules=league,chain=6)": gridrules.Tetris,
    "crossclear": gridrules.CrossClear,
    "crossclear(rows=5,cols=4,colors=2)": gridrules.CrossClear,
}
SEED = 2**64 - 1

pytestmark = pytest.mark.parametrize("spec", CLASSES)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def play(spec):
    """Yields a copy of each state of a game with the action played there; None at the end."""
    game, rng = gridrules.make(spec, seed=SEED, episode=3), random.Random(0)
    assert not game.is_over
    while not game.is_over:
        action = rng.choice(game.legal_actions())
        yield game.clone(), action
        game.step(action)
    yield game, None


def moves(spec):
    return [(game, action) for game, action in play(spec) if action is not None]


def test_class_and_spec_make_the_same_game(spec):
    game = gridrules.make(spec, seed=SEED, episode=3)
    options = dict(re.findall(r"(\w+)=(\w+)", game.spec))
    assert type(game) is CLASSES[spec]
    assert game == gridrules.make(game.spec) == CLASSES[spec](**options)
    assert game != gridrules.make(spec, seed=1)
    assert game != game.spec
    assert (game.name, game.seed, game.episode) == (spec.split("(")[0], SEED, 3)
    assert game.spec in repr(game)


def test_mask_list_and_step_agree(spec):
    for game, _ in play(spec):
        mask = game.action_mask()
        assert (mask.dtype, mask.shape) == (np.bool_, (game.num_actions,))
        assert np.flatnonzero(mask).tolist() == game.legal_actions()
        assert game.is_over == (not mask.any())
        for action in range(game.num_actions):
            trial = game.clone()
            step = trial.step(action)
            assert step == gridrules.Step(trial.score - game.score, mask[action], trial.is_over)
            assert trial.moves == game.moves + step.legal
            assert (trial != game) == step.legal


def test_board_is_the_callers_own_array(spec):
    game = gridrules.make(spec)
    board = game.board
    assert (board.dtype, board.shape) == (np.uint8, (game.rows, game.cols))
    board[:] = 99
    assert game == gridrules.make(spec)
    assert 99 not in game.board


@pytest.mark.parametrize(
    "duplicate",
    [gridrules.Game.clone, copy.copy, copy.deepcopy, pickled, lambda g: gridrules.load(g.save())],
    ids=["clone", "copy", "deepcopy", "pickle", "load"],
)
def test_duplicate_is_equal_independent_and_continues_alike(spec, duplicate):
    for game, action in moves(spec):
        twin = duplicate(game)
        assert type(twin) is type(game)
        assert (twin, twin.save()) == (game, game.save())
        step = twin.step(action)
        assert twin != game
        assert (step, twin) == (game.step(action), game)


def test_pickle_holds_the_save_and_no_private_name(spec):
    game = gridrules.make(spec)
    assert game.save().encode() in pickle.dumps(game)
    assert b"_native" not in pickle.dumps(game)
    assert gridrules.load("\ufeff" + game.save()) == game


def test_advance_splits(spec):
    for game, _ in play(spec):
        whole = game.clone()
        assert game.advance(700) + game.advance(9_400) == whole.advance(10_100)
        assert game == whole


def test_reseed_changes_only_the_generator(spec):
    game = gridrules.make(spec, episode=5)
    position = game.position
    game.reseed(SEED)
    assert (game.seed, game.episode, game.position) == (SEED, 0, position)
    game.reseed(1, episode=2)
    assert (game.seed, game.episode) == (1, 2)


def test_outcomes_sum_to_one_and_cover_play(spec):
    for game, action in moves(spec):
        position = game.position
        assert position.legal_actions() == game.legal_actions()
        assert set(position.distinct_actions()) <= set(game.legal_actions())
        assert position.would_remove(action) == game.would_remove(action)
        after = position.afterstate(action)
        assert sum(outcome.probability for outcome in after.outcomes()) == pytest.approx(1)
        assert after.reward == game.step(action).reward
        assert game.position in {after.apply(outcome) for outcome in after.outcomes()}
        assert game.position.board.tolist() == game.board.tolist()
        assert (game.position.is_over, game.position.is_won) == (game.is_over, game.is_won)
    assert game.position.afterstate(0) is None


def test_search_values_are_hashable_immutable_and_copyable(spec):
    def search_values():
        position = gridrules.make(spec, seed=SEED, episode=3).position
        after = position.afterstate(position.legal_actions()[0])
        return [position, after, after.outcomes()[0]]

    names = ["board", "reward", "probability"]
    for value, twin, name in zip(search_values(), search_values(), names, strict=True):
        assert len({value, twin, copy.copy(value), copy.deepcopy(value)}) == 1
        with pytest.raises(AttributeError):
            setattr(value, name, 1)


def test_last_step_tells_what_happened(spec):
    fresh = gridrules.make(spec)
    assert (fresh.last_step, fresh.last_points) == (None, 0)
    for game, action in moves(spec):
        removed = game.would_remove(action)
        reward = game.step(action).reward
        last = game.last_step
        assert (last.action, last.points, last.cleared_cells) == (action, reward, removed)
        assert game.last_points == reward


def test_each_value_is_a_property(spec):
    for game, _ in play(spec):
        for name, value in game.values.items():
            if not name.startswith("last_lock_"):
                assert getattr(game, name) == value


def test_text_has_colour_only_when_asked(spec):
    game = gridrules.make(spec)
    assert str(game) == game.render()
    assert len(str(game).splitlines()) == game.rows - game.hidden_rows + 1
    assert "\x1b" not in str(game)
    assert "\x1b[48;2;{};{};{}m".format(*game.tiles()[0].fill) in game.render(color=True)


def test_replay_records_and_repeats(spec):
    replay, rng = gridrules.Replay(spec, seed=5), random.Random(1)
    game = gridrules.make(spec, seed=5)
    inputs = [("step", rng.randrange(game.num_actions)) for _ in range(60)]
    inputs[20:20] = [("advance", 1234), ("reseed", SEED, 9)]
    for name, *arguments in inputs:
        assert getattr(replay, name)(*arguments) == getattr(game, name)(*arguments)
    assert (replay.inputs, replay.game, type(replay.game)) == (inputs, game, type(game))
    assert replay.start == gridrules.make(spec, seed=5)
    loaded = gridrules.Replay.load(replay.save())
    for twin in [loaded, pickled(replay), copy.copy(replay), copy.deepcopy(replay)]:
        assert twin == replay
        twin.advance(1)
        assert twin != replay
