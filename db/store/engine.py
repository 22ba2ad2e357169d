"""Connections, and plain words for what can go wrong with them."""

import os
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from core.errors import UserError
from core.i18n import _
from core.terms import is_storable, storable
from db.store.location import is_server, shown


class DamagedProject(UserError):
    def __init__(self, location: str, message: str = "") -> None:
        message = message or _(
            "{name} is damaged, or is not a Jiancheng project. If it was one, restore a backup."
        )
        super().__init__(message.format(name=shown(location)))
        self.location = location


def make_engine(location: str, patience: float) -> Engine:
    """Make a project's engine. `patience` is how many seconds to wait for another writer."""
    engine = (_server_engine if is_server(location) else _file_engine)(location, patience)
    event.listen(engine, "before_cursor_execute", _with_storable_text, retval=True)
    return engine


def _with_storable_text(
    _connection: Any, _cursor: Any, statement: str, parameters: Any, _context: Any, is_many: bool
) -> tuple[str, Any]:
    return statement, storable_parameters(parameters, is_many)


def storable_parameters(parameters: Any, is_many: bool = False) -> Any:
    """Return a statement's parameters, or its rows of them, with every text passed through `storable`."""
    rows = parameters if is_many else [parameters]
    is_named = isinstance(rows[0], Mapping)
    values = chain.from_iterable((row.values() for row in rows) if is_named else rows)
    # One look at all the text together, since nearly all of it needs nothing.
    if is_storable("".join(filter(str.__instancecheck__, values))):
        return parameters

    def clean(value: Any) -> Any:
        return storable(value) if isinstance(value, str) else value

    rows = [
        {name: clean(value) for name, value in row.items()} if is_named else tuple(map(clean, row))
        for row in rows
    ]
    return rows if is_many else rows[0]


def _file_engine(location: str, patience: float) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(Path(location).resolve())),
        connect_args={"timeout": patience, "isolation_level": None, "check_same_thread": False},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: Any) -> None:
        # The default rollback journal stays: a copy of an open WAL file can lack every recent decision.
        # Deleting that journal is the commit, and only EXTRA makes the deletion outlast a power cut.
        for pragma in ("foreign_keys=ON", "trusted_schema=OFF", "synchronous=EXTRA", "cache_size=-200000"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _server_engine(location: str, patience: float) -> Engine:
    # People paste passwords with @ in them as they are.
    address = re.sub(
        r"(?i)[?&]password=[^&]*", lambda option: option[0].replace("@", "%40"), location.strip()
    )
    address = address.replace("@", "%40", max(address.count("@") - 1, 0))
    try:
        url = make_url(address).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise UserError(_("Write the address as postgresql://user@host:port/database")) from None
    # A client that vanishes in mid-transaction must not hold up the team.
    timeouts = f"-c lock_timeout={patience * 1000:.0f} -c idle_in_transaction_session_timeout=60000"
    given = url.normalized_query.get("options", [os.environ.get("PGOPTIONS", "")])
    return create_engine(
        url,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={
            "connect_timeout": 5,
            "client_encoding": "utf8",
            "keepalives_idle": 5,
            "keepalives_interval": 2,
            "tcp_user_timeout": 15_000,
            "options": " ".join((timeouts, *given)),
        },
    )


@contextmanager
def plain_errors(location: str) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        plain = _server_error(cause, location) if is_server(location) else _file_error(cause, location)
        if plain is None:
            raise
        raise plain from None


def busy_error() -> UserError:
    return UserError(_("Another window or command is busy with this project. Try again in a moment."))


def _file_error(error: Exception, location: str) -> UserError | None:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return busy_error()
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return UserError(
            _("The disk is full or cannot be reached. Mend that, then try again; earlier work is safe.")
        )
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        return UserError(
            _("{name} is read-only, or has been moved. Copy it to a folder that you can write to.").format(
                name=shown(location)
            )
        )
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or re.search(
        "no such (table|column)|Could not decode|unsupported file format", str(error)
    ):
        return DamagedProject(location)
    return None


def _server_error(error: Exception, location: str) -> UserError:
    state = getattr(error, "sqlstate", None)
    if state == "55P03":
        return busy_error()
    reason = str(error).partition("\n")[0]
    for password in re.findall(r"://[^:/]*:(.+)@|password=([^&]+)", location):
        for spelling in filter(None, {*password, *map(unquote, password)}):
            reason = reason.replace(spelling, "***")
    if state == "3F000" or (state == "42501" and "schema" in reason):
        message = _(
            "{name} refused ({reason}). Ask its administrator for the USAGE and CREATE rights on the schema, "
            "as in: GRANT USAGE, CREATE ON SCHEMA public TO your_role"
        )
        return UserError(message.format(name=shown(location), reason=reason))
    if state == "42501":
        message = _(
            "{name} refused ({reason}). Ask its administrator for the SELECT, INSERT, UPDATE and DELETE "
            "rights on the project's tables. Only their owner can upgrade the project."
        )
        return UserError(message.format(name=shown(location), reason=reason))
    return UserError(
        _("The server {name} did not answer as expected ({reason}). Earlier work is safe; try again.").format(
            name=shown(location), reason=reason
        )
    )
