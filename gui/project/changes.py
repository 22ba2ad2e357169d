"""The one place that tells the views that the project has changed."""

import threading
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from db.store.project import Change, Project
from gui.common.workers import Waiting

_RETRY_MS = 50


class Update(NamedTuple):
    """What the views have not been told yet, of one commit or several."""

    change: Change
    # The page that made the change and shows it already.
    shown_by: object = None


class Changes(QObject):
    """Hears of each commit, on any thread, and emits `changed` once the action that made it has returned."""

    changed = Signal(Update)
    _noted = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._pending: list[tuple[Change, threading.Thread]] = []
        self._shown_by: object = None
        self._noted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        project.on_change = self.note

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def note(self, change: Change) -> None:
        self._pending.append((change, threading.current_thread()))
        self._noted.emit()

    def mark_shown(self, page: object) -> None:
        """Spare a page its refresh after the one commit that it has just made and shown."""
        if self._pending:
            self._shown_by = page

    def _deliver(self) -> None:
        if not self._pending or self.signalsBlocked():
            return
        if isinstance(QApplication.activeModalWidget(), Waiting):
            # The work that it waits for may hold the project's lock, which would stall the views' reads.
            QTimer.singleShot(_RETRY_MS, self, self._deliver)
            return
        changes, threads = zip(*(self._pending.pop() for _each in range(len(self._pending))), strict=True)
        shown_by, self._shown_by = self._shown_by, None
        is_all_shown = threads == (threading.current_thread(),)
        self.changed.emit(Update(max(changes), shown_by if is_all_shown else None))
