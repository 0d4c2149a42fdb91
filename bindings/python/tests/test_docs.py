"""The docstrings, the manual, the stub and the demo tell the truth about the module."""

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
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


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
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
}


def test_everything_public_has_a_docstring():
    assert [name for name, text in DOCSTRINGS.items() if not text] == []


@pytest.mark.parametrize("name", [name for name, text in DOCSTRINGS.items() if ">>>" in str(text)])
def test_docstring_examples(name):
    names = {"gridrules": gridrules}
    examples = doctest.DocTestParser().get_doctest(DOCSTRINGS[name], names, name, None, None)
    assert doctest.DocTestRunner(verbose=False).run(examples).failed == 0


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```python" in text])
def test_manual_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = PAGES[page], {"__name__": "__main__"}
    for block in PYTHON_BLOCK.finditer(text):
        # The padding makes a traceback give the page's own line number.
        padding = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(padding + block[1], ROOT / page, "exec"), names)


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
