"""Whether a text is a table or a plain list, and what divides its cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from core.chinese import has_chinese
from core.formats.answers import is_null_word
from core.formats.decoding import Text
from core.formats.grids.delimited import SEPARATOR_HINT, delimited_grid
from core.formats.grids.grid import Grid, GridRow, cell_text
from core.formats.term_lists.choices import Choices, Question
from core.formats.term_lists.cues import LIST_MARKER, Evidence, evidence, is_prose, kind_of_aside
from core.formats.term_lists.header_row import is_plain_header, row_evidence
from core.i18n import _
from core.terms import trim

FIRM = ("\t", ",", ";", "，", "；", "|")
# These are common inside terms, so they need the evidence of several lines.
LOOSE = ("：", ":", " ", "、", "=", "→", "->", "——", "—", " - ", "简称", "（", "(")
_BRACKETS = ("（", "(")
_TYPED_PAIR = re.compile(r"(.+?)\s*(\t|[,;，；|：:=→\s]+|->|—+)\s*(.+)")
_IN_BRACKETS = re.compile(r"(.+)[(（](?:以下)?(?:简称|簡稱)?[:：]?[“\"]?([^()（）]+?)[”\"]?[)）]")
_LINES_TRIED = 200
_NO_SEPARATOR = "\n"


class _Merit(NamedTuple):
    has_header: bool
    is_firm: bool
    answered: int
    is_expected: bool


def separator_titles() -> dict[str, str]:
    return {
        "": _("none"),
        "\t": _("tab"),
        " ": _("space"),
        **{mark: mark for mark in (*FIRM[1:], "：", ":", "、", "=")},
    }


def plain_grid(text: Text, name: str, separator: str | None) -> tuple[Grid, Question | None]:
    question = None
    if hint := SEPARATOR_HINT.fullmatch(text.head[0] if text.head else ""):
        separator = hint[1] if separator is None else separator
    if separator is None:
        separator, question = _find_separator(text, "," if name.lower().endswith(".csv") else "\t")
    return _grid(text.lines, text.head, separator), question


def _grid(lines: Callable[[], Iterable[str]], head: list[str], separator: str) -> Grid:
    is_brackets = separator in _BRACKETS
    grid = delimited_grid(lines, head, _NO_SEPARATOR if is_brackets or not separator else separator)

    def rows() -> Iterator[GridRow]:
        for row in grid.rows():
            if (
                len(row.cells) == 1
                and not row.aside
                and not (line := trim(cell_text(row.cells[0]))).isalpha()
            ):
                row = row._replace(cells=list(_typed_pair(line, separator) or row.cells))
            yield row

    return Grid(rows if separator else grid.rows, separator)


def _typed_pair(line: str, separator: str) -> tuple[str, str] | None:
    """People who type a list change separators as they change input methods."""
    if len(line) > 200:
        return None
    if separator in _BRACKETS:
        found = _IN_BRACKETS.fullmatch(line)
        return (found[1], found[2]) if found and row_evidence(found.groups()) else None
    if not (found := _TYPED_PAIR.fullmatch(line)) or not has_chinese(found[1]):
        return None
    term, mark, answer = found.groups()
    shown = evidence(answer, term)
    is_pair = (
        shown == Evidence.SCATTERED
        or is_null_word(answer)
        or (shown and (mark in FIRM or separator in LOOSE))
    )
    return (term, answer) if is_pair else None


class _Lines:
    """A sample of a text's lines, cut at each mark that they hold."""

    def __init__(self, text: Text) -> None:
        first = [
            line
            for line in text.head[: _LINES_TRIED * 2]
            if trim(line) and not kind_of_aside(trim(line), False)
        ]
        first = [LIST_MARKER.sub("", line) if not re.search("[\t,;|]", line) else line for line in first]
        self.count = len(first)
        self.typed_pairs = sum(bool(_typed_pair(trim(line), " ")) for line in first)
        # Answers may start far down a list, so look at later lines that hold some separator as well.
        marked = filter(re.compile(f"[{''.join(FIRM)}]").search, islice(text.lines(), _LINES_TRIED * 2, None))
        self.lines = [*first, *islice(marked, _LINES_TRIED)]
        self.is_mostly_prose = 3 * sum(is_prose(trim(line)) for line in self.lines) > len(self.lines)

    def example(self, mark: str) -> str:
        """The first line that holds the mark; empty if none does."""
        return next(
            (line for line in self.lines if mark in line or (mark == " " and len(line.split()) > 1)), ""
        )

    def cuts(self, marks: Iterable[str]) -> Iterator["_Cut"]:
        for mark in filter(self.example, marks):
            grid = (_grid if mark in _BRACKETS else delimited_grid)(lambda: self.lines, self.lines, mark)
            rows = [
                [trim(cell_text(cell)) for cell in row.cells] for row in grid.rows() if len(row.cells) > 1
            ]
            has_header = any(is_plain_header(cells) and not row_evidence(cells) for cells in rows[:30])
            yield _Cut(mark, rows, [_pair_evidence(cells) for cells in rows[:60]], has_header)


class _Cut(NamedTuple):
    """The lines that a mark divides, and how plainly the first of them hold an answer."""

    mark: str
    rows: list[list[str]]
    shown: list[Evidence]
    has_header: bool

    @property
    def answered(self) -> int:
        return sum(map(bool, self.shown))

    @property
    def is_mostly_answers(self) -> bool:
        return 2 * self.answered > len(self.shown)


def _find_separator(text: Text, default: str) -> tuple[str, Question | None]:
    sample = _Lines(text)
    merits = {cut.mark: merit for cut in sample.cuts(FIRM) if (merit := _firm_merit(sample, cut, default))}
    is_table = any(merit.is_firm for merit in merits.values())
    loose = list(sample.cuts(LOOSE))
    merits |= {cut.mark: merit for cut in loose if (merit := _loose_merit(sample, cut, is_table))}
    if merits:
        return max(merits, key=merits.__getitem__), None
    if doubt := next((cut for cut in loose if _is_doubtful(sample, cut)), None):
        return "", _ask(sample, doubt)
    # A CSV file quotes its cells even when it has one column.
    return (default if any(line.startswith('"') for line in sample.lines) else ""), None


def _firm_merit(sample: _Lines, cut: _Cut, default: str) -> _Merit | None:
    is_usual, is_own_mark = 2 * len(cut.rows) > sample.count, cut.mark in ("\t", default)
    is_punctuation = sample.is_mostly_prose and cut.mark in "，；"
    is_expected = bool(cut.rows) and (is_own_mark or (is_usual and not is_punctuation))
    if not (cut.has_header or is_expected or cut.is_mostly_answers):
        return None
    # Splitting at spaces splits at tabs too, so a tab must win the tie.
    is_firm = cut.has_header or (is_expected and is_usual and is_own_mark)
    return _Merit(cut.has_header, is_firm, cut.answered, is_expected)


def _loose_merit(sample: _Lines, cut: _Cut, is_table: bool) -> _Merit | None:
    has_header = cut.has_header and not is_table
    scattered, pairs = cut.shown.count(Evidence.SCATTERED), max(sample.typed_pairs, cut.answered)
    is_list_of_pairs = 2 * pairs >= min(sample.count, 60) and (pairs > 1 or scattered > 0)
    if has_header or (cut.answered and is_list_of_pairs) or (cut.is_mostly_answers and scattered > 2):
        return _Merit(has_header, False, cut.answered, False)
    return None


def _is_doubtful(sample: _Lines, cut: _Cut) -> bool:
    if cut.is_mostly_answers and (cut.answered > 1 or sample.count < 3):
        return True
    divided = sum(sum(bool(has_chinese(cell)) for cell in cells) > 1 for cells in cut.rows)
    is_nearly_all = sample.count > 1 and divided >= 0.9 * sample.count
    return not sample.is_mostly_prose and (is_nearly_all or _runs_on(sample, cut))


def _runs_on(sample: _Lines, cut: _Cut) -> bool:
    """Whether half the lines hold several pieces that are each long enough to be a term."""
    runs = sum(sum(len(cell) > 2 and bool(has_chinese(cell)) for cell in cells) > 2 for cells in cut.rows)
    return not cut.is_mostly_answers and 2 * runs >= sample.count > 0


def _ask(sample: _Lines, cut: _Cut) -> Question:
    mark = separator_titles().get(cut.mark, cut.mark)
    options = {
        _("Each line is one term"): Choices(separator=""),
        _("These are the columns of a table (separator: {mark})").format(mark=mark): Choices(
            separator=cut.mark
        ),
    }
    if _runs_on(sample, cut):
        title = _("These are several terms (separator: {mark})").format(mark=mark)
        options = {title: Choices(separator=cut.mark, every_cell=True)} | options
    return Question(
        _("How should “{line}” be read?").format(line=trim(sample.example(cut.mark))[:40]), options
    )


def _pair_evidence(cells: list[str]) -> Evidence:
    if has_chinese(cells[0]) and is_null_word(cells[1]):
        return Evidence.SCATTERED
    is_place = len(cells) == 2 and len(cells[0]) > len(cells[1]) == 1 and all(map(has_chinese, cells))
    return max(row_evidence(cells), Evidence.PIECE if is_place else Evidence.NONE)
