"""The one way in for lists of terms, for the window and every command."""

import hashlib
import io
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from core.errors import UserError
from core.files import ZIP
from core.formats.decoding import ENCODINGS, Text
from core.formats.export_columns import VOTE_FIELDS, is_own_chart
from core.formats.grids.catalogue import ProseError, open_source, sheets_to_read, structured_grid
from core.formats.grids.grid import Grid, Workbook, cell_text, check_file_size, check_size, one_cell_a_row
from core.formats.headers import is_plain_header
from core.formats.hidden_cells import find_hidden_cells
from core.formats.ranking import likeliest
from core.formats.term_lists.choices import Choices, LayoutQuestion
from core.formats.term_lists.clues import sheet_clues
from core.formats.term_lists.cues import is_bare_name, is_termlike
from core.formats.term_lists.layout import Layout
from core.formats.term_lists.questions import best_reading
from core.formats.term_lists.readings import list_readings
from core.formats.term_lists.separators import cut, sample_cuts
from core.formats.term_lists.table import TermTable
from core.i18n import _

_NO_CHOICES = Choices()


class VotesError(UserError):
    """The file is an export of votes."""


class TermFile:
    """A file's bytes, which can be read again under other choices without being parsed again."""

    def __init__(self, data: bytes, name: str, is_pasted: bool = False) -> None:
        self.data, self.name, self.is_pasted = data, name, is_pasted
        self.digest = hashlib.sha256(data).hexdigest()
        self._source = cache(partial(open_source, partial(io.BytesIO, data)))
        self._sheet_grids: dict[str, Grid] = {}

    @property
    def xlsx(self) -> bytes | None:
        """The bytes, if they are a workbook whose cells can be edited in place."""
        return self.data if self.data.startswith(ZIP) and b"xl/workbook.xml" in self.data else None

    def read(self, choices: Choices = _NO_CHOICES) -> "TermList":
        source = self._source("utf_8" if self.is_pasted else choices.encoding)
        found = (
            self._read_text(source, choices)
            if isinstance(source, Text)
            else self._read_workbook(source, choices)
        )
        if choices.term_column is not None:
            return found
        if tuple(found.first_row) == VOTE_FIELDS:
            # Read as terms, every disputed vote would become an answer.
            raise VotesError(_("These are the votes of a Jiancheng project, not a list of terms."))
        if is_own_chart(found.first_row) and not is_plain_header(found.header):
            anyway = {_("Read it as terms all the same"): Choices(term_column=found.layout.term_column)}
            text = _("This looks like the data of a Jiancheng chart, not a list of terms.")
            return found.asking(text, anyway)
        return found

    def _read_text(self, text: Text, choices: Choices) -> "TermList":
        check_size(self.data.count(b"\n") // 2)  # Before the slow decoding; UTF-16 has other such bytes.
        height = sum(block.count("\n") for block in text.blocks())
        check_size(height - 1)
        grid = structured_grid(text, self.name) if choices.separator is None else None
        found = self._best([grid] if grid else sample_cuts(text, choices.separator), choices, text)
        check_size(height - 1, len(found.header))
        found = replace(found, height=height + 1, encoding=None if self.is_pasted else text.encoding)
        options = {
            f"{words} ({ENCODINGS.get(name, 'UTF-16')})": Choices(encoding=name)
            for name, words in text.readings.items()
        }
        question = _("The file is too short to tell its encoding. Which of these is its text?")
        return found.asking(question, options) if len(options) > 1 else found

    def _read_workbook(self, book: Workbook, choices: Choices) -> "TermList":
        if choices.sheet is not None and choices.sheet not in book.sheets:
            message = _("There is no sheet “{name}”. The sheets are: {sheets}")
            raise UserError(message.format(name=choices.sheet, sheets=", ".join(book.sheets)))
        first_terms = _likeliest_sheets(book) if choices.sheet is None else {choices.sheet: ""}
        if (sheet := next(iter(first_terms))) not in self._sheet_grids:
            hidden = find_hidden_cells(self.data, sheet).columns
            self._sheet_grids[sheet] = replace(book.grid(sheet), hidden_columns=hidden)
        found = self._best([self._sheet_grids[sheet]], choices)
        found = replace(found, sheet=sheet, sheet_names=tuple(book.sheets))
        options = {f"{name} ({term[:20]}…)": Choices(sheet=name) for name, term in first_terms.items()}
        question = _("Several sheets hold terms. Import one at a time.")
        return found.asking(question, options) if len(options) > 1 else found

    def _best(self, grids: list[Grid], choices: Choices, text: Text | None = None) -> "TermList":
        found = partial(TermList, file=self, choices=choices, height=grids[0].height)
        expected = "," if self.name.lower().endswith(".csv") else "\t"
        if not (readings := list_readings(grids, choices, expected)):
            return found(grids[0], Layout(), [])
        best, question = best_reading(readings, choices)
        if best.is_prose and choices.term_column is None:
            raise ProseError(_("This is running text, not a list of terms. Put one term on each line."))
        grid = best.frame.grid
        if text and grid.separator is not None:  # Only a sample of the lines has been cut.
            grid = cut(text.lines, text.head, grid.separator)
        grid = one_cell_a_row(grid) if best.frame.side_by_side else grid
        return found(grid, best.layout, best.frame.names, (question,) if question else ())


def _likeliest_sheets(book: Workbook) -> dict[str, str]:
    """Return the likeliest visible sheet of terms and its rivals, each with its first term."""
    if not (sheets := sheets_to_read(book)):
        raise UserError(_("The workbook has no sheets."))
    found: dict[str, tuple[list[str], bool, bool]] = {}
    refused = []
    for sheet in sheets if len(sheets) > 1 else ():
        try:
            readings = list_readings([book.grid(sheet)], _NO_CHOICES)
        except UserError:
            refused.append(sheet)
            continue
        # Only a summary is kept, since together the sheets could outgrow the limits.
        for best in likeliest(readings, lambda each: each.clues)[:1]:
            terms = [term for term in best.terms if is_termlike(term) and not is_bare_name(term)]
            if terms and not best.is_prose:
                found[sheet] = terms, best.frame.headings[best.term].names_terms, bool(best.answers)
    close = likeliest(found, lambda sheet: sheet_clues(*found[sheet]))
    close += [sheet for sheet, (*_rest, has_answers) in found.items() if has_answers]
    return {sheet: found[sheet][0][0] for sheet in close} or {(refused or sheets)[0]: ""}


@dataclass(frozen=True, kw_only=True)
class TermList(TermTable):
    """A table, with the file that it came from and how that was read."""

    file: TermFile
    choices: Choices
    # About how many rows there are, for progress.
    height: int
    encoding: str | None = None
    sheet: str | None = None
    sheet_names: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def first_row(self) -> list[str]:
        return next(([cell_text(cell) for cell in row.cells] for row in self.grid.rows()), [])

    def choose(self, choices: Choices) -> "TermList":
        return self.file.read(self.choices | choices)

    def asking(self, text: str, options: dict[str, Choices]) -> "TermList":
        """Return the table with a question that comes before the others."""
        return replace(self, questions=(LayoutQuestion(text, options), *self.questions))

    def terms_only(self) -> "TermList":
        """Return the table without its questions about answer columns, which do not matter for predicting."""

        def matters(question: LayoutQuestion) -> bool:
            readings = {replace(each, answer_columns=None) for each in question.options.values()}
            return len(readings) > 1 or len(question.options) == 1

        return replace(self, questions=tuple(filter(matters, self.questions)))


def read_term_list(path: Path, choices: Choices = _NO_CHOICES) -> TermList:
    check_file_size(path.stat().st_size)
    return TermFile(path.read_bytes(), path.name).read(choices)


def pasted_term_list(text: str) -> TermList:
    return TermFile(text.encode(errors="replace"), _("Pasted text"), is_pasted=True).read()
