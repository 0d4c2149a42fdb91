"""Decides what keys, clicks and passing time do: who is playing, and whether the clock runs."""

import math
from collections import deque
from collections.abc import Sequence

from gridrules import CrossClear, Game, Replay
from gridrules._cli.play.adviser import Adviser
from gridrules._cli.play.controls import Binding, Pointing, bind, controls_for
from gridrules._cli.play.outputs import Outputs
from gridrules._cli.play.session import Session
from gridrules._native import _quoted_path

SLOWEST, FASTEST = 0.1, 10_000.0
# The bot is asked for this much play at once, since each answer takes a tick to collect.
SECONDS_A_QUESTION = 0.1


class Console:
    def __init__(
        self, start: Replay | Game, adviser: Adviser, outputs: Outputs, speed: float
    ) -> None:
        self.session = Session(start, record=outputs.replay_path is not None)
        adviser.check(self.session.game)
        self.controls = controls_for(self.session)
        self.speed = speed
        self.message = ""
        # A game that is taken up in mid-fall should wait for its player.
        is_new = isinstance(start, Replay) and start.start == self.session.game
        self.is_paused = self.controls.has_clock and not is_new and not self.session.game.is_over
        self.shows_help = self.is_cramped = self.bot_plays = self.has_quit = False
        self._adviser, self._outputs = adviser, outputs
        self._move = self.session.move
        self._plan: deque[int] = deque()
        self._actions_due = 0.0

    @property
    def is_thinking(self) -> bool:
        return self._adviser.is_thinking

    @property
    def is_halted(self) -> bool:
        return self.is_paused or self.shows_help or self.is_cramped

    @property
    def is_players_turn(self) -> bool:
        return not (self.is_halted or self.bot_plays or self.session.game.is_over)

    def commands(self) -> list[Binding]:
        """The keys that are not moves."""
        commands = [
            bind("u", "undo", self._undo),
            bind("h", "hint", self._ask_for_hint),
            bind("b", "bot on or off", self._switch_bot),
            Binding(
                "+ -",
                "bot faster or slower",
                {"+": lambda: self._scale_speed(2), "-": lambda: self._scale_speed(0.5)},
            ),
            bind("p", "pause", self._switch_pause),
            bind("s", "save", self._save),
            bind("?", "help", self._show_help),
            bind("q", "quit", self._quit),
        ]
        if isinstance(self.session.game, CrossClear):
            commands.insert(0, bind("n", "next level, once this one is over", self._next_level))
        return commands

    def press(self, key: str) -> None:
        if self.shows_help and key != "q":
            self.shows_help = False
        elif not _obey(self.commands(), key) and self.is_players_turn:
            before = self.session.game.moves
            _obey(self.controls.bindings(), key)
            if self.session.game.moves != before:
                self._forget_advice()
        self._follow_game()

    def point(self, row: int, col: int, *, click: bool) -> None:
        if isinstance(self.controls, Pointing) and self.is_players_turn:
            self.controls.cursor = row, col
            if click:
                self.controls.click()
                self._follow_game()

    def tick(self, ms: int) -> None:
        if self.is_halted:
            return
        if self.bot_plays:
            self._let_bot_play(ms)
        elif self.is_thinking:
            self._collect_hint()
        elif self.controls.has_clock:
            self.session.advance(ms)
        self._follow_game()

    def _follow_game(self) -> None:
        if self._move is not self.session.move:
            self._move = self.session.move
            self.controls.begin_move()
            if not self.bot_plays or self.session.game.is_over:
                self.bot_plays = False
                self._forget_advice()

    def _forget_advice(self) -> None:
        self._adviser.cancel()
        self._plan.clear()
        self.message = ""

    def _let_bot_play(self, ms: int) -> None:
        batch = math.ceil(self.speed * SECONDS_A_QUESTION)
        self._plan += self._adviser.take_answer() or []
        self._actions_due = min(self._actions_due + self.speed * ms / 1000, batch)
        while self._plan and self._actions_due >= 1:
            self.session.step(self._plan.popleft())
            self._actions_due -= 1
            self.message = ""
        if not (self._plan or self.is_thinking or self.session.game.is_over):
            self._adviser.ask_for_actions(self.session.game, batch)

    def _ask_for_hint(self) -> None:
        if self.is_players_turn and not self.is_thinking:
            self.message = ""
            self._adviser.ask_for_move(self.session.game)

    def _collect_hint(self) -> None:
        if actions := self._adviser.take_answer():
            self.message = f"Hint: {self.controls.suggest(actions)}"

    def _switch_bot(self) -> None:
        self._forget_advice()
        self.controls.begin_move()
        self.bot_plays = not self.bot_plays and not self.session.game.is_over
        self.is_paused = self.is_paused and not self.bot_plays

    def _scale_speed(self, factor: float) -> None:
        self.speed = min(max(self.speed * factor, SLOWEST), FASTEST)
        self.message = "" if self.bot_plays else f"Bot speed: {self.speed:g} a second"

    def _undo(self) -> None:
        self.bot_plays = False
        self._forget_advice()
        if not self.session.undo():
            self.message = "Nothing to undo"

    def _next_level(self) -> None:
        if self.session.game.is_over:
            self.session.next_level()

    def _save(self) -> None:
        try:
            self.message = f"Saved to {_quoted_path(self._outputs.save(self.session.game))}"
        except OSError as error:
            self.message = f"Not saved: {error.strerror or error}"
        except ValueError as error:
            self.message = f"Not saved: {error}"

    def _switch_pause(self) -> None:
        self.is_paused = not self.is_paused and not self.session.game.is_over
        self.message = ""

    def _show_help(self) -> None:
        self.shows_help = True

    def _quit(self) -> None:
        self.has_quit = True


def _obey(bindings: Sequence[Binding], key: str) -> bool:
    for binding in bindings:
        if effect := binding.keys.get(key):
            effect()
            return True
    return False
