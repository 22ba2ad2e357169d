"""Redraw the pictures of the guide and the README from the real window. All labels are model-labelled."""

import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication, QWidget

import resources
from core.formats.term_lists.reading import TermFile, pasted_term_list
from core.i18n import LANGUAGES
from core.preferences import Preferences, home
from core.progress import silent
from db.labelling.audits import read_audit
from db.labelling.filling import make_offer
from db.lifecycle.opening import create_project
from db.store.settings import change_settings
from db.transfer.importing import import_table
from gui.annotate.page import AnnotatePage
from gui.app import make_application
from gui.browse.page import BrowsePage
from gui.common.workers import Worker
from gui.documents.page import DocumentsPage
from gui.filling.dialog import FillDialog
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
SHOWN_TERM = "城市轨道交通"
SAMPLE_TERMS = (resources.FOLDER / "sample_terms.txt").read_text(encoding="utf-8").split()
CITIES = "杭州 苏州 宁波 青岛 厦门 成都 武汉 长沙 合肥 济南 西安 昆明 南宁 福州 洛阳 烟台 无锡 温州 佛山"
BODIES = {
    "疾病预防控制中心": "疾控中心",
    "妇幼保健院": "妇幼",
    "第一人民医院": "一院",
    "第二中学": "二中",
    "职业技术学院": "职院",
    "市场监督管理局": "市监局",
    "住房和城乡建设局": "住建局",
    "发展和改革委员会": "发改委",
    "卫生健康委员会": "卫健委",
    "中级人民法院": "中院",
    "残疾人联合会": "残联",
    "科学技术协会": "科协",
    "农村商业银行": "农商行",
    "文化和旅游局": "文旅局",
    "人力资源和社会保障局": "人社局",
    "高新技术产业开发区": "高新区",
}
LABELLED = 100


def wait_while(busy: Callable[[], bool]) -> None:
    quiet_rounds = 0
    while quiet_rounds < 50:
        QApplication.processEvents()
        time.sleep(0.01)
        quiet_rounds = 0 if busy() else quiet_rounds + 1


def settle(window: MainWindow) -> None:
    wait_while(lambda: any(worker.busy for worker in window.findChildren(Worker)))


def picture_path(name: str, language: str) -> str:
    return str(resources.FOLDER / "guide" / f"{name}.{language}.png")


def draw_finishing(window: MainWindow, language: str) -> None:
    """Draw the grid of a list that has its first labels, with the panel for filling the rest over it."""
    # As in real lists, some names keep only their city's first character, and some fit no pattern.
    chance = random.Random(0)
    pairs = [
        (f"{city}市{body}", city[: 1 if chance.random() < 0.12 else 2] + short)
        for city in CITIES.split()
        for body, short in BODIES.items()
    ]
    chance.shuffle(pairs)
    waiting = [text for text, _answer in pairs[LABELLED:]] + SAMPLE_TERMS[:60]
    chance.shuffle(waiting)
    rows = [*map("\t".join, pairs[:LABELLED]), *(f"{text}\t" for text in waiting)]
    path = home() / "names.jiancheng"
    with create_project(path) as project:
        import_table(project, pasted_term_list("\n".join(["全称\t简称", *rows])))
        change_settings(project, retrain_after=10 * LABELLED)
    window.open_project(path)
    settle(window)
    assert window.context and window.project_view
    window.context.session.use_view(grid=True)
    window.project_view.show_page(AnnotatePage).refresh()
    project = window.context.project
    settle(window)
    picture = window.grab()
    dialog = FillDialog(window, window.context, make_offer(project, silent), read_audit(project))
    dialog.show()
    settle(window)
    place = dialog.rect()
    place.moveBottomRight(picture.rect().adjusted(0, 0, -30, -100).bottomRight())
    with QPainter(picture) as painter:
        for spread in range(1, 12, 2):  # A soft shadow, in place of the window's frame.
            painter.fillRect(place.adjusted(-spread, -spread, spread, spread + 2), QColor(0, 0, 0, 12))
        painter.drawPixmap(place, dialog.grab())
    picture.save(picture_path("finish", language), quality=0)
    dialog.close()


def draw(language: str) -> None:
    Preferences(annotator="demo", language=language, theme="light").save()
    window = MainWindow()

    def save(widget: QWidget, name: str) -> None:
        settle(window)
        widget.grab().save(picture_path(name, language), quality=0)

    window.resize(1366, 720)
    window.show()
    window.open_sample()
    settle(window)
    assert window.context and window.project_view
    session = window.context.session
    shown = SAMPLE_TERMS.index(SHOWN_TERM) + 1
    for term_id in range(1, 31):
        session.visit(term_id)
        if term_id != shown and session.card and session.card.proposed:
            session.save(session.card.checked_answers())
    settle(window)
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
    draw_finishing(window, language)
    window.close()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = make_application()
    for each in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["JIANCHENG_HOME"] = folder
            draw(each)
