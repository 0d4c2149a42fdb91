"""Has a bot think in a thread of its own, so that the screen stays alive."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from gridrules import Game, Tetris
from gridrules._cli.hint.advice import Landing
from gridrules.bots import Bot

Stop = Callable[[], bool]


class Adviser:
    """Works on one question at a time, and on a copy of the game."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._pool = ThreadPoolExecutor(1)
        self._answer: Future[list[int]] | None = None
        self._stop = threading.Event()

    def __enter__(self) -> "Adviser":
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()
        self._pool.shutdown()

    @property
    def is_thinking(self) -> bool:
        return self._answer is not None

    def check(self, game: Game) -> None:
        """Raise the bot's own error if it does not play this game."""
        self._bot.play(game.clone(), 0)

    def ask_for_actions(self, game: Game, count: int) -> None:
        self._ask(lambda own, stop: self._bot._play_until(own, count, stop), game)

    def ask_for_move(self, game: Game) -> None:
        """Ask for one action, or in Tetris for all of them until the piece locks."""
        self._ask(self._whole_move, game)

    def take_answer(self) -> list[int] | None:
        if self._answer is None or not self._answer.done():
            return None
        answer, self._answer = self._answer, None
        return answer.result()

    def cancel(self) -> None:
        self._stop.set()
        self._answer = None

    def _ask(self, think: Callable[[Game, Stop], list[int]], game: Game) -> None:
        self.cancel()
        self._stop = threading.Event()
        self._answer = self._pool.submit(think, game.clone(), self._stop.is_set)

    def _whole_move(self, game: Game, stop: Stop) -> list[int]:
        if not isinstance(game, Tetris):
            return self._bot._play_until(game, 1, stop)
        _, moves = self._bot._advise(game, None, stop)
        return next((Landing(*at).keys for _, _, at in moves if at), [])
