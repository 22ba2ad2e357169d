"""Starting the window."""

import ctypes
import os
import signal
import sys
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from core.errors import UserError
from core.i18n import _
from gui.common.dialogs import show_error
from gui.common.theme import app_icon
from gui.shell.window import MainWindow


def report_errors_in_dialogs() -> None:
    """Show any error that reaches the event loop as a plain message, and log it if it is unexpected."""
    sys.excepthook = lambda _kind, error, _traceback: show_error(error)


def make_application() -> QApplication:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise UserError(
            _("There is no display for the window. “jiancheng --help” lists commands that need none.")
        )
    if sys.platform == "win32" and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version"):
        QApplication.setDesktopSettingsAware(False)  # Wine lacks the settings, and Qt would abort.
    words = sys.argv[:1]
    if sys.platform == "win32" and "QT_QPA_PLATFORM" not in os.environ:
        # Qt's DirectWrite backend goes through every installed font before the window can show.
        words += ["-platform", "windows:fontengine=gdi"]
    application = QApplication(words)
    application.setApplicationName("Jiancheng")
    application.setWindowIcon(app_icon())
    return application


def run_window(location: str | None) -> int:
    application = make_application()
    report_errors_in_dialogs()
    # Every decision is already saved, so Ctrl+C may simply end the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(is_opening=bool(location))
    window.show()
    if location:
        QTimer.singleShot(0, window, partial(window.open_at_start, location))
    return application.exec()
