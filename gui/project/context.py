"""An open project as the pages share it."""

import gc
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from core.documents.corpus import Corpus
from core.errors import Cancelled, UserError
from core.i18n import _
from core.known.bundled import load_bundled_lists
from core.logs import message_for
from core.pinyin import syllables
from core.progress import Progress, Reporter
from core.terms import Form
from db.documents.library import documents_digest, has_documents, load_corpus
from db.history.undo import LISTING_KINDS, Kind, Revision, ToggledStep, redo, revision, undo
from db.labelling.queues import release_terms
from db.learning.rebuilding import rebuilds_due
from db.learning.stored_models import ModelInfo, load_working_model
from db.lifecycle.backups import back_up_if_due
from db.queries.groups import Group
from db.store.project import Project
from db.store.settings import read_settings
from gui.common.workers import Worker, stop_workers
from gui.project.background_training import BackgroundTraining
from gui.project.card import ranked_candidates
from gui.project.instant_learning import InstantLearning, Learned
from gui.project.session import Session

_AFTER_CHANGE_MS, _ROUTINE_MS = 700, 30_000


class _Loaded(NamedTuple):
    active_id: int | None
    info: ModelInfo | None
    learned: Learned | None
    problem: str
    to_rebuild: list[ModelInfo]
    corpus: Corpus | None


class ProjectContext(QObject):
    # Carries the page that made the change, if it has already shown it.
    changed = Signal(object)
    # Text for the status bar, and whether it is a problem.
    noticed = Signal(str, bool)
    # Text for the banner, and a function that says whether it is still true.
    warned = Signal(str, object)
    browse_requested = Signal(str, object)
    annotate_requested = Signal(object)
    export_requested = Signal()
    # The model has adapted to the latest labels.
    learned = Signal()
    adjudication_requested = Signal()
    # Paths to add as documents, and a text to find in them.
    documents_offered = Signal(object)
    concordance_requested = Signal(str)
    # A step on one term, before `changed`.
    undone = Signal(object)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.project = project
        self.session = Session(project)
        self.model_info: ModelInfo | None = None
        # The filter of Browse, if it has one, for other pages to count over.
        self.browsed: Group | None = None
        self._active_id: int | None = None
        self._documents_digest: str | None = None
        self._closed = False
        self._revision: Revision | None = None
        self._loader, self._backups = Worker(self), Worker(self)
        self.trainer = BackgroundTraining(project, self)
        self.trainer.noticed.connect(lambda text: self.noticed.emit(text, False))
        self.trainer.failed.connect(self.report_problem)
        self.trainer.ended.connect(self.load_model)
        self.trainer.predicted.connect(lambda: self.changed.emit(None))
        self._learning = InstantLearning(project, self)
        self._learning.learned.connect(self._use_learned)
        self._learning.failed.connect(self.report_problem)
        self._after_change = QTimer(self, singleShot=True, interval=_AFTER_CHANGE_MS)
        self._after_change.timeout.connect(lambda: self.when_idle(self.trainer.retrain_if_due))
        self._routine = QTimer(self, interval=_ROUTINE_MS)
        self._routine.timeout.connect(lambda: self.when_idle(self._do_routine))
        self._routine.start()
        self.load_model()

    def announce_change(self, by: object = None, new_terms: bool = False) -> None:
        if not self._after_change.isActive():
            self._after_change.start()
        self._learning.catch_up()
        # A page that has shown its own change, as after each card, did not touch the documents.
        if by is None and self._read_documents_digest() != self._documents_digest:
            self.load_model()
        if new_terms:
            self.trainer.predict()
        self.changed.emit(by)

    def warn_about_last_step(self, text: str) -> None:
        """The warning lapses with the next step or undo, after which Ctrl+Z would do something else."""
        step = revision(self.project).own_latest
        self.warned.emit(text, lambda: revision(self.project).own_latest == step)

    def report_saved(self, name: str) -> None:
        self.noticed.emit(_("Saved {name}").format(name=name), False)

    def report_problem(self, error: BaseException) -> None:
        """For background work, which must not put a dialog in the way of labelling."""
        if not isinstance(error, Cancelled):
            self.noticed.emit(message_for(error), True)

    def load_model(self) -> None:
        """The next card uses it; the open one keeps the model that it was made with."""
        self._documents_digest = self._read_documents_digest()
        self._loader.start(self._read_model, self._use_model, self._do_without_model)

    def _read_documents_digest(self) -> str | None:
        with self.project.read() as connection:
            return documents_digest(connection)

    def _read_model(self, report: Reporter) -> _Loaded:
        active_id = read_settings(self.project).active_model
        info, model, problem = load_working_model(self.project)
        # Dictionaries load here, not under the annotator's first key.
        syllables("简称")
        load_bundled_lists()
        corpus = load_corpus(self.project) if has_documents(self.project) else None
        if corpus:
            report(Progress(_("Reading documents")))
            corpus.build_index()
        learned = None
        if info and model:
            model.predict([Form("简称")])
            learned = Learned.nothing(model, corpus)
            # A trained model is good enough for the first card, which need not wait.
            if self.session.started or info.is_starter:
                learned = learned.updated(self.project)
        due = [] if self.session.started else rebuilds_due(self.project)
        return _Loaded(active_id, info, learned, problem, due, corpus)

    def _use_model(self, loaded: _Loaded) -> None:
        self._active_id, self.model_info, learned, problem, due, corpus = loaded
        self._learning.start_from(learned)
        self.session.learned = learned
        self.session.use_documents(corpus)
        self.trainer.rebuild(due)
        if due and due[0].id == self._active_id:
            self.noticed.emit(_("This project's models are being rebuilt. You can label meanwhile."), False)
        elif problem:
            self.warned.emit(problem, lambda: self.model_info == loaded.info)
        if not self.session.started:
            self._revision = revision(self.project)
            self.session.start()
            self._back_up()
            # Each full collection would stall a key to look the dictionaries over, so they are frozen until
            # the project closes. Collecting first keeps an earlier project from being frozen with them.
            gc.collect()
            gc.freeze()
        self.announce_change(new_terms=not problem)

    def _use_learned(self, learned: Learned) -> None:
        self.session.learned = learned
        self.learned.emit()

    def _do_without_model(self, error: BaseException) -> None:
        self._use_model(
            _Loaded(
                self._active_id,
                self.model_info,
                self.session.learned,
                message_for(error),
                [],
                self.session.corpus,
            )
        )

    def undo(self) -> None:
        toggled = undo(self.project)
        if toggled and toggled.step.kind in (Kind.IMPORT, Kind.MERGE):
            self.trainer.cancel()  # It would go on to train on the labels that were just taken back.
        elif toggled and toggled.term_id:
            self.undone.emit(toggled)
        self._announce_toggle(toggled, _("Undone: {step}"), _("There is nothing to undo."))

    def redo(self) -> None:
        self._announce_toggle(redo(self.project), _("Redone: {step}"), _("There is nothing to redo."))

    def _announce_toggle(self, toggled: ToggledStep | None, message: str, if_nothing: str) -> None:
        self.noticed.emit(message.format(step=toggled.step.title) if toggled else if_nothing, False)
        if toggled:
            self.announce_change(new_terms=toggled.step.kind in LISTING_KINDS)

    def when_idle(self, chore: Callable[[], None]) -> None:
        """For timers. A dialog's own work may hold the project's lock, so the chore is then left out."""
        if self._closed:
            return
        if QApplication.activeModalWidget():
            self._after_change.start()
            return
        try:
            chore()
        except UserError as error:
            self.report_problem(error)

    def _do_routine(self) -> None:
        self.session.save_bookmark()
        self._back_up()
        self.look_for_changes()

    def look_for_changes(self) -> None:
        """Another window, a command or a teammate may have changed the labels or the model."""
        before, self._revision = self._revision, revision(self.project)
        if before and before != self._revision:
            self.announce_change(new_terms=before.terms != self._revision.terms)
        if read_settings(self.project).active_model != self._active_id and not self._loader.busy:
            self.load_model()

    def _back_up(self) -> None:
        if not self._backups.busy:
            self._backups.start(lambda report: back_up_if_due(self.project, report), str, self.report_problem)

    def close(self) -> None:
        self._closed = True
        gc.unfreeze()
        ranked_candidates.cache_clear()  # Its keys hold the model.
        self.session.use_documents(None)
        stop_workers(self)
        # Decisions are saved already; a lost bookmark must not keep the window open.
        with suppress(UserError):
            self.session.save_bookmark()
            release_terms(self.project)
        self.project.close()
