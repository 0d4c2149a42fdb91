"""Opening a text of any kind, and a replay's beginnings."""

import pytest

import gridrules


@pytest.mark.parametrize(
    "stored", [gridrules.Tetris(seed=7), gridrules.Replay("2048", seed=7), gridrules.Versus(seed=7)]
)
def test_a_document_opens_as_what_was_saved(stored):
    opened = gridrules.open_document("\ufeff" + stored.save())
    assert (type(opened), opened) == (type(stored), stored)


def test_any_other_text_is_a_position_of_the_named_game():
    assert gridrules.open_document("2 4\n0 8", "2048").board.tolist() == [[1, 2], [0, 3]]
    exponents = gridrules.open_document("2 4\n0 8", "2048", cells="exponents")
    assert exponents.board.tolist() == [[2, 4], [0, 8]]
    with pytest.raises(ValueError, match="needs its game's name"):
        gridrules.open_document("2 4\n0 8")


def test_up_to_gives_a_replay_of_the_first_inputs():
    replay, game = gridrules.Replay("tetris", seed=7), gridrules.Tetris(seed=7)
    actions = [game.LEFT, game.DROP, game.RIGHT]
    for action in actions:
        replay.step(action)
    for count, action in enumerate(actions):
        start = replay.up_to(count)
        assert (start.inputs, start.game) == (replay.inputs[:count], game)
        game.step(action)
    assert replay.up_to(3) == replay
    with pytest.raises(ValueError, match="from 0 to 3, not 4"):
        replay.up_to(4)
