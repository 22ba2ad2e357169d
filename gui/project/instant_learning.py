"""Adapting the active model to each new label, on a thread, while the annotator reads the next card."""

import time
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.documents.corpus import Corpus
from core.progress import Reporter
from core.terms import Example
from db.learning.informing import informed
from db.learning.latest_labels import labels_to_adapt_to
from db.store.project import Project
from gui.common.workers import Worker

if TYPE_CHECKING:
    from core.models.base import Model
    from core.models.styles.adapting import InstantLearner

# The next card is painted first, since Python runs one thread at a time.
_PAINTING_SECONDS = 0.05


class Learned(NamedTuple):
    """An active model, and what the labels and the documents have made of it."""

    learner: "InstantLearner"
    model: "Model"
    # By term id.
    labels: dict[int, Example]
    corpus: Corpus | None

    @classmethod
    def nothing(cls, model: "Model", corpus: Corpus | None) -> "Learned":
        from core.models.styles.adapting import InstantLearner

        return cls(InstantLearner(model), informed(model, corpus), {}, corpus)

    @property
    def unadapted(self) -> "Model":
        return informed(self.learner.model, self.corpus)

    def updated(self, project: Project) -> "Learned":
        labels = {term.id: term.example for term in labels_to_adapt_to(project)}
        if labels == self.labels:
            return self
        examples = list(labels.values())
        model = informed(self.learner.adapted(examples), self.corpus, examples)
        model.artefact.blobs()  # Each card records the checksum, which is worked out here.
        return self._replace(model=model, labels=labels)


class InstantLearning(QObject):
    learned = Signal(object)
    failed = Signal(object)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._worker = Worker(self)
        self._latest: Learned | None = None
        self._again = False

    def start_from(self, learned: Learned | None) -> None:
        self._worker.abandon()
        self._latest = learned

    def catch_up(self) -> None:
        """Labels that come while it is busy are taken together afterwards."""
        self._again = self._worker.busy
        if (latest := self._latest) and not self._again:

            def work(report: Reporter) -> Learned:
                time.sleep(_PAINTING_SECONDS)
                return latest.updated(self._project)

            self._worker.start(work, self._finish, self.failed.emit)

    def _finish(self, learned: Learned) -> None:
        if learned is not self._latest:
            self._latest = learned
            self.learned.emit(learned)
        if self._again:
            self.catch_up()
