"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from core.i18n import _
from gui.common.dialogs import tell
from gui.common.widgets import Command, no_mnemonic
from gui.common.workers import wait_for

if TYPE_CHECKING:
    from gui.shell.project_view import Workbench
    from gui.shell.window import MainWindow


def _add(menu: QMenu, text: str, command: Command, *keys: str) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(each) for each in keys])
    action.triggered.connect(lambda: command())
    return action


def build_menus(window: "MainWindow") -> None:
    bar = window.menuBar()
    for old in bar.findChildren(QMenu):
        old.clear()
        old.deleteLater()
    bar.clear()
    files = bar.addMenu(_("&File"))
    _add(files, _("New project…"), window.new_project, "Ctrl+N")
    _add(files, _("Open a project…"), window.choose_project, "Ctrl+O")
    _add(files, _("Connect to a server…"), window.connect_to_server)
    files.addSeparator()
    if bench := window.workbench:
        _add_project_menus(window, bench, files)
    _add(files, _("Settings…"), window.edit_settings, "Ctrl+,")
    _add(files, _("Quit"), window.close, "Ctrl+Q")
    help_menu = bar.addMenu(_("&Help"))
    _add(help_menu, _("Guide"), window.show_guide, "F1")
    _add(help_menu, _("Keyboard shortcuts"), partial(_show_shortcuts, window), "Ctrl+/")
    _add(help_menu, _("About Jiancheng"), partial(_show_about, window))


def _add_project_menus(window: "MainWindow", bench: "Workbench", files: QMenu) -> None:
    from gui.browse.page import BrowsePage
    from gui.shell.project_view import page_titles
    from gui.team.sharing import merge_files
    from gui.transfer import importing

    workspace, bar = bench.workspace, window.menuBar()
    _add(files, _("Import a file…"), partial(importing.import_file, window, workspace), "Ctrl+I")
    _add(files, _("Load the PKU corpus…"), partial(importing.load_corpus, window, workspace))
    _add(files, _("Merge files…"), partial(merge_files, window, workspace))
    _add(files, _("Export…"), bench.export, "Ctrl+E")
    files.addSeparator()
    _add(files, _("Back up now"), partial(_back_up, bench))
    restore = _add(files, _("Restore a backup…"), partial(window.restore_backup, workspace.project.location))
    restore.setEnabled(not workspace.project.is_server)
    _add(files, _("Check the project"), partial(_check, bench))
    _add(files, _("Close the project"), window.close_project, "Ctrl+W")
    files.addSeparator()

    edit = bar.addMenu(_("&Edit"))
    undo = _add(edit, _("Undo"), workspace.undo, "Ctrl+Z")
    redo = _add(edit, _("Redo"), workspace.redo, "Ctrl+Y", "Ctrl+Shift+Z")
    edit.aboutToShow.connect(partial(_name_steps, bench, undo, redo))
    for action in (undo, redo):
        edit.aboutToHide.connect(partial(action.setText, action.text()))
    edit.addSeparator()
    _add(edit, _("Add terms…"), partial(importing.add_terms, window, workspace))
    _add(
        edit,
        _("Paste terms…"),
        lambda: importing.paste_terms(window, workspace, QApplication.clipboard().text()),
        "Ctrl+V",
    )
    _add(edit, _("Search"), partial(bench.show_page, BrowsePage), "Ctrl+F")

    view = bar.addMenu(_("&View"))
    for number, (kind, title) in enumerate(page_titles().items(), 1):
        _add(view, title, partial(bench.show_page, kind), f"Ctrl+{number}")

    model = bar.addMenu(_("&Model"))
    _add(model, _("Retrain"), workspace.upkeep.retrain, "Ctrl+R")
    _add(model, _("Refresh predictions"), workspace.upkeep.predict)
    _add(model, _("Cancel background work"), workspace.upkeep.cancel)


def _name_steps(bench: "Workbench", undo: QAction, redo: QAction) -> None:
    from db.history.undo import undo_and_redo

    templates = _("Undo: {step}"), _("Redo: {step}")
    for action, template, step in zip(
        (undo, redo), templates, undo_and_redo(bench.workspace.project), strict=True
    ):
        if step:
            action.setText(no_mnemonic(template.format(step=step.title[:40])))


def _back_up(bench: "Workbench") -> None:
    from db.lifecycle.backups import back_up

    path = wait_for(bench, _("Backing up"), partial(back_up, bench.workspace.project, "manual"))
    bench.workspace.report_saved(str(path))


def _check(bench: "Workbench") -> None:
    from db.lifecycle.checking import check_project

    problems = wait_for(bench, _("Checking the project"), partial(check_project, bench.workspace.project))
    tell(bench, _("Check the project"), "\n".join(problems) or _("The project is sound."))


def _show_shortcuts(window: "MainWindow") -> None:
    from gui.help.dialogs import show_shortcuts

    show_shortcuts(
        window, [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    )


def _show_about(window: "MainWindow") -> None:
    from gui.help.dialogs import show_about

    show_about(window)
