"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from core.i18n import _
from gui.common.deferred import deferred
from gui.common.dialogs import tell
from gui.common.widgets import Command, no_mnemonic
from gui.common.workers import wait_for

if TYPE_CHECKING:
    from gui.shell.project_view import ProjectView


class WindowCommands(Protocol):
    """What the menus ask of the main window."""

    def new_project(self) -> None: ...
    def choose_project(self) -> None: ...
    def connect_to_server(self) -> None: ...
    def close_project(self) -> None: ...
    def restore_backup(self, location: str) -> None: ...
    def proofread(self) -> None: ...
    def look_up(self) -> None: ...
    def edit_settings(self) -> None: ...
    def ask_language_model(self) -> None: ...
    def show_guide(self) -> None: ...


def _add(menu: QMenu, text: str, command: Command, *keys: str) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(each) for each in keys])
    action.triggered.connect(lambda: command())
    return action


def build_menus(window: QMainWindow, commands: WindowCommands, project_view: "ProjectView | None") -> None:
    bar = window.menuBar()
    for old in bar.findChildren(QMenu):
        old.clear()
        old.deleteLater()
    bar.clear()
    files = bar.addMenu(_("&File"))
    _add(files, _("New project…"), commands.new_project, "Ctrl+N")
    _add(files, _("Open a project…"), commands.choose_project, "Ctrl+O")
    _add(files, _("Connect to a server…"), commands.connect_to_server)
    _add(files, _("Proofread a manuscript…"), commands.proofread, "F7")
    _add(files, _("Look up short forms…"), commands.look_up, "F8")
    files.addSeparator()
    if project_view:
        _add_project_menus(window, commands, project_view, files)
    _add(files, _("Settings…"), commands.edit_settings, "Ctrl+,")
    _add(files, _("Quit"), window.close, "Ctrl+Q")
    help_menu = bar.addMenu(_("&Help"))
    _add(help_menu, _("Guide"), commands.show_guide, "F1")
    _add(help_menu, _("Keyboard shortcuts"), partial(_show_shortcuts, window), "Ctrl+/")
    _add(help_menu, _("About Jiancheng"), partial(_show_about, window))


def _add_project_menus(
    window: QMainWindow, commands: WindowCommands, project_view: "ProjectView", files: QMenu
) -> None:
    from gui.shell.pages import PageName, page_titles

    context, bar = project_view.context, window.menuBar()

    def on_project(name: str) -> Callable[[], Any]:
        return deferred(name, window, context)

    _add(files, _("Import a file…"), on_project("gui.transfer.importing:import_file"), "Ctrl+I")
    _add(files, _("Load the PKU corpus…"), on_project("gui.transfer.importing:load_corpus"))
    _add(files, _("Glossaries…"), lambda: on_project("gui.transfer.glossaries:GlossariesDialog")().run())
    _add(files, _("Merge files…"), on_project("gui.team.sharing:merge_files"))
    _add(files, _("Export…"), project_view.export, "Ctrl+E")
    files.addSeparator()
    _add(files, _("Save a copy…"), lambda: on_project("gui.team.save_copy_dialog:SaveCopyDialog")().run())
    _add(files, _("Back up now"), partial(_back_up, project_view))
    restore = _add(files, _("Restore a backup…"), partial(commands.restore_backup, context.project.location))
    restore.setEnabled(not context.project.is_server)
    _add(files, _("Check the project"), partial(_check, project_view))
    folder = _add(files, _("Show the project's folder"), partial(_show_folder, context.project.location))
    folder.setEnabled(not context.project.is_server)
    _add(files, _("Close the project"), commands.close_project, "Ctrl+W")
    files.addSeparator()

    edit = bar.addMenu(_("&Edit"))
    undo = _add(edit, _("Undo"), context.undo, "Ctrl+Z")
    redo = _add(edit, _("Redo"), context.redo, "Ctrl+Y", "Ctrl+Shift+Z")
    edit.aboutToShow.connect(partial(_name_steps, project_view, undo, redo))
    for action in (undo, redo):
        edit.aboutToHide.connect(partial(action.setText, action.text()))
    edit.addSeparator()
    _add(edit, _("Add terms…"), on_project("gui.transfer.importing:add_terms"))
    _add(edit, _("Paste terms…"), partial(_paste_terms, window, project_view), "Ctrl+V")
    _add(edit, _("Search"), partial(project_view.open_page, PageName.BROWSE), "Ctrl+F")
    _add(edit, _("Replace in answers…"), on_project("gui.rules.replace_dialog:replace_in_answers"), "Ctrl+H")
    _add(edit, _("The list's rules…"), on_project("gui.rules.dialog:edit_rules"), "Ctrl+Shift+R")

    view = bar.addMenu(_("&View"))
    for name, title in page_titles().items():
        _add(view, title, partial(project_view.open_page, name), f"Ctrl+{name + 1}")

    model = bar.addMenu(_("&Model"))
    _add(model, _("Retrain"), context.trainer.retrain, "Ctrl+R")
    _add(model, _("Refresh predictions"), context.trainer.predict)
    _add(model, _("Ask a language model…"), commands.ask_language_model, "Ctrl+L")
    _add(model, _("Fill the rest…"), project_view.fill, "Ctrl+Shift+F")
    _add(model, _("Cancel background work"), context.cancel_background_work)
    model.addSeparator()
    _add(model, _("Export the model…"), on_project("gui.transfer.model_files:export_model_file"))
    _add(model, _("Import a model…"), on_project("gui.transfer.model_files:import_model_file"))


def _paste_terms(window: QMainWindow, project_view: "ProjectView") -> None:
    from gui.transfer.importing import paste_terms

    paste_terms(window, project_view.context, QApplication.clipboard().text())


def _name_steps(project_view: "ProjectView", undo: QAction, redo: QAction) -> None:
    from db.history.undo import undo_and_redo

    templates = _("Undo: {step}"), _("Redo: {step}")
    for action, template, step in zip(
        (undo, redo), templates, undo_and_redo(project_view.context.project), strict=True
    ):
        if step:
            action.setText(no_mnemonic(template.format(step=step.title[:40])))


def _back_up(project_view: "ProjectView") -> None:
    from db.lifecycle.backups import back_up

    path = wait_for(project_view, _("Backing up"), partial(back_up, project_view.context.project, "manual"))
    project_view.context.report_saved(str(path))


def _show_folder(location: str) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(Path(location).parent)))


def _check(project_view: "ProjectView") -> None:
    from db.lifecycle.checking import check_project

    problems = wait_for(
        project_view, _("Checking the project"), partial(check_project, project_view.context.project)
    )
    tell(project_view, _("Check the project"), "\n".join(problems) or _("The project is sound."))


def _show_shortcuts(window: QMainWindow) -> None:
    from gui.help.dialogs import show_shortcuts

    show_shortcuts(
        window, [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    )


def _show_about(window: QMainWindow) -> None:
    from gui.help.dialogs import show_about

    show_about(window)
