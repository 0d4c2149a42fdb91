"""Runs a console on a terminal. Every way out goes through prompt_toolkit, which restores it."""

import asyncio
import os
import signal
import string
import sys
import time
from functools import partial
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Layout, UIContent, UIControl, Window
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth

from gridrules._cli import signals
from gridrules._cli.play import view
from gridrules._cli.play.console import Console
from gridrules._cli.play.controls import Pointing
from gridrules._cli.play.pictures import POINTING_CELL_WIDTH

TICK_SECONDS = 0.02
# A process that was suspended or starved does not charge the player for all of that time.
LONGEST_TICK_MS = 500
NAMED_KEYS = ("left", "right", "up", "down", "space", "enter", "escape")
KEYS = {
    **{key: key for key in (*NAMED_KEYS, *"?+-")},
    **{letter: letter.lower() for letter in string.ascii_letters},
    **{"=": "+", "f1": "?", "backspace": "u", "c-z": "u"},
}
PLAIN_FRAMES = str.maketrans("┌┐└┘─│", "++++-|")


class Screen(UIControl):
    def __init__(self, console: Console) -> None:
        self._console = console
        self._origin = 0, 0
        self._frames = {} if sys.stdout.encoding.lower().startswith("utf") else PLAIN_FRAMES

    def is_focusable(self) -> bool:
        return True

    def create_content(self, width: int, height: int) -> UIContent:
        page = view.page(self._console, width, height)
        self._origin = page.origin
        self._console.is_cramped = page.complaint is not None

        def line(number: int) -> StyleAndTextTuples:
            return [(style, text.translate(self._frames)) for style, text in page.lines[number]]

        return UIContent(line, len(page.lines), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        game, (top, left) = self._console.session.game, self._origin
        row = mouse_event.position.y - top
        col = (mouse_event.position.x - left) // POINTING_CELL_WIDTH
        if 0 <= row < game.rows and 0 <= col < game.cols:
            is_press = mouse_event.event_type == MouseEventType.MOUSE_DOWN
            self._console.point(row, col, click=is_press and mouse_event.button == MouseButton.LEFT)


class App:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._interrupted = False
        self._app: Application[None] = Application(
            Layout(Window(Screen(console))),
            key_bindings=self._key_bindings(),
            full_screen=True,
            mouse_support=isinstance(console.controls, Pointing),
            color_depth=_color_depth(),
        )
        size = self._app.output.get_size()
        if complaint := view.page(console, size.columns, size.rows).complaint:
            raise ValueError(complaint)

    def run(self) -> None:
        """Play until the player quits or a signal comes. Call it with signals deferred."""
        try:
            self._app.run(self._start, set_exception_handler=False, handle_sigint=False)
        except (EOFError, OSError):
            signals.check()
            raise OSError("the terminal has gone") from None
        if self._interrupted:
            raise signals.Stopped(signal.SIGINT)

    def _start(self) -> None:
        asyncio.get_running_loop().set_exception_handler(self._fail)
        self._app.create_background_task(self._keep_time())

    def _fail(self, _loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        self._exit(context.get("exception") or RuntimeError(context["message"]))

    def _exit(self, error: BaseException | None = None) -> None:
        if self._app.future is None or self._app.future.done():
            return
        if error is None:
            self._app.exit()
        else:
            self._app.exit(exception=error)

    async def _keep_time(self) -> None:
        last = _now_ms()
        while not signals.received():
            await asyncio.sleep(TICK_SECONDS)
            # Without SIGHUP, nothing else tells of a terminal that has gone.
            if not sys.stdin.isatty():
                raise EOFError
            before, now = view.glance(self._console), _now_ms()
            self._console.tick(min(now - last, LONGEST_TICK_MS))
            last = now
            if view.glance(self._console) != before:
                self._app.invalidate()
        self._exit()

    def _key_bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        for key, meaning in KEYS.items():
            bindings.add(key, eager=True)(partial(self._press, meaning))
        bindings.add("c-c")(self._interrupt)
        return bindings

    def _press(self, key: str, _event: KeyPressEvent) -> None:
        self._console.press(key)
        if self._console.has_quit:
            self._exit()

    def _interrupt(self, _event: KeyPressEvent) -> None:
        self._interrupted = True
        self._exit()


def _now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


def _color_depth() -> ColorDepth | None:
    """None leaves the choice to prompt_toolkit, which never picks 24 bits by itself."""
    has_24_bits = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    return ColorDepth.from_env() or (ColorDepth.TRUE_COLOR if has_24_bits else None)
