"""How the cells of a user's own columns are compared, sorted and stored."""

import datetime
import json
import math
import re
from collections.abc import Iterable
from functools import lru_cache
from json.encoder import encode_basestring
from typing import Any, NamedTuple

from core.chinese import folded
from core.formats.grids.grid import Cell
from core.pinyin import sort_keys
from core.terms import storable, trim

_LONGEST_NAME = 200
# Codes such as 007, and ids too long for a float to tell apart, stay text.
_NUMBER = re.compile(
    r"([-+]?(?:[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14}|0)(?:\.\d+)?) ?([%万亿年]?)", re.ASCII
)
_EXPONENTS = {"%": "e-2", "万": "e4", "亿": "e8"}
# 2020-01-05, 2020/1/5, 2020.1.5 or 2020年1月5日. The day and the time may be missing.
_DATE = re.compile(
    r"([12]\d{3}) ?[-/.年] ?(1[0-2]|0?[1-9])(?: ?[-/.月] ?(3[01]|[12]\d|0?[1-9]) ?[日号]?| ?月)?"
    r"(?:[ t](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?",
    re.ASCII,
)
_SORTED_CHARACTERS = 10
_TIME_TYPES: dict[str, Any] = {
    kind.__name__: kind for kind in (datetime.date, datetime.datetime, datetime.time)
}
_encode = json.JSONEncoder(
    ensure_ascii=False, default=lambda cell: {type(cell).__name__: cell.isoformat()}, separators=(",", ":")
).encode
decode_cells = json.JSONDecoder(
    object_hook=lambda cell: next(_TIME_TYPES[kind].fromisoformat(text) for kind, text in cell.items())
).decode


def encode_cell(cell: Cell) -> str:
    """Return a cell as JSON. A date or a time becomes an object that names its type."""
    return encode_basestring(cell) if isinstance(cell, str) else _encode(cell)


def encode_cells(cells: Iterable[Cell]) -> str:
    """Return a row of cells as a JSON list."""
    return f"[{','.join(map(encode_cell, cells))}]"


def decode_all(stored: Iterable[str]) -> list[Any]:
    """Decode many stored cells or rows at once, which is several times faster than one by one."""
    return decode_cells(f"[{','.join(stored)}]")


class CellKeys(NamedTuple):
    """What a cell is searched, compared and sorted by."""

    folded: str
    number: float | None
    # The order of text, by pinyin. Empty for a number.
    sort_key: str


def keys_of_cells(cells: Iterable[Cell]) -> list[CellKeys]:
    """Return each cell's keys. Text such as 1,200, 1.2万, 35% or 2019年 counts as a number.

    So does a date, however it is written: 2020/1/5 is 2020.0105, which sorts rightly among years too.
    """
    found = list(map(_unsorted_keys, cells))
    starts = list({each.sort_key for each in found if each.number is None})
    # The characters break ties between values with the same pinyin.
    order = {start: f"{key}\t{folded(start)}" for start, key in zip(starts, sort_keys(starts), strict=True)}
    return [
        each if each.number is not None else CellKeys(each.folded, None, order[each.sort_key])
        for each in found
    ]


def cell_keys(cell: Cell) -> CellKeys:
    return keys_of_cells([cell])[0]


@lru_cache(maxsize=1000, typed=True)
def _unsorted_keys(cell: Cell) -> CellKeys:
    """Return a cell's keys, with the start of its text in place of the sort key."""
    text = trim(storable(str(cell)))
    key = folded(text)
    if isinstance(cell, float) and math.isfinite(cell):
        return CellKeys(key, cell, "")
    if match := _NUMBER.fullmatch(key):
        return CellKeys(key, float(match[1].replace(",", "") + _EXPONENTS.get(match[2], "")), "")
    if match := _DATE.fullmatch(key):
        year, *parts = match.groups("0")
        return CellKeys(key, float(f"{year}.{''.join(part.zfill(2) for part in parts)}"), "")
    return CellKeys(key, None, text[:_SORTED_CHARACTERS])


def tidy_name(name: str) -> str:
    """Return a column's name on one line, cut to the longest length that is stored."""
    return " ".join(storable(name).split())[:_LONGEST_NAME].rstrip()


def typed_cell(text: str) -> Cell:
    """Turn typed text into a number if that prints exactly the same, and otherwise keep the text."""
    number = _unsorted_keys(text).number
    if number is None:
        return text
    return next((each for each in (int(number), number) if str(each) == text), text)
