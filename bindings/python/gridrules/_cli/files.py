"""Reads text within a limit, and checks, claims and writes the command's files."""

import itertools
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gridrules._cli import signals, streams, whole_file
from gridrules._native import _document_kind, _quoted_path

# No larger file opens as a game.
_MAX_GAME_BYTES = 64 << 20


@contextmanager
def blaming(source: Path | str) -> Iterator[None]:
    """Put the name of the input at fault before a ValueError's message."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{_quoted_path(source)}: {error}") from None


def read_text(path: Path, max_mib: int) -> str:
    with path.open("rb") as file:
        return read_stream(file, max_mib)


def read_stream(file: BinaryIO, max_mib: int) -> str:
    limit = max_mib << 20
    # A pipe has no size to ask for, so the read itself is bounded.
    data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"the file is larger than {max_mib} MiB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("the file is not UTF-8 text") from None


def check_writable(path: Path, *others: Path | None) -> None:
    """Find out, before the work, that `path` can be written and is none of the other files."""
    with signals.deferred():
        whole_file.check(path)
    if any(is_same(path, other) for other in others if other):
        raise ValueError(
            f"{_quoted_path(path)}: the command already uses this file for something else"
        )


def is_same(path: Path, other: Path) -> bool:
    """Whether two names are one file, which need not exist yet."""
    with suppress(OSError):
        return path.samefile(other)
    return whole_file.followed(path) == whole_file.followed(other)


def game_in(path: Path) -> bytes | None:
    """The file's content, if that is a save, a replay or a match."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        data = file.read(_MAX_GAME_BYTES + 1)
    is_game = len(data) <= _MAX_GAME_BYTES and _document_kind(data.decode(errors="replace"))
    return data if is_game else None


def unused_name(path: Path) -> Path:
    """`path`, or else the first free name like it with a number."""
    numbered = (
        path.with_name(f"{path.stem}-{number}{path.suffix}") for number in itertools.count(2)
    )
    return next(name for name in itertools.chain([path], numbered) if not os.path.lexists(name))


def write(path: Path, data: bytes) -> None:
    """Write a file. Another game that it holds is kept beside it, with a word on stderr."""
    _tell_kept(path, replace(path, data))


def keep_game(path: Path) -> None:
    """Keep a game as `write` does, before something else writes the file."""
    _tell_kept(path, _copy_game(path))


def replace(path: Path, data: bytes, superseded: bytes | None = None) -> Path | None:
    """Write a file, and give the new place of any other game that it held, except `superseded`."""
    with signals.deferred():
        kept = _copy_game(path, data, superseded)
        whole_file.write(path, data)
    return kept


def _copy_game(path: Path, *unwanted: bytes | None) -> Path | None:
    old = game_in(path)
    if not old or old in unwanted:
        return None
    # The name may be too long to add to.
    kept = unused_name(path.with_name(f"{path.stem[:50]}.old.json"))
    whole_file.write(kept, old)
    return kept


def _tell_kept(path: Path, kept: Path | None) -> None:
    if kept:
        streams.complain(f"the game that was in {_quoted_path(path)} is now {_quoted_path(kept)}")


@contextmanager
def claiming(path: Path) -> Iterator[None]:
    """Keep other trainers from `path`. The system frees the lock of one that is killed."""
    with signals.deferred():
        # Slow to import, and of no use to the other subcommands.
        import filelock

        lock_path = _lock_path(whole_file.followed(path))
        try:
            lock = filelock.FileLock(lock_path).acquire(blocking=False)
        except filelock.Timeout:
            raise ValueError(
                f"{_quoted_path(path)}: another trainer is writing this file"
            ) from None
        with lock:
            try:
                with signals.allowed():
                    yield
            finally:
                # Done under the lock, since filelock will not settle for a deleted file.
                # Windows refuses, and there filelock deletes it.
                with suppress(OSError):
                    lock_path.unlink()


def _lock_path(target: Path) -> Path:
    """Each checkpoint is a new file, so the lock is on another beside it."""
    # The name may be too long to add to, and its file system may ignore case.
    checksum = zlib.crc32(os.fsencode(target.name.casefold()))
    return target.with_name(f"{target.name[:50]}.{checksum:08x}.lock")
