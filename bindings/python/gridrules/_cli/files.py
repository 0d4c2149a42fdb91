"""Reads text within a limit, and writes files whole or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Put the name of the input at fault before a ValueError's message."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None


def read_text(path: Path, max_mib: int) -> str:
    limit = max_mib << 20
    # A pipe has no size to ask for, so the read itself is bounded.
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"the file is larger than {max_mib} MiB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("the file is not UTF-8 text") from None


def check_writable(path: Path, *others: Path | None) -> None:
    """Find out, before the work, that `path` can be written and is none of the other files."""
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(path.stat().st_mode):
            raise ValueError(f"{path}: only a regular file can be written, and this is not one")
        path.open("ab").close()
    if _followed(path) in [_followed(other) for other in others if other]:
        raise ValueError(f"{path}: the command already uses this file for something else")
    with _partial(path) as partial:
        partial.touch()


def write(path: Path, data: bytes) -> None:
    with _partial(path) as partial:
        with partial.open("xb") as file:
            # There may be no old file, and some file systems have no modes.
            with suppress(OSError):
                shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(_followed(path))


def _followed(path: Path) -> Path:
    """The file behind any links, so that replacing it keeps them."""
    return Path(os.path.realpath(path))


@contextmanager
def _partial(path: Path) -> Iterator[Path]:
    """A name beside `path` for a file that is gone afterwards. An error names `path` instead."""
    partial = _followed(path).with_name(f"gridrules-{secrets.token_hex(8)}.partial")
    try:
        try:
            yield partial
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, f"cannot write: {error.strerror}", str(path)) from None
