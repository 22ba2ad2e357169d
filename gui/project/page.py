"""What every page of an open project has."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gui.common.workers import Worker
from gui.project.changes import Update
from gui.project.context import ProjectContext


class Page(QWidget):
    """A page of an open project. It refreshes after a change, but only once it is on screen."""

    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context, self.project = context, context.project
        self._stale = True
        # For reading the project in the background.
        self.worker = Worker(self)
        context.changes.changed.connect(self._note_change)

    def refresh(self) -> None:
        """Read the project again."""

    def take_focus(self) -> None:
        self.setFocus()

    def _note_change(self, update: Update) -> None:
        self._stale |= update.shown_by is not self
        if self.isVisible():
            self._freshen()

    def showEvent(self, event: QShowEvent) -> None:
        self._freshen()

    def hideEvent(self, event: QHideEvent) -> None:
        # Work for a page that nobody sees would only slow the annotator's keys.
        self._stale |= self.worker.busy
        self.worker.abandon()

    def _freshen(self) -> None:
        if self._stale:
            self.refresh()
            self._stale = False
