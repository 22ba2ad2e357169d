"""Letting SQLite insert rows on another core, while Python prepares the next ones."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, event

from core.threads import quick_switching
from db.store.engine import storable_parameters

_WRITER = "writer behind"


class _Writer:
    def __init__(self, connection: Connection) -> None:
        self.pool = ThreadPoolExecutor(1)
        self._cursor = connection.connection.cursor()
        self._last: Future[None] | None = None

    def submit(self, statement: str, parameters: tuple[Any, ...]) -> None:
        self._last = self.pool.submit(self._run, self._last, statement, storable_parameters(parameters))

    def _run(self, previous: Future[None] | None, statement: str, parameters: tuple[Any, ...]) -> None:
        # A failure may have ended the transaction, and a later statement would then commit by itself.
        if previous:
            previous.result()
        self._cursor.execute(statement, parameters)

    def wait(self, *_event_arguments: Any) -> None:
        if self._last:
            self._last.result()


@contextmanager
def writing_behind(connection: Connection) -> Iterator[None]:
    """Let `execute_insert` return without waiting for SQLite, within the block. Use it in a transaction.

    Statements keep their order: any other one waits for those inserts first, and raises their errors.
    """
    writer = _Writer(connection)
    event.listen(connection, "before_cursor_execute", wait := writer.wait)
    info = connection.info  # A connection that has been lost would no longer give it.
    info[_WRITER] = writer
    try:
        with quick_switching():
            yield
            wait()
    finally:
        writer.pool.shutdown(cancel_futures=True)
        info.pop(_WRITER, None)
        event.remove(connection, "before_cursor_execute", wait)


def execute_insert(connection: Connection, statement: str, parameters: tuple[Any, ...]) -> None:
    """Run an SQLite statement whose result is not needed, in the background if `writing_behind` is on."""
    if writer := connection.info.get(_WRITER):
        writer.submit(statement, parameters)
    else:
        connection.exec_driver_sql(statement, parameters)
