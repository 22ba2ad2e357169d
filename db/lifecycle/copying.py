"""Copying a whole project, between files and servers."""

import math
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData

from core.files import replacing
from core.i18n import _
from core.progress import Progress, Reporter, silent
from db.lifecycle.new_store import new_store
from db.store import schema
from db.store.engine import busy_error, plain_errors
from db.store.project import Project
from db.store.sql import CHUNK, insert_many, read_meta

_PAGES_A_STEP = 2000


class _Restarted(Exception):
    """A commit made SQLite start its copy again."""


def snapshot(project: Project, path: Path, report: Reporter = silent) -> None:
    """Write the whole project, as it is at one moment, to a new file."""
    if project.is_server:
        copy_project(project, path, report)
    else:
        with replacing(path) as temporary:
            copy_pages(project.location, temporary, report, is_scratch=True)


def copy_pages(
    source: str | Path, target: str | Path, report: Reporter = silent, is_scratch: bool = False
) -> None:
    """Copy a file with SQLite's backup call, in short steps that give way to anyone who is labelling.

    Each commit sends that copy back to the start, so it then copies in one step, while writers wait.
    """
    refusals, least_remaining = 0, math.inf

    def on_step(status: int, remaining: int, total: int) -> None:
        nonlocal refusals, least_remaining
        refusals = refusals + 1 if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED) else 0
        if refusals > 5:
            raise busy_error()
        if not refusals:
            if remaining >= least_remaining:
                raise _Restarted
            least_remaining = remaining
        report(Progress(_("Backing up"), 1 - remaining / max(total, 1)))

    with (
        plain_errors(str(target)),
        closing(sqlite3.connect(source)) as old,
        closing(sqlite3.connect(target)) as new,
    ):
        if is_scratch:
            # The caller flushes it afterwards, when writers no longer wait.
            new.execute("PRAGMA synchronous=OFF")
        try:
            old.backup(new, pages=_PAGES_A_STEP, progress=on_step)
        except _Restarted:
            least_remaining = math.inf
            old.backup(new, pages=-1, progress=on_step)


def copy_project(project: Project, target: str | Path, report: Reporter = silent) -> None:
    """Copy a project row by row, so that nothing deleted comes along. Writers to a file wait meanwhile."""
    with project.read() as source:
        version = read_meta(source, "format")[1]
        with new_store(target, version) as destination:
            layout = schema.metadata if version == schema.VERSION else _tables_in(destination)
            for done, table in enumerate(layout.sorted_tables):
                batch = 1 if table.name == schema.blobs.name else CHUNK
                result = source.execute(table.select(), execution_options={"yield_per": batch})
                for rows in result.mappings().partitions(batch):
                    report(Progress(_("Copying the project"), done / len(layout.tables)))
                    insert_many(destination, table, [dict(row) for row in rows])


def _tables_in(connection: Connection) -> MetaData:
    """Return the tables of an older format, which a server project has when its upgrade backs it up."""
    found = MetaData()
    found.reflect(connection)
    return found
