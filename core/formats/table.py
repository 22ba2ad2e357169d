"""The one reader of term lists, for the window and every command."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from core.errors import UserError
from core.files import ENCODINGS, detect_encoding
from core.formats import pku
from core.formats.answers import parse_answers
from core.formats.grid import (
    MAX_FILE_BYTES,
    SAMPLE_ROWS,
    WORKBOOK_SIGNATURES,
    Cell,
    Grid,
    GridRow,
    cell_text,
    check_size,
)
from core.formats.headers import WORDS_FIELD
from core.formats.layout import Layout, find_layout
from core.formats.text_grid import text_grid
from core.i18n import _
from core.terms import Answers, Example, Form, checked_text, trim

_TOTAL = re.compile(r"(合计|合計|总计|總計|小计|小計|(grand )?totals?)[:：]?", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")


class Row(NamedTuple):
    """A row under the header. One with a `problem` is rejected."""

    number: int
    cells: list[Cell]
    term: str = ""
    answers: Answers = ()
    words: str | None = None
    problem: str = ""


@dataclass(frozen=True)
class Table:
    name: str
    digest: str
    grid: Grid
    layout: Layout
    sample: dict[int, list[str]]
    encoding: str | None = None
    sheet: str | None = None
    sheet_names: tuple[str, ...] = ()

    @property
    def header(self) -> list[str]:
        if self.layout.header_row in self.sample:
            return self.sample[self.layout.header_row]
        return [""] * len(next(iter(self.sample.values()), []))

    def with_columns(self, term: int, answers: tuple[int, ...]) -> "Table":
        if max((term, *answers)) >= max(len(self.header), 1):
            raise UserError(
                _("The table has no such column. Its columns: {count}").format(count=len(self.header))
            )
        if term in answers:
            raise UserError(_("The full forms and the abbreviations must be in different columns."))
        return replace(
            self, layout=replace(self.layout, term_column=term, answer_columns=answers, ambiguous=False)
        )

    def terms_only(self) -> "Table":
        """For predicting, where the answers do not matter."""
        unclear = self.layout.ambiguous and self.layout.header_row is None
        return self if unclear else self.with_columns(self.layout.term_column, ())

    def with_header(self, row: int | None) -> "Table":
        return replace(self, layout=replace(self.layout, header_row=row, first_row=(row or 0) + 1))

    def rows_above(self) -> list[GridRow]:
        """The title rows and the header."""
        return [
            row
            for row in islice(self.grid.rows(), self.layout.first_row)
            if row.number < self.layout.first_row
        ]

    def rows(self) -> Iterator[Row]:
        """Every row under the header that is not blank."""
        if self.layout.ambiguous:
            raise UserError(
                _(
                    "It is unclear which columns of {name} hold the full forms and the abbreviations. "
                    "Head them 全称 and 简称, or choose the columns yourself."
                ).format(name=self.name)
            )
        header = self.header
        words_column = header.index(WORDS_FIELD) if WORDS_FIELD in header else None
        width = len(header)
        if self.grid.separator and self.layout.header_row is not None:
            typed_header = self.rows_above()[-1].cells
            width = max(len(typed_header), max(self.layout.answer_columns, default=0) + 1)
        for number, cells, problem in self.grid.rows():
            texts = [trim(cell_text(cell)) for cell in cells]
            if number < self.layout.first_row or not any(texts):
                continue
            try:
                if problem:
                    raise UserError(problem)
                texts += [""] * (len(header) - len(texts))
                term, answers = self._read(texts, header, width)
                words = None if words_column is None else _matching_words(texts[words_column], term)
                yield Row(number, cells, term, answers, words)
            except UserError as error:
                yield Row(number, cells, problem=str(error))

    def _read(self, texts: list[str], header: list[str], width: int) -> tuple[str, Answers]:
        layout = self.layout
        answer_cells = [texts[column] for column in layout.answer_columns]
        if len(texts) > 1 and texts == header:
            raise UserError(_("This row repeats the header."))
        total = len(texts) > 1 and _TOTAL.fullmatch(next(filter(None, texts)))
        if total and not any(map(str.isalpha, "".join(answer_cells))):
            raise UserError(_("This looks like a row of totals."))
        if self.grid.separator and any(texts[width:]):
            raise UserError(
                _("This row has more cells than the others. Put quotes around text that holds a separator.")
            )
        for text in (texts[layout.term_column], *answer_cells):
            if _SPREADSHEET_ERROR.fullmatch(text):
                raise UserError(_("The cell holds the spreadsheet error {error}.").format(error=text))
        term = checked_text(texts[layout.term_column])
        return term, tuple(
            dict.fromkeys(answer for cell in answer_cells for answer in parse_answers(cell, term))
        )

    def good_rows(self) -> Iterator[Row]:
        """For callers that cannot list rejected rows: the first one stops the reading."""
        for row in self.rows():
            if row.problem:
                raise UserError(describe_problem(row.number, row.problem))
            yield row


def describe_problem(number: int, problem: str) -> str:
    return _("Row {number}: {problem}").format(number=number, problem=problem)


def example_of(row: Row) -> Example:
    return Example(Form(row.term), row.answers)


def _matching_words(text: str, term: str) -> str | None:
    parsed = pku.parse_line(":" + text)
    return text if parsed and "".join(word.text for word in parsed[1]) == term else None


def open_table(path: Path, sheet: str | None = None, encoding: str | None = None) -> Table:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(
            _("{name} is larger than {limit} MB. Split it up.").format(
                name=path.name, limit=MAX_FILE_BYTES >> 20
            )
        )
    return table_of_bytes(path.read_bytes(), path.name, sheet, encoding)


def table_of_bytes(data: bytes, name: str, sheet: str | None = None, encoding: str | None = None) -> Table:
    digest = hashlib.sha256(data).hexdigest()
    if data.startswith(b"SQLite format 3"):
        raise UserError(_("{name} is a project, not a list of terms. Merge it instead.").format(name=name))
    if data.startswith(WORKBOOK_SIGNATURES):
        return _workbook_table(data, name, digest, sheet)
    check_size(data.count(b"\n") // 2)  # Before the slow decoding; UTF-16 has other such bytes.
    encoding = encoding or detect_encoding(data)
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise UserError(
            _("{name} is not in {encoding}. Choose another encoding.").format(
                name=name, encoding=ENCODINGS.get(encoding, encoding)
            )
        ) from error
    return replace(_table(text_grid(text, Path(name).suffix.lower()), name, digest), encoding=encoding)


def pasted_table(text: str) -> Table:
    return replace(
        table_of_bytes(text.encode(errors="replace"), _("Pasted text"), encoding="utf_8"), encoding=None
    )


def _table(grid: Grid, name: str, digest: str) -> Table:
    texts = (
        (row.number, [trim(cell_text(cell)) for cell in row.cells]) for row in grid.rows() if not row.problem
    )
    filled = ((number, cells) for number, cells in texts if any(cells))
    sample = dict(islice(filled, SAMPLE_ROWS))
    layout = _find_padded_layout(sample, grid)
    if not layout.answer_columns and layout.header_row is None:
        # With no header, answers that start far down must still be found.
        wider = ((number, cells) for number, cells in filled if sum(map(bool, cells)) > 1)
        if later := dict(islice(wider, SAMPLE_ROWS)):
            sample = dict(islice(sample.items(), 30)) | later
            layout = _find_padded_layout(sample, grid)
    return Table(name, digest, grid, layout, sample)


def _find_padded_layout(sample: dict[int, list[str]], grid: Grid) -> Layout:
    width = max(map(len, sample.values()), default=0)
    check_size(grid.height - 2, width)
    for cells in sample.values():
        cells += [""] * (width - len(cells))
    return find_layout(sample)


def _workbook_table(data: bytes, name: str, digest: str, chosen: str | None) -> Table:
    """Unless a sheet is chosen: the first that looks most like a list of terms."""
    from core.formats.workbook_grid import Workbook

    book = Workbook(data)
    best, best_merit = None, (False, False, False)
    for sheet in [chosen] if chosen else book.sheet_names:
        table = replace(
            _table(book.grid(sheet), name, digest), sheet=sheet, sheet_names=tuple(book.sheet_names)
        )
        has_rows = max(table.sample, default=0) >= table.layout.first_row
        merit = (has_rows, table.layout.header_row is not None, bool(table.layout.answer_columns))
        if best is None or merit > best_merit:
            best, best_merit = table, merit
        if all(merit[:2]):
            break
    if best is None:
        raise UserError(_("The workbook has no sheets."))
    return best
