"""Finding the header and the columns in the first rows of a grid."""

import re
from dataclasses import dataclass
from itertools import permutations

from core.formats.answers import HAN, abbreviates
from core.formats.headers import is_answer_name, term_name_strength

_HAS_HAN = re.compile(f"[{HAN}]").search
_TITLE = re.compile(r"(术语|術語|简称|簡稱|缩略|縮略|词汇|詞彙|对照|對照).*(表|清单|清單|汇总|一览)\W*$|^#\s")
_HEADER_WITHIN = 30
_COLUMNS_TRIED = 12


@dataclass(frozen=True)
class Layout:
    # Rows before `first_row` are titles and the header.
    first_row: int = 1
    header_row: int | None = None
    term_column: int = 0
    answer_columns: tuple[int, ...] = ()
    # Several columns could be the terms or the answers, and nothing says which.
    ambiguous: bool = False


def find_layout(sample: dict[int, list[str]]) -> Layout:
    """`sample` holds non-empty rows by number, trimmed and padded to one width."""
    if not sample:
        return Layout()
    header_row = _find_header(sample)
    first_row = _first_untitled(sample) if header_row is None else header_row + 1
    rows = [cells for number, cells in sample.items() if number >= first_row]
    names = [""] * len(next(iter(sample.values()))) if header_row is None else sample[header_row]
    answers = [column for column, name in enumerate(names) if is_answer_name(name)]
    others = [column for column in range(len(names)) if column not in answers] or [0]
    evidence = {
        (term, answer): sum(abbreviates(cells[answer], cells[term]) for cells in rows[:100])
        for term, answer in permutations(sorted({*others[:_COLUMNS_TRIED], *answers}), 2)
    }

    def term_merit(column: int) -> tuple[int, int, int]:
        answered = max((evidence.get((column, answer), 0) for answer in answers or others), default=0)
        chinese = len({cells[column] for cells in rows if _HAS_HAN(cells[column])})
        return (
            term_name_strength(names[column]),
            answered,
            chinese or -all(not cells[column] for cells in rows),
        )

    term = max(others, key=term_merit)
    answers = [column for column in answers if column != term]
    rivals = [c for c in others if c != term and not names[c] and any(_HAS_HAN(cells[c]) for cells in rows)]
    if not answers:
        answers = _unnamed_answers(rows, term, [c for c in others if c != term and not names[c]], evidence)
    while answers and _continues_answers(rows, names, term, answers[-1] + 1):
        answers.append(answers[-1] + 1)
    if header_row is None:
        ambiguous = bool(rivals) and not answers
    else:
        lookalikes = [c for c in others if c != term and _mostly_answers(rows, c, evidence.get((term, c), 0))]
        ambiguous = bool(lookalikes) and not answers
    # A lone column headed 简称 is not a list of full forms.
    ambiguous |= header_row is None and len(names) == 1 and is_answer_name(rows[0][0])
    return Layout(first_row, header_row, term, tuple(answers), ambiguous)


def _has_answer(cells: list[str]) -> bool:
    return any(abbreviates(*pair) for pair in permutations(filter(None, cells[:_COLUMNS_TRIED]), 2))


def _find_header(sample: dict[int, list[str]]) -> int | None:
    best, best_merit = None, 0
    top = list(sample.items())[:_HEADER_WITHIN]
    for position, (number, cells) in enumerate(top):
        strength = max(map(term_name_strength, cells))
        merit = strength + 2 * any(map(is_answer_name, cells))
        alone = sum(map(bool, cells)) == 1
        # In a plain list, 名称 or 缩写 further down is a term like any other.
        if alone and strength < 2 and (not strength or (position and number != _first_untitled(sample))):
            merit = 0
        if merit and merit + (not alone) > best_merit:
            best, best_merit = number, merit + (not alone)
        elif _has_answer(cells):
            break
    if best is None and len(top) > 1:
        (number, first), (_number, second) = top[:2]
        latin_names = sum(map(bool, first)) > 1 and all(re.fullmatch(r"[A-Za-z_ ]*", cell) for cell in first)
        if latin_names and not _has_answer(first) and any(map(_HAS_HAN, second)):
            return number
    return best


def _first_untitled(sample: dict[int, list[str]]) -> int:
    for number, cells in sample.items():
        filled = [cell for cell in cells if cell]
        if len(filled) > 1 or not _TITLE.search(filled[0]):
            return number
    return min(sample)


def _mostly_answers(rows: list[list[str]], column: int, answered: int) -> bool:
    return answered > 0 and 2 * answered >= sum(bool(cells[column]) for cells in rows[:100])


def _unnamed_answers(
    rows: list[list[str]], term: int, columns: list[int], evidence: dict[tuple[int, int], int]
) -> list[int]:
    for column in sorted(columns, key=lambda column: -evidence.get((term, column), 0)):
        filled = [cells[column] for cells in rows if cells[column]]
        # Places are shortened to one character that their names need not hold: 上海, 沪.
        single = sum(len(cell) == 1 and bool(_HAS_HAN(cell)) for cell in set(filled))
        answered = evidence.get((term, column), 0) or (single if single == len(filled) else 0)
        if _mostly_answers(rows, column, answered) or (answered and len(columns) == 1):
            return [column]
    return []


def _continues_answers(rows: list[list[str]], names: list[str], term: int, column: int) -> bool:
    """Whether an unnamed column holds further answers, as in 北京师范大学,北师大,北师."""
    if column >= len(names) or names[column] or column == term:
        return False
    filled = [cells for cells in rows if cells[column]]
    return bool(filled) and all(
        cells[column - 1] and abbreviates(cells[column], cells[term]) for cells in filled
    )
