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


def _find_separator(text: Text, default: str) -> tuple[str, Question | None]:
    lines = [
        line for line in text.head[: _LINES_TRIED * 2] if trim(line) and not kind_of_aside(trim(line), False)
    ]
    lines = [LIST_MARKER.sub("", line) if not re.search("[\t,;|]", line) else line for line in lines]
    count = len(lines)
    # Answers may start far down a list, so look at later lines that hold some separator as well.
    marked = filter(re.compile(f"[{''.join(FIRM)}]").search, islice(text.lines(), _LINES_TRIED * 2, None))
    lines += islice(marked, _LINES_TRIED)
    is_mostly_prose = 3 * sum(is_prose(trim(line)) for line in lines) > len(lines)

    def split(separator: str) -> list[list[str]]:
        grid = (
            _grid(lambda: lines, lines, separator)
            if separator in _BRACKETS
            else delimited_grid(lambda: lines, lines, separator)
        )
        return [[trim(cell_text(cell)) for cell in row.cells] for row in grid.rows() if len(row.cells) > 1]

    splits = {
        mark: split(mark)
        for mark in (*FIRM, *LOOSE)
        if any(mark in line or (mark == " " and len(line.split()) > 1) for line in lines)
    }
    shown = {mark: [_pair_evidence(cells) for cells in rows[:60]] for mark, rows in splits.items()}
    typed_pairs = sum(bool(_typed_pair(trim(line), " ")) for line in lines[:count])
    merits: dict[str, _Merit] = {}
    doubts = []
    for mark, rows in splits.items():
        answered = sum(map(bool, shown[mark]))
        has_header = any(is_plain_header(cells) and not row_evidence(cells) for cells in rows[:30])
        is_usual = 2 * len(rows) > count
        mostly_answers = 2 * answered > len(shown[mark])
        if mark in FIRM:
            is_expected = bool(rows) and (
                mark in ("\t", default) or (is_usual and not (is_mostly_prose and mark in "，；"))
            )
            if has_header or is_expected or mostly_answers:
                # Splitting at spaces splits at tabs too, so a tab must win the tie.
                merits[mark] = _Merit(
                    has_header,
                    has_header or (is_expected and is_usual and mark in ("\t", default)),
                    answered,
                    is_expected,
                )
        else:
            scattered = shown[mark].count(Evidence.SCATTERED)
            is_list_of_pairs = 2 * max(typed_pairs, answered) >= min(count, 60) and (
                max(typed_pairs, answered) > 1 or scattered > 0
            )
            is_table = any(merit.is_firm for merit in merits.values())
            if (
                (has_header and not is_table)
                or (answered and is_list_of_pairs)
                or (mostly_answers and scattered > 2)
            ):
                merits[mark] = _Merit(has_header and not is_table, False, answered, False)
            elif (mostly_answers and (answered > 1 or count < 3)) or (
                count > 1
                and not is_mostly_prose
                and sum(sum(bool(has_chinese(cell)) for cell in cells) > 1 for cells in rows) >= 0.9 * count
            ):
                doubts.append(mark)
    if merits:
        return max(merits, key=merits.__getitem__), None
    if not doubts:
        # A CSV file quotes its cells even when it has one column.
        return (default if any(line.startswith('"') for line in lines) else ""), None
    mark = doubts[0]
    shown_mark = separator_titles().get(mark, mark)
    example = next(trim(line) for line in lines if mark in line or (mark == " " and len(line.split()) > 1))
    return "", Question(
        _("Is “{line}” one term, or several cells?").format(line=example[:40]),
        {
            _("Each line is one term"): Choices(separator=""),
            _("The cells are divided by: {mark}").format(mark=shown_mark): Choices(separator=mark),
        },
    )


def _pair_evidence(cells: list[str]) -> Evidence:
    if has_chinese(cells[0]) and is_null_word(cells[1]):
        return Evidence.SCATTERED
    is_place = len(cells) == 2 and len(cells[0]) > len(cells[1]) == 1 and all(map(has_chinese, cells))
    return max(row_evidence(cells), Evidence.PIECE if is_place else Evidence.NONE)
