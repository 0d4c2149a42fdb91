"""What the binding adds to a game in words. The core's tests cover the texts themselves."""

import pytest

import gridrules


def test_an_answer_is_any_str():
    game = gridrules.make("2048")
    assert game.parse_action("cut within a character \ud83d <move>Down</move>") == game.DOWN
    with pytest.raises(TypeError, match="answer"):
        game.parse_action(b"up")
    with pytest.raises(ValueError, match="expected left, up, right or down"):
        game.parse_action("jump")


def test_an_action_out_of_range_is_refused_as_step_refuses_it():
    game = gridrules.Game2048(board=[[1, 0], [2, 0]])
    assert [game.why_illegal(action) is None for action in range(4)] == [False, False, True, False]
    with pytest.raises(ValueError, match="out of range"):
        game.why_illegal(4)


def test_the_labelled_picture_has_no_colour():
    with pytest.raises(ValueError, match="not both"):
        gridrules.make("2048").render(color=True, labels=True)
