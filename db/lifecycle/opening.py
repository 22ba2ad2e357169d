"""Creating and opening projects."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, MetaData, inspect

from core.errors import UserError
from core.files import replacing
from core.i18n import _
from core.models.kinds import DEFAULT_STARTER
from core.preferences import Preferences
from core.progress import Reporter
from core.standing import Status
from core.terms import checked_name
from db.lifecycle.migrations import migrate
from db.store import schema
from db.store.engine import DamagedProject
from db.store.location import shown
from db.store.project import Project
from db.store.settings import read_settings
from db.store.sql import insert_many, read_meta, write_meta

Result = TypeVar("Result")


class MissingProject(UserError):
    def __init__(self, location: str) -> None:
        super().__init__(_("There is no project at {name}. Check the name.").format(name=shown(location)))


def stored_version(project: Project) -> int:
    """Refuses whatever is not a project that this release can open, and changes nothing."""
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


def open_project(location: str | Path, annotator: str | None = None, patience: float = 60) -> Project:
    project = Project(str(location), patience=patience)
    try:
        if stored_version(project) < schema.VERSION:
            migrate(project)
        if annotator is None:
            annotator = read_settings(project).assigned_to or Preferences.load().annotator
        project.annotator = checked_name(annotator)
    except BaseException:
        project.close()
        raise
    return project


def call_in_project(
    location: str, annotator: str, function: Callable[..., Result], *arguments: Any, report: Reporter
) -> Result:
    """For a child process, which cannot be handed an open project."""
    with open_project(location, annotator) as project:
        return function(project, *arguments, report=report)


def exists(location: str | Path) -> bool:
    with Project(str(location)) as project:
        try:
            stored_version(project)
        except MissingProject:
            return False
    return True


@contextmanager
def new_store(location: str | Path, layout: MetaData = schema.metadata) -> Iterator[Connection]:
    """Empty tables, which appear at `location` only if the block succeeds. Never overwrites."""

    def refuse_if(taken: Callable[[], object]) -> None:
        if taken():
            raise UserError(
                _("{name} already exists. Choose another name.").format(name=shown(str(location)))
            )

    if "://" in str(location):
        with Project(str(location)) as project, project.write() as connection:
            refuse_if(lambda: set(inspect(connection).get_table_names()) & set(schema.metadata.tables))
            layout.create_all(connection)
            yield connection
        return
    refuse_if(Path(location).exists)
    with replacing(Path(location)) as temporary:
        with Project(str(temporary)) as project, project.write() as connection:
            layout.create_all(connection)
            yield connection
        refuse_if(Path(location).exists)


def stamp_new_project(connection: Connection) -> None:
    write_meta(connection, "format", [schema.APPLICATION, schema.VERSION])
    insert_many(connection, schema.totals, [{"status": status.value, "terms": 0} for status in Status])


def create_project(
    location: str | Path, starter: str = DEFAULT_STARTER, annotator: str | None = None
) -> Project:
    from db.learning.stored_models import use_starter

    with new_store(location) as connection:
        stamp_new_project(connection)
        use_starter(connection, starter)
    return open_project(location, annotator)
