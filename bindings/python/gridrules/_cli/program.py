"""An outside program that speaks the Tetris Bot Protocol, and that may do anything instead."""

import json
import os
import queue
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gridrules._cli import protocol, signals
from gridrules._cli.protocol import Message
from gridrules._native import _abridged_repr

# The most messages that it may send while one is awaited, or that may wait to be read.
MAX_MESSAGES = 100
SECONDS_TO_QUIT = 0.2


def split(command: str) -> list[str]:
    """A command's words, as a shell finds them, but keeping the backslashes of a Windows path."""
    # A path needs no quotes if it stands alone.
    if os.path.isfile(command):
        return [command]
    if sys.platform != "win32":
        # Outside quotes, a backslash escapes a space or a quote. No other is lost.
        command = re.sub(
            r"""("[^"]*"|'[^']*')|\\([ "'])""",
            lambda found: found[1] or ("'\"'" if found[2] == '"' else f'"{found[2]}"'),
            command,
        )
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


def paths(command: Sequence[str]) -> list[Path]:
    """The files that a command may name: its program, a script, or a flag's value."""
    values = [word.partition("=")[2] for word in command]
    return [Path(word) for word in (shutil.which(command[0]), *command, *values) if word]


class FaultError(Exception):
    """The program did something that loses the match."""


class Program:
    """Threads do its reading and writing, so that no call here waits past the timeout."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._timeout = timeout
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Its children can then be stopped with it.
            start_new_session=True,
        )
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._messages: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._floods = False
        for work in (self._read, self._write):
            threading.Thread(target=work, daemon=True).start()

    def send(self, message: Message) -> None:
        self._messages.put(message)

    def receive(self, kind: str) -> Message:
        """The next message of this type. As the protocol asks, unknown ones are passed over."""
        deadline = time.monotonic() + self._timeout
        for _ in range(MAX_MESSAGES):
            try:
                line = self._lines.get(timeout=max(deadline - time.monotonic(), 0))
            except queue.Empty:
                raise FaultError(f"it sent no {kind} within {self._timeout:g} s") from None
            if self._floods:
                break
            if not line:
                raise FaultError(self._ending())
            try:
                message = protocol.read(line) if line.strip() else {"type": "nothing"}
            except ValueError as error:
                raise FaultError(f"it broke the protocol: {error}") from None
            if message["type"] == "error":
                raise FaultError(f"it reported the error {_abridged_repr(message.get('reason'))}")
            if message["type"] == kind:
                return message
        raise FaultError(f"it flooded its output with over {MAX_MESSAGES} messages")

    def close(self) -> None:
        with signals.deferred():
            self.send({"type": "quit"})
            self._messages.put(None)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(SECONDS_TO_QUIT)
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()

    def _ending(self) -> str:
        try:
            return f"it ended, with the status {self._process.wait(SECONDS_TO_QUIT)}"
        except subprocess.TimeoutExpired:
            return "it closed its output"

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            line = b"\n"
            while line and len(line) <= protocol.MAX_LINE_BYTES and not self._floods:
                line = output.readline(protocol.MAX_LINE_BYTES + 1)
                self._floods = self._lines.qsize() >= MAX_MESSAGES
                self._lines.put(line)

    def _write(self) -> None:
        assert self._process.stdin
        # One that stops reading soon stops answering too.
        with suppress(OSError), self._process.stdin as pipe:
            for message in iter(self._messages.get, None):
                pipe.write(json.dumps(message).encode() + b"\n")
                pipe.flush()
