"""An open project on screen: the list of pages, the current page and the status bar."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QListWidget, QStackedWidget, QWidget

from core.i18n import _
from db.queries.browse import Filter
from gui.annotate.page import AnnotatePage
from gui.browse.page import BrowsePage
from gui.common.keyboard import MenuKeys
from gui.common.layouts import column, holder, row
from gui.common.widgets import button, label
from gui.dashboard.page import DashboardPage
from gui.documents.page import DocumentsPage
from gui.patterns.page import PatternsPage
from gui.project.context import ProjectContext
from gui.project.page import Page
from gui.project.session import Selection
from gui.segmenter.page import SegmenterPage
from gui.shell.status_bar import StatusBar
from gui.team.page import TeamPage
from gui.transfer.export_dialog import ExportDialog
from gui.trial.page import TryPage


def page_titles() -> dict[type[Page], str]:
    return {
        AnnotatePage: _("Annotate"),
        BrowsePage: _("Browse"),
        TryPage: _("Try"),
        PatternsPage: _("Patterns"),
        DashboardPage: _("Dashboard"),
        SegmenterPage: _("Segmenter"),
        TeamPage: _("Team"),
        DocumentsPage: _("Documents"),
    }


class ProjectView(QWidget):
    def __init__(self, context: ProjectContext, first_page: int) -> None:
        super().__init__()
        self.context = context
        self._kinds = list(page_titles())
        self._pages: dict[type[Page], Page] = {}
        self._stack = QStackedWidget()
        MenuKeys(self)
        self.page_list = QListWidget()
        self.page_list.setProperty("role", "pages")
        self.page_list.setAccessibleName(_("Pages"))
        self.page_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page_list.addItems(list(page_titles().values()))
        self.page_list.currentRowChanged.connect(self._turn_to)
        for signal in (self.page_list.clicked, self.page_list.activated):
            signal.connect(lambda _index: self.current.take_focus())
        rail = QFrame()
        rail.setProperty("role", "rail")
        rail.setFixedWidth(136)
        rail.setLayout(column(self.page_list, margin=8))
        self.problem = label(role="error", wrap=True)
        dismiss = button(_("Dismiss"), lambda: self._problem_bar.hide(), "link")
        dismiss.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._problem_bar = holder(row((self.problem, 1), dismiss, margin=8))
        self._problem_bar.hide()
        self.status = StatusBar(context)
        body = row(rail, (column(self._problem_bar, (self._stack, 1), spacing=0), 1), spacing=0)
        self.setLayout(column((body, 1), self.status, spacing=0))
        self._problem_holds: Callable[[], bool] = lambda: True
        context.noticed.connect(self._show_problem)
        context.warned.connect(self._show_warning)
        context.changes.changed.connect(self._drop_lapsed_warning)
        context.navigation.browse.connect(self._browse)
        context.navigation.annotate.connect(self._annotate)
        context.navigation.adjudicate.connect(self._adjudicate)
        context.navigation.add_documents.connect(lambda paths: self._documents().add(paths))
        context.navigation.concordance.connect(lambda text: self._documents().look_up(text))
        context.navigation.export.connect(self.export)
        context.navigation.fill.connect(self.fill)
        self.page_list.setCurrentRow(first_page if 0 <= first_page < len(self._kinds) else 0)

    @property
    def current(self) -> Page:
        return self._pages[self._kinds[self.page_list.currentRow()]]

    def show_page(self, kind: type[Page]) -> Page:
        self.page_list.setCurrentRow(self._kinds.index(kind))
        self.current.take_focus()
        return self.current

    def _turn_to(self, index: int) -> None:
        kind = self._kinds[index]
        if kind not in self._pages:
            self._pages[kind] = kind(self.context)
            self._stack.addWidget(self._pages[kind])
        choosing_by_key = self.page_list.hasFocus()
        self._stack.setCurrentWidget(self._pages[kind])
        if choosing_by_key:
            self.page_list.setFocus()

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
        page = self.show_page(BrowsePage)
        assert isinstance(page, BrowsePage)
        page.filters.limit_to(source, term_ids)

    def _annotate(self, selection: Selection) -> None:
        self.context.session.use_selection(selection)
        self.show_page(AnnotatePage).refresh()

    def _adjudicate(self) -> None:
        page = self.show_page(TeamPage)
        assert isinstance(page, TeamPage)
        page.tabs.setCurrentIndex(2)

    def _documents(self) -> DocumentsPage:
        page = self.show_page(DocumentsPage)
        assert isinstance(page, DocumentsPage)
        return page

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.current.take_focus()

    def fill(self) -> None:
        from gui.filling.dialog import fill_the_rest

        fill_the_rest(self, self.context)

    def export(self) -> None:
        browse = self._pages.get(BrowsePage)
        shown: Filter | None = browse.wanted if isinstance(browse, BrowsePage) else None
        ExportDialog(self, self.context, shown).run()
