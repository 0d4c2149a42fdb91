"""Perfect clears from Python. The Rust tests check the search."""

import pickle

import pytest

import gridrules
from gridrules.bots import perfect_clear_chance, perfect_clears

# Two like pieces fill this: two of I, L, J or O.
WELL = "____XXXXXX\n____XXXXXX"


@pytest.mark.parametrize("preset", ["guideline", "placements"])
def test_a_solution_plays_by_its_placements_or_its_actions(preset):
    game = gridrules.make("tetris", preset=preset, queue="SZOTLIJTOIL")
    solutions = perfect_clears(game.position, limit=5, threads=2)
    assert len(solutions) == 5
    assert pickle.loads(pickle.dumps(solutions)) == solutions
    for solution in solutions:
        placed, stepped = game.clone(), game.clone()
        for placement in solution:
            placed.place(placement)
            assert all(stepped.step(action).legal for action in placement.actions)
        assert (placed.lines, placed.board.any(), stepped.board.any()) == (4, False, False)


def test_hold_and_the_known_pieces_limit_the_search():
    game = gridrules.read_game(WELL, "tetris(preset=guideline,queue=OTO)")
    assert len(perfect_clears(game, 2, None, known_pieces=3)) == 1
    assert perfect_clears(game, 2, known_pieces=2) == perfect_clears(game, 2, hold=False) == []


def test_a_chance_lists_its_failures_on_request():
    game = gridrules.read_game(WELL, "tetris(preset=guideline)")
    chance = perfect_clear_chance(game, "*,*", hold=False, failures=True)
    assert (chance.solved, chance.total, len(chance.failures)) == (4, 49, 45)
    assert not {"II", "LL", "JJ", "OO"} & set(chance.failures)
    assert perfect_clear_chance(game, "*,*").failures is None


def test_bad_arguments_name_their_cause():
    game = gridrules.make("tetris", preset="guideline")
    with pytest.raises(ValueError, match="10,000,000 queues"):
        perfect_clear_chance(game, "*!,*!")
    with pytest.raises(TypeError, match="pattern"):
        perfect_clear_chance(game, 7)
    with pytest.raises(ValueError, match="rows"):
        perfect_clears(game, rows=0)
    with pytest.raises(ValueError, match="guideline and placements"):
        perfect_clears(gridrules.make("2048"))
