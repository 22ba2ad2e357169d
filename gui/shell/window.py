"""The main window. It shows the welcome page or one project, and imports a project's heavy parts late."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from core.errors import UserError
from core.i18n import _
from core.preferences import Preferences, projects_folder
from db.learning.preloading import preload_model
from db.store.location import EXTENSION, is_server
from gui.common.dialogs import TABLE_PATTERNS, ask, choose_files
from gui.common.workers import stop_workers, wait_for
from gui.shell.appearance import apply_appearance
from gui.shell.menus import build_menus
from gui.welcome.new_project import NewProjectDialog
from gui.welcome.page import WelcomePage
from gui.welcome.server_dialog import ConnectDialog

if TYPE_CHECKING:
    from db.store.project import Project
    from gui.project.context import ProjectContext
    from gui.shell.project_view import ProjectView

# How long a decision waits for another writer before the card says that it is not saved.
PATIENCE_SECONDS = 5


class MainWindow(QMainWindow):
    def __init__(self, is_opening: bool = False) -> None:
        """Show the welcome page, unless `is_opening` says that `open_at_start` is about to be called."""
        super().__init__()
        self.preferences = Preferences.load()
        self.context: ProjectContext | None = None
        self.project_view: ProjectView | None = None
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode())):
            self.resize(QSize(1280, 760).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        if is_opening:
            apply_appearance(self.preferences)
            self.setWindowTitle(_("Jiancheng 简称"))
        else:
            self._rebuild()

    def open_at_start(self, location: str) -> None:
        try:
            self.open_anything(location)
        finally:
            if not self.context:
                self._rebuild()

    def _rebuild(self) -> None:
        """Show the open project, or the welcome page, in the present language and theme."""
        self._put_away_pages()
        apply_appearance(self.preferences)
        if self.context:
            from gui.shell.project_view import ProjectView

            self.project_view = ProjectView(self.context, self.preferences.page)
            self.setCentralWidget(self.project_view)
            self.project_view.current.take_focus()
        else:
            commands = {
                "new": self.new_project,
                "sample": self.open_sample,
                "open": self.choose_project,
                "connect": self.connect_to_server,
                "proofread": self.proofread,
                "lookup": self.look_up,
                "guide": self.show_guide,
            }
            welcome = WelcomePage(commands, self.preferences.recent, self._open_recent)
            self.setCentralWidget(welcome)
            welcome.setFocus()
        title = self.context.project.title.replace("[*]", "[*][*]") + " – " if self.context else ""
        self.setWindowTitle(title + _("Jiancheng 简称"))
        build_menus(self, self, self.project_view)

    def _put_away_pages(self) -> None:
        if self.project_view:
            self.preferences.page = int(self.project_view.rail.current)
            stop_workers(self.project_view)
            self.project_view.hide()
            self.project_view = None

    def _leave_project(self) -> None:
        self._put_away_pages()
        if self.context:
            self.context.close()
            self.context.deleteLater()
            self.context = None

    def close_project(self) -> None:
        self._leave_project()
        self._rebuild()

    def open_project(self, location: str | Path) -> None:
        """Open a project, or offer its backups if it is too damaged for that."""
        preload_model(location := str(location))
        from db.lifecycle.opening import open_project
        from db.store.engine import DamagedProject

        try:
            # The open project stays unless the other one opens.
            project = wait_for(
                self,
                _("Opening the project"),
                lambda report: open_project(location, None, PATIENCE_SECONDS, report),
            )
            self._show_project(project)
        except DamagedProject as error:
            from db.lifecycle.backups import list_backups

            if is_server(location) or not list_backups(location):
                raise
            self.restore_backup(location, str(error))

    def _show_project(self, project: "Project") -> None:
        from gui.project.context import ProjectContext

        self._leave_project()
        if self.preferences.recent[:1] != [project.shown]:
            self.preferences.page = 0
        self.preferences.remember(project.shown)
        try:
            self.context = ProjectContext(project, self)
            self.context.navigation.ask.connect(self.ask_language_model)
            self._rebuild()
        except UserError:
            self.close_project()
            project.close()
            raise

    def _open_recent(self, location: str) -> None:
        if is_server(location):
            self.connect_to_server(location)
        elif Path(location).exists():
            self.open_project(location)
        elif ask(
            self,
            _("Project not found"),
            _("There is no project at {name}. Check the name.").format(name=location),
            _("Remove from the list"),
        ):
            self.preferences.recent.remove(location)
            self._rebuild()

    def choose_project(self) -> None:
        kinds = {_("Jiancheng projects"): f"*{EXTENSION}"}
        [path] = choose_files(self, _("Open a project"), kinds, start=self.preferences.new_projects_folder())
        self.open_anything(str(path))

    def open_anything(self, location: str) -> None:
        """Open a project, or import a spreadsheet, into a new project if none is open."""
        if f"*{Path(location).suffix.lower()}" in TABLE_PATTERNS.split() and not is_server(location):
            self.take_files([Path(location)])
        else:
            self.open_project(location)

    def new_project(self, name: str = "") -> None:
        dialog = NewProjectDialog(self, self.preferences, name)
        if dialog.run():
            self.preferences.save()
            self.open_project(dialog.path)

    def open_sample(self) -> None:
        from db.lifecycle.sample import create_sample

        path = projects_folder() / (_("Sample") + EXTENSION)
        if not path.exists():
            wait_for(self, _("Making the project"), lambda _report: create_sample(path))
        self.open_project(path)

    def connect_to_server(self, address: str = "") -> None:
        ConnectDialog(self, self.preferences, self.open_project, address).run()

    def restore_backup(self, location: str, problem: str = "") -> None:
        from db.lifecycle.restoring import describe, restore
        from gui.shell.restore_dialog import RestoreDialog

        dialog = RestoreDialog(self, location, problem)
        if dialog.run():
            self.close_project()
            saved = wait_for(self, _("Restoring"), lambda _report: restore(location, dialog.backup))
            self.open_project(location)
            if self.context:
                self.context.noticed.emit(describe(saved), False)

    def proofread(self) -> None:
        from gui.documents.page import DocumentsPage
        from gui.documents.proofread_view import ProofreadDialog

        if self.project_view:
            page = self.project_view.show_page(DocumentsPage)
            assert isinstance(page, DocumentsPage)
            page.show_proofreading()
        else:
            ProofreadDialog(self).exec()

    def look_up(self) -> None:
        from gui.lookup.dialog import show_lookup

        show_lookup(self, self.context)

    def edit_settings(self) -> None:
        from gui.shell.settings_dialog import SettingsDialog

        before = self.preferences.language, self.preferences.theme
        dialog = SettingsDialog(self, self.preferences, self.context)
        if not dialog.run():
            return
        if self.context and dialog.changed_annotator:
            self.open_project(self.context.project.location)
        elif before != (self.preferences.language, self.preferences.theme):
            self._rebuild()

    def ask_language_model(self) -> None:
        from gui.asking.dialog import AskDialog

        if self.context and self.project_view:
            AskDialog(self, self.context, self.preferences).run()
            self.project_view.current.take_focus()

    def show_guide(self) -> None:
        from gui.help.dialogs import show_guide

        show_guide(self)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # After the drop, or the file manager would hang for as long as a dialog is open.
        QTimer.singleShot(0, self, partial(self.take_files, paths))

    def take_files(self, paths: list[Path]) -> None:
        from gui.documents.page import DocumentsPage
        from gui.team.sharing import merge_files
        from gui.transfer.importing import import_files

        projects = [path for path in paths if path.suffix.lower() == EXTENSION]
        if self.context and projects:
            merge_files(self, self.context, projects)
        elif projects:
            self.open_project(projects[0])
        elif not self.context:
            self.new_project(paths[0].stem)
        others = [path for path in paths if path not in projects]
        if self.context and self.project_view and others:
            if isinstance(page := self.project_view.current, DocumentsPage):
                page.take_files(others)
            else:
                import_files(self, self.context, others)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.context:
            chores = self.context.housekeeping
            QTimer.singleShot(0, chores, partial(chores.when_idle, chores.look_for_changes))
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._leave_project()
        self.preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.preferences.save()
