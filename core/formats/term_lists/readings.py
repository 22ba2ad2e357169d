"""Listing the ways to read a list of terms, each with its clues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from core.errors import UserError
from core.formats.export_columns import ANSWERS_FIELD, TERM_FIELD, is_own_export
from core.formats.grids.grid import Grid, GridRow
from core.formats.headers import Role
from core.formats.ranking import Clue, likeliest, score
from core.formats.status_cells import is_unchecked_mark
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.clues import answer_clues, frame_clues, term_clues
from core.formats.term_lists.cues import LIST_MARKER, is_number, is_prose
from core.formats.term_lists.layout import Layout, find_blocks, find_spare_columns, find_unclear_texts
from core.formats.term_lists.sample import HEADER_WITHIN, SAMPLE_ROWS, Frame, SampleRow, sample_rows
from core.formats.term_lists.table import TermTable
from core.i18n import _

_NAMED_FIELDS = ([TERM_FIELD, ANSWERS_FIELD], [TERM_FIELD, "abbreviation"])
# To save time, a frame or a column of terms that is this far behind the best is tried no further.
_HOPELESS = 14
_MOST_TITLES, _MOST_FRAMES, _MOST_COLUMNS = 5, 8, 12


@dataclass(frozen=True)
class Reading:
    frame: Frame
    term: int
    answers: tuple[int, ...]
    clues: tuple[Clue, ...]
    # Where the same columns stand side by side: see `find_blocks`.
    blocks: tuple[tuple[int, ...], int]

    @property
    def terms(self) -> list[str]:
        return self.frame.columns[self.term]

    @property
    def is_prose(self) -> bool:
        rows = self.frame.body if self.frame.header else self.frame.rows
        cells = [cell for row in rows if (cell := row.cells[self.term])]
        return not self.answers and 3 * sum(map(is_prose, cells)) > len(cells)

    @cached_property
    def layout(self) -> Layout:
        frame = self.frame
        # Every cell of an export means just what it says.
        rows = [] if _is_own(frame) else [row.cells for row in frame.body]
        marked = sum(bool(LIST_MARKER.match(cells[self.term])) for cells in rows)
        return Layout(
            frame.last_row + 1,
            frame.header.number if frame.header else None,
            self.term,
            self.answers,
            find_spare_columns(frame.names, rows, self.term, self.answers),
            *self.blocks,
            find_unclear_texts(rows, self.term, self.answers),
            2 * marked > len(self.terms) > 1,
        )

    @cached_property
    def outcome(self) -> frozenset[object]:
        """The terms and answers that it gives for the sample."""
        rows = [GridRow(row.number, [*row.cells], spans=row.spans) for row in self.frame.rows]
        table = TermTable(Grid(lambda: iter(rows)), self.layout, self.frame.names)
        return frozenset((row.term, row.answers) for row in table.rows() if row.term)


def list_readings(grids: Sequence[Grid], choices: Choices, expected: str = "") -> list[Reading]:
    """List the readings that the choices allow, of one sheet or of a text cut at each likely separator."""
    frames = [frame for grid in grids for frame in _frames(grid, choices)]
    last = max((choices.term_column or 0, *(choices.answer_columns or ())))
    if frames and last >= (width := max(len(frame.names) for frame in frames)):
        raise UserError(_("The table has no such column. Its columns: {count}").format(count=width))
    wide_enough = (frame for frame in frames if last < len(frame.names))
    clues = {each: tuple(frame_clues(each, expected, choices.header_row is not None)) for each in wide_enough}
    hopeful = likeliest(clues, clues.__getitem__, _HOPELESS)[:_MOST_FRAMES]
    readings = [reading for frame in hopeful for reading in _readings(frame, clues[frame], choices)]
    if frames and not readings:
        raise UserError(_("The full forms and the abbreviations must be in different columns."))
    return readings


def _frames(grid: Grid, choices: Choices) -> Iterator[Frame]:
    """Divide the sample at each row where the terms could start, and once with every cell as a term."""
    if not (rows := sample_rows(grid, choices.header_row or 0)):
        return
    is_headed = grid.has_field_names or is_own_export(rows[0].cells)
    if not choices.every_cell:
        chosen = rows[0].number if is_headed else choices.header_row
        yield from (Frame(grid, rows, last) for last in (_last_rows(rows) if chosen is None else [chosen]))
    is_open = not is_headed and choices.made.keys() <= {"sheet", "encoding"}
    if choices.every_cell or (is_open and len(rows[0].cells) > 1):
        cells = [SampleRow(row.number, [cell], [cell], 1, range(0)) for row in rows for cell in row.filled]
        yield Frame(grid, cells[:SAMPLE_ROWS], choices.header_row or 0, rows)


def _last_rows(rows: list[SampleRow]) -> Iterator[int]:
    """Yield where the titles and the header could end. Far down, a header is wider than the row above it."""
    yield from (0, rows[0].number)
    for count, (above, row) in enumerate(pairwise(rows[:-1][:HEADER_WITHIN]), 2):
        if count <= _MOST_TITLES or len(row.filled) > len(above.filled):
            yield row.number


def _readings(frame: Frame, for_frame: tuple[Clue, ...], choices: Choices) -> Iterator[Reading]:
    if _is_own(frame) and choices.term_column is None and choices.answer_columns is None:
        choices = Choices(term_column=0, answer_columns=(1,))
    starts, width = blocks = find_blocks(frame.names) if choices.term_column is None else ((), 0)
    # The later blocks are read as the first is.
    later = range(starts[1], starts[-1] + width) if starts else ()
    free = [at for at in range(len(frame.names)) if at not in (*later, *(choices.answer_columns or ()))]
    # An export's marks repeat the answers, and a sheet with no header has no title for them.
    free = [at for at in free if not _holds_marks(frame.columns[at])] or free
    for_term = {at: tuple(term_clues(frame, at)) for at in free if choices.term_column in (None, at)}
    for term in likeliest(for_term, for_term.__getitem__, _HOPELESS)[: _MOST_COLUMNS // 2]:
        groups = (
            _answer_groups(frame, term, free) if choices.answer_columns is None else [choices.answer_columns]
        )
        for answers in groups:
            # The best column speaks for a group, since a further one may hold only irregular answers.
            for_answers = max((tuple(answer_clues(frame, term, at)) for at in answers), key=score, default=())
            yield Reading(frame, term, answers, for_frame + for_term[term] + for_answers, blocks)


def _holds_marks(cells: list[str]) -> bool:
    return bool(cells) and all(map(is_unchecked_mark, cells))


def _answer_groups(frame: Frame, term: int, columns: list[int]) -> list[tuple[int, ...]]:
    """List the columns that could hold the answers: none, or any one near the terms.

    Columns with headings such as 简称1 and 简称2 go together.
    """
    named: dict[object, list[int]] = defaultdict(list)
    others = []
    for at in (at for at in columns if at != term):
        role, subject = frame.headings[at]
        if role is Role.ANSWER:
            is_hidden = at in frame.grid.hidden_columns
            named[at if is_hidden else subject or frame.headings[term].subject].append(at)
        elif not all(map(is_number, frame.columns[at])):
            others.append((at,))
    nearest = sorted(others, key=lambda group: abs(group[0] - term))[:_MOST_COLUMNS]
    return [(), *map(tuple, named.values()), *sorted(nearest)]


def _is_own(frame: Frame) -> bool:
    return is_own_export(frame.names) or (frame.grid.has_field_names and frame.names[:2] in _NAMED_FIELDS)
