"""The user's own sheet with today's answers. A cell that says what the project says is left alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core.errors import UserError
from core.formats.answers import NULL_TEXT, AnswerCell, format_answers
from core.formats.export_columns import own_column_titles, proven_own_columns, unused_name
from core.formats.grids.grid import Cell, cell_text
from core.formats.status_cells import unchecked_mark
from core.formats.term_lists.layout import Layout
from core.formats.term_lists.table import answer_cells
from core.formats.writing.records import ExportReport, Record
from core.formats.writing.sheets import OWN_CELLS
from core.formats.writing.spreadsheet import SHEET_FORMATS, Verbatim, write_cells
from core.formats.writing.xlsx import Changed
from core.i18n import _
from core.terms import Answer, trim

if TYPE_CHECKING:
    from core.formats.writing.xlsx_editing.workbook import SheetEdits

OWN_SHEET_FORMATS = (*SHEET_FORMATS, "xlsm")
_ONLY_NULL = AnswerCell((None,))
# Such as -5%, a telephone number or a dash, which can run nothing.
_IS_FIGURE = re.compile(r"[+-][\d\s.,%]*").fullmatch


class SheetRow(NamedTuple):
    number: int
    part: int
    cells: list[Cell]
    # The term as the sheet spells it, and as it stands now. Titles and rejected rows have neither.
    text: str = ""
    record: Record | None = None
    # Its cells that were edited in the project, by the column's name.
    edited: dict[str, Cell] | None = None


@dataclass
class OwnSheet:
    layout: Layout
    header: list[str]
    rows: list[SheetRow]
    # If it came from a workbook: the sheet's name, and an xlsx or xlsm file's bytes if they were kept.
    tab: str | None = None
    workbook: bytes | None = None
    # The names of the user's own columns, by position.
    own_columns: dict[int, str] = field(default_factory=dict)
    # If it came as delimited text: by column, the rows whose cell had an apostrophe that the import took off.
    apostrophes: dict[int, list[int]] | None = None
    # Whether the rows get their `edited` cells, exactly as given, and no answers.
    only_adds_cells: bool = False


def write_own_sheet(
    path: Path,
    kind: str,
    sheet: OwnSheet,
    added_columns: Sequence[str] = (),
    other_tabs: Iterable[OwnSheet] = (),
) -> ExportReport:
    """Write the sheet with its answers as `kind`, which is one of OWN_SHEET_FORMATS.

    `added_columns` are keys of `own_column_titles`. With "status" among them, typos are corrected too.
    `other_tabs` are sheets of the same workbook, which get their answers where the workbook is written whole.
    """
    report = ExportReport(changed=0)
    filler = _Filler(sheet, report)
    needs_header = filler.fill(added_columns)
    if kind in ("xlsx", "xlsm") and sheet.workbook and sheet.tab and not needs_header:
        from core.formats.writing.xlsx_editing.workbook import edit_workbook

        edits = {sheet.tab: filler.sheet_edits()}
        for other in other_tabs:
            if other.layout.header_row is None and _Filler(other, ExportReport()).fill(added_columns):
                remark = _("The sheet “{name}” has no header for new columns, so export it separately.")
                report.remarks.append(remark.format(name=other.tab))
            elif other.tab:
                filler = _Filler(other, report)
                filler.fill(added_columns)
                edits[other.tab] = filler.sheet_edits()
        report.remarks += edit_workbook(sheet.workbook, edits, path, kind)
        return report
    if kind == "xlsm":
        raise UserError(
            _("Only this sheet's values can be written, without macros. End the name with .xlsx.")
        )
    if kind == "xlsx" and sheet.tab:
        report.remarks.append(
            _("Only the values were written, since the sheet has no header for the new columns.")
            if sheet.workbook
            else _(
                "Only the values were written. Formatting comes back when the sheet is imported from xlsx."
            )
        )
    with_header = needs_header or sheet.layout.header_row == 0
    rows = filler.rows(with_header, as_text=kind != "xlsx")
    write_cells(path, kind, rows, (sheet.layout.header_row or int(with_header)) - 1, sheet.tab)
    return report


class _Filler:
    def __init__(self, sheet: OwnSheet, report: ExportReport) -> None:
        self.sheet, self.layout = sheet, sheet.layout
        self.report = report
        self.edits: dict[tuple[int, int], Cell] = {}
        # Terms side by side share a row. Terms that shared a line of text get a row each.
        self.cells: dict[int, list[Cell]] = {}
        self.places: list[tuple[int, int]] = []
        inserted = 0
        for row in sheet.rows:
            inserted += row.part > 0 and not self.layout.block_starts
            shift = row.part * self.layout.block_width
            self.places.append((row.number + inserted, shift))
            if row.number + inserted not in self.cells:
                self.cells[row.number + inserted] = self._in_place(row.cells, shift)
        self.width = max(len(sheet.header), *(len(row.cells) for row in sheet.rows if row.record))
        self.names: dict[int, str] = {}

    def _in_place(self, cells: list[Cell], shift: int) -> list[Cell]:
        """Empty the first block of a row that is stored with a copy of a later block in that place."""
        if not shift:
            return cells
        first, width = self.layout.block_starts[0], self.layout.block_width
        return [*cells[:first], *[""] * width, *cells[first + width :]]

    def fill(self, added_columns: Sequence[str]) -> bool:
        """Work out the sheet's edits, and say whether they need a header that it lacks."""
        if self.sheet.only_adds_cells:
            # A workbook that has no header does without one, which keeps its formatting.
            return self.fill_edited_cells() and self.layout.header_row is None and not self.sheet.workbook
        self.fill_answers()
        has_new_columns = self.fill_edited_cells()
        # A sheet that came from here has some of our columns already, and they are kept true.
        body = (row.cells for row in self.sheet.rows if row.number >= self.layout.first_row)
        ours = proven_own_columns(self.sheet.header, body)
        if self.layout.block_starts:  # Nothing tells which block the other columns are for.
            ours = {key: column for key, column in ours.items() if key == "unchecked"}
        self.add_columns(added_columns, ours)
        has_status = "status" in (*added_columns, *ours) and not self.layout.block_starts
        if "unchecked" in ours or not has_status:
            # The marks explain themselves, so a workbook can do without a header and keep its formatting.
            has_new_columns |= self.mark_unchecked(ours.get("unchecked")) and not self.sheet.workbook
        # Added columns need names, above all the one that holds predictions.
        return (bool(added_columns) or has_new_columns) and self.layout.header_row is None

    def sheet_edits(self) -> "SheetEdits":
        from core.formats.writing.xlsx_editing.new_columns import NewColumns
        from core.formats.writing.xlsx_editing.workbook import SheetEdits

        layout = self.layout
        new_columns = NewColumns(
            list(self.names.values()),
            layout.header_row,
            [number for _row, _record, number, _shift in self._terms()],
            layout.term_column,
            max((layout.term_column, *layout.answer_columns)),
        )
        return SheetEdits(self.edits, self.text_at, self.width - len(self.names), new_columns)

    def text_at(self, place: tuple[int, int]) -> str:
        cells = self.cells.get(place[0], [])
        return cell_text(cells[place[1]]) if place[1] < len(cells) else ""

    def _terms(self) -> Iterator[tuple[SheetRow, Record, int, int]]:
        return (
            (row, row.record, *place)
            for row, place in zip(self.sheet.rows, self.places, strict=True)
            if row.record
        )

    def _new_column(self, name: str) -> int:
        name = unused_name(name, {*self.sheet.header, *self.names.values()}, self.width)
        self.names[self.width] = name
        if self.layout.header_row:
            self.edits[self.layout.header_row, self.width] = name
        self.width += 1
        return self.width - 1

    def fill_answers(self) -> None:
        found = [
            (row, record, number, shift, answer_cells(self.layout, row.cells, row.text))
            for row, record, number, shift in self._terms()
        ]
        in_sheet: dict[str, set[Answer]] = defaultdict(set)
        null_texts: Counter[str] = Counter()
        for row, record, _number, _shift, cells in found:
            for column, cell in cells.items():
                in_sheet[record.text].update(cell.answers)
                if cell == _ONLY_NULL and "[" not in (text := trim(cell_text(row.cells[column]))):
                    null_texts[text] += 1
        null_text = max(null_texts, key=null_texts.__getitem__, default=NULL_TEXT)
        added: dict[int, int] = {}
        for row, record, number, shift, cells in found:
            self.report.count(record)
            if not self.layout.answer_columns:
                if shift not in added:
                    added[shift] = self._new_column(_("Abbreviation"))
                cells = {added[shift] - shift: AnswerCell()}
            for column, answers in _changes(cells, record.answers, in_sheet[record.text]).items():
                self.edits[number, column + shift] = Changed(format_answers(answers, row.text, null_text))
            in_sheet[record.text].update(record.answers)
        changed = sum(isinstance(cell, Changed) for cell in self.edits.values())
        self.report.changed = (self.report.changed or 0) + changed

    def fill_edited_cells(self) -> bool:
        """Write the cells that were edited in the project, and say whether that took new columns."""
        present = {name: column for column, name in self.sheet.own_columns.items()}
        block = range(first := min(self.layout.block_starts, default=0), first + self.layout.block_width)
        added: dict[tuple[str, int], int] = {}
        for row, _record, number, shift in self._terms():
            for name, cell in (row.edited or {}).items():
                if name in present:
                    column = present[name] + shift * (present[name] in block)
                elif (column := added.get((name, shift), -1)) < 0:
                    column = added[name, shift] = self._new_column(name)
                if cell_text(cell) != self.text_at((number, column)):
                    is_marked = isinstance(cell, str) and not self.sheet.only_adds_cells
                    self.edits[number, column] = Changed(cell) if is_marked else cell
        return bool(added)

    def mark_unchecked(self, column: int | None) -> bool:
        """Name each row's unchecked answers in this column, or in a new one. Return whether it is new."""
        if column is None and not self.report.unchecked:
            return False
        marks: dict[int, list[str]] = defaultdict(list)
        for row, record, number, _shift in self._terms():
            marks[number] += [unchecked_mark(row.text, record.answers)] if record.is_unchecked else []
        if is_new := column is None and any(marks.values()):
            column = self._new_column(own_column_titles()["unchecked"])
        if column is not None:
            for number, lines in marks.items():
                if (text := "\n".join(lines)) != self.text_at((number, column)):
                    self.edits[number, column] = text
        return is_new

    def add_columns(self, keys: Sequence[str], ours: dict[str, int]) -> None:
        present = {key: column for key, column in ours.items() if key in ("status", "tags", *keys)}
        columns: dict[tuple[str, int], int] = {(key, 0): column for key, column in present.items()}
        for row, record, number, shift in self._terms() if keys or present else ():
            for key in dict.fromkeys((*present, *keys)):
                cell = OWN_CELLS[key](record)
                if (key, shift) not in columns:
                    columns[key, shift] = self._new_column(own_column_titles()[key])
                if cell_text(cell) != self.text_at((number, columns[key, shift])):
                    self.edits[number, columns[key, shift]] = cell
            if "status" in keys and row.text != record.text:
                spelled = (at for at, cell in enumerate(row.cells) if trim(cell_text(cell)) == row.text)
                self.edits[number, next(spelled, self.layout.term_column) + shift] = Changed(record.text)
        if "status" not in keys and (
            typos := sum(row.text != record.text for row, record, *_place in self._terms())
        ):
            self.report.remarks.append(
                _("Terms that keep the sheet's spelling, though you corrected it: {count:,}").format(
                    count=typos
                )
            )

    def rows(self, with_header: bool, as_text: bool) -> Iterator[list[Cell]]:
        """Yield the whole sheet. `as_text` is for CSV and TSV."""
        if with_header:
            names = {self.layout.term_column: _("Full form")} | dict.fromkeys(
                self.layout.answer_columns, _("Abbreviation")
            )
            names |= {column: name for column, name in enumerate(self.sheet.header) if name} | self.names
            yield [names.get(column, "") for column in range(self.width)]
        edited: dict[int, dict[int, Cell]] = defaultdict(dict)
        for (number, column), cell in self.edits.items():
            edited[number][column] = cell
        stored = self._cells_as_typed() if as_text else self.cells
        for number in range(1, max(stored) + 1):
            cells = stored.get(number, [])
            width = self.width if len(cells) > 1 or edited[number] or self.names else 0
            yield (
                [
                    edited[number].get(column, cell)
                    for column, cell in enumerate(cells + [""] * (width - len(cells)))
                ]
                if cells
                else []
            )

    def _cells_as_typed(self) -> dict[int, list[Cell]]:
        """Return the rows, with the cells marked that need no guard against being run as formulas.

        The user's delimited text goes back as it came, except that terms and answers always stay text.
        """
        layout, apostrophes = self.layout, self.sheet.apostrophes
        shifts = {shift for _number, shift in self.places}
        guarded = {at + shift for at in (layout.term_column, *layout.answer_columns) for shift in shifts}
        typed: dict[int, list[Cell]] = {
            number: [
                Verbatim(cell)
                if (apostrophes is not None and column not in guarded) or _IS_FIGURE(cell_text(cell))
                else cell
                for column, cell in enumerate(row)
            ]
            for number, row in self.cells.items()
        }
        for column, numbers in (apostrophes or {}).items():
            for cells in (typed[number] for number in numbers if column < len(typed.get(number, ()))):
                cells[column] = Verbatim(f"'{cells[column]}")
        return typed


def _changes(
    cells: dict[int, AnswerCell], answers: Sequence[Answer], in_sheet: set[Answer]
) -> dict[int, tuple[Answer, ...]]:
    """Return the new answers of the row's cells that must change.

    `in_sheet` is what any row says of the term.
    """
    kept = {column: tuple(filter(answers.__contains__, cell.answers)) for column, cell in cells.items()}
    missing = tuple(filterfalse(in_sheet.__contains__, answers))
    if not any(kept.values()):
        missing = missing or tuple(answers)
    if missing:
        column = next((column for column in kept if not kept[column]), min(kept))
        kept[column] += missing
    return {column: found for column, found in kept.items() if found != cells[column].answers}
