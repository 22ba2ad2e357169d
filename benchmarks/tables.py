"""Importing and exporting against the plain scripts in `benchmarks.plain_tables`, as whole processes.

python -m benchmarks.tables [ROWS [LABELLED]]

By default there are 100,000 rows of three columns, and one in ten is labelled.
"""

import csv
import sys
from pathlib import Path

import openpyxl

from benchmarks.driving import scratch_home, write_sheet
from benchmarks.scale import measure


def compare(name: str, ours: tuple[object, ...], plain: tuple[object, ...]) -> None:
    plain_seconds = measure("-m", "benchmarks.plain_tables", *plain)[0]
    seconds = measure("main.py", *ours)[0]
    print(f"{name:28} {seconds:6.2f} s, plain {plain_seconds:6.2f} s, ratio {seconds / plain_seconds:.2f}")


def write_workbook(source: Path, path: Path) -> None:
    """Save the sheet as a workbook, with its answers blanked."""
    book = openpyxl.Workbook()
    header, *rows = csv.reader(source.read_text("utf-8").splitlines())
    for row in (header, *(row[:2] for row in rows)):
        book.active.append(row)
    book.save(path)


def main(folder: Path, rows: int, labelled: int) -> None:
    sheet, workbook = folder / "terms.csv", folder / "terms.xlsx"
    project, database, out = folder / "terms.jiancheng", folder / "plain.db", folder / "plain.xlsx"
    write_sheet(sheet, rows, labelled)
    compare("import CSV", ("import", project, sheet), ("import", database, sheet))
    compare("export xlsx", ("export", project, folder / "all.xlsx"), ("export", database, out))
    write_workbook(sheet, workbook)
    measure("main.py", "import", project, workbook)
    own = ("export", project, folder / "own.xlsx", "--own-sheet")
    compare("export --own-sheet", own, ("fill", database, workbook, out))


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with scratch_home() as home:
        main(home, size, int(sys.argv[2]) if sys.argv[2:] else size // 10)
