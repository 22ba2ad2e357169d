"""A sheet with a column of short forms, and giving it back with their full forms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from core.errors import UserError
from core.formats.grids.grid import Cell, Guarded, cell_text
from core.formats.headers import Role, heading, is_answer_name
from core.formats.term_lists.choices import Choices, LayoutQuestion
from core.formats.term_lists.reading import TermList
from core.formats.term_lists.table import Row
from core.formats.writing.own_sheet import OWN_SHEET_FORMATS, OwnSheet, SheetRow, write_own_sheet
from core.formats.writing.records import Record
from core.formats.writing.spreadsheet import Changed
from core.i18n import _
from core.known.answers import Statement
from core.lookup.matching import SURE, Match
from core.outputs import Output

# A less likely match is not written to the sheet, where it would only mislead.
_LEAST_WRITTEN = 0.1
_TOP_ROWS = 3


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    LIKELY = "likely"
    DOUBTFUL = "doubtful"
    NOT_FOUND = "not_found"

    @property
    def caption(self) -> str:
        return {
            Verdict.CONFIRMED: _("Confirmed match"),
            Verdict.LIKELY: _("Likely match"),
            Verdict.DOUBTFUL: _("Doubtful match"),
            Verdict.NOT_FOUND: _("No match"),
        }[self]


class Outcome(NamedTuple):
    """What the sheet will say of a short form."""

    verdict: Verdict
    full_form: str = ""
    probability: float = 0


def outcome_of(matches: list[Match]) -> Outcome:
    """Return the outcome for a short form that nobody has reviewed."""
    if not matches or matches[0].probability < _LEAST_WRITTEN:
        return Outcome(Verdict.NOT_FOUND)
    best = matches[0]
    return Outcome(Verdict.LIKELY if best.probability >= SURE else Verdict.DOUBTFUL, *best[:2])


def summary(outcomes: Mapping[str, Outcome]) -> str:
    verdicts = [each.verdict for each in outcomes.values()]
    return " · ".join(f"{each.caption} {verdicts.count(each):,}" for each in Verdict if each in verdicts)


def as_short_forms(table: TermList) -> TermList:
    """Read the table again with its short forms in the place of terms, unless the user named that column."""
    if table.choices.header_row is None and (table.layout.header_row is None or table.questions):
        # The term reader may take a lone 简称 for a term. Here it is the heading.
        top = islice(table.grid.rows(), _TOP_ROWS)
        if number := next((row.number for row in top if any(map(is_answer_name, map(str, row.cells)))), 0):
            table = table.choose(Choices(header_row=number))
    layout, body = table.layout, [row for row in table.likeliest_rows() if not row.aside]
    named = [at for at, name in enumerate(table.header) if heading(name).role is Role.ANSWER]
    filled = [at for at in (*named, *layout.answer_columns) if any(_text(row, at) for row in body)]
    if table.choices.term_column is None and filled:
        return table.choose(Choices(term_column=filled[0], answer_columns=()))
    table = table.choose(Choices(answer_columns=())).terms_only()
    return replace(table, questions=tuple(_about_short_forms(each, table) for each in table.questions))


def _about_short_forms(question: LayoutQuestion, table: TermList) -> LayoutQuestion:
    """Reword the reader's question about the column of full forms. Any other question stays as it is."""
    if all(each.answer_columns is None for each in question.options.values()):
        return question
    first = next((row for row in table.likeliest_rows() if not row.aside), None)
    options = {}
    for title, choices in question.options.items():
        if (at := choices.term_column) is not None:
            hints = table.header[at][:12], _text(first, at)[:14] if first else ""
            column = f"{at + 1} ({': '.join(filter(None, hints))})"
            title = _("Short forms in column {column}").format(column=column)
        options[title] = choices
    return LayoutQuestion(_("Which column holds the short forms? Head it 简称, or choose."), options)


def _text(row: Row, column: int) -> str:
    return cell_text(row.cells[column]).strip() if column < len(row.cells) else ""


def short_forms_in(table: TermList) -> tuple[list[str], list[Row]]:
    """Return each row's short form, and the rows that may have been meant to give one but do not."""
    rows = [row for row in table.all_rows() if row.number != table.layout.header_row]
    if not any(row.term for row in rows):
        raise UserError(_("{name} holds no short forms.").format(name=table.name))
    return [row.term for row in rows if row.term], [row for row in rows if row.may_be_lost_term]


def statements_in(table: TermList) -> Iterator[Statement]:
    """Yield the full forms of a list: once with no answer, and then with each that the list gives."""
    for row in table.rows():
        for answer in (None, *filter(None, row.answers)) if row.term else ():
            yield Statement(row.term, answer, "list", table.name)


def write_matches(output: Output, table: TermList, outcomes: Mapping[str, Outcome]) -> list[str]:
    """Write the sheet as it came, with each short form's outcome beside it. Return remarks for the user."""
    if (kind := output.path.suffix.lower()[1:]) not in OWN_SHEET_FORMATS:
        raise UserError(_("Your own sheet can be written as xlsx, xlsm, CSV or TSV."))
    rows = [row for row in table.all_rows() if row.aside != _("Markup")]
    header = list(table.header)
    header[table.layout.term_column] = header[table.layout.term_column] or _("Abbreviation")
    # A column that is headed as full forms, and left empty, is there to be filled.
    empty = [
        at
        for at, name in enumerate(header)
        if heading(name).role is Role.FULL_FORM and not any(_text(row, at) for row in rows if not row.aside)
    ]
    sheet = OwnSheet(
        table.layout,
        header,
        [_sheet_row(row, outcomes.get(row.term)) for row in rows],
        table.sheet,
        None if table.choices.every_cell else table.file.xlsx,
        dict.fromkeys(empty[:1], _("Full form")),
        _apostrophes(table, rows),
        only_adds_cells=True,
    )
    with output.writing() as temporary:
        return write_own_sheet(temporary, kind, sheet).remarks


def _sheet_row(row: Row, outcome: Outcome | None) -> SheetRow:
    if outcome is None:
        return SheetRow(row.number, row.part, row.cells)
    verdict, full_form, probability = outcome
    cells: dict[str, Cell] = {
        _("Full form"): Changed(full_form) if verdict is Verdict.DOUBTFUL else full_form,
        # Rounding up would make a doubtful match look sure.
        _("Confidence"): int(100 * probability) / 100 if full_form else "",
        _("Match"): verdict.caption,
    }
    return SheetRow(row.number, row.part, row.cells, row.term, Record(row.term), cells)


def _apostrophes(table: TermList, rows: list[Row]) -> dict[int, list[int]] | None:
    """Return, for a CSV or TSV file, the rows of each column whose cell began with an apostrophe."""
    if Path(table.name).suffix.lower() not in (".csv", ".tsv") or table.sheet or table.choices.every_cell:
        return None
    found = defaultdict(list)
    for row in rows:
        for column, cell in enumerate(row.cells if not row.part else ()):
            if isinstance(cell, Guarded):
                found[column].append(row.number)
    return found
