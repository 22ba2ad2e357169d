"""Redraw the pictures of the guide and the README from the real window. The labels are the model's own."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from PySide6.QtWidgets import QApplication, QWidget

import resources
from core.formats.term_lists.reading import TermFile
from core.i18n import LANGUAGES
from core.preferences import Preferences
from db.labelling.decisions import accept_predictions
from gui.app import make_application
from gui.browse.page import BrowsePage
from gui.common.workers import Worker
from gui.shell.window import MainWindow
from gui.transfer.preview import PreviewDialog

SHEET = "编号,全称,简称\n1,北京大学,北大\n2,中国科学院,中科院\n3,办公自动化,无\n4,环境影响评价,\n"


def wait_while(busy: Callable[[], bool]) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.3:
        QApplication.processEvents()
        time.sleep(0.01)
        quiet_since = time.monotonic() if busy() else quiet_since


def draw(language: str) -> None:
    Preferences(annotator="demo", language=language, theme="light").save()
    window = MainWindow()

    def settle() -> None:
        wait_while(lambda: any(worker.busy for worker in window.findChildren(Worker)))

    def save(widget: QWidget, name: str) -> None:
        settle()
        widget.grab().save(str(resources.FOLDER / "guide" / f"{name}.{language}.png"), quality=0)

    window.resize(1180, 660)
    window.show()
    window.open_sample()
    settle()
    assert window.context and window.project_view
    accept_predictions(window.context.project, range(2, 41))
    window.context.announce_change()
    window.context.session.visit(41)
    window.context.session.visit(1)
    window.project_view.current.refresh()
    save(window, "annotate")
    window.project_view.show_page(BrowsePage)
    save(window, "browse")
    table = TermFile(SHEET.encode("gbk"), "术语.csv").read()
    preview = PreviewDialog(window, table)
    preview.resize(860, 410)
    preview.show()
    save(preview, "import")
    preview.close()
    window.close()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = make_application()
    for each in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["JIANCHENG_HOME"] = folder
            draw(each)
