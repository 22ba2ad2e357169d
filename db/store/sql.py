"""Small helpers shared by the queries."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import Connection, Select, Table, bindparam, func, select

from db.store import schema

Item = TypeVar("Item")
CHUNK = 2000

encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
# Building a statement takes longer than running it, so those that every card needs are built once.
_META = select(schema.meta.c.value).where(schema.meta.c.name == bindparam("name"))


def chunks(items: Iterable[Item], size: int = CHUNK) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


@cache
def _last_id(table: Table) -> Select[Any]:
    return select(func.max(table.c.id))


def next_id(connection: Connection, table: Table) -> int:
    return (connection.scalar(_last_id(table)) or 0) + 1


def insert_many(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert rows that have the same keys. Going round the compiler's per-row work halves an import."""
    if rows:
        names = list(rows[0])
        mark = "?" if connection.dialect.name == "sqlite" else "%s"
        columns = ", ".join(f'"{name}"' for name in names)
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} ({columns}) VALUES ({', '.join([mark] * len(names))})",
            list(map(itemgetter(*names), rows)),
        )


def read_meta(connection: Connection, name: str) -> Any:
    value = connection.scalar(_META, {"name": name})
    return None if value is None else json.loads(value)


def write_meta(connection: Connection, name: str, value: Any) -> None:
    connection.execute(schema.meta.delete().where(schema.meta.c.name == name))
    connection.execute(schema.meta.insert().values(name=name, value=encode(value)))
