"""Asking a language model's server on a thread, while the annotator goes on labelling."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.errors import Cancelled
from core.i18n import _, run_on
from core.logs import message_for
from core.progress import Progress
from gui.common.workers import Worker

if TYPE_CHECKING:
    from core.asking.question import Question
    from core.asking.server import Server
    from db.asking.running import Run


class BackgroundAsking(QObject):
    updated = Signal()
    # Text for the status bar, and whether it is a problem.
    ended = Signal(str, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.progress: Progress | None = None
        self._worker = Worker(self)
        self._worker.progressed.connect(self._show)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def start(self, run: "Run", server: "Server", first: "Question") -> None:
        self._worker.start(
            lambda report: run.ask(server, report, first=first),
            partial(self._end, run),
            partial(self._end, run),
        )
        self._show(Progress(_("Connecting")))

    def cancel(self) -> None:
        self._worker.cancel()

    def _show(self, progress: Progress | None) -> None:
        self.progress = progress
        self.updated.emit()

    def _end(self, run: "Run", error: BaseException | None) -> None:
        self._show(None)
        lines = run.describe().splitlines()
        if error is None or isinstance(error, Cancelled):
            self.ended.emit(run_on(*lines), False)
        else:
            self.ended.emit(run_on(message_for(error), *lines[: bool(run.answered)]), True)
