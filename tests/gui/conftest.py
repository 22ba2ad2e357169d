import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from core.preferences import Preferences, home
from db.lifecycle.opening import create_project
from db.store.settings import change_settings
from gui.app import report_errors_in_dialogs
from gui.common.dialogs import Message
from gui.common.workers import Waiting, Worker
from gui.shell.window import MainWindow
from tests.gui.support import MARKUP
from tests.support import FIVE_CSV, add


class User:
    """Drives the real window with keys that go wherever the focus is."""

    def __init__(self, folder):
        self.folder = folder
        self.window = None
        self.surprises = []
        self._expected = []
        self._answered = set()
        # Dialogs run their own event loop, so a timer has to answer them.
        self._watch = QTimer(interval=10, timeout=lambda: QTimer.singleShot(0, self._answer_dialog))
        self._watch.start()

    def launch(self, location=None):
        self.quit()
        self.window = MainWindow()
        self.window.resize(1350, 700)
        self.window.show()
        self._activate(self.window)
        if location:
            self.window.open_project(location)
            self.wait(lambda: self.session.started and not self.context.changes.busy)

    def start_with(self, sheet, starter="general", **settings):
        path = self.folder / "work.jiancheng"
        with create_project(path, starter) as project:
            add(project, sheet)
            change_settings(project, **{"retrain_after": 0} | settings)
        self.launch(path)

    def quit(self):
        if self.window:
            self.window.close()
            self.window.deleteLater()
            self.window = None
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def context(self):
        return self.window.context

    @property
    def project(self):
        return self.context.project

    @property
    def session(self):
        return self.context.session

    @property
    def page(self):
        return self.window.project_view.current

    @property
    def on_card(self):
        return self.page.view.tiles.text if self.page.view.isVisible() else None

    def press(self, keys):
        for name in keys.split():
            combination = QKeySequence(name)[0]
            self._activate(QApplication.activeModalWidget() or self.window)
            target = QApplication.focusWidget() or QApplication.activeWindow()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text, composing=False):
        """As an input method delivers it."""
        self._activate(QApplication.activeModalWidget() or self.window)
        event = QInputMethodEvent(text if composing else "", [])
        event.setCommitString("" if composing else text)
        QApplication.sendEvent(QApplication.focusWidget(), event)

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        QApplication.processEvents()

    def choose(self, title):
        """From the menu bar."""
        actions = (action for menu in self.window.menuBar().actions() for action in menu.menu().actions())
        next(each for each in actions if each.text() == title).trigger()

    def pick(self, choice, value):
        choice.select(value)
        assert choice.value == value
        choice.activated.emit(choice.currentIndex())

    def wait(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while QApplication.processEvents() or not condition():
            assert time.monotonic() < deadline and not self.surprises, self.surprises
            time.sleep(0.005)
        QApplication.processEvents()

    def settle(self):
        """Wait for all background work."""
        self.wait(
            lambda: (
                not getattr(self.page, "busy", False)
                and not any(each.busy for each in self.window.findChildren(Worker))
                and not (self.context and self.context.changes.busy)
            )
        )

    @contextmanager
    def dialogs(self, *answers):
        """Each answer is a path for a file chooser, keys to press, or a function of the dialog."""
        self._expected = list(answers)
        yield
        self.wait(lambda: not self._expected and not QApplication.activeModalWidget(), 30)

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or isinstance(dialog, Waiting) or dialog.property("answered"):
            return
        dialog.setProperty("answered", True)
        try:
            assert self._expected, dialog.text.text() if isinstance(dialog, Message) else dialog.windowTitle()
            answer = self._expected.pop(0)
            if isinstance(dialog, QFileDialog):
                paths = answer if isinstance(answer, list) else None
                typed = " ".join(f'"{each}"' for each in paths) if paths else str(answer)
                dialog.findChild(QLineEdit, "fileNameEdit").setText(typed)
                dialog.accept()
            else:
                self.press(answer) if isinstance(answer, str) else answer(dialog)
            assert dialog.isHidden(), (
                f"still open: {dialog.windowTitle()} {getattr(dialog, 'error', None) and dialog.error.text()}"
            )
        except Exception as error:
            self.surprises.append(error)
            QDialog.reject(dialog)

    def _activate(self, window):
        if QApplication.activeWindow() is not window:
            window.activateWindow()
            QApplication.processEvents()


def child_processes():
    return [each for each in psutil.Process().children() if "spawn_main" in " ".join(each.cmdline())]


@pytest.fixture
def children():
    return child_processes


@pytest.fixture
def user(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors_in_dialogs()
    Preferences(annotator="me").save()
    driver = User(tmp_path)
    yield driver
    driver.quit()
    driver._watch.stop()
    log = home() / "errors.log"
    assert not log.exists(), log.read_text("utf-8")
    assert driver.surprises == []
    assert child_processes() == []


@pytest.fixture
def browsing(user):
    user.start_with(f"{FIVE_CSV}=1+1,\n{MARKUP},\n")
    user.press("Ctrl+2")
    user.settle()
    return user
