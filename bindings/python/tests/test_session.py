"""A session and a bot's advice, as a front end uses them."""

import copy
import pickle

import numpy as np
import pytest

import gridrules
from gridrules import Replay, Session, Tetris, bots

AIMED = ["tetris(preset=research)", "tetris(preset=placements)"]
TETRIS = ["tetris", "tetris(preset=guideline)", *AIMED]
SPECS = ["2048", "samegame(rows=5,cols=5,colors=3)", "crossclear(rows=6,cols=6,colors=3)", *TETRIS]


def follow_a_hint(session):
    actions = bots.make("hint").next_move(session)
    session.suggest(actions)
    assert session.hint.actions == actions
    assert not session.is_running
    assert [session.step(action) for action in actions] == [False] * (len(actions) - 1) + [True]
    assert session.hint is None


@pytest.mark.parametrize("spec", SPECS)
def test_undo_and_redo_retrace_the_moves(spec):
    session = Session(spec, seed=7)
    games = [gridrules.make(spec, seed=7)]
    for _ in range(2):
        follow_a_hint(session)
        games.append(session.game)
    assert Replay.load(session.replay().save()).game == games[2] != games[1]
    for own in session, Session.resume(session.replay()), copy.deepcopy(session):
        assert [(own.undo(), own.game) for _ in range(2)] == [(True, games[1]), (True, games[0])]
        assert (own.undo(), own.undos, own.redos, own.replay().inputs) == (False, 0, 2, [])
        assert [(own.redo(), own.game) for _ in range(2)] == [(True, games[1]), (True, games[2])]
        assert not own.redo()


def test_a_copy_and_a_resumed_game_are_independent():
    game = Tetris()
    session = Session.resume(game)
    twin = copy.copy(session)
    assert session.press("go")
    assert twin.game == game == Tetris() != session.game
    with pytest.raises(ValueError, match="earlier moves"):
        session.replay()


def test_a_pause_ignores_everything():
    session = Session("tetris")
    session.set_paused(True)
    assert not any([session.press("go"), session.step(Tetris.DROP), session.advance(10**5)])
    assert (session.is_paused, session.is_running, session.game) == (True, False, Tetris())
    session.set_paused(False)
    assert session.advance(10**5)


def test_the_clock_waits_for_a_control():
    session = Session("tetris")
    session.wait()
    session.advance(5000)
    assert (session.is_waiting, session.game) == (True, Tetris())
    session.press("left")
    session.advance(5000)
    assert session.replay().inputs == [("step", Tetris.LEFT), ("advance", 5000)]
    session.suggest(bots.make("hint").next_move(session))
    session.drop_hint()
    assert (session.hint, session.is_waiting) == (None, True)


def test_a_held_control_repeats_until_it_is_released():
    session = Session("samegame", rows=1, cols=20, colors=1)
    session.set_repeat(100, 10)
    session.point_at(0)
    session.hold_down("right")
    cursors = [(session.advance(ms), session.cursor)[1] for ms in (99, 1, 30)]
    assert cursors == [1, 2, 5]
    session.release("right")
    session.advance(100)
    assert session.cursor == 5


@pytest.mark.parametrize("spec", AIMED)
def test_go_plays_what_is_aimed(spec):
    session = Session(spec)
    start = session.aimed
    session.press("left")
    aimed, twin = session.aimed, copy.copy(session)
    assert aimed.cells == [(row, col - 1) for row, col in start.cells]
    assert session.press("go")
    assert twin.place(aimed)
    assert sorted(zip(*session.game.board.nonzero(), strict=True)) == aimed.cells
    assert np.array_equal(twin.game.board, session.game.board)


def test_the_next_level_can_be_undone():
    session = Session("crossclear")
    session.advance(10**9)
    over = session.game
    assert session.next_level()
    assert not session.game.is_over
    assert (session.undo(), session.game) == (True, over)


@pytest.mark.parametrize("spec", SPECS)
def test_advice_marks_what_each_move_does(spec):
    game = gridrules.make(spec, seed=7)
    advice = bots.make("hint").advise(game)
    assert bots.make(advice.bot).name != "hint"
    assert [advice.best, *advice.alternatives] == advice.moves
    values = [move.value for move in advice.moves]
    assert values == sorted(values, reverse=True)
    for move in advice.moves:
        after = game.clone()
        assert move.action == move.actions[0]
        assert all(after.step(action).legal for action in move.actions)
        if spec in TETRIS:
            assert move.cells == np.flatnonzero(after.board).tolist()
            assert move.landing.cells == [divmod(cell, game.cols) for cell in move.cells]
            assert move.landing.piece + 1 == after.board.max()
        else:
            assert (move.cells, move.landing) == (after.last_step.cleared_cells, None)
            assert move.words == game.action_name(move.action)


def test_a_finished_game_has_no_advice():
    game, bot = gridrules.SameGame(board=[[1]]), bots.make("hint")
    advice = bot.advise(game)
    assert (advice.best, advice.alternatives) == (None, [])
    with pytest.raises(ValueError, match="over"):
        bot.next_move(game)


def test_advice_uses_only_the_pieces_that_a_session_was_given():
    session = Session("tetris", preset="guideline", board=[[9] * 9 + [0]], queue="T")

    def holds(*arguments):
        return any(move.landing.hold for move in bots.make("hint").advise(*arguments).moves)

    assert session.known_pieces == 1
    assert [holds(session), holds(session.game, 1)] == [False, False]
    assert [holds(session.game), holds(session, 2)] == [True, True]


def test_an_interval_matches_the_table_of_t():
    assert bots.interval95([5]) is None
    assert bots.interval95(np.array([4, 6])) == pytest.approx((5 - 12.706, 5 + 12.706), abs=5e-4)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda s: s.press("jump"), ValueError, "the controls are left, right"),
        (lambda s: s.hold_down(0), TypeError, "control must be a str"),
        (lambda s: s.step(99), ValueError, "99"),
        (lambda s: s.point_at(99), ValueError, "99"),
        (lambda s: s.advance(-1), ValueError, "negative"),
        (lambda s: s.set_repeat(0, 1), ValueError, "delay must be from 1"),
        (lambda s: s.set_paused(1), TypeError, "True or False"),
        (lambda s: s.suggest([]), ValueError, "not one of the moves"),
        (lambda s: s.suggest([0.5]), TypeError, "integers"),
        (lambda s: s.suggest(3), ValueError, "shape"),
        (lambda s: s.next_level(), ValueError, "level"),
        (lambda s: Session.resume("tetris"), TypeError, "Replay or Game"),
        (pickle.dumps, TypeError, "Session.resume"),
        (lambda s: bots.make("hint").advise(s.game.position), TypeError, "Game or Session"),
        (lambda s: bots.make("hint").advise(s, 0), ValueError, "piece"),
        (lambda s: bots.interval95([1, float("nan")]), ValueError, r"values\[1\]"),
    ],
)
def test_bad_input_changes_nothing(call, error, message):
    session = Session("tetris")
    with pytest.raises(error, match=message):
        call(session)
    assert (session.replay(), session.hint) == (Replay("tetris"), None)
