"""Tables with a Chinese and an English column, in either order and among other columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from core.chinese import has_chinese
from core.formats.decoding import OnProgress
from core.i18n import _
from core.segmentation.readers.pairs import Pair, checked_pair, is_english
from core.segmentation.readers.tables import HEADER_ROWS, Cells, SampledGrid, cell_at, is_named
from core.segmentation.report import SkippedRow

SEPARATORS = ("\t", ",", ";", "|||", "|", "；", "，")

_WHAT = "(?:句子?|文本|原文|译文|术语|名称?|词语?|翻译|text|sentences?|terms?|names?|words?|translation)?"
_CHINESE_NAME = re.compile(
    rf"(?:{_WHAT}(?:[简繁]体|中文|汉语|中|chinese|simplified|traditional|(?:zh|zho|chi|cmn|cn)(?:cn|tw|hk|han[st])?)"
    rf"{_WHAT}){{1,3}}"
)
_ENGLISH_NAME = re.compile(rf"(?:{_WHAT}(?:英文|英语|英|english|eng|en(?:us|gb)?){_WHAT}){{1,2}}")
_SIDE_NAME = re.compile(
    r"原文|译文|源语言?|目标语言?|术语|译名|msgid|msgstr|(?:source|src|target|tgt|original|translation|term)(?:text)?"
)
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


def table_pairs(table: SampledGrid, on_progress: OnProgress) -> Iterator[Pair | SkippedRow]:
    columns = _find_columns(table.sample_cells)
    if columns is None:
        return
    header_number, header = (0, None) if columns.header is None else table.sample[columns.header]
    # Sentences hold commas, but no tabs: only the first can have pushed a cell aside.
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
    header = next((index for index, cells in enumerate(rows[:HEADER_ROWS]) if _is_header(cells)), None)
    if header is not None and _has_pairs(rows[:header]):
        header = None
    names = [] if header is None else rows[header]
    body = [cells for cells in (rows if header is None else rows[header + 1 :]) if len(cells) > 1]
    if not body:
        return None
    width = len(names) or _usual_width(body)

    def column(name: re.Pattern[str], fits: Callable[[str], object], taken: int | None = None) -> int | None:
        """The column of that name, or else the first that is about as full and varied as any."""
        variety = {
            index: sum(
                0.1 if _IDENTIFIER(cell) and cell.isascii() else 1
                for cell in {cell_at(cells, index) for cells in body}
                if fits(cell)
            )
            for index in range(min(width, 50))
            if index != taken
        }
        for pattern in (name, _SIDE_NAME):
            named = {
                at: size for at, size in variety.items() if size and is_named(pattern, cell_at(names, at))
            }
            if named:
                variety = named
                break
        return next((at for at, size in variety.items() if 2 * size > max(variety.values())), None)

    chinese = column(_CHINESE_NAME, lambda cell: has_chinese(cell) and not is_english(cell))
    if chinese is None:
        chinese = column(_CHINESE_NAME, has_chinese)
    english = column(_ENGLISH_NAME, is_english, chinese)
    return None if chinese is None or english is None else _Columns(chinese, english, width, header)


def _usual_width(rows: list[Cells]) -> int:
    """Stray separators only ever widen a row, so the narrowest common width is the true one."""
    widths = Counter(map(len, rows))
    return min(width for width, count in widths.items() if 3 * count >= max(widths.values()))


def _is_header(cells: Cells) -> bool:
    patterns = (_CHINESE_NAME, _ENGLISH_NAME, _SIDE_NAME)
    names = [next((at for at, each in enumerate(patterns) if is_named(each, cell)), None) for cell in cells]
    # 中文 beside "Chinese" is a glossary's entry, not a header.
    return len(set(names) - {None}) > 1 or names.count(patterns.index(_SIDE_NAME)) > 1


def _has_pairs(rows: list[Cells]) -> bool:
    """Above a header stand titles, so pairs there mean that it is an ordinary row."""
    return any(
        len(cells) > 1 and any(map(has_chinese, cells)) and any(map(is_english, cells)) for cells in rows[1:]
    )
