"""A list of terms, row by row. Every row that is not blank is a term, is rejected, or is passed over."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from core.errors import UserError
from core.formats import pku
from core.formats.answers import AnswerCell, read_answers
from core.formats.export_columns import (
    IN_BULK_FIELD,
    PROBABILITY_FIELD,
    WORDS_FIELD,
    is_own_export,
    marking_columns,
    own_columns,
)
from core.formats.grids.grid import Cell, Grid, GridRow, Guarded, NoValue, cell_text, check_size
from core.formats.headers import is_answer_name, is_term_name
from core.formats.status_cells import marks_as_in_bulk, marks_as_unchecked, status_names
from core.formats.term_lists.choices import LayoutQuestion, Unsettled
from core.formats.term_lists.cues import (
    LIST_MARKER,
    Likeness,
    is_bare_name,
    is_prose,
    is_total,
    kind_of_aside,
    likeness,
)
from core.formats.term_lists.layout import Layout
from core.formats.vocabulary import has_word
from core.i18n import _
from core.standing import Status
from core.tags import gives
from core.terms import Answers, Example, Form, Split, checked_text, trim, trimmed_texts

_SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
)
_LONGEST_TEXT = 200
_SPLITS = frozenset(Split)


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    # Counts from 0 where one line holds several terms.
    part: int = 0
    term: str = ""
    answers: Answers = ()
    # Why the row is rejected.
    problem: str = ""
    # What the row is, if it was never meant as a term: a title, the header or a comment.
    aside: str = ""
    # The text that stands where an answer should.
    unclear: str = ""
    note: str = ""
    # These come with the PKU corpus and with Jiancheng's own exports.
    words: str | None = None
    tags: tuple[str, ...] = ()
    split: Split | None = None
    is_deferred: bool = False
    # Answers that are marked as unchecked. They are not among `answers`, so they never pass for labels.
    unchecked: Answers = ()
    probability: float | None = None
    in_bulk: bool = False

    @property
    def text(self) -> str:
        text = " | ".join(filter(None, (" ".join(cell_text(cell).split()) for cell in self.cells)))
        return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"

    @property
    def example(self) -> Example:
        return Example(Form(self.term), self.answers, self.tags)

    @property
    def outcome(self) -> str:
        """Why the row gives no term or no answer."""
        if self.unclear:
            return _("“{text}” is no clear answer, so it is shown on the term's card.").format(
                text=self.unclear[:30]
            )
        return self.problem or self.aside

    @property
    def may_be_lost_term(self) -> bool:
        """Say whether it gives no term, and is not plainly markup or a heading. A title may be a term."""
        is_plain = self.aside == _("Markup") or any(is_bare_name(str(cell)) for cell in self.cells)
        return bool(self.problem) or not (self.term or is_plain)

    def describe(self) -> str:
        return describe_row(self.number, self.text, self.outcome)


def describe_row(number: int, text: str, reason: str) -> str:
    return _("Row {number} ({text}): {reason}").format(number=number, text=text, reason=reason)


def answer_cells(layout: Layout, cells: list[Cell], term: str) -> dict[int, AnswerCell]:
    """Return what each cell of the row that may hold answers does hold, by column."""
    found = {}
    for column in layout.answer_columns + layout.spare_columns:
        cell = cells[column] if column < len(cells) else ""
        text = trim(str(cell))
        if (
            text == term
            and len(layout.answer_columns) == 1
            and (other := trimmed_texts(cells)[layout.term_column : layout.term_column + 1]) != [term]
        ):
            # The row has its two cells the other way round.
            return {layout.term_column: read_answers("".join(other), term)}
        if column in layout.answer_columns or likeness(text, term):
            is_text = type(cell) in (str, Guarded, int)
            found[column] = (
                read_answers(text, term, layout.unclear_texts) if is_text else AnswerCell(is_unclear=True)
            )
    return found


@dataclass(frozen=True)
class TermTable:
    grid: Grid
    layout: Layout
    header: list[str]
    # What the user must settle before the rows can be trusted, in the order to ask.
    questions: tuple[LayoutQuestion, ...] = ()

    def rows(self) -> Iterator[Row]:
        """Return the terms and the rejected rows."""
        return (row for row in self.all_rows() if not row.aside)

    def all_rows(self) -> Iterator[Row]:
        if self.questions:
            raise Unsettled(self.questions[0])
        return self.likeliest_rows()

    def good_rows(self) -> Iterator[Row]:
        """Yield the terms, and raise UserError at the first rejected row."""
        for row in self.rows():
            if row.problem:
                raise UserError(row.describe())
            yield row

    def likeliest_rows(self) -> Iterator[Row]:
        """Yield every row that is not blank, as if each question had its first answer."""
        layout, width = self.layout, len(self.header)
        used = (layout.term_column, *layout.answer_columns)
        last_number = part = -1
        for found, texts in self._filled_rows():
            part = part + 1 if found.number == last_number else 0
            last_number = found.number
            if found.number == layout.header_row:
                # Only a header that was typed out can show that a row has too many cells.
                width = max(len(texts), max((*used, *layout.spare_columns)) + 1)
            if aside := self._aside(found, texts):
                if found.number:  # Field names stand in no row of the file.
                    yield Row(found.number, found.cells, part, aside=aside)
            elif found.problem or (self.grid.separator and any(texts[width:])):
                problem = found.problem or _(
                    "This row has more cells than the others. Put quotes around text that holds a separator."
                )
                yield Row(found.number, found.cells, part, problem=problem)
            elif layout.block_starts:
                for block, cells in enumerate(layout.parts(found.cells)):
                    texts = trimmed_texts(cells)
                    if any(text for at, text in enumerate(texts) if at in used):
                        yield self._row(found.number, cells, block, texts)
            else:
                yield self._row(found.number, found.cells, part, texts)

    def _filled_rows(self) -> Iterator[tuple[GridRow, list[str]]]:
        """Yield each row that is not blank, with its trimmed texts. A title above a header is marked."""
        filled = ((row, texts) for row in self.grid.rows() if any(texts := trimmed_texts(row.cells)))
        last_number, header = 0, self.header if len(self.header) > 1 else None
        for (row, texts), (below, names) in pairwise(chain(filled, [(GridRow(0, []), [])])):
            check_size(row.number - 2, len(texts))
            if names == header and below.number == row.number + 1:
                title, *others = filter(None, texts)
                if not others and (row.number > last_number + 1 or has_word(title, "title", "title_or_term")):
                    row = row._replace(aside=row.aside or _("Title"))
            last_number = row.number
            yield row, texts

    @cached_property
    def _is_own(self) -> bool:
        return is_own_export(self.header) or self.grid.has_field_names

    @cached_property
    def _own_columns(self) -> dict[str, int]:
        return own_columns(self.header)

    @cached_property
    def _marking_columns(self) -> list[int]:
        return marking_columns(self.header, bool(self.layout.block_starts))

    @cached_property
    def _has_added_columns(self) -> bool:
        return bool(WORDS_FIELD in self.header or self._own_columns or self._marking_columns)

    def _aside(self, row: GridRow, texts: list[str]) -> str:
        """Return what the row is if it was never meant as a term, such as a title, or else nothing."""
        layout = self.layout
        if row.aside or row.number < layout.first_row:
            return row.aside or (_("Header") if row.number == layout.header_row else _("Title"))
        if self._is_own or row.problem:
            return ""
        first = texts[0] or next(filter(None, texts))
        # Terms are merged across columns too: for room, or where they have no answer.
        is_across = row.spans and any(column in row.spans for column in layout.answer_columns)
        if is_across and (row.spans.start != layout.term_column or has_word(first, "group", "title_or_term")):
            return _("Heading")
        return kind_of_aside(first, len(texts) - texts.count("") == 1)

    def _row(self, number: int, cells: list[Cell], part: int, texts: list[str]) -> Row:
        if len(texts) < len(self.header):
            texts += [""] * (len(self.header) - len(texts))
        layout = self.layout
        text, given = texts[layout.term_column], list(map(texts.__getitem__, layout.answer_columns))
        is_answered = any(given)
        try:
            if not self._is_own:
                self._reject_if_no_term(cells, texts, given if is_answered else [])
                # A row may have its two cells the other way round.
                if is_answered and len(given) == 1 and len(given[0]) > len(text) and given[0].isalpha():
                    text = given[0] if likeness(text, given[0]) == Likeness.SCATTERED else text
            term = checked_text(LIST_MARKER.sub("", text) if layout.has_list_markers else text)
        except UserError as error:
            return Row(number, cells, part, problem=str(error))
        if is_answered or layout.spare_columns:
            row = self._answered_row(number, cells, part, term, texts)
        else:
            row = Row(number, cells, part, term)
        return self._with_added_columns(row, texts) if self._has_added_columns else row

    def _answered_row(self, number: int, cells: list[Cell], part: int, term: str, texts: list[str]) -> Row:
        found = answer_cells(self.layout, cells, term)
        answers: Answers = ()
        noted = []
        for column, cell in found.items():
            answers += cell.answers
            if cell.is_unclear or cell.has_remark:
                noted.append(column)
        row = Row(number, cells, part, term, tuple(dict.fromkeys(answers)) if len(answers) > 1 else answers)
        if not noted:
            return row
        return row._replace(
            unclear=" | ".join(texts[column] for column in noted if found[column].is_unclear),
            note="\n".join(": ".join((self.header[at] or _("Abbreviation"), texts[at])) for at in noted),
        )

    def _reject_if_no_term(self, cells: list[Cell], texts: list[str], given: list[str]) -> None:
        """Raise UserError if the row is an error, a sentence, a header or a row of totals."""
        column = self.layout.term_column
        text = texts[column]
        if text in _SPREADSHEET_ERRORS or (text and type(cells[column]) is NoValue):
            raise UserError(_("The full form is a spreadsheet error, or a formula with no value."))
        if is_prose(text):
            raise UserError(_("This is a sentence, not a term."))
        if len(texts) == 1:
            return
        is_named = given and any(map(is_answer_name, given)) and is_term_name(text)
        if texts == self.header or (is_named and not _any_shortens(given, text)):
            raise UserError(_("This row repeats the header."))
        if is_total(texts[0] or next(filter(None, texts))) and not _any_shortens(given, text):
            raise UserError(_("This looks like a row of totals."))

    def _with_added_columns(self, row: Row, texts: list[str]) -> Row:
        """Return the row with what the columns that an export adds say of it."""
        answers = row.answers
        if WORDS_FIELD in self.header:
            row = row._replace(words=_matching_words(texts[self.header.index(WORDS_FIELD)], row.term))
        if self._own_columns:
            row = self._with_own_columns(row, texts)
        if row.answers and any(
            marks_as_unchecked(texts[at], row.term, answers) for at in self._marking_columns
        ):
            row = row._replace(answers=(), unchecked=answers)
        return row

    def _with_own_columns(self, row: Row, texts: list[str]) -> Row:
        own = {key: texts[column] for key, column in self._own_columns.items()}
        taggings = own.get("tags", "").replace('"', " ").split()
        status = own.get("status", "").casefold()
        is_unchecked = status in status_names(Status.UNCHECKED)
        return row._replace(
            answers=() if is_unchecked else row.answers,
            unchecked=row.answers if is_unchecked else (),
            probability=_probability(own.get(PROBABILITY_FIELD, "")) if is_unchecked else None,
            in_bulk=own.get(IN_BULK_FIELD, "").lower() == "true" or marks_as_in_bulk(status),
            note="\n".join(filter(None, (own.get("note"), row.note))),
            tags=tuple(
                tags for tags in taggings if any(gives(row.term, tags, answer) for answer in row.answers)
            ),
            split=Split(own["split"]) if own.get("split") in _SPLITS else None,
            is_deferred=status in status_names(Status.DEFERRED),
        )


def _any_shortens(cells: list[str], term: str) -> bool:
    return any(likeness(each, term) for each in cells)


def _probability(text: str) -> float | None:
    try:
        return number if 0 <= (number := float(text)) <= 1 else None
    except ValueError:
        return None


def _matching_words(text: str, term: str) -> str | None:
    parsed = pku.parse_line(":" + text)
    return text if parsed and "".join(word.text for word in parsed[1]) == term else None
