"""Writes the workbook from its text sources: `python build_workbook.py OUT.xlsm`."""

import argparse
import tempfile
import zipfile
from pathlib import Path

from pyopenvba import ExcelFile, VBAModuleKind
from workbook_layout import lay_out

SOURCES = Path(__file__).parent
KINDS = {".bas": VBAModuleKind.standard, ".cls": VBAModuleKind.other}
PLAIN_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
MACRO_TYPE = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"


def write_sheets(path: Path) -> None:
    """Saves the sheets as an .xlsm with no macros yet. openpyxl itself writes only .xlsx."""
    with tempfile.TemporaryFile() as buffer:
        lay_out().save(buffer)
        with (
            zipfile.ZipFile(buffer) as plain,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package,
        ):
            for name in plain.namelist():
                package.writestr(name, plain.read(name).replace(PLAIN_TYPE, MACRO_TYPE))


def add_macros(path: Path) -> None:
    """Adds the importable modules and the workbook's own."""
    files = sorted([*SOURCES.iterdir(), *(SOURCES / "workbook").iterdir()])
    with ExcelFile(path) as book:
        project = book.add_vba_project()
        for file in files:
            if file.suffix not in KINDS:
                continue
            source = file.read_text(encoding="ascii").replace("\n", "\r\n")
            if file.stem == "ThisWorkbook":
                book.set_module(file.stem, source)
            else:
                project.add_module(file.stem, source, kind=KINDS[file.suffix])
        book.save()


def build(path: Path) -> None:
    """Writes the whole workbook to `path`, or leaves what was there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        write_sheets(draft)
        add_macros(draft)
        draft.replace(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the .xlsm file to write")
    output: Path = parser.parse_args().output
    if output.suffix != ".xlsm":
        parser.error(f"{output} must end in .xlsm")
    build(output)
