"""Copies of a project that thin out with age."""

import datetime
import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from core.errors import UserError
from core.i18n import _
from core.preferences import home
from core.progress import Reporter, silent
from core.standing import describe_progress
from db.history.terms import status_counts
from db.lifecycle.copying import snapshot
from db.store.engine import DamagedProject
from db.store.location import EXTENSION, is_server, shown
from db.store.project import Project

INTERVAL = datetime.timedelta(minutes=30)
AUTOMATIC = "auto"
_TIME_FORMAT = "%Y-%m-%d %H.%M.%S.%f"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d\.\d{6}) (\w+)" + re.escape(EXTENSION))
# How many of the latest periods each keep their newest backup.
_KEPT: list[tuple[int, Callable[[datetime.datetime], object]]] = [
    (5, lambda time: time),
    (7, lambda time: time.date()),
    (5, lambda time: time.isocalendar()[:2]),
    (12, lambda time: (time.year, time.month)),
]


class Backup(NamedTuple):
    made_at: datetime.datetime
    reason: str
    path: Path


def backup_folder(location: str) -> Path:
    if is_server(location):
        return home() / "backups" / hashlib.sha256(shown(location).encode()).hexdigest()[:16]
    return Path(f"{Path(location).resolve()}.backups")


def list_backups(location: str) -> list[Backup]:
    """Newest first."""
    folder = backup_folder(location)
    matches = [(_NAME.fullmatch(path.name), path) for path in folder.iterdir()] if folder.is_dir() else []
    found = (Backup(datetime.datetime.strptime(m[1], _TIME_FORMAT), m[2], path) for m, path in matches if m)
    return sorted(found, reverse=True)


def describe_contents(backup: Backup) -> str:
    try:
        with Project(str(backup.path)) as copy:
            counts = status_counts(copy)
    except UserError:
        return _("Damaged")
    return describe_progress(counts)


def new_backup_path(location: str, reason: str) -> Path:
    backup_folder(location).mkdir(parents=True, exist_ok=True)
    return backup_folder(location) / f"{datetime.datetime.now():{_TIME_FORMAT}} {reason}{EXTENSION}"


def back_up(project: Project, reason: str = "manual", report: Reporter = silent) -> Path:
    path = new_backup_path(project.location, reason)
    snapshot(project, path, report)
    return path


def back_up_if_due(project: Project, report: Reporter = silent) -> Path | None:
    """Files only: a server is its administrator's to back up."""
    if project.is_server or not any(status_counts(project).values()):
        return None
    automatic = [backup for backup in list_backups(project.location) if backup.reason == AUTOMATIC]
    if automatic:
        changed_at = datetime.datetime.fromtimestamp(Path(project.location).stat().st_mtime)
        age = datetime.datetime.now() - automatic[0].made_at
        if abs(age) < INTERVAL or (age > INTERVAL and changed_at < automatic[0].made_at):
            return None
    with project.read() as connection:
        # Copies of a damaged file must not push the good ones out.
        if connection.exec_driver_sql("PRAGMA quick_check(judgements)").scalar() != "ok":
            raise DamagedProject(project.location)
    path = back_up(project, AUTOMATIC, report)
    for backup in outdated([each for each in list_backups(project.location) if each.reason == AUTOMATIC]):
        if backup.path != path:
            backup.path.unlink(missing_ok=True)
    return path


def outdated(backups: list[Backup]) -> list[Backup]:
    kept: set[Backup] = set()
    for count, period_of in _KEPT:
        newest = {period_of(backup.made_at): backup for backup in sorted(backups)}
        kept.update(list(newest.values())[-count:])
    return [backup for backup in backups if backup not in kept]
