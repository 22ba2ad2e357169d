"""References to cells, such as B2 and $A$1:$C$9, alone and in formulas."""

import re
from functools import cache
from typing import NamedTuple

# A row's number from 1, and a column's from 0.
Place = tuple[int, int]
LAST_ROW, LAST_COLUMN = 1_048_576, 16_383

_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?[0-9]+"
# Text, quoted sheet names and tables' column names are matched only to be passed over.
_IN_FORMULA = re.compile(
    r""""[^"]*"|'[^']*'|\[(?:'.|[^\[\]'])*\]"""
    rf"|(?<![\w.$\\])({_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w.(!\[])"
)
_COORDINATE = re.compile(r"(\$?)([A-Z]+|[0-9]+)")


@cache
def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


@cache
def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


class Area(NamedTuple):
    """A rectangle of cells. Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, reference: str) -> "Area":
        rows = [int(each) for each in re.findall("[0-9]+", reference)] or [1, LAST_ROW]
        columns = [column_number(each) for each in re.findall("[A-Za-z]+", reference)] or [0, LAST_COLUMN]
        return cls(min(rows), min(columns), max(rows), max(columns))

    @property
    def reference(self) -> str:
        return f"{column_letters(self.left)}{self.top}:{column_letters(self.right)}{self.bottom}"

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def overlaps(self, other: "Area") -> bool:
        return (
            self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
        )


def moved_formula(formula: str, down: int, across: int) -> str:
    """Return the formula as a spreadsheet would copy it to a cell that many rows down and columns across.

    All but its relative references stays as it is. openpyxl's translator spoils `Sheet2!#REF!`.
    """

    def move_coordinate(found: re.Match[str]) -> str:
        is_fixed, text = found.groups()
        if is_fixed:
            return found[0]
        # A reference that leaves the sheet comes in again at the other side, as in Excel's files.
        if text.isdigit():
            return str((int(text) - 1 + down) % LAST_ROW + 1)
        return column_letters((column_number(text) + across) % (LAST_COLUMN + 1))

    def move_reference(found: re.Match[str]) -> str:
        # Beyond the sheet's edge, such text is a name.
        if not found[1] or (area := Area.of(found[1])).right > LAST_COLUMN or area.bottom > LAST_ROW:
            return found[0]
        return _COORDINATE.sub(move_coordinate, found[1])

    return _IN_FORMULA.sub(move_reference, formula)
