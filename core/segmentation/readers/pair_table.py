"""Tables with a Chinese and an English column, in either order and among other columns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from core.chinese import has_chinese
from core.formats.decoding import OnProgress
from core.formats.ranking import Clue, likeliest
from core.formats.vocabulary import any_of, letters
from core.i18n import _
from core.segmentation.readers.pairs import SentencePair, checked_pair, is_english
from core.segmentation.readers.tables import HEADER_ROWS, Cells, SampledGrid, cell_at, is_named
from core.segmentation.report import SkippedRow

SEPARATORS = ("\t", ",", ";", "|||", "|", "；", "，")

# Such as s12, about.po or menu_open.
_IDENTIFIER = re.compile(r"\S*(?:\d|_|\.[a-z])\S*").fullmatch


class _Columns(NamedTuple):
    chinese: int
    english: int
    width: int
    # The header's place among the sampled rows.
    header: int | None


def count_pairs(rows: list[Cells]) -> int:
    columns = _find_columns(rows)
    if columns is None:
        return 0
    return sum(
        bool(has_chinese(cell_at(cells, columns.chinese))) and is_english(cell_at(cells, columns.english))
        for cells in rows
        if not any(cells[columns.width :])
    )


def table_pairs(table: SampledGrid, on_progress: OnProgress) -> Iterator[SentencePair | SkippedRow]:
    columns = _find_columns(table.sample_cells)
    if columns is None:
        return
    header_number, header = (0, None) if columns.header is None else table.sample[columns.header]
    # A stray comma in a sentence can push a cell into the next column. Sentences hold no tabs.
    can_spill = table.separator not in (None, "\t")
    for number, cells in table.rows(on_progress):
        if number <= header_number:
            continue
        if cells == header:
            yield SkippedRow(table.name, number, _("This row repeats the header."))
        elif can_spill and any(cells[columns.width :]):
            reason = _(
                "This row has more cells than the others. Put quotes around text that holds a separator."
            )
            yield SkippedRow(table.name, number, reason)
        elif len(cells) == 1 and cells[0]:
            yield SkippedRow(table.name, number, _("The row has only one column."))
        else:
            yield checked_pair(
                table.name, number, cell_at(cells, columns.chinese), cell_at(cells, columns.english)
            )


def _find_columns(rows: list[Cells]) -> _Columns | None:
    """Return the likeliest header and two columns, or None if no two hold Chinese and English."""
    readings: dict[_Columns, list[Clue]] = {}
    headers = [at for at, cells in enumerate(rows[:HEADER_ROWS]) if sum(map(bool, map(_side, cells))) > 1]
    for header in (None, *headers[:2]):
        names = [] if header is None else rows[header]
        if not (body := [cells for cells in rows[0 if header is None else header + 1 :] if len(cells) > 1]):
            continue
        width = len(names) or _usual_width(body)
        columns = [{cell_at(cells, at) for cells in body} for at in range(min(width, 50))]
        top = [] if header is None else list(_header_clues(rows[:header], names))
        chinese, english = (_column_clues(columns, names, side) for side in ("chinese_side", "english_side"))
        for first, second in product(chinese, english):
            if first != second:
                readings[_Columns(first, second, width, header)] = top + chinese[first] + english[second]
    return next(iter(likeliest(readings, readings.__getitem__)), None)


def _header_clues(above: list[Cells], names: Cells) -> Iterator[Clue]:
    sides = list(filter(None, map(_side, names)))
    # 中文 beside "Chinese" is a glossary's entry, not a header.
    yield -40, len(set(sides)) == 1 and sides[0] != "either_side"
    # Only titles stand above a header, so a sentence pair there rules it out.
    yield (
        -40,
        any(
            len(cells) > 1 and any(map(has_chinese, cells)) and any(map(is_english, cells))
            for cells in above[1:]
        ),
    )
    yield 2, True


def _column_clues(columns: list[set[str]], names: Cells, side: str) -> dict[int, list[Clue]]:
    """Return the clues that a column holds this language, for each column that has some of it."""
    sizes = [sum(_fit(cell, side) for cell in cells) for cells in columns]
    return {
        at: [
            (10, _side(cell_at(names, at)) == side),
            (5, _side(cell_at(names, at)) == "either_side"),
            # Of columns that are about as full and varied, the first is taken.
            (4, min(2 * size / max(sizes), 1)),
            (-0.01, at),
        ]
        for at, size in enumerate(sizes)
        if size
    }


def _fit(cell: str, side: str) -> float:
    if side == "chinese_side":
        return 0 if not has_chinese(cell) else 0.01 if is_english(cell) else 1
    return 0 if not is_english(cell) else 0.1 if cell.isascii() and _IDENTIFIER(cell) else 1


def _usual_width(rows: list[Cells]) -> int:
    """Return the table's true width: the narrowest common one, since stray separators only widen rows."""
    widths = Counter(map(len, rows))
    return min(width for width, count in widths.items() if 3 * count >= max(widths.values()))


def _side(cell: str) -> str:
    """Return the vocabulary's key for the language that a heading names, or "" if it names none."""
    text, noun = letters(cell), any_of("side_noun")
    for side in ("chinese_side", "english_side") if len(text) < 40 else ():
        if re.fullmatch(f"(?:{noun}?{any_of(side)}{noun}?){{1,3}}", text):
            return side
    return "either_side" if is_named(cell, "either_side") else ""
