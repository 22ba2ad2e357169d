"""Telling whether something is a project, and of which format."""

from pathlib import Path

from sqlalchemy import inspect

from core.errors import UserError
from core.i18n import _
from db.store import schema
from db.store.engine import DamagedProject
from db.store.location import shown
from db.store.project import Project
from db.store.sql import read_meta


class MissingProject(UserError):
    def __init__(self, location: str) -> None:
        super().__init__(_("There is no project at {name}. Check the name.").format(name=shown(location)))


def stored_version(project: Project) -> int:
    """Return a project's format, and refuse whatever this release cannot open. It writes nothing."""
    if not project.is_server and not Path(project.location).is_file():
        raise MissingProject(project.location)
    with project.read() as connection:
        tables = set(inspect(connection).get_table_names()) & set(schema.metadata.tables)
        if project.is_server and not tables:
            raise MissingProject(project.location)
        try:
            stamp = read_meta(connection, "format") if "meta" in tables else None
        except ValueError:
            stamp = None
    match stamp:
        case [schema.APPLICATION, int(version)] if version > schema.VERSION:
            raise UserError(
                _("{name} was saved by a newer Jiancheng. Upgrade to open it.").format(name=project.shown)
            )
        case [schema.APPLICATION, int(version)] if version > 0:
            return version
    raise DamagedProject(project.location)


def exists(location: str | Path) -> bool:
    with Project(str(location)) as project:
        try:
            stored_version(project)
        except MissingProject:
            return False
    return True
