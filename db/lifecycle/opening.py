"""Creating and opening projects."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from core.child import send_to_parent
from core.models.kinds import DEFAULT_STARTER
from core.people import annotator_key, checked_annotator, name_of
from core.preferences import Preferences, installation_mark
from core.progress import Reporter, silent
from db.history.terms import annotators
from db.learning.rebuilding import rebuild_after_upgrade
from db.learning.stored_models import use_starter
from db.lifecycle.format_version import stored_version
from db.lifecycle.new_store import new_store, stamp_new_project
from db.store import schema
from db.store.project import Project
from db.store.settings import read_settings

Result = TypeVar("Result")


def open_project(
    location: str | Path, annotator: str | None = None, patience: float = 60, report: Reporter = silent
) -> Project:
    project = Project(str(location), patience=patience)
    try:
        if stored_version(project) < schema.VERSION:
            from db.lifecycle.migrations import migrate

            migrate(project, report)
            rebuild_after_upgrade(project, report)
        if annotator is None:
            annotator = read_settings(project).assigned_to or _own_key(project)
        project.annotator = checked_annotator(annotator)
    except BaseException:
        project.close()
        raise
    return project


def _own_key(project: Project) -> str:
    preferences = Preferences.load()
    elsewhere = [key for key in preferences.also_me if name_of(key) == preferences.annotator]
    if elsewhere and (found := annotators(project).keys() & elsewhere):
        return min(found)
    return annotator_key(preferences.annotator, installation_mark())


def call_in_project(
    location: str, annotator: str, function: Callable[..., Result], *arguments: Any, report: Reporter
) -> Result:
    """Open a project that the parent process has verified, and call `function` on it."""
    with open_project(location, annotator) as project:
        project.is_sound = True  # Verifying it again would hold up the parent's decisions.
        project.on_change = send_to_parent
        return function(project, *arguments, report=report)


def create_project(
    location: str | Path, starter: str = DEFAULT_STARTER, annotator: str | None = None
) -> Project:
    with new_store(location) as connection:
        stamp_new_project(connection)
        use_starter(connection, starter)
    return open_project(location, annotator)
