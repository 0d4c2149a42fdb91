"""The examples and commands of today's manual run, and so do those of the released one."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import manual
import pytest

# The last of a repeated flag counts, so these cut the long commands short.
BRIEFLY = {
    "run": ["--games", "1", "--max-moves", "5"],
    "train": ["--generations", "1"],
    "versus": ["--matches", "1", "--max-turns", "3"],
}


@pytest.mark.parametrize("page", manual.pages("python"))
def test_python(page, tmp_path):
    manual.run_python(page, tmp_path)


def commands(page):
    lines = "".join(manual.blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("gridrules ")]


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    """What the commands take the reader to have."""
    monkeypatch.chdir(tmp_path)
    Path("board.txt").write_text("1 1 2\n1 2 2\n")
    rows = ["".join(str(1 + (row // 2 + col // 2) % 5) for col in range(15)) for row in range(15)]
    Path("standard.json").write_text(json.dumps({"positions": [rows]}))
    program = Path("cold-clear-2")
    program.write_text(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m gridrules tbp\n")
    program.chmod(0o755)


def play_and_quit(words):
    # Windows cannot import it.
    from pseudo_terminal import Terminal

    terminal = Terminal(words)
    try:
        terminal.wait_for("q quit")
        terminal.send("q")
        assert terminal.finish() == (0, "")
    finally:
        terminal.close()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal and sh")
@pytest.mark.usefixtures("readers_files")
@pytest.mark.parametrize("page", [page for page in manual.pages("sh") if commands(page)])
def test_commands(page):
    for words in commands(page):
        if words[0] == "play":
            play_and_quit(words)
        else:
            command = [sys.executable, "-m", "gridrules", *words, *BRIEFLY.get(words[0], [])]
            subprocess.run(command, stdin=subprocess.DEVNULL, check=True)
