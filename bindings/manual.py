"""The examples of today's manual and of the released one, for the tests of each binding."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
EDITIONS = (ROOT, ROOT / "fixtures/manual")
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page: str, *languages: str) -> list[str]:
    text = (ROOT / page).read_text(encoding="utf-8")
    return [code for language, code in BLOCK.findall(text) if language in languages]


def pages(language: str, name: str = "*") -> list[str]:
    """The pages with examples in a language, less those whose blocks are all as in an earlier one.

    Each edition must have some, so that a lost copy is not a pass.
    """
    distinct: dict[tuple[tuple[str, str], ...], str] = {}
    for edition in EDITIONS:
        paths = [edition / "README.md", *sorted(edition.glob("docs/*.md"))]
        names = [path.relative_to(ROOT).as_posix() for path in paths if path.match(f"{name}.md")]
        found = [page for page in names if blocks(page, language)]
        assert found, f"{edition} has no {language} in {name}.md"
        for page in found:
            text = (ROOT / page).read_text(encoding="utf-8")
            distinct.setdefault(tuple(BLOCK.findall(text)), page)
    return list(distinct.values())


def run_python(page: str, folder: Path, *, partners: bool = False) -> None:
    """Run a page's blocks in order in a fresh interpreter. Those marked `py` need a partner."""
    languages = ("python", "py") if partners else ("python",)
    text, source = (ROOT / page).read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        if block[1] in languages:
            # The padding makes a traceback give the page's own line number.
            source += "\n" * (text.count("\n", 0, block.start(2)) - source.count("\n")) + block[2]
    script = folder / f"{Path(page).stem}_page.py"
    script.write_text(source, encoding="utf-8")
    # A partner's warnings are not ours to mend.
    flags = [] if partners else ["-Werror"]
    subprocess.run([sys.executable, *flags, script], cwd=folder, check=True)
