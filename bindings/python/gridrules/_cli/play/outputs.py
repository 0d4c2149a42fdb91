"""Chooses, checks and writes the save and the replay."""

import argparse
import itertools
import os
from pathlib import Path

from gridrules import Game, Replay
from gridrules._cli import files
from gridrules._cli.play.session import Session
from gridrules._native import _quoted_path


class Outputs:
    def __init__(self, options: argparse.Namespace, start: Replay | Game) -> None:
        resumed_save: Path | None = None if isinstance(start, Replay) else options.resume
        resumed_replay: Path | None = None if resumed_save else options.resume
        if options.replay and resumed_save:
            raise ValueError(
                f"{_quoted_path(resumed_save)}: a save lacks the earlier moves that --replay "
                "needs: resume a replay instead"
            )
        if options.save:
            files.check_writable(options.save, options.board, options.weights, resumed_replay)
        if options.replay:
            files.check_writable(options.replay, options.board, options.weights, options.save)
        self.replay_path: Path | None = options.replay
        self.written: dict[str, str] = {}
        self._save_path: Path | None = options.save or resumed_save
        self._saves_on_leaving = bool(options.save)

    def save(self, game: Game) -> Path:
        path = self._save_path or _unused_name(game)
        files.write(path, game.save().encode())
        self._save_path, self.written["save"] = path, _quoted_path(path)
        return path

    def finish(self, session: Session) -> None:
        """Write what the flags asked for. One file's failure does not lose the other."""
        try:
            if self._saves_on_leaving:
                self.save(session.game)
        finally:
            if self.replay_path:
                with files.blaming(self.replay_path):
                    text = session.replay().save()
                files.write(self.replay_path, text.encode())
                self.written["replay"] = _quoted_path(self.replay_path)


def _unused_name(game: Game) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (f"gridrules-{game.name}-{game.seed}{ending}.json" for ending in endings)
    return Path(next(name for name in names if not os.path.lexists(name)))
