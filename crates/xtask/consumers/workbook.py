"""Check that a packaged workbook opens, and holds the very modules that come beside it."""

import sys
from pathlib import Path

from pyopenvba import ExcelFile


def code(source: str) -> str:
    """Give a module without its heading, which a workbook stores in a form of its own."""
    return source[source.index("Option Explicit\r\n") :]


def main() -> None:
    workbook, *modules = map(Path, sys.argv[1:])
    with ExcelFile(workbook) as book:
        for module in modules:
            source = module.read_bytes().decode("ascii")
            assert source.count("\n") == source.count("\r\n"), f"{module} needs CRLF"
            assert code(book.get_module(module.stem)) == code(source), module
    print(f"{workbook.name} holds the {len(modules)} modules")


if __name__ == "__main__":
    main()
