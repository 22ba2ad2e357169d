import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QFontDatabase
from PySide6.QtWidgets import (
    QAbstractButton,
    QScrollArea,
    QTabWidget,
    QWidget,
)

from benchmarks.common import ROOT
from core.i18n import set_language
from core.preferences import Preferences, home
from db.lifecycle.backups import back_up
from db.store.settings import read_settings
from gui.common import theme
from tests.support import FIVE, FIVE_CSV, answers


def test_a_dropped_file_starts_a_project_and_rejected_rows_are_listed(user, tmp_path):
    (tmp_path / "术语.csv").write_text(FIVE_CSV + ",孤儿\n", "utf-8")
    user.launch()
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "术语.csv")])

    def check_report(dialog):
        assert [[dialog.rows.cell(index, at).text() for at in range(3)] for index in range(2)] == [
            ["1", "全称 | 简称", "Header"],
            ["7", "孤儿", "The full form is empty."],
        ]
        user.press("Escape")

    with user.dialogs("Return", "Return", check_report):
        buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, dropped, *buttons))
    assert (user.project.title, answers(user.project)) == ("术语", dict(FIVE))


def test_the_preview_changes_the_encoding_and_the_columns(user, tmp_path):
    (tmp_path / "a.csv").write_bytes("臺灣大學,國立圖書館\n經濟部,高速鐵路\n".encode("big5"))
    user.start_with("", "none")

    def correct(dialog):
        assert "unclear which columns" in dialog.question.text()
        user.pick(dialog.encoding, "gb18030")
        assert dialog.rows.cell(0, 1).text() != "臺灣大學"
        user.pick(dialog.encoding, "cp950")
        user.pick(dialog.term_column, 1)
        user.click(dialog.ok)

    with user.dialogs(tmp_path / "a.csv", correct):
        user.press("Ctrl+I")
    assert answers(user.project) == {"國立圖書館": (), "高速鐵路": ()}


def test_a_damaged_project_offers_its_backups(user):
    user.start_with(FIVE_CSV, "none")
    location = user.project.location
    back_up(user.project)
    user.launch()
    Path(location).write_bytes(b"junk" * 999)
    with user.dialogs("Return"):
        user.window.open_project(location)
    assert answers(user.project) == dict(FIVE)


def test_an_unexpected_error_goes_to_the_log_and_a_dialog(user, monkeypatch):
    user.start_with(FIVE_CSV, "none")
    monkeypatch.setattr("gui.project.context.undo", lambda _project: 1 / 0)

    def check(dialog):
        assert "errors.log" in dialog.text.text()
        user.press("Return")

    with user.dialogs(check):
        user.press("Ctrl+Z")
    assert "ZeroDivisionError" in (home() / "errors.log").read_text("utf-8")
    (home() / "errors.log").unlink()


def test_settings_switch_language_and_theme_and_keep_the_card(user):
    user.start_with(FIVE_CSV, "none")
    user.press("X 1 3")

    def change(dialog):
        dialog.language.select("zh_CN")
        dialog.theme.select("dark")
        dialog.retrain_after.setValue(7)
        user.click(dialog.ok)

    with user.dialogs(change):
        user.press("Ctrl+,")
    assert (user.window.project_view.rail.entries[0].text(), theme.colours()) == ("标注", theme.DARK)
    user.press("Return Ctrl+2")
    assert (answers(user.project)["城市轨道交通"], read_settings(user.project).retrain_after) == (
        ("城轨",),
        7,
    )
    user.launch(user.project.location)
    assert (Preferences.load().language, user.window.project_view.rail.current) == ("zh_CN", 1)


def test_the_documents_are_still_reached_after_a_change_of_theme(user, tmp_path):
    user.start_with(FIVE_CSV, "none")
    (tmp_path / "law.txt").write_text("环境影响评价（以下简称环评）须公开。", "utf-8")

    def change(dialog):
        dialog.theme.select("dark")
        user.click(dialog.ok)

    with user.dialogs(change):
        user.press("Ctrl+,")
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.context.navigation.add_documents.emit([tmp_path / "law.txt"])
    user.settle()
    user.context.navigation.concordance.emit("环评")
    assert (len(user.page.files.documents), user.page.concordance.search.text()) == (1, "环评")


@pytest.mark.parametrize("keys", ["F1", "Ctrl+/"])
def test_help_opens(user, keys):
    user.start_with(FIVE_CSV, "none")

    def check(dialog):
        texts = [each.accessibleName() for each in dialog.findChildren(QAbstractButton)]
        assert "Backspace" in (dialog.text.toPlainText() if keys == "F1" else " ".join(texts))
        user.press("Escape")

    with user.dialogs(check):
        user.press(keys)


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_page_fits_a_small_screen_and_names_its_controls(user, language):
    """1366×768 at 150% leaves about 900×460."""
    Preferences(annotator="me", language=language).save()
    user.start_with(FIVE_CSV)
    user.window.resize(900, 460)
    for number in range(1, 9):
        user.press(f"Ctrl+{number}")
        tabs = user.page.findChild(QTabWidget)
        for tab in range(tabs.count() if tabs else 1):
            tabs and tabs.setCurrentIndex(tab)
            user.settle()
            assert user.window.size().toTuple() == (900, 460)
            visible = [each for each in user.page.findChildren(QWidget) if each.isVisible()]
            assert [
                each
                for each in visible
                if isinstance(each, QScrollArea) and each.horizontalScrollBar().maximum()
            ] == []
            nameless = [
                each
                for each in visible
                if each.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not each.focusProxy()
                and not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
            ]
            assert nameless == []


def test_the_welcome_page_needs_no_slow_import():
    script = (
        "import sys, main, gui.app\n"
        "gui.app.QApplication.exec = lambda _self: print(*sys.modules) or 0\n"
        "sys.exit(main.main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    loaded = set(done.stdout.split())
    assert "gui.welcome.page" in loaded
    assert loaded.isdisjoint({"cli.files", "gui.shell.project_view", "numpy", "sqlalchemy", "torch"})


def test_the_chinese_interface_names_one_installed_font(qapp):
    if "Noto Sans CJK SC" not in QFontDatabase.families():
        pytest.skip("needs the font that build/setup.sh installs")
    set_language("zh_CN")
    [family] = theme.font(14).families()
    assert family in QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
