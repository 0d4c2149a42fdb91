"""What a release has made public stays as it is."""

import os
import re
import subprocess
import sys

import pytest
import surface

each_snapshot = pytest.mark.parametrize("snapshot", surface.SNAPSHOTS, ids=lambda path: path.stem)


def promised_and_present(snapshot):
    return set(snapshot.read_text().splitlines()), set(surface.SNAPSHOTS[snapshot]())


@each_snapshot
def test_nothing_public_is_removed_or_changed(snapshot):
    promised, present = promised_and_present(snapshot)
    assert not promised - present, (
        "Users rely on these, so restore them. Edit a line of the snapshot only where every old "
        "call still works, as with a new keyword that has a default."
    )


@each_snapshot
def test_everything_public_is_in_the_snapshot(snapshot):
    promised, present = promised_and_present(snapshot)
    assert not present - promised, (
        "If these are to be public for good, append them: python bindings/python/tests/surface.py"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads an ELF file with nm")
def test_the_library_exports_the_functions_of_the_header_and_no_more():
    target = surface.ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
    command = ["nm", "--dynamic", "--defined-only", target / "debug/libgridrules.so"]
    exported = {
        line.split()[-1] for line in subprocess.check_output(command, text=True).splitlines()
    }
    assert exported == set(re.findall(r"(gr_\w+)\(", " ".join(surface.c())))
