"""Small helpers shared by the queries."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar, cast

from sqlalchemy import Connection, Select, Table, bindparam, func, select

from db.store import schema
from db.store.write_behind import execute_insert

Item = TypeVar("Item")
Columns = dict[str, Sequence[Any]]
CHUNK = 2000
# For one statement. The driver keeps the last 128 that it has prepared, so longer ones cost much memory.
_MOST_PARAMETERS = 8000
# So many rows that get the same values are updated together.
_WORTH_A_STATEMENT = 50

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
# Building a statement takes longer than running it, so those that every card needs are built once.
_META = select(schema.meta.c.value).where(schema.meta.c.name == bindparam("name"))


def encode(value: Any) -> str:
    """Return a value as compact JSON."""
    # The encoder sets itself up anew for each list, which takes longer than encoding one text.
    if type(value) in (list, tuple) and len(value) < 2:
        return f"[{_encode(value[0])}]" if value else "[]"
    return _encode(value)


def chunks(items: Iterable[Item], size: int = CHUNK) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


@cache
def _last_id(table: Table) -> Select[Any]:
    return select(func.max(table.c.id))


def next_id(connection: Connection, table: Table) -> int:
    return (connection.scalar(_last_id(table)) or 0) + 1


def insert_many(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows that have the same keys."""
    if rows:
        insert_columns(connection, table, columns_of(rows))


def columns_of(rows: Sequence[Mapping[str, Any]]) -> Columns:
    """Turn rows that have the same keys into a list of values for each key."""
    return {name: list(map(itemgetter(name), rows)) for name in rows[0]}


def named_columns(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Columns:
    """Turn rows of values into a list of values for each name."""
    return dict(zip(names, zip(*rows, strict=True) if rows else [()] * len(names), strict=True))


def insert_columns(connection: Connection, table: Table, columns: Columns) -> None:
    """Insert rows that are given as a list of values for each column.

    The SQL goes straight to the driver, since SQLAlchemy's work for each row would double the time.
    """
    first, *_rest = columns.values()
    if not first:
        return
    insert = f"INSERT INTO {table.name} ({', '.join(map(json.dumps, columns))})"
    if connection.dialect.name != "sqlite":
        marks = ", ".join(["%s"] * len(columns))
        connection.exec_driver_sql(f"{insert} VALUES ({marks})", list(zip(*columns.values(), strict=True)))
        return
    # SQLite is fastest with many rows in one statement, and with a value that they all share bound once.
    shared, varying, selected = [], [], []
    for values in columns.values():
        if values is not first and values[0] == values[-1] and values.count(values[0]) == len(values):
            shared.append(values[0])
            selected.append("?")
        else:
            varying.append(values)
            selected.append(f"column{len(varying)}")
    marks = f"({','.join('?' * len(varying))})"
    for rows in chunks(zip(*varying, strict=True), _MOST_PARAMETERS // len(varying)):
        statement = f"{insert} SELECT {', '.join(selected)} FROM (VALUES {','.join([marks] * len(rows))})"
        execute_insert(connection, statement, (*shared, *chain.from_iterable(rows)))


def update_columns(connection: Connection, table: Table, ids: Sequence[int], columns: Columns) -> None:
    """Give a chunk of rows new values, which are listed for each column in the order of the rows' ids."""
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    settings = ", ".join(f'"{name}" = {mark}' for name in columns)
    update = f"UPDATE {table.name} SET {settings} WHERE id"
    alike = defaultdict(list)
    for id_, values in zip(ids, zip(*columns.values(), strict=True), strict=True):
        alike[values].append(id_)
    lone = []
    for values, group in alike.items():
        if len(group) < _WORTH_A_STATEMENT:
            lone += [(*values, id_) for id_ in group]
        else:
            connection.exec_driver_sql(f"{update} IN ({','.join([mark] * len(group))})", (*values, *group))
    if lone:
        connection.exec_driver_sql(f"{update} = {mark}", lone)


def plain_rows(connection: Connection, query: Select[Any], **parameters: Any) -> list[tuple[Any, ...]]:
    """Return a query's rows as the driver gives them, which is much faster for many rows.

    In SQLite, a Boolean is then 0 or 1.
    """
    with connection.execute(query, parameters) as result:
        return cast(list[tuple[Any, ...]], result.cursor.fetchall())


def read_meta(connection: Connection, name: str) -> Any:
    value = connection.scalar(_META, {"name": name})
    return None if value is None else json.loads(value)


def write_meta(connection: Connection, name: str, value: Any) -> None:
    connection.execute(schema.meta.delete().where(schema.meta.c.name == name))
    connection.execute(schema.meta.insert().values(name=name, value=encode(value)))
