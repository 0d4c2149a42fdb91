"""The run that forbids skips can fail, and one in the background does not hang."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CONFTEST = Path(__file__).parents[2] / "conftest.py"
SKIPS = {
    "marker": "@pytest.mark.skip(reason='{}')\ndef test_it(): pass",
    "body": "def test_it(): pytest.skip('{}')",
    "module": "pytest.importorskip('no_such_module', reason='{}')",
}


@pytest.mark.parametrize(
    ("flags", "reason", "fails"),
    [
        ([], "too slow", False),
        (["--forbid-skips"], "too slow", True),
        (["--forbid-skips"], "absent data: the positions", False),
    ],
)
def test_only_an_excused_skip_passes(flags, reason, fails, tmp_path):
    shutil.copy(CONFTEST, tmp_path)
    for name, source in SKIPS.items():
        (tmp_path / f"test_{name}.py").write_text("import pytest\n" + source.format(reason))
    command = [sys.executable, "-m", "pytest", "--continue-on-collection-errors", *flags]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == fails
    assert ("1 failed, 2 errors" if fails else "3 skipped") in result.stdout


def test_a_run_that_starts_with_ctrl_c_ignored_has_it(tmp_path):
    shutil.copy(CONFTEST, tmp_path)
    (tmp_path / "test_it.py").write_text(
        "import pytest, signal\n"
        "def test_it():\n"
        "    with pytest.raises(KeyboardInterrupt): signal.raise_signal(signal.SIGINT)"
    )
    ignoring = "import pytest, signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"
    command = [sys.executable, "-c", f"{ignoring}; raise SystemExit(pytest.main())"]
    assert subprocess.run(command, cwd=tmp_path).returncode == 0
