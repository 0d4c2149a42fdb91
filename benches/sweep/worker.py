"""The sweep's Python worker, for whichever build is on the path. `workers.py` has the protocol."""

import dataclasses
import gc
import sys
import time
import zlib
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
from calls import CALLS
from partners import PARTNER_CALLS
from scene import Scene, Work

import gridrules

CHECKED_BYTES = 2**16
# What stands for an object that is not plain data.
SHOWN_BY = ("board", "game", "games", "cells", "probability")
# The release's records lack these, so they count only as bytes.
UNCHECKED = {("Children", "rows_cleared"), ("Children", "features")}


def outputs(value: Any, checked: bool = True) -> Iterator[tuple[memoryview, bool]]:
    """The bytes of each array, number and text in a result, and whether the checksum takes them."""
    if isinstance(value, str | bytes):
        yield memoryview(value.encode() if isinstance(value, str) else value), checked
    elif isinstance(value, int | float) or getattr(value, "dtype", object) != np.dtype(object):
        yield np.ravel(value).view(np.uint8).data, checked
    elif isinstance(value, dict):
        yield from outputs([value[key] for key in sorted(value)], checked)
    elif isinstance(value, list | tuple | np.ndarray):
        for part in value:
            yield from outputs(part, checked)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            is_new = (type(value).__name__, field.name) in UNCHECKED
            yield from outputs(getattr(value, field.name), checked and not is_new)
    elif type(value).__module__.startswith("gridrules"):
        shown = (getattr(value, name) for name in SHOWN_BY if hasattr(value, name))
        yield from outputs(next(shown, None), checked)


def describe(work: Work, slots: int) -> tuple[int, int, int, int]:
    calls = items = size = checksum = 0
    for arguments in work.prepare():
        result = work.call(*arguments)
        calls += 1
        items += work.items(result) if work.items else slots
        for data, checked in outputs(result):
            size += len(data)
            checksum = zlib.crc32(data[: CHECKED_BYTES * checked], checksum)
    return calls, max(items, 1), size, checksum


def time_pass(work: Work) -> int:
    call, inputs = work.call, work.prepare()
    began = time.perf_counter_ns()
    for arguments in inputs:
        # Held until the next call returns, as a training loop holds it.
        _result = call(*arguments)
    return time.perf_counter_ns() - began


def quickest_pass(work: Work, nanoseconds: int) -> int:
    end, least = time.perf_counter_ns() + nanoseconds, time_pass(work)
    while time.perf_counter_ns() < end:
        least = min(least, time_pass(work))
    return least


def main() -> None:
    calls = CALLS | {
        name: call for name, (needs, call) in PARTNER_CALLS.items() if find_spec(needs)
    }
    # Or each collection would walk all the modules.
    gc.freeze()
    print(gridrules.kernel_name(), *calls, sep="\t", flush=True)
    for line in sys.stdin:
        answer: tuple[object, ...]
        match line.rstrip("\n").split("\t"):
            case ["open", call, spec, slots, steps, bot]:
                try:
                    work = calls[call](Scene(spec, int(slots), int(steps), bot))
                    answer = describe(work, int(slots))
                except (AttributeError, TypeError, ValueError) as error:
                    answer = "refused", repr(error)
            case ["time", nanoseconds]:
                answer = (quickest_pass(work, int(nanoseconds)),)
        print(*answer, sep="\t", flush=True)


if __name__ == "__main__":
    main()
