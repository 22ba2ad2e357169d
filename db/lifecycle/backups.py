"""Copies of a project that thin out with age."""

import datetime
import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from core.errors import UserError
from core.files import replacing
from core.i18n import _
from core.preferences import home
from core.progress import Progress, Reporter, silent
from core.standing import describe_progress
from db.history.terms import status_counts
from db.lifecycle.copying import copy_pages, copy_project
from db.lifecycle.format_version import stored_version
from db.store.engine import DamagedProject
from db.store.location import EXTENSION, backups_beside, is_server, shown
from db.store.project import Project
from db.store.schema import blobs

INTERVAL = datetime.timedelta(minutes=30)
AUTOMATIC, DAMAGED = "auto", "damaged"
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
    return backups_beside(location)


def list_backups(location: str) -> list[Backup]:
    """Return a project's backups, newest first."""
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


def is_damaged(path: Path) -> bool:
    with Project(str(path)) as copy:
        try:
            stored_version(copy)
            copy.verify(thoroughly=True)
        except DamagedProject:
            return True
    return False


def back_up(project: Project, reason: str = "manual", report: Reporter = silent) -> Path:
    """Make a backup, which gets its name only once it is verified."""
    project.verify()
    path = new_backup_path(project.location, reason)
    if project.is_server:
        copy_project(project, path, report)
        return path
    with replacing(path) as temporary:
        copy_pages(project.location, temporary, report, is_scratch=True)
        report(Progress(_("Checking the backup")))
        # Checking the copy holds up nobody who is labelling.
        if is_damaged(temporary):
            project.verify(thoroughly=True)
            message = _("The backup came out damaged, and was not kept. Check the disk that holds {name}.")
            raise UserError(message.format(name=path.parent))
    return path


def back_up_if_due(project: Project, report: Reporter = silent) -> Path | None:
    """Make an automatic backup if one is due, and thin out the older ones. A server gets none."""
    if project.is_server or not any(status_counts(project).values()):
        return None
    if automatic := _automatic_backups(project.location):
        changed_at = datetime.datetime.fromtimestamp(Path(project.location).stat().st_mtime)
        age = datetime.datetime.now() - automatic[0].made_at
        if abs(age) < INTERVAL or (age > INTERVAL and changed_at < automatic[0].made_at):
            return None
    path = back_up(project, AUTOMATIC, report)
    _thin_out(project.location, path)
    return path


def _automatic_backups(location: str) -> list[Backup]:
    return [backup for backup in list_backups(location) if backup.reason == AUTOMATIC]


def _thin_out(location: str, just_made: Path) -> None:
    """Remove outdated backups, each only if the one that takes its place is sound."""
    automatic = _automatic_backups(location)
    # A damaged model stops no backup of the labels, so the newest backup with whole models stays too.
    whole = next((each for each in automatic if _has_whole_models(each.path)), None)
    going = [each for each in outdated(automatic) if each.path != just_made and each != whole]
    kept = [each for each in automatic if each not in going]
    for successor in {min(each for each in kept if each > old) for old in going}:
        if successor.path != just_made and is_damaged(successor.path):
            _set_aside(successor)
            _thin_out(location, just_made)
            return
    for backup in going:
        backup.path.unlink(missing_ok=True)


def _has_whole_models(path: Path) -> bool:
    """Say whether each stored model matches its checksum, which SQLite's own checks cannot tell."""
    try:
        with Project(str(path)) as copy, copy.read() as connection:
            stored = connection.execute(blobs.select())
            return all(hashlib.sha256(row.data).hexdigest() == row.checksum for row in stored)
    except DamagedProject:
        return False


def _set_aside(backup: Backup) -> None:
    """Rename a damaged backup, so that it no longer counts and is not offered."""
    backup.path.rename(backup.path.with_name(f"{backup.made_at:{_TIME_FORMAT}} {DAMAGED}{EXTENSION}"))


def outdated(backups: list[Backup]) -> list[Backup]:
    kept: set[Backup] = set()
    for count, period_of in _KEPT:
        newest = {period_of(backup.made_at): backup for backup in sorted(backups)}
        kept.update(list(newest.values())[-count:])
    return [backup for backup in backups if backup not in kept]
