"""Large projects, and the real window to drive. With no DISPLAY it is drawn off screen."""

import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks import datasets
from gui.app import make_application
from gui.common.workers import Worker
from gui.shell.window import MainWindow


@contextmanager
def scratch_home() -> Iterator[Path]:
    if not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with TemporaryDirectory() as folder:
        os.environ["JIANCHENG_HOME"] = folder
        yield Path(folder)


def write_sheet(path: Path, rows: int, labelled: int) -> None:
    """Write a sheet of real names with other names' first characters, so terms are as long at every size."""
    names = list({each.form.text: each.answers[0] for each in datasets.names("train")}.items())
    chance, found = random.Random(0), {}
    while len(found) < rows:
        (text, answer), prefix = chance.choice(names), chance.choice(names)[0][:2]
        found.setdefault((prefix + text)[:64], answer)
    lines = (
        f"{at},{text},{answer if at < labelled else ''}\n" for at, (text, answer) in enumerate(found.items())
    )
    path.write_text("编号,全称,简称\n" + "".join(lines), "utf-8")


def wait_until(done: Callable[[], object]) -> None:
    while QApplication.processEvents() or not done():
        time.sleep(0.001)


def settle(window: MainWindow) -> None:
    workers = window.findChildren(Worker)
    wait_until(lambda: not any(worker.busy for worker in workers))


@contextmanager
def open_window(path: Path) -> Iterator[MainWindow]:
    """Open the window on a project, and yield it once the first card is on screen."""
    QApplication.instance() or make_application()
    window = MainWindow()
    window.resize(1350, 700)
    window.show()
    window.open_project(path)
    window.activateWindow()  # With no window manager, a progress dialog takes the focus away for good.
    context = window.context
    wait_until(lambda: context.session.started and not context.changes.busy and QApplication.focusWidget())
    try:
        yield window
    finally:
        window.close()


def press(key: str) -> float:
    """Press a key, and return the milliseconds until the window is repainted."""
    started = time.perf_counter()
    QTest.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{key}"))
    # Once to lay out, and once to paint.
    QApplication.processEvents()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - started)


def card_times(count: int, going_on: Callable[[], bool] = lambda: True) -> list[float]:
    """Accept cards at ten a second."""
    times: list[float] = []
    while len(times) < count and going_on():
        times.append(press("Return"))
        rest_until = time.monotonic() + 0.1
        wait_until(lambda until=rest_until: time.monotonic() > until)
    return times
