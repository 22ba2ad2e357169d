"""Redraw the pictures of the guide and the README from the real window. Labels are known answers."""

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
from gui.app import make_application
from gui.browse.page import BrowsePage
from gui.common.workers import Worker
from gui.documents.page import DocumentsPage
from gui.shell.window import MainWindow
from gui.transfer.preview import PreviewDialog

SHEET = """\
术语整理表（初稿）,,,
序号,类别,全称,简称
1,机构,北京大学,北大
2,机构,中国科学院,中科院
3,业务,办公自动化,无
4,业务,环境影响评价,待定
5,业务,城市轨道交通,
"""
SHOWN_TERM = "环境影响评价"


def wait_while(busy: Callable[[], bool]) -> None:
    quiet_rounds = 0
    while quiet_rounds < 50:
        QApplication.processEvents()
        time.sleep(0.01)
        quiet_rounds = 0 if busy() else quiet_rounds + 1


def draw(language: str) -> None:
    Preferences(annotator="demo", language=language, theme="light").save()
    window = MainWindow()

    def settle() -> None:
        wait_while(lambda: any(worker.busy for worker in window.findChildren(Worker)))

    def save(widget: QWidget, name: str) -> None:
        settle()
        widget.grab().save(str(resources.FOLDER / "guide" / f"{name}.{language}.png"), quality=0)

    window.resize(1280, 720)
    window.show()
    window.open_sample()
    settle()
    assert window.context and window.project_view
    session = window.context.session
    shown = (resources.FOLDER / "sample_terms.txt").read_text(encoding="utf-8").split().index(SHOWN_TERM) + 1
    for term_id in range(1, 31):
        session.visit(term_id)
        if term_id != shown and session.card and session.card.proposed:
            session.save(session.card.checked_answers())
    settle()
    session.visit(shown)
    window.project_view.current.refresh()
    save(window, "annotate")
    documents = window.project_view.show_page(DocumentsPage)
    assert isinstance(documents, DocumentsPage)
    documents.show_review()
    save(window, "documents")
    window.project_view.show_page(BrowsePage)
    save(window, "browse")
    table = TermFile(SHEET.encode("gbk"), "术语.csv").read()
    preview = PreviewDialog(window, table)
    preview.resize(860, 480)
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
