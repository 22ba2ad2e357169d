"""An open project as the pages share it: its parts, and how they are connected."""

import gc
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.errors import Cancelled, UserError
from core.i18n import _
from core.logs import message_for
from db.history.undo import Kind, redo, revision, undo
from db.labelling.queues import release_terms
from db.learning.suggesting import cache_suggester, forget_suggester, read_setup
from db.store.project import Change, Project
from gui.common.workers import stop_workers
from gui.project.background_asking import BackgroundAsking
from gui.project.background_training import BackgroundTraining
from gui.project.card import forget_candidates
from gui.project.changes import Changes, Update
from gui.project.housekeeping import Housekeeping
from gui.project.learning import Learning
from gui.project.navigation import Navigation
from gui.project.session import Session

if TYPE_CHECKING:
    from db.queries.groups import Group


class ProjectContext(QObject):
    # Text for the status bar, and whether it is a problem.
    noticed = Signal(str, bool)
    # Text for the banner, and a function that says whether it is still true.
    warned = Signal(str, object)
    # A step on one term was undone. The views are told of the change afterwards.
    undone = Signal(object)
    _any_was_closed = False

    def __init__(self, project: Project, parent: QObject) -> None:
        # A project that is too damaged to show fails here, where its backups are offered.
        read_setup(project)
        revision(project)
        super().__init__(parent)
        self.project = project
        self.session = Session(project)
        # The filter of Browse, if it has one, for other pages to count over.
        self.browsed: Group | None = None
        self.navigation = Navigation(self)
        self.changes = Changes(project, self)
        self.trainer = BackgroundTraining(project, self)
        self.asker = BackgroundAsking(self)
        self.housekeeping = Housekeeping(self.session, self.trainer, self)
        self.learning = Learning(self.session, self.trainer, self.asker, self)
        self.changes.changed.connect(self._follow)
        self.housekeeping.found_no_step.connect(self.learning.catch_up)
        self.learning.loaded.connect(self._start_session)
        self.learning.warned.connect(self.warned)
        self.asker.ended.connect(self.noticed)
        for part in (self.trainer, self.learning):
            part.noticed.connect(lambda text: self.noticed.emit(text, False))
        for failed in (self.trainer.failed, self.learning.failed, self.housekeeping.failed):
            failed.connect(self.report_problem)

    def _follow(self, update: Update) -> None:
        """Start the background work that a change calls for."""
        if update.change > Change.SUGGESTIONS:
            self.housekeeping.consider_retraining()
            self.learning.catch_up()
        if update.change > Change.SAME_TERMS:
            self.trainer.predict()

    def _start_session(self) -> None:
        self.session.start()
        self.housekeeping.back_up()
        # Each full collection would stall a key to look the dictionaries over, so they are frozen until
        # the project closes. Collecting first keeps an earlier project from being frozen with them.
        if ProjectContext._any_was_closed:
            gc.collect()
        gc.freeze()
        self.changes.note(Change.SAME_TERMS)

    def cancel_background_work(self) -> None:
        """Cancel the work that the status bar shows."""
        (self.asker if self.asker.busy else self.trainer).cancel()

    def warn_about_last_step(self, text: str) -> None:
        """Show a warning until the next step or undo, after which Ctrl+Z would do something else."""
        step = revision(self.project).own_latest
        self.warned.emit(text, lambda: revision(self.project).own_latest == step)

    def report_saved(self, name: str) -> None:
        self.noticed.emit(_("Saved {name}").format(name=name), False)

    def report_problem(self, error: BaseException) -> None:
        """Show a failure of background work in the banner, since a dialog would interrupt labelling."""
        if not isinstance(error, Cancelled):
            self.noticed.emit(message_for(error), True)

    def undo(self) -> None:
        toggled = undo(self.project)
        if toggled and toggled.step.kind in (Kind.IMPORT, Kind.MERGE):
            self.trainer.cancel()  # It would go on to train on the labels that were just taken back.
        elif toggled and toggled.term_id:
            self.undone.emit(toggled)
        text = _("Undone: {step}").format(step=toggled.step.title) if toggled else ""
        self.noticed.emit(text or _("There is nothing to undo."), False)

    def redo(self) -> None:
        toggled = redo(self.project)
        text = _("Redone: {step}").format(step=toggled.step.title) if toggled else ""
        self.noticed.emit(text or _("There is nothing to redo."), False)

    def close(self) -> None:
        self.changes.blockSignals(True)
        self.housekeeping.stop()
        gc.unfreeze()
        ProjectContext._any_was_closed = True
        forget_candidates()
        self.session.use_documents(None)
        stop_workers(self)
        cache_suggester(self.project)
        forget_suggester(self.project)
        # Decisions are saved already; a lost bookmark must not keep the window open.
        with suppress(UserError):
            self.session.save_bookmark()
            release_terms(self.project)
        self.project.close()
