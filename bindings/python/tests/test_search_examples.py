"""The two examples of "Search and learning" learn and search."""

import runpy
from pathlib import Path

import gridrules

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_learning_beats_the_network_that_it_starts_from():
    example = runpy.run_path(str(EXAMPLES / "td_2048.py"))
    weights = example["train"](steps=600)
    assert example["scores"](weights, 200).mean() > 1.2 * example["scores"](0 * weights, 200).mean()


def best_score(position):
    afterstates = map(position.afterstate, position.distinct_actions())
    ways = [one.reward + best_score(one.apply(one.outcomes()[0])) for one in afterstates]
    return max(ways, default=0)


def test_a_beam_that_holds_every_board_finds_the_best_game():
    search = runpy.run_path(str(EXAMPLES / "search_samegame.py"))["search"]
    for seed in range(5):
        game = gridrules.make("samegame", preset="standard", rows=4, cols=4, colors=3, seed=seed)
        best, start = best_score(game.position), game.score
        for action in search(game, width=1000, rollouts=1):
            assert game.step(action).legal
        assert game.is_over
        assert game.score - start == best
