"""2048 at other odds of a 4: whatever holds or plays a game keeps them."""

import json
import pickle

import pytest

import gridrules
from gridrules import Game2048, Replay, bots

PERCENTS = [0, 1, 10, 25, 50, 99, 100]


@pytest.mark.parametrize("percent", PERCENTS)
def test_pickles_and_saves_keep_the_odds(percent):
    game = Game2048(seed=7, four_percent=percent)
    after = game.position.afterstate(game.legal_actions()[0])
    for kept in [game.position, after]:
        assert pickle.loads(pickle.dumps(kept)) == kept
    assert gridrules.load(game.save()).position == game.position
    fours = sum(outcome.probability for outcome in after.outcomes() if outcome.value == 2)
    assert fours == pytest.approx(percent / 100)


def test_naming_the_usual_odds_changes_no_save():
    assert Game2048(seed=7, four_percent=10).save() == Game2048(seed=7).save()


def test_a_replay_at_kinder_odds_is_not_verified():
    replay = Replay("2048", seed=7, four_percent=100)
    for action in range(4):
        replay.step(action)
    assert Replay.verify(replay.save(), "2048(seed=7,four_percent=100)") == replay
    for spec in ["2048(seed=7)", "2048(seed=7,four_percent=99)"]:
        with pytest.raises(ValueError, match="four_percent"):
            Replay.verify(replay.save(), spec)


def test_a_save_with_no_fours_grows_by_twos():
    def grown(percent):
        save = json.loads(Game2048(board=[[40, 40], [40, 40]], four_percent=percent).save())
        save["state"] |= {"position": {"board": [[42, 2], [0, 0]]}, "moves": 1}
        return json.dumps(save)

    assert gridrules.load(grown(1)).moves == 1
    with pytest.raises(ValueError, match="tiles this large"):
        gridrules.load(grown(0))


@pytest.mark.parametrize("percent", [-1, 101, 2.5])
def test_other_odds_are_refused(percent):
    with pytest.raises((ValueError, TypeError), match="four_percent"):
        Game2048(four_percent=percent)
    with pytest.raises((ValueError, TypeError), match="four_percent"):
        bots.Trainer("coherence", four_percent=percent)


@pytest.mark.parametrize(
    ("percent", "words"),
    [(0, "always a 2."), (10, "one time in ten a 4"), (25, "25 times in 100"), (100, "always a 4")],
)
def test_the_rules_text_has_the_odds(percent, words):
    assert words in Game2048(four_percent=percent).rules_text()


@pytest.mark.parametrize("percent", PERCENTS)
@pytest.mark.parametrize(
    ("name", "top"), [("expectimax", 7), ("expectimax", 16), ("ntuple", 7), ("ntuple", 15)]
)
def test_a_search_weighs_each_tile_by_its_odds(name, top, percent):
    board = [[top, 5, 4, 3], [1, 2, 3, 0], [2, 1, 0, 0], [0, 2, 0, 0]]
    position = Game2048(board=board, four_percent=percent).position
    shallow, deep = bots.make(name, depth=1), bots.make(name, depth=2, cutoff=1e-6)
    after = position.afterstate(Game2048.RIGHT)
    expected = sum(
        outcome.probability * shallow.values(after.apply(outcome)).max()
        for outcome in after.outcomes()
    )
    assert deep.values(position)[Game2048.RIGHT] == pytest.approx(expected, rel=1e-5)
