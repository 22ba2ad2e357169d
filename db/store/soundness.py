"""Looking for damage in a project's file."""

from sqlalchemy import Connection

# SQLite does not check the contents of a long row's last page. These columns never hold a zero byte, and each
# lies at or after the long part of its row, so a zero in one shows that the page was lost.
_ROW_ENDS = (
    ("meta", "value"),
    ("terms", "words"),
    ("judgements", "replaces"),
    ("sheets", "own_columns"),
    ("imported_rows", "cells"),
    ("cells", "folded"),
    ("document_texts", "counts"),
    ("document_texts", "layout"),
    ("models", "recipe"),
)


def is_sound(connection: Connection, thoroughly: bool) -> bool:
    """Say whether every page is in order. `thoroughly` also compares each index and link with its table."""
    check = "integrity_check" if thoroughly else "quick_check"
    _empty_cache(connection)  # Otherwise pages cached before the damage would pass.
    sound = (
        connection.exec_driver_sql(f"PRAGMA {check}(1)").scalar() == "ok"
        and not has_zeroed_rows(connection)
        and not (thoroughly and connection.exec_driver_sql("PRAGMA foreign_key_check").first())
    )
    _empty_cache(connection)  # Otherwise the whole file would stay in memory.
    return sound


def _empty_cache(connection: Connection) -> None:
    connection.exec_driver_sql("PRAGMA shrink_memory")


def has_zeroed_rows(connection: Connection) -> bool:
    """Say whether the end of any long row has been zeroed, which reading the row would not reveal."""
    return any(_has_zero_bytes(connection, table, column) for table, column in _ROW_ENDS)


def _has_zero_bytes(connection: Connection, table: str, column: str) -> bool:
    columns = connection.exec_driver_sql("SELECT name FROM pragma_table_info(?)", (table,)).scalars().all()
    query = f"SELECT 1 FROM {table} WHERE instr(CAST({column} AS BLOB), x'00') LIMIT 1"
    # An older format lacks some of them.
    return column in columns and connection.exec_driver_sql(query).first() is not None
