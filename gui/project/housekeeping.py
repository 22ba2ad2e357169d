"""Chores on a timer: the bookmark, backups, retraining, and noticing what other programs changed."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from core.errors import UserError
from core.progress import Reporter
from db.history.undo import revision
from db.store.project import Change
from gui.common.workers import Worker
from gui.project.background_training import BackgroundTraining
from gui.project.session import Session

_AFTER_CHANGE_MS, _ROUTINE_MS = 700, 30_000


class Housekeeping(QObject):
    failed = Signal(object)
    # The look for changes found no new step. A model or the rules may have changed all the same.
    found_no_step = Signal()

    def __init__(self, session: Session, trainer: BackgroundTraining, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._project = session, session.project
        self._revision = revision(self._project)
        self._is_stopped = False
        self._backups = Worker(self)
        self._retraining = QTimer(self, singleShot=True, interval=_AFTER_CHANGE_MS)
        self._retraining.timeout.connect(lambda: self.when_idle(trainer.retrain_if_due))
        routine = QTimer(self, interval=_ROUTINE_MS)
        routine.timeout.connect(lambda: self.when_idle(self._do_routine))
        routine.start()

    def stop(self) -> None:
        self._is_stopped = True

    def when_idle(self, chore: Callable[[], None]) -> None:
        """Do a timer's chore, unless a dialog is open: its own work may hold the project's lock."""
        if self._is_stopped:
            return
        if QApplication.activeModalWidget():
            self._retraining.start()
            return
        try:
            chore()
        except UserError as error:
            self.failed.emit(error)

    def consider_retraining(self) -> None:
        """Retrain shortly, if enough labels have come."""
        if not self._retraining.isActive():
            self._retraining.start()

    def look_for_changes(self) -> None:
        """Notice what another window, a command or a teammate has changed."""
        before, self._revision = self._revision, revision(self._project)
        if before == self._revision:
            self.found_no_step.emit()
        else:
            has_new_terms = before.terms != self._revision.terms
            self._project.on_change(Change.ANYTHING if has_new_terms else Change.SAME_TERMS)

    def back_up(self) -> None:
        if not self._backups.busy:
            self._backups.start(self._check_and_back_up, str, self.failed.emit)

    def _check_and_back_up(self, report: Reporter) -> None:
        from db.lifecycle.backups import back_up_if_due

        # A damaged project is reported and stays open, so that it can be exported.
        self._project.verify()
        back_up_if_due(self._project, report)

    def _do_routine(self) -> None:
        self._session.save_bookmark()
        self.back_up()
        self.look_for_changes()
