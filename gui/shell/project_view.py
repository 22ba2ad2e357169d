"""An open project on screen: the list of pages, the current page and the status bar."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.i18n import _
from gui.common.keyboard import MenuKeys
from gui.common.layouts import column, holder, row
from gui.common.widgets import button, label
from gui.project.context import ProjectContext
from gui.project.page import Page
from gui.project.session import Selection
from gui.shell.page_rail import PageRail
from gui.shell.pages import MAIN_PAGES, PageName, page_class, page_titles
from gui.shell.status_bar import StatusBar

if TYPE_CHECKING:
    from gui.documents.page import DocumentsPage

_Page = TypeVar("_Page", bound=Page)


class ProjectView(QWidget):
    def __init__(self, context: ProjectContext, first_page: int) -> None:
        super().__init__()
        self.context = context
        self._pages: dict[PageName, Page] = {}
        self._stack = QStackedWidget()
        MenuKeys(self)
        self.rail = PageRail(page_titles(), MAIN_PAGES)
        self.rail.chosen.connect(self._choose)
        self.problem = label(role="error", wrap=True)
        dismiss = button(_("Dismiss"), lambda: self._problem_bar.hide(), "link")
        dismiss.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._problem_bar = holder(row((self.problem, 1), dismiss, margin=8))
        self._problem_bar.hide()
        self.status = StatusBar(context)
        body = row(self.rail, (column(self._problem_bar, (self._stack, 1), spacing=0), 1), spacing=0)
        self.setLayout(column((body, 1), self.status, spacing=0))
        self._problem_holds: Callable[[], bool] = lambda: True
        # The context outlives this view when the theme changes. Qt then drops methods, but not lambdas.
        context.noticed.connect(self._show_problem)
        context.warned.connect(self._show_warning)
        context.changes.changed.connect(self._drop_lapsed_warning)
        context.navigation.browse.connect(self._browse)
        context.navigation.annotate.connect(self._annotate)
        context.navigation.adjudicate.connect(self._adjudicate)
        context.navigation.add_documents.connect(self._add_documents)
        context.navigation.concordance.connect(self._open_concordance)
        context.navigation.export.connect(self.export)
        context.navigation.fill.connect(self.fill)
        self._turn_to(PageName(first_page if 0 <= first_page < len(PageName) else 0))

    @property
    def current(self) -> Page:
        return self._pages[self.rail.current]

    def open_page(self, name: PageName) -> Page:
        """Show a page and give it the keys."""
        self._turn_to(name)
        self.current.take_focus()
        return self.current

    def show_page(self, kind: type[_Page]) -> _Page:
        """Open the page of this class, for a caller that goes on to use it."""
        return cast(_Page, self.open_page(PageName.of(kind)))

    def _choose(self, name: PageName, keeps_focus: bool) -> None:
        if keeps_focus:
            self._turn_to(name)
            self.rail.entries[name].setFocus()
        else:
            self.open_page(name)

    def _turn_to(self, name: PageName) -> None:
        if name not in self._pages:
            self._pages[name] = page_class(name)(self.context)
            self._stack.addWidget(self._pages[name])
        self.rail.select(name)
        self._stack.setCurrentWidget(self._pages[name])

    def _show_problem(self, text: str, is_problem: bool) -> None:
        if is_problem:
            self._show_warning(text, lambda: True)

    def _show_warning(self, text: str, holds: Callable[[], bool]) -> None:
        self._problem_holds = holds
        self.problem.setText(text)
        self._problem_bar.show()

    def _drop_lapsed_warning(self) -> None:
        if not self._problem_bar.isHidden() and not self._problem_holds():
            self._problem_bar.hide()

    def _browse(self, source: str, term_ids: Collection[int]) -> None:
        from gui.browse.page import BrowsePage

        self.show_page(BrowsePage).filters.limit_to(source, term_ids)

    def _annotate(self, selection: Selection) -> None:
        self.context.session.use_selection(selection)
        self.open_page(PageName.ANNOTATE).refresh()

    def _adjudicate(self) -> None:
        from gui.team.page import TeamPage

        self.show_page(TeamPage).tabs.setCurrentIndex(2)

    def _add_documents(self, paths: Sequence[Path]) -> None:
        self._documents().add(paths)

    def _open_concordance(self, text: str) -> None:
        self._documents().look_up(text)

    def _documents(self) -> "DocumentsPage":
        from gui.documents.page import DocumentsPage

        return self.show_page(DocumentsPage)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.current.take_focus()

    def fill(self) -> None:
        from gui.filling.dialog import fill_the_rest

        fill_the_rest(self, self.context)

    def export(self) -> None:
        from gui.browse.page import BrowsePage
        from gui.transfer.export_dialog import ExportDialog

        browse = self._pages.get(PageName.BROWSE)
        shown = browse.wanted if isinstance(browse, BrowsePage) else None
        ExportDialog(self, self.context, shown).run()
