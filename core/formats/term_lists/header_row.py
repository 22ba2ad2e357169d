"""Where the titles and the header end, and the terms begin."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from core.chinese import has_chinese
from core.formats.answers import is_doubtful, is_null_word
from core.formats.headers import (
    is_answer_name,
    is_column_name,
    is_other_name,
    is_term_name,
    subject_of,
    term_name_strength,
)
from core.formats.term_lists.choices import Choices, Question
from core.formats.term_lists.cues import Evidence, evidence, is_proper_name, is_title, may_be_title
from core.i18n import _

_HEADER_WITHIN = 30
_CELLS_TRIED = 12
_MOST_PLAIN_TITLES = 3


class SampleRow(NamedTuple):
    """A row that is not blank, trimmed and padded to the table's width."""

    number: int
    cells: list[str]
    spans: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Top(NamedTuple):
    # The number of the last row that is a title or the header. -1 if there is none.
    last_row: int = -1
    is_header: bool = False
    question: Question | None = None


def row_evidence(cells: Sequence[str]) -> Evidence:
    filled = [cell for cell in cells if has_chinese(cell)][:_CELLS_TRIED]
    return max((evidence(*pair) for pair in permutations(filled, 2)), default=Evidence.NONE)


def is_plain_header(cells: Sequence[str]) -> bool:
    """Whether the row names both the terms and the answers, which no row of terms does."""
    return any(map(is_answer_name, cells)) and any(map(is_term_name, cells))


def find_top(rows: list[SampleRow]) -> Top:
    if (found := _sure_header(rows)) is not None:
        return found
    titles = 0
    while titles < len(rows) - 1 and _is_sure_title(rows[titles], rows[titles + 1 :]):
        titles += 1
    last_title = rows[titles - 1].number if titles else -1
    first, body = rows[titles], rows[titles + 1 :]
    is_header = _is_header(first, body)
    if is_header is None:
        return Top(first.number, True, _ask(first, max(last_title, 0)))
    if is_header:
        return Top(first.number, True)
    if len(first.filled) == 1 and body:
        # A title of no known kind may stand above the header, or above the terms.
        for index, row in enumerate(body[:_MOST_PLAIN_TITLES]):
            if (
                len(row.filled) == 1
                and term_name_strength(row.filled[0]) == 2
                and not subject_of(row.filled[0])
            ):
                return Top(row.number, True, _ask(row, max(last_title, 0)))
            if len(row.filled) > 1:
                if _is_header(row, body[index + 1 :]) is not False:
                    return Top(row.number, True, _ask(row, max(last_title, 0)))
                break
        if may_be_title(first.filled[0]) or _is_set_apart(first, body):
            return Top(first.number, False, _ask(first, max(last_title, 0)))
    return Top(last_title)


def _ask(row: SampleRow, otherwise: int) -> Question:
    text = _("Is row {number} ({text}) a title or a header, or is it a term?")
    return Question(
        text.format(number=row.number, text=" | ".join(row.filled)[:40]),
        {
            _("The terms start below row {number}").format(number=row.number): Choices(header_row=row.number),
            _("Row {number} is a term").format(number=row.number): Choices(header_row=otherwise),
        },
    )


def _sure_header(rows: list[SampleRow]) -> Top | None:
    """A row with several column names, or one above cells of another type, before any row of answers."""
    best, best_is_plain = None, False
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        is_plain = is_plain_header(row.cells)
        names = sum(map(is_column_name, row.filled))
        if not is_plain and names < len(row.filled) and row_evidence(row.cells):
            break
        if len(row.filled) > 1 and (is_plain or _is_unlike_body(row, rows[index + 1 :], names)):
            # Of a header in two rows, the lower one names the columns.
            is_lower = best is not None and index == best + 1 and is_plain and not best_is_plain
            if best is None or is_lower:
                best, best_is_plain = index, is_plain
        elif best is not None and not (len(row.filled) == 1 or row.spans):
            break
    if best is None:
        return None
    header = rows[best]
    unexplained = [row for row in rows[:best] if not _is_sure_title(row, rows[best + 1 :])]
    if len(unexplained) > _MOST_PLAIN_TITLES:
        return Top(header.number, True, _ask(header, 0))
    return Top(header.number, True)


def _is_unlike_body(row: SampleRow, body: list[SampleRow], names: int) -> bool:
    """Whether the row has words where the rows below have numbers, or names where they have none."""
    if any(map(_is_number, row.filled)) and names < 2:
        return False
    is_remark = any(":" in cell or "：" in cell for cell in row.filled)
    for column, cell in enumerate(row.cells):
        below = [each.cells[column] for each in body[:50] if each.cells[column]]
        if cell and not _is_number(cell) and below and all(map(_is_number, below)):
            return names > 0 or (len(below) > 1 and not is_remark)
    if not any(map(has_chinese, row.filled)) and body and any(map(has_chinese, body[0].cells)):
        return names > 0 or all(re.fullmatch("[A-Za-z][a-z_ ]+", cell) for cell in row.filled)
    return names > 1 and not _has_answer_word(row)


def _is_number(cell: str) -> bool:
    return not has_chinese(cell) and sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _has_answer_word(row: SampleRow) -> bool:
    return any(is_null_word(cell) or is_doubtful(cell) for cell in row.filled)


def _is_sure_title(row: SampleRow, body: list[SampleRow]) -> bool:
    if len(row.filled) > 1 or not body:
        return False
    # Where every other row has a number or a category, a row with one cell is none of them.
    always_filled = sum(all(each.cells[column] for each in body[1:50]) for column in range(len(row.cells)))
    is_bare = len(body) > 2 and always_filled > 1 + any(row_evidence(each.cells) for each in body[:50])
    is_above_header = any(is_term_name(cell) and not subject_of(cell) for cell in body[0].filled)
    is_set_off = may_be_title(row.filled[0]) and (body[0].number > row.number + 1 or is_above_header)
    return row.spans or is_title(row.filled[0]) or is_set_off or (is_bare and not is_term_name(row.filled[0]))


def _is_set_apart(row: SampleRow, body: list[SampleRow]) -> bool:
    """Whether the only blank line of the list follows this row."""
    return (
        body[0].number > row.number + 1
        and body[-1].number - body[0].number == len(body) - 1
        and len(body) > 1
    )


def _is_header(row: SampleRow, body: list[SampleRow]) -> bool | None:
    """For the first row under any titles. None if it could as well be a term."""
    if row_evidence(row.cells) or _has_answer_word(row) or any(map(_is_number, row.filled)):
        return False
    for column, cell in enumerate(row.cells):
        if is_term_name(cell) or is_answer_name(cell):
            below = [each.cells[column] for each in body if each.cells[column]]
            if not subject_of(cell):
                # In a list of a form's fields, 名称 is a term like the others.
                return None if 3 * sum(map(is_column_name, below)) > len(below) > 0 else True
            # 公司名称 heads a list of companies, but is a term among 注册资本 and 经营范围.
            is_full = len(row.filled) >= max(len(each.filled) for each in (row, *body))
            return True if is_full and sum(map(is_proper_name, below)) > 0.7 * len(below) else None
    if len(row.filled) == 1:
        return False
    if any(map(is_other_name, row.filled)):
        return True
    # Unknown names above answers look like a term with an irregular answer.
    is_unrelated = all(has_chinese(cell) and len(cell) > 1 for cell in row.filled) and not any(
        set(first) & set(second) for first, second in permutations(row.filled, 2)
    )
    answered = [bool(row_evidence(each.cells)) for each in body[:50] if len(each.filled) > 1]
    is_short = max(map(len, row.filled)) <= 4
    return None if is_unrelated and is_short and any(answered) else False
