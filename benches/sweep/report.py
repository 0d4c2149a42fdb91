"""The sweep's rows, in order of their gaps."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cases import Case

# Two runs of one build can differ by this much.
NOISE = 1.1


@dataclass(frozen=True)
class Row:
    """Nanoseconds for each item of a case: today, for a copy of its outputs, and in the release."""

    language: str
    kernel: str
    case: Case
    now: float
    copy: float | None
    release: float | None
    note: str = ""

    @property
    def gain(self) -> float | None:
        return self.release / self.now if self.release else None

    @property
    def copies(self) -> float | None:
        return self.now / self.copy if self.copy else None


def in_order(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """Each table's title and rows, with the worst first."""
    slower, copied, others = [], [], []
    for row in rows:
        if row.gain and row.gain * NOISE < 1:
            slower.append(row)
        elif row.copies and not row.case.searches:
            copied.append(row)
        else:
            others.append(row)
    return {
        "Slower than the release": sorted(slower, key=lambda row: row.gain or 0),
        "Furthest from a copy of the outputs": sorted(copied, key=lambda row: -(row.copies or 0)),
        "Searches, and calls that give nothing": sorted(others, key=lambda row: -row.now),
    }


HEADINGS = ["language", "kernel", "call", "spec", "bot", "slots"]
FIGURES = ["ns", "copy ns", "copies", "release ns", "gain"]


def names(row: Row) -> list[str]:
    case = row.case
    return [row.language, row.kernel, case.call, case.spec, case.bot, str(case.slots)]


def figures(row: Row) -> list[float | None]:
    return [row.now, row.copy, row.copies, row.release, row.gain]


def rounded(figure: float | None) -> str:
    if figure is None:
        return "-"
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def print_tables(rows: Sequence[Row], top: int | None) -> None:
    for title, table in in_order(rows).items():
        print(f"\n## {title}: {len(table)} of {len(rows)}")
        if table:
            rule = ["---"] * (len(HEADINGS) - 1) + ["---:"] * (len(FIGURES) + 1)
            lines = ([*names(row), *map(rounded, figures(row))] for row in table[:top])
            print()
            for cells in [HEADINGS + FIGURES, rule, *lines]:
                print("|", " | ".join(cells), "|")


def write_csv(rows: Sequence[Row], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*HEADINGS, *FIGURES, "note"])
        for table in in_order(rows).values():
            for row in table:
                numbers = (figure and f"{figure:.4g}" for figure in figures(row))
                writer.writerow([*names(row), *numbers, row.note])
