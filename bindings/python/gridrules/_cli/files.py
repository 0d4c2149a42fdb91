"""Reads text within a limit, and checks, claims and writes the command's files."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gridrules._cli import signals, whole_file
from gridrules._native import _quoted_path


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
    if whole_file.followed(path) in [whole_file.followed(other) for other in others if other]:
        raise ValueError(
            f"{_quoted_path(path)}: the command already uses this file for something else"
        )


def write(path: Path, data: bytes) -> None:
    with signals.deferred():
        whole_file.write(path, data)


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
