"""The docstrings, the stub and the demo tell the truth about the module."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gridrules

ROOT = Path(__file__).parents[3]
CONSTANTS = ["FEATURE_NAMES", "NAMES", "__version__"]
PUBLIC = {
    prefix + name: getattr(module, name)
    for prefix, module in [("", gridrules), ("bots.", gridrules.bots)]
    for name in module.__all__
    if name not in CONSTANTS
}


def docstrings():
    """The package's docstring, and those of its public names and their members."""
    yield "gridrules", gridrules.__doc__
    for name, value in PUBLIC.items():
        yield name, value.__doc__
        for member_name, member in vars(value).items() if inspect.isclass(value) else []:
            documented = inspect.isroutine(member) or inspect.isgetsetdescriptor(member)
            if documented and not member_name.startswith("_"):
                yield f"{name}.{member_name}", getattr(value, member_name).__doc__


DOCSTRINGS = dict(docstrings())


def test_everything_public_has_a_docstring():
    assert [name for name, text in DOCSTRINGS.items() if not text] == []


@pytest.mark.parametrize("name", [name for name, text in DOCSTRINGS.items() if ">>>" in str(text)])
def test_docstring_examples(name):
    names = {"gridrules": gridrules}
    examples = doctest.DocTestParser().get_doctest(DOCSTRINGS[name], names, name, None, None)
    assert doctest.DocTestRunner(verbose=False).run(examples).failed == 0


def run_python(*arguments, cwd):
    result = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_stub_matches_the_module(tmp_path):
    run_python("-m", "mypy.stubtest", "gridrules._native", cwd=tmp_path)


def test_demo():
    output = run_python("bindings/python/examples/demo.py", cwd=ROOT)
    assert "\x1b" not in output
    assert sorted(re.findall(r", by (\w+)", output)) == ["beam", "beam", "expectimax", "stacker"]
    assert len(re.findall(r"moves [1-9]", output)) == 4
    assert output.count("steps/s") == 4
