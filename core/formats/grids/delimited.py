"""Text cut into cells at a separator, with CSV quoting wherever that is well formed."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from core.formats.grids.grid import Grid, GridRow, unguard_formula
from core.i18n import _

# Excel's way for the first line to name the separator.
SEPARATOR_HINT = re.compile(r"sep=(.)", re.IGNORECASE)
# The fences and rules around text that was copied from a chat or a Markdown page.
DECORATION = re.compile(r"\s*(```\w*|[|: ]*[-=]{3}[-=|: ]*)\s*")
_MAX_LINES_IN_ROW = 200
_MAX_QUOTED_LENGTH = csv.field_size_limit()


def delimited_grid(lines: Callable[[], Iterable[str]], head: Sequence[str], separator: str) -> Grid:
    """Return the grid of lines that are cut at a separator.

    `head` is the first lines. A space as the separator stands for any run of white space.
    """
    splitter = _Splitter(separator)
    if separator == "\t":
        # Most tab-separated text is not quoted, and then a quotation mark belongs to its text.
        splitter.quoting = all(splitter.may_be_quoted(line) for line in head if '"' in line)
    return Grid(lambda: splitter.rows(lines()), separator)


class _Splitter:
    """Cuts lines into cells. A stray quotation mark, as in "一带一路"倡议, never swallows the next rows."""

    def __init__(self, separator: str) -> None:
        self._separator = None if separator == " " else separator
        self.quoting = len(separator) == 1 and separator not in ' "'
        # From Python 3.13, csv refuses a line break as its delimiter. No decoded text holds a surrogate.
        self._delimiter = "\ud800" if separator in "\r\n" else separator
        mark = re.escape(separator[0])
        opened = r' *"(?:[^"]|"")*+'
        cell = rf'(?:{opened}"|[^"{mark}\n]*+)'
        self._is_whole = re.compile(rf"(?:{cell}{mark})*+{cell}").fullmatch
        self._is_open = re.compile(rf"(?:{cell}{mark})*+{opened}").fullmatch
        # In CSV, a quotation mark in the middle of an unquoted cell does not spoil the quoted ones.
        loose = rf'(?:{opened}" *|(?! *")[^{mark}\n]*+)'
        self._is_loosely_whole = re.compile(rf"(?:{loose}{mark})*+{loose}").fullmatch

    def may_be_quoted(self, line: str) -> bool:
        """Say whether the line could be a quoted row, or the start or the end of one."""
        return any(check(text) for check in (self._is_whole, self._is_open) for text in (line, '"' + line))

    def rows(self, lines: Iterable[str]) -> Iterator[GridRow]:
        remaining = iter(lines)
        ahead: deque[str] = deque()
        number = 0
        while (line := ahead.popleft() if ahead else next(remaining, None)) is not None:
            number += 1
            if line.isascii() and (
                DECORATION.fullmatch(line) or (number == 1 and SEPARATOR_HINT.fullmatch(line))
            ):
                yield GridRow(number, [line], aside=_("Markup"))
                continue
            cells = line.split(self._separator)
            if self.quoting and '"' in line:
                ahead.extend(islice(remaining, _MAX_LINES_IN_ROW - len(ahead)))
                cells = self._quoted_cells(line, ahead) or cells
            yield GridRow(number, [unguard_formula(cell) for cell in cells] if "'" in line else [*cells])

    def _quoted_cells(self, text: str, ahead: deque[str]) -> list[str] | None:
        used = 0
        while used < len(ahead) and self._is_open(text):
            text += "\n" + ahead[used]
            used += 1
        if len(text) >= _MAX_QUOTED_LENGTH or not (self._is_whole if used else self._is_loosely_whole)(text):
            return None
        cells = next(csv.reader([text], delimiter=self._delimiter, skipinitialspace=True))
        if self._separator == "\t" and len(cells) == 1 and "\t" in text:
            return None  # Two stray marks, around a whole row.
        for _line in range(used):
            ahead.popleft()
        return cells
