"""Runs the command as a process."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "gridrules"]


def run(*arguments, status=0, **options):
    """What it printed, as `stdout` and `stderr`. `status=None` lets any pass."""
    options = {"capture_output": True, "text": True, "timeout": 240} | options
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([*COMMAND, *map(str, arguments)], **options)
    assert status in (None, done.returncode), done.stderr
    return done
