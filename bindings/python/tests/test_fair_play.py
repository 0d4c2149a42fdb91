"""A replay proves a score only for the deal that it is held to."""

import subprocess
import sys

import pytest

from gridrules import Replay, Tetris, Versus

DEAL = "tetris(preset=guideline,seed=7)"


@pytest.fixture
def check(tmp_path):
    """Runs `gridrules replay`, and gives its status and all that it printed, in single spaces."""

    def run(replay, *flags):
        path = tmp_path / "replay.json"
        path.write_text(replay.save())
        command = [sys.executable, "-m", "gridrules", "replay", path, *flags]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    return run


def placed():
    replay = Replay(DEAL)
    replay.place(replay.game.placements()[0])
    return replay


def test_the_deal_takes_the_arguments_of_make():
    replay = Replay("samegame", seed=7, board=[[1, 1, 1]])
    replay.step(0)
    assert Replay.verify(replay.save(), "samegame", seed=7, board=[[1, 1, 1]]).game.score == 4
    with pytest.raises(ValueError, match="a board of its own"):
        Replay.verify(replay.save(), "samegame(seed=7,rows=1,cols=3)")


def test_a_placement_passes_only_on_request():
    with pytest.raises(ValueError, match="input 0 is a whole placement"):
        Replay.verify(placed().save(), DEAL)
    assert Replay.verify(placed().save(), DEAL, allow_place=True) == placed()


def test_the_command_holds_a_replay_to_a_deal(check):
    status, said = check(placed(), "--deal", DEAL, "--allow-place")
    assert (status, "could have been played from that deal" in said) == (0, True)
    for flags, cause in [
        (["--deal", DEAL], "skips the clock"),
        (["--deal", "tetris(preset=guideline,seed=8)"], "the replay is of"),
        (["--allow-place"], "needs --deal"),
    ]:
        status, said = check(placed(), *flags)
        assert status != 0
        assert cause in said
    assert "not a match" in check(Versus(), "--deal", DEAL)[1]


def test_without_a_deal_the_summary_says_what_a_player_cannot_do(check):
    replay = Replay(DEAL, board=[[0] + [9] * 9])
    replay.step(Tetris.HOLD)
    replay.step(Tetris.HOLD)
    replay.advance(1500)
    replay.reseed(1)
    replay.reseed(2)
    replay.add_garbage(1, 0)
    said = check(replay)[1]
    for fact in ["board given", "reseeds 2", "garbage 1", "illegal moves 1", "time 1.5 s"]:
        assert fact in said
    assert "reseeds" not in check(Replay(DEAL))[1]
    assert "board given" in check(Versus(board=[[0] + [9] * 9]))[1]
