"""The C library and its header agree."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.skipif(sys.platform != "linux", reason="reads an ELF file with nm")
def test_the_library_exports_the_functions_of_the_header_and_no_more():
    library = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/libgridrules.so"
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    header = re.sub(r"/\*.*?\*/", "", (ROOT / "include/gridrules.h").read_text(), flags=re.DOTALL)
    declared = set(re.findall(r"\b(gr_\w+)\(", header))
    assert "gr_new" in declared
    assert {line.split()[-1] for line in symbols.splitlines()} == declared
