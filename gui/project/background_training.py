"""Retraining, and predicting the whole project, in the background. One child process runs at a time."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.errors import Cancelled
from core.i18n import _
from core.progress import Progress, Reporter
from db.learning.predictions import refresh_suggestions, suggestions_due
from db.learning.training import Outcome, retrain, retrain_due
from gui.common.workers import Worker

if TYPE_CHECKING:
    from gui.project.context import Workspace


class Upkeep(QObject):
    # The state, the progress or the losses moved on.
    updated = Signal()

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._worker = Worker(self)
        self._worker.progressed.connect(self._note_progress)
        self._worker.busy_changed.connect(self.updated)
        self._last_attempt = 0
        self.training = False
        self.progress: Progress | None = None
        self.losses: list[float] = []

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def retrain(self, kind: str | None = None, restart: bool = False) -> None:
        if restart or not self.training:
            self.training, self.progress, self.losses = True, Progress(_("Starting to train")), []
            self._worker.start(self._workspace.in_child(retrain, kind), self._trained, self._not_trained)

    def retrain_if_due(self) -> None:
        if not self.training and (newest := retrain_due(self._workspace.project, self._last_attempt)):
            self._last_attempt = newest
            self.retrain()

    def predict(self) -> None:
        """Training ends with this anyway."""
        if not self.training:
            self.progress = None
            self._worker.start(self._refresh_if_due, self._predicted, self._workspace.report_problem)

    def cancel(self) -> None:
        self._worker.cancel()

    def _refresh_if_due(self, report: Reporter) -> bool:
        if due := suggestions_due(self._workspace.project):
            self._workspace.in_child(refresh_suggestions)(report)
        return due

    def _predicted(self, anything: bool) -> None:
        if anything:
            self._workspace.changed.emit(None)

    def _note_progress(self, progress: Progress) -> None:
        self.progress = progress
        if progress.loss is not None:
            self.losses.append(progress.loss)
        self.updated.emit()

    def _trained(self, outcome: Outcome) -> None:
        self._end_training()
        self._workspace.noticed.emit(outcome.summary(), False)

    def _not_trained(self, error: BaseException) -> None:
        self._end_training()
        if isinstance(error, Cancelled):
            self._workspace.noticed.emit(_("Training was cancelled."), False)
        self._workspace.report_problem(error)

    def _end_training(self) -> None:
        self.training, self.progress = False, None
        self.updated.emit()
        self._workspace.load_model()
