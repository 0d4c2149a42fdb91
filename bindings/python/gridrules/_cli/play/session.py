"""A game in play, with the way back for undo and the inputs for a replay."""

import copy
from array import array
from collections import deque
from typing import NamedTuple

from gridrules import Game, Replay
from gridrules._native import _MAX_REPLAY_INPUTS

MAX_UNDOS = 1000
# An input takes four bytes: an action is itself, and an advance is minus its milliseconds.
NEXT_LEVEL = 2**31 - 1


class Mark(NamedTuple):
    """The start of a move."""

    game: Game
    inputs: int


class Session:
    """A move lasts until the board changes, so in Tetris it is all the keys of one piece."""

    def __init__(self, start: Replay | Game, *, record: bool) -> None:
        self.game = start.game if isinstance(start, Replay) else start
        self._history = start if record and isinstance(start, Replay) else None
        self._inputs = array("i")
        self._earlier: deque[Mark] = deque(maxlen=MAX_UNDOS)
        self.move = Mark(self.game.clone(), 0)

    def step(self, action: int) -> bool:
        """Play the action, and say whether it was legal."""
        legal = self.game.step(action).legal
        if legal:
            self._record(action)
            self._notice_end_of_move()
        return legal

    def advance(self, ms: int) -> None:
        if ms == 0 or self.game.is_over:
            return
        self.game.advance(ms)
        # Undo cuts the inputs at the start of a move, so no advance may reach across one.
        if len(self._inputs) > self.move.inputs and self._inputs[-1] < 0:
            self._inputs[-1] -= ms
        else:
            self._record(-ms)
        self._notice_end_of_move()

    def next_level(self) -> None:
        self.game.next_level()
        self._record(NEXT_LEVEL)
        self._begin_move()

    def undo(self) -> bool:
        """Take back the last whole move, and say whether there was one."""
        if not self._earlier:
            return False
        self.move = self._earlier.pop()
        self.game = self.move.game.clone()
        del self._inputs[self.move.inputs :]
        return True

    def replay(self) -> Replay:
        assert self._history is not None
        if len(self._inputs) > _MAX_REPLAY_INPUTS:
            raise ValueError(f"the game has over the {_MAX_REPLAY_INPUTS:,} inputs of a replay")
        replay = copy.copy(self._history)
        for code in self._inputs:
            if code == NEXT_LEVEL:
                replay.next_level()
            elif code < 0:
                replay.advance(-code)
            else:
                replay.step(code)
        return replay

    def _record(self, code: int) -> None:
        if self._history is not None and len(self._inputs) <= _MAX_REPLAY_INPUTS:
            self._inputs.append(code)

    def _notice_end_of_move(self) -> None:
        if self.game.is_over or self.game.board.tobytes() != self.move.game.board.tobytes():
            self._begin_move()

    def _begin_move(self) -> None:
        self._earlier.append(self.move)
        self.move = Mark(self.game.clone(), len(self._inputs))
