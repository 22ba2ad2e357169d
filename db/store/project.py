"""An open project: its transactions, and who is acting in it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Self

from sqlalchemy import Connection

from core.addresses import refuse_address
from core.i18n import _
from core.people import own_keys
from db.store.engine import DamagedProject, make_engine, plain_errors
from db.store.location import is_server, shown, title_of
from db.store.soundness import is_sound

_WRITER_LOCK = 0x6A69616E


class Change(IntEnum):
    """How much a transaction may have changed. Each value includes those before it."""

    SUGGESTIONS = 1
    # Labels, notes, documents and the like, but no term came into the list.
    SAME_TERMS = 2
    ANYTHING = 3


def _ignore(change: Change) -> None:
    """Ignore a commit, for a project that no window shows."""


class Project:
    """An open project, as `db.lifecycle.opening` makes it. Any thread may use it."""

    def __init__(self, location: str, annotator: str = "", patience: float = 60) -> None:
        self.is_server = is_server(location)
        if not self.is_server:
            refuse_address(location)
        # This may hold a password: show and store `shown` instead.
        self.location = location if self.is_server else str(Path(location).resolve())
        self.shown = shown(location)
        self.title = title_of(location)
        # A key of `core.people`.
        self.annotator = annotator
        self.engine = make_engine(location, patience)
        # None until the file is verified. A server looks after its own pages.
        self.is_sound: bool | None = True if self.is_server else None
        self._verifying = threading.Lock()
        # Called after each commit, on the thread that made it.
        self.on_change: Callable[[Change], None] = _ignore

    @property
    def own_keys(self) -> tuple[str, ...]:
        return own_keys(self.annotator)

    def verify(self, thoroughly: bool = False) -> None:
        """Raise DamagedProject if the file is damaged. Only a thorough check looks a second time."""
        with self._verifying:
            if self.is_sound is None or (thoroughly and self.is_sound and not self.is_server):
                with self.read() as connection:
                    self.is_sound = is_sound(connection, thoroughly)
        if not self.is_sound:
            message = _(
                "{name} is damaged, so nothing more is saved in it. "
                "Export its latest work, then restore a backup."
            )
            raise DamagedProject(self.location, message)

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with plain_errors(self.location), self.engine.connect() as connection:
                yield connection
        except DamagedProject as error:
            if error.location == self.location:  # The block may have read another project too.
                self.is_sound = False
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Open one consistent view of the project. Keep it short: in a file, a reader holds up commits."""
        with self._connect() as connection:
            connection.exec_driver_sql(
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" if self.is_server else "BEGIN"
            )
            yield connection

    @contextmanager
    def write(self, change: Change | None = Change.ANYTHING) -> Iterator[Connection]:
        """Open a transaction that commits when the block ends. Writers take turns. A damaged file is refused.

        `on_change` is then told `change`, unless that is None, as for bookkeeping that no view shows.
        """
        self.verify()
        with self._connect() as connection:
            connection.exec_driver_sql(
                f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})" if self.is_server else "BEGIN IMMEDIATE"
            )
            yield connection
            is_rolled_back = not connection.in_transaction()
            connection.commit()
        if change and not is_rolled_back:
            self.on_change(change)

    def close(self) -> None:
        self.on_change = _ignore
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
