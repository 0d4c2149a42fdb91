"""Chooses, checks and writes the save and the replay."""

import argparse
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
        for path in options.save, options.replay:
            if path:
                _check_holds_no_other_game(path, options.resume, start)
        self.replay_path: Path | None = options.replay
        self.written: dict[str, str] = {}
        self._save_path: Path | None = options.save or resumed_save
        self._saves_on_leaving = bool(options.save)
        # A file that no longer holds this was written by someone else, whose game must be kept.
        self._last_seen = {
            path: files.game_in(path) for path in (self._save_path, self.replay_path) if path
        }

    def save(self, game: Game) -> Path:
        path = self._save_path or files.unused_name(Path(f"gridrules-{game.name}-{game.seed}.json"))
        self._write("save", path, game.save())
        self._save_path = path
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
                self._write("replay", self.replay_path, text)

    def _write(self, kind: str, path: Path, text: str) -> None:
        data = text.encode()
        kept = files.replace(path, data, superseded=self._last_seen.get(path))
        self._last_seen[path], self.written[kind] = data, _quoted_path(path)
        if kept:
            self.written[f"replaced {kind}"] = _quoted_path(kept)


def _check_holds_no_other_game(path: Path, resumed: Path | None, start: Replay | Game) -> None:
    held = files.game_in(path)
    if held is None or (resumed and files.is_same(path, resumed)):
        return
    # A replay may be resumed with the save that was written beside it.
    if resumed and isinstance(start, Replay) and held == start.game.save().encode():
        return
    name = _quoted_path(path)
    raise ValueError(f"{name} holds a game: go on from it with --resume, or choose another file")
