"""Loading the project's suggester and keeping it up to date, on a thread, while the annotator reads."""

import time

from PySide6.QtCore import QObject, Signal

from core.i18n import _
from core.known.bundled import load_bundled_lists
from core.logs import message_for
from core.pinyin import syllables
from core.progress import Reporter
from db.labelling.queues import BY_CONFIDENCE
from db.learning.rebuilding import needs_rebuilding, rebuilds_due
from db.learning.stored_models import ModelInfo, active_model
from db.learning.suggesting import Suggesting, up_to_date
from db.store.project import Change
from gui.common.workers import Worker
from gui.project.background_asking import BackgroundAsking
from gui.project.background_training import BackgroundTraining
from gui.project.session import Session

# The next card is painted first, since Python runs one thread at a time.
_PAINTING_SECONDS = 0.05


class Learning(QObject):
    """Gives the session each new suggester, and has stored predictions follow where a view needs them."""

    # The first suggester is in the session, or could not be loaded.
    loaded = Signal()
    # The suggester has changed, as it does with each label.
    learned = Signal()
    noticed = Signal(str)
    # Text for the banner, and a function that says whether it is still true.
    warned = Signal(str, object)
    failed = Signal(object)

    def __init__(
        self, session: Session, trainer: BackgroundTraining, asker: BackgroundAsking, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._session, self._project, self._trainer, self._asker = session, session.project, trainer, asker
        self._latest: Suggesting | None = None
        self._again = self._replies_are_for_open_card = False
        asker.ended.connect(self._reorder_after_replies)
        self._worker = Worker(self)
        self._worker.start(self._load, self._start, self._start_without_suggester)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def model(self) -> ModelInfo | None:
        return self._latest.model if self._latest else None

    def catch_up(self) -> None:
        """Follow whatever has changed. Labels that come meanwhile are taken together afterwards."""
        self._again = self._worker.busy
        if not self._again:
            self._worker.start(self._learn, self._use_learned, self.failed.emit)

    def show_replies_on_open_card(self) -> None:
        """Let the replies that were just stored change the open card, which otherwise stays as it is."""
        self._replies_are_for_open_card = True

    def _load(self, report: Reporter) -> tuple[Suggesting, bool]:
        """Return the suggester, and whether the active model only needs rebuilding."""
        load_bundled_lists()
        suggesting = up_to_date(self._project, report, in_a_hurry=True)
        active = active_model(self._project) if suggesting.problem else None
        return suggesting, bool(active and needs_rebuilding(self._project, active))

    def _start(self, loaded: tuple[Suggesting, bool]) -> None:
        suggesting, is_outdated = loaded
        if is_outdated:
            self.noticed.emit(_("This project's models are being rebuilt. You can label meanwhile."))
            suggesting = suggesting._replace(problem="")
        self._adopt(suggesting)
        self.loaded.emit()
        self._worker.start(self._finish_loading, self._start_background_work, self.failed.emit)

    def _finish_loading(self, _report: Reporter) -> list[ModelInfo]:
        """Load what only the first decision needs, and return the models to rebuild."""
        time.sleep(_PAINTING_SECONDS)
        syllables("简称")
        return rebuilds_due(self._project)

    def _start_background_work(self, to_rebuild: list[ModelInfo]) -> None:
        self._trainer.rebuild(to_rebuild)
        if self._latest and not self._latest.problem:
            self._trainer.predict(outdated_too=self._orders_by_confidence)
        self.catch_up()

    def _start_without_suggester(self, error: BaseException) -> None:
        self.warned.emit(message_for(error), lambda: self._session.suggester is None)
        self.loaded.emit()

    def _learn(self, report: Reporter) -> Suggesting:
        time.sleep(_PAINTING_SECONDS)
        return up_to_date(self._project, report)

    def _adopt(self, suggesting: Suggesting) -> None:
        """Give the next card this suggester. The open card keeps the one that it was made with."""
        before, self._latest = self._latest, suggesting
        self._session.suggester = suggesting.suggester if suggesting.suggester.can_suggest else None
        self._session.use_documents(suggesting.corpus)
        if suggesting.problem and not (before and before.setup == suggesting.setup):
            self.warned.emit(suggesting.problem, lambda: self.model == suggesting.model)

    def _use_learned(self, suggesting: Suggesting) -> None:
        if self._again:
            self.catch_up()
        before = self._latest
        if before and before.suggester is suggesting.suggester:
            return
        self._adopt(suggesting)
        if not before or before.setup != suggesting.setup:
            if before and before.setup.rules != suggesting.setup.rules:
                self._session.outdate_card()
            self._project.on_change(Change.SUGGESTIONS)
            if not suggesting.problem:
                self._trainer.predict(outdated_too=True)
        elif before.replies != suggesting.replies:
            if self._replies_are_for_open_card:
                self._replies_are_for_open_card = False
                self._session.outdate_card()
            self._project.on_change(Change.SUGGESTIONS)
            self._reorder_after_replies()
        elif self._orders_by_confidence and before.suggester.sources is not suggesting.suggester.sources:
            self._trainer.predict(outdated_too=True)
        self.learned.emit()

    @property
    def _orders_by_confidence(self) -> bool:
        return self._session.order in BY_CONFIDENCE

    def _reorder_after_replies(self) -> None:
        if self._orders_by_confidence and not self._asker.busy:
            self._trainer.predict(outdated_too=True)
