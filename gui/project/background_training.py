"""Training, and predicting the whole project, in the background. One child process runs at a time."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.errors import Cancelled, UserError
from core.i18n import _
from core.progress import Progress, Reporter
from db.learning.predictions import refresh_suggestions, suggestions_due
from db.learning.rebuilding import rebuild
from db.learning.stored_models import ModelInfo
from db.learning.training import Outcome, retrain, retrain_automatically, retrain_due
from db.store.project import Change, Project
from gui.common.workers import Worker
from gui.project.child_work import Result, in_project_child


class BackgroundTraining(QObject):
    # The state, the progress or the losses moved on.
    updated = Signal()
    # Text for the status bar.
    noticed = Signal(str)
    failed = Signal(object)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._worker = Worker(self)
        self._worker.progressed.connect(self._note_progress)
        self._worker.busy_changed.connect(self.updated)
        self._last_attempt = 0
        self._predict_next = self._outdated_too = False
        self.training = False
        self.progress: Progress | None = None
        self.losses: list[float] = []

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def retrain(self, kind: str | None = None, restart: bool = False) -> None:
        if restart or not self.training:
            self._train(in_project_child(self._project, retrain, kind), self._trained)

    def retrain_if_due(self) -> None:
        if not self.training and (newest := retrain_due(self._project, self._last_attempt)):
            self._last_attempt = newest
            self._train(in_project_child(self._project, retrain_automatically), self._trained)

    def rebuild(self, due: Sequence[ModelInfo]) -> None:
        """Rebuild outdated models in turn, so that the active one serves without waiting for the others."""

        def rebuilt(problem: str) -> None:
            self._end_training()
            if problem:
                self.failed.emit(UserError(problem))
            self.rebuild(due[1:])

        if due and not self.training:
            self._train(in_project_child(self._project, rebuild, due[0]), rebuilt)

    def _train(self, work: Callable[[Reporter], Result], done: Callable[[Result], None]) -> None:
        self.training, self.progress, self.losses = True, Progress(_("Starting to train")), []
        self._worker.start(work, done, self._not_trained)

    def predict(self, outdated_too: bool = False) -> None:
        """Store the predictions that are missing, and if asked, those that later labels have outdated.

        If other work is under way, this follows it.
        """
        self._outdated_too |= outdated_too
        self._predict_next = self._worker.busy
        if not self._predict_next:
            work, self._outdated_too = partial(self._refresh_if_due, self._outdated_too), False
            self.progress = None
            self._worker.start(work, self._predicted, self._not_predicted)

    def cancel(self) -> None:
        self._worker.cancel()

    def _refresh_if_due(self, outdated_too: bool, report: Reporter) -> bool:
        due = suggestions_due(self._project, outdated_too)
        return due and in_project_child(self._project, refresh_suggestions)(report)

    def _predicted(self, anything: bool) -> None:
        if self._predict_next:
            self.predict()
        if anything:
            self._project.on_change(Change.SUGGESTIONS)

    def _not_predicted(self, error: BaseException) -> None:
        self.failed.emit(error)
        self._predicted(False)

    def _note_progress(self, progress: Progress) -> None:
        self.progress = progress
        if progress.loss is not None:
            self.losses.append(progress.loss)
        self.updated.emit()

    def _trained(self, outcome: Outcome) -> None:
        self._end_training()
        self.noticed.emit(outcome.summary())

    def _not_trained(self, error: BaseException) -> None:
        self._end_training()
        if isinstance(error, Cancelled):
            self.noticed.emit(_("Training was cancelled."))
        self.failed.emit(error)

    def _end_training(self) -> None:
        self.training, self.progress = False, None
        self.updated.emit()
        self.predict()
