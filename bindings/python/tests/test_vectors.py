"""Replays the worked games of vectors/, which a separate implementation recorded."""

import json
from pathlib import Path

import pytest
from checksums import checksum, placement, play

import gridrules

VECTORS = Path(__file__).parents[3] / "vectors"
FILES = ["2048", "samegame", "crossclear", "tetris-basic", "tetris-research", "tetris-guideline"]
FILES += ["tetris-modern", "tetris-placements", "tetris-league", "tetris-league-placements"]


def worked_games():
    for name in FILES:
        lines = (VECTORS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        assert lines, f"{name}.jsonl holds no game"
        for number, line in enumerate(lines, start=1):
            yield pytest.param(json.loads(line), id=f"{name}:{number}")


@pytest.mark.parametrize("worked", list(worked_games()))
def test_worked_game_replays(worked):
    game = gridrules.make(worked["game"], **worked["options"])
    assert game.board.tolist() == worked["start"]
    record = zip(worked["inputs"], worked["scores"], worked["checksums"], strict=True)
    for index, (given, score, expected) in enumerate(record):
        before = game.score
        points = play(game, given)
        assert (game.score, before + points, checksum(game)) == (score, score, expected), index
    assert game.board.tolist() == worked["end"]
    assert (game.moves, game.is_over) == (worked["moves"], worked["is_over"])
    assert "attack" not in worked or game.attack == worked["attack"]


@pytest.mark.parametrize("name", ["tetris-match", "tetris-league-match"])
def test_worked_match_replays(name):
    worked = json.loads((VECTORS / f"{name}.json").read_text())
    versus = gridrules.Versus(**worked["options"])
    for turn, sent in zip(worked["turns"], worked["sent"], strict=True):
        assert list(versus.step(*map(placement, turn))) == sent
    assert [game.board.ravel().tolist() for game in versus.games] == worked["ends"]
    assert list(versus.losers) == worked["lost"]
