"""Long work on a thread, with its progress and result delivered on the window's own."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from core.child import run_in_child
from core.errors import Cancelled
from core.i18n import _
from core.progress import Progress, Reporter
from gui.common.dialogs import show_error
from gui.common.layouts import column, row
from gui.common.widgets import Meter, button, label

Result = TypeVar("Result")
Failed = Callable[[BaseException], object]


class _Run:
    """One piece of a worker's work. It is also that work's reporter."""

    def __init__(self, deliver: Reporter) -> None:
        self.cancelled = threading.Event()
        self.outcome: Future[Any] = Future()
        self._deliver = deliver
        self._last = Progress(""), 0.0

    def __call__(self, progress: Progress) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        previous, at = self._last
        if progress.loss is not None or progress.stage != previous.stage or time.monotonic() - at > 0.05:
            self._last = progress, time.monotonic()
            self._deliver(progress)


def in_child(
    function: Callable[..., Result], *arguments: Any, on_event: Callable[[Any], object] = str
) -> Callable[[Reporter], Result]:
    """Return work for a Worker that calls `function` in a child process, which its thread supervises."""

    def work(report: Reporter) -> Result:
        assert isinstance(report, _Run)
        return run_in_child(
            function, *arguments, report=report, cancelled=report.cancelled.is_set, on_event=on_event
        )

    return work


class Worker(QObject):
    """Runs one thing at a time: starting another cancels the one before and drops its result."""

    progressed = Signal(object)
    busy_changed = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._run: _Run | None = None
        self._threads: list[threading.Thread] = []
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._run is not None

    def start(
        self,
        work: Callable[[Reporter], Result],
        done: Callable[[Result], object],
        failed: Failed = show_error,
    ) -> Future[Result]:
        self.cancel()
        run = self._run = _Run(lambda progress: self._posted.emit(partial(self._report, run, progress)))

        def serve() -> None:
            try:
                run.outcome.set_result(work(run))
            except BaseException as error:
                run.outcome.set_exception(error)
            self._posted.emit(partial(self._finish, run, done, failed))

        self._threads = [*filter(threading.Thread.is_alive, self._threads), threading.Thread(target=serve)]
        self._threads[-1].start()
        self.busy_changed.emit()
        return run.outcome

    def cancel(self) -> None:
        """Ask the work to stop. If it finishes anyway, its result is delivered: it may have been saved."""
        if self._run:
            self._run.cancelled.set()

    def abandon(self) -> None:
        """Cancel, and deliver nothing."""
        self.cancel()
        self._run = None

    def stop(self) -> None:
        self.abandon()
        for thread in self._threads:
            thread.join()

    def _call(self, call: Callable[[], None]) -> None:
        call()

    def _report(self, run: _Run, progress: Progress) -> None:
        if run is self._run:
            self.progressed.emit(progress)

    def _finish(self, run: _Run, done: Callable[[Any], object], failed: Failed) -> None:
        if run is self._run:
            self._run = None
            self.busy_changed.emit()
            if error := run.outcome.exception():
                failed(error)
            else:
                done(run.outcome.result())


def stop_workers(owner: QObject) -> None:
    workers = owner.findChildren(Worker)
    for step in (Worker.cancel, Worker.stop):
        for worker in workers:
            step(worker)


class Waiting(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(400)
        self.worker = Worker(self)
        self.worker.progressed.connect(self._show)
        self._stage, self._meter = label(title, wrap=True), Meter(title)
        self._meter.show_fraction(None)
        cancel = button(_("Cancel"), self.reject)
        self.setLayout(column(self._stage, self._meter, row(None, cancel), spacing=14, margin=20))

    def _show(self, progress: Progress) -> None:
        self._stage.setText(progress.stage)
        self._meter.show_progress(progress)

    def reject(self) -> None:
        self._stage.setText(_("Cancelling…"))
        self.worker.cancel()


def wait_for(parent: QWidget, title: str, work: Callable[[Reporter], Result]) -> Result:
    """Return the work's result or raise its error. Unless it is quick, show progress and a Cancel button."""
    dialog = Waiting(parent, title)
    outcome = dialog.worker.start(work, lambda _result: dialog.accept(), lambda _error: dialog.accept())
    if not wait([outcome], 0.2).done:
        dialog.exec()
    dialog.worker.stop()
    dialog.deleteLater()
    return outcome.result()
