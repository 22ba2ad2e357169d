"""Bringing older projects up to the present schema."""

from collections.abc import Callable

from sqlalchemy import Connection

from db.lifecycle.backups import back_up
from db.lifecycle.format_2 import to_format_2
from db.store import schema
from db.store.engine import DamagedProject, plain_errors
from db.store.project import Project
from db.store.sql import read_meta, write_meta

# STEPS[n] turns version n into version n + 1.
STEPS: dict[int, Callable[[Connection], None]] = {1: to_format_2}


def migrate(project: Project) -> None:
    """Back up, then run every step in one transaction."""
    back_up(project, "upgrade")
    if project.is_server:
        with project.write() as connection:
            _run_steps(connection)
        return
    with plain_errors(project.location), project.engine.connect() as connection:
        # With foreign keys on, rebuilding a table deletes its children. They only switch before BEGIN.
        connection.detach()
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        _run_steps(connection)
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise DamagedProject(project.location)
        connection.commit()


def _run_steps(connection: Connection) -> None:
    for version in range(read_meta(connection, "format")[1], schema.VERSION):
        STEPS[version](connection)
    write_meta(connection, "format", [schema.APPLICATION, schema.VERSION])
