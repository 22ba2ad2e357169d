"""What every page of an open project has."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.workspace import Workspace


class Page(QWidget):
    """Refreshes after the project changes, but only once it is on screen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.project = workspace, workspace.project
        self.stale = True
        workspace.changed.connect(self._note_change)

    def refresh(self) -> None:
        """Read the project again."""

    def take_focus(self) -> None:
        self.setFocus()

    def _note_change(self, by: object) -> None:
        self.stale |= by is not self
        if self.isVisible():
            self._freshen()

    def showEvent(self, event: QShowEvent) -> None:
        self._freshen()

    def _freshen(self) -> None:
        if self.stale:
            self.refresh()
            self.stale = False
