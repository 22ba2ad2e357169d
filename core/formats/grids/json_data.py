"""JSON and JSON Lines: lists of records, rows or strings, and objects that map a form to its answers."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from core.errors import UserError
from core.formats.answers import NULL_TEXT, shortens
from core.formats.decoding import Text
from core.formats.grids.grid import Cell, Grid, GridRow, check_file_size, check_size, users_field
from core.formats.grids.label_studio import flat_task
from core.formats.headers import is_answer_name, is_term_name
from core.i18n import _
from core.terms import trim

_START = re.compile(r"""(```\w*\s*)?(\[\s*[\[\]{"]|\{\s*["}])""")
_FENCES = re.compile(r"^\s*```\w*|```\s*$")


class _Object(list[tuple[str, Any]]):
    """An object's members in order. A dict would lose all but the last of a repeated key."""


def read_json(text: Text, name: str) -> Grid | None:
    if not (name.endswith((".json", ".jsonl", ".ndjson")) or _START.match(text.start)):
        return None
    opening = [line for line in text.start.split("\n", 3)[:3] if trim(line)]
    if name.endswith((".jsonl", ".ndjson")) or (len(opening) > 1 and _record(opening[0]) is not None):
        return _line_grid(text)
    check_file_size(text.size)
    try:
        value = json.loads(_FENCES.sub("", "".join(text.blocks())), object_pairs_hook=_Object)
        json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
        return _value_grid(value)
    except (ValueError, RecursionError) as error:
        raise UserError(_("The file is not valid JSON: {reason}").format(reason=error)) from error


def _plain(value: Any) -> Any:
    if isinstance(value, _Object):
        return {key: _plain(each) for key, each in value}
    return [_plain(each) for each in value] if isinstance(value, list) else value


def _cell(value: Any) -> Any:
    if value is None:
        return ""
    return json.dumps(_plain(value), ensure_ascii=False) if isinstance(value, list | dict) else value


def _value_grid(value: Any) -> Grid:
    if isinstance(value, _Object):
        return _object_grid(value)
    items = value if isinstance(value, list) else [value]
    check_size(len(items))
    if any(isinstance(item, _Object) for item in items):
        records = [_plain(item) for item in items]
        return _record_grid(lambda: ((each, _cell(each)) for each in records))
    return _row_grid(
        [NULL_TEXT if each is None else _cell(each) for each in item]
        if isinstance(item, list)
        else [_cell(item)]
        for item in items
    )


def _object_grid(members: _Object) -> Grid:
    keys = [key for key, _value in members]
    if {"data", "annotations"} <= set(keys):  # A lone task of Label Studio.
        return _value_grid([members])
    lists = [value for _key, value in members if type(value) is list]
    named = any(is_term_name(key) and key.isascii() for key in keys) or (
        any(map(is_term_name, keys)) and any(map(is_answer_name, keys))
    )
    if named and len(lists) == len(keys) > 1 and len(set(map(len, lists))) == 1:  # A list for each column.
        return _value_grid([_Object(zip(keys, row, strict=True)) for row in zip(*lists, strict=True)])
    # The terms may be wrapped, as in {"version": 1, "data": [...]}.
    nested = [value for key, value in members if isinstance(value, list) and not is_answer_name(key)]
    if len(nested) == 1 and all(key.isascii() for key in keys) and (len(nested[0]) > 1 or not named):
        return _value_grid(nested[0])
    if named:
        return _value_grid([members])
    if members and all(isinstance(value, _Object) for _key, value in members):
        return _value_grid([_Object([("", key), *value]) for key, value in members])
    return _row_grid(row for key, value in members for row in _mapped_rows(key, value))


def _mapped_rows(key: str, value: Any) -> list[list[Cell]]:
    if type(value) is list and any(isinstance(each, str) and shortens(key, each) for each in value):
        return [[key, _cell(each)] for each in value]  # An abbreviation and its full forms.
    return [[key, NULL_TEXT if value is None else _cell(value)]]


def _row_grid(rows: Iterable[list[Cell]]) -> Grid:
    listed = list(rows)
    return Grid(lambda: (GridRow(number, list(cells)) for number, cells in enumerate(listed, 1)))


def _record(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(trim(line).removesuffix(","))
        if "\\u" in line:
            json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _line_grid(text: Text) -> Grid:
    return _record_grid(lambda: ((_record(line), line) for line in text.lines()))


def _record_grid(records: Callable[[], Iterable[tuple[Any, Cell]]]) -> Grid:
    """Return a grid with a row for each record and a column for each field.

    `records` gives each record with its text. Jiancheng's own "columns" become fields like the others.
    """

    def flat(record: dict[str, Any]) -> dict[str, Any]:
        columns = record.get("columns")
        if not isinstance(columns, dict):
            return flat_task(record)
        return {key: value for key, value in record.items() if key != "columns"} | {
            users_field(key): value for key, value in columns.items()
        }

    fields: dict[str, None] = {}
    for number, (record, _text) in enumerate(records(), 1):
        if isinstance(record, dict):
            fields |= dict.fromkeys(flat(record))
            check_size(number, len(fields))
    # A null abbreviation is NULL, as in predictions; a null list of answers is no answer.
    nullable = {field for field in fields if is_answer_name(field) and not field.lower().endswith("s")}

    def cells(record: dict[str, Any]) -> list[Cell]:
        values = ((field, record.get(field, "")) for field in fields)
        return [NULL_TEXT if value is None and field in nullable else _cell(value) for field, value in values]

    def rows() -> Iterator[GridRow]:
        yield GridRow(0, list(fields))
        for number, (record, text) in enumerate(records(), 1):
            if isinstance(record, dict):
                yield GridRow(number, cells(flat(record)))
            else:
                yield GridRow(number, [text], _("This line is not a JSON object."))

    return Grid(rows, has_field_names=True)
