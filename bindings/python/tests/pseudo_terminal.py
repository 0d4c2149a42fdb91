"""Runs the command on a pseudo-terminal, and reads its screen as a user would see it."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

PATIENCE_SECONDS = 60
LEFT, RIGHT, UP, DOWN = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B"

# A runner in the background hands down ignored signals.
PRELUDE = """
import fcntl, os, signal, sys, termios
for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    signal.signal(number, signal.SIG_DFL)
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
"""
LAUNCH = "\nos.execv(sys.executable, [sys.executable, '-m', 'gridrules', *sys.argv[1:]])"

# The requests of kitty's keyboard protocol, which pyte does not know.
KEYBOARD_PROTOCOL = re.compile(rb"\x1b\[([?<>])\d*u")
ASK_FOR_ATTRIBUTES = b"\x1b[c"


class Terminal:
    def __init__(self, arguments, *, size=(80, 24), env=None, setup="", releases=False):
        """With `releases` it says that it can report them, and with None it answers nothing."""
        self.output = b""
        self._releases = releases
        self._answers = 0
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._master, self._slave = os.openpty()
        self._set_size(*size)
        self._modes = termios.tcgetattr(self._slave)
        usual = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        usual |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONUTF8": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", PRELUDE + setup + LAUNCH, *arguments],
            stdin=self._slave,
            stdout=self._slave,
            stderr=subprocess.PIPE,
            env=usual | (env or {}),
            start_new_session=True,
        )

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        os.write(self._master, keys.encode())

    def click(self, x, y):
        self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def hover(self, x, y):
        self.send(f"\x1b[<35;{x + 1};{y + 1}M")

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := holds()):
            has_ended = self.process.poll() is not None
            if not self._read(0.05):
                assert not has_ended, f"{self.text}\n{self.process.stderr.read().decode()}"
            assert time.monotonic() < deadline, self.text
        return found

    def wait_for(self, pattern):
        return self.wait_until(lambda: re.search(pattern, self.text))

    def find(self, text):
        """The column and row at which the text first shows."""
        row, col = divmod(self.wait_for(re.escape(text)).start(), self.screen.columns + 1)
        return col, row

    def hang_up(self):
        os.close(self._master)
        self._master = None

    def finish(self):
        """Wait for the command to end, and give its status and its stderr."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._master is not None:
            has_ended = self.process.poll() is not None
            if not self._read(0.02) and has_ended:
                break
            assert time.monotonic() < deadline, self.text
        return self.process.wait(PATIENCE_SECONDS), self.process.stderr.read().decode()

    def is_restored(self):
        """Whether the line modes are back, with the main screen, a cursor and no mouse reports."""
        modes = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", self.output))
        switched_on = {number for number, state in modes.items() if state == b"h"}
        wrap_and_cursor = {b"7", b"25"}
        keyboard = KEYBOARD_PROTOCOL.findall(self.output)
        return (
            b"1049" in modes
            and switched_on == wrap_and_cursor
            and keyboard.count(b">") == keyboard.count(b"<")
            and termios.tcgetattr(self._master) == self._modes
        )

    def close(self):
        with self.process:
            self.process.send_signal(signal.SIGKILL)
        os.close(self._slave)
        if self._master is not None:
            self.hang_up()

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def _read(self, seconds):
        if not select.select([self._master], [], [], seconds)[0]:
            return False
        data = os.read(self._master, 1 << 16)
        self.output += data
        self._stream.feed(KEYBOARD_PROTOCOL.sub(b"", data))
        if self._releases is not None and self.output.count(ASK_FOR_ATTRIBUTES) > self._answers:
            self._answers += 1
            self.send("\x1b[?0u" * self._releases + "\x1b[?62c")
        return bool(data)
