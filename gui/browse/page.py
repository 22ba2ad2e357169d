"""All terms in one table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QStackedWidget

from core.errors import UserError
from core.formats.answers import parse_answers
from core.formats.writing.spreadsheet import clipboard_text
from core.i18n import _
from core.progress import Reporter
from db.history.terms import Term, annotators, status_counts
from db.labelling import decisions
from db.queries.browse import Filter, browse_rows, find_terms
from db.store.project import Project
from db.store.settings import read_settings
from gui.browse.detail import Detail
from gui.browse.filter_bar import FilterBar
from gui.browse.table_model import TermTable
from gui.browse.table_view import TermView
from gui.common.layouts import PAGE_MARGIN, column, row
from gui.common.widgets import EmptyState, button, label
from gui.common.workers import wait_for
from gui.project.context import ProjectContext
from gui.project.page import Page
from gui.project.session import Selection
from gui.transfer import importing
from gui.transfer.export_dialog import ExportDialog

MOST_COPIED = 50_000


class BrowsePage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        self.filters = FilterBar()
        self.terms = TermTable(self.project, self)
        self.view = TermView(self.terms)
        self.detail = Detail(self.project)
        self.empty = EmptyState()
        self.count = label(role="muted")
        self._typing = QTimer(self, singleShot=True, interval=40)
        self._typing.timeout.connect(partial(self._find, False))
        self.filters.changed.connect(self._typing.start)
        self.filters.search.returnPressed.connect(self.view.setFocus)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self.filters.changed)
        self.view.copy_requested.connect(lambda: self.copy(self.view.selected_ids()))
        self._moved = QTimer(self, singleShot=True, interval=30)
        self._moved.timeout.connect(self._show_detail)
        self.view.moved.connect(self._moved.start)
        self.terms.edited.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        self.terms.failed.connect(context.report_problem)

        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.addWidget(self.view)
        splitter.addWidget(self.detail)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([860, 290])
        self._faces = QStackedWidget()
        self._faces.addWidget(splitter)
        self._faces.addWidget(self.empty)
        self.menu = self._selection_menu()
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(
            lambda at: self.menu.popup(self.view.viewport().mapToGlobal(at))
        )
        selected = button(_("Selected terms") + "  ")
        selected.setMenu(self.menu)
        self.export = button(
            _("Export all shown…"), lambda: ExportDialog(self, context, self.wanted, True).run()
        )
        self._tools = [
            selected,
            button(_("Copy all shown"), lambda: self.copy(list(self.terms.term_ids))),
            self.export,
        ]
        self.setLayout(
            column(
                self.filters,
                (self._faces, 1),
                row(self.count, None, *self._tools),
                spacing=10,
                margin=PAGE_MARGIN,
            )
        )
        self.setFocusProxy(self.filters.search)

    def _selection_menu(self) -> QMenu:
        menu = QMenu(self)
        for title, command in {
            _("Send to Annotate"): self._annotate,
            _("Edit the cell") + "\tF2": lambda: self.view.edit(self.view.currentIndex()),
            _("Accept predictions for the unlabelled"): self._accept_predictions,
            _("Mark as NULL"): partial(self._change, decisions.mark_null),
            _("Defer"): partial(self._change, decisions.defer),
            _("Clear labels"): partial(self._change, decisions.clear_labels),
            _("Copy") + "\tCtrl+C": self.view.copy_requested.emit,
        }.items():
            menu.addAction(title, command)
        menu.addSeparator()
        menu.addAction(_("Sort by this column"), self._sort_by_current)
        return menu

    def _accept_predictions(self) -> None:
        if left := self._change(decisions.accept_predictions):
            text = _("Terms left unlabelled, because a known answer differs from the prediction: {count:,}")
            self.context.warn_about_last_step(text.format(count=left))

    @property
    def wanted(self) -> Filter:
        header = self.view.horizontalHeader()
        if not 0 <= header.sortIndicatorSection() < len(self.terms.columns):
            return self.filters.wanted
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return replace(
            self.filters.wanted,
            sort=self.terms.columns[header.sortIndicatorSection()].key,
            descending=descending,
        )

    @property
    def busy(self) -> bool:
        return self.worker.busy or self._typing.isActive() or self._moved.isActive()

    def _sort_by_current(self) -> None:
        position = max(self.view.currentIndex().column(), 0)
        again = self.view.horizontalHeader().sortIndicatorSection() == position and not self.wanted.descending
        order = Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(position, order)

    def refresh(self) -> None:
        self.filters.offer_annotators(annotators(self.project))
        compared = next(at for at, each in enumerate(self.terms.columns) if each.key == "compared")
        self.view.setColumnHidden(compared, read_settings(self.project).compared_model is None)
        self._find(True)

    def _find(self, keep_place: bool) -> None:
        wanted = self.wanted
        self.worker.start(
            lambda _report: find_terms(self.project, wanted),
            partial(self._present, keep_place),
            self.context.report_problem,
        )

    def _present(self, keep_place: bool, term_ids: list[int]) -> None:
        if self.view.editing:
            # Resetting the table would throw away what is being typed.
            QTimer.singleShot(500, self, partial(self._find, keep_place))
            return
        self.view.show_terms(term_ids, keep_place)
        total = sum(status_counts(self.project).values())
        self.count.setText(_("{shown:,} of {total:,} terms").format(shown=len(term_ids), total=total))
        self._faces.setCurrentIndex(int(not term_ids))
        for tool in self._tools:
            tool.setEnabled(bool(term_ids))
        if not total:
            self.empty.say(_("No terms yet"), "", importing.first_steps(self, self.context))
        elif not term_ids:
            lacking = self.wanted.models_disagree and read_settings(self.project).compared_model is None
            text = _("On the Dashboard, choose a model to compare with the active one.") if lacking else ""
            self.empty.say(_("No term matches"), text, {_("Clear filters"): self.filters.reset})

    def _show_detail(self) -> None:
        index = self.view.currentIndex()
        found = self.terms.row_at(index.row()) if index.isValid() else None
        self.detail.present(found.term if found else None, self.context.session.model)

    def _edit(self, term: Term, key: str, text: str) -> None:
        if key == "term":
            decisions.correct_term(self.project, term.id, text)
        elif key == "note":
            decisions.set_note(self.project, term.id, text)
        elif answers := parse_answers(text, term.text):
            decisions.decide(
                self.project, [decisions.Decision(term.id, answers, tags=term.tags)], overrule=True
            )
        else:
            decisions.clear_labels(self.project, [term.id])
        self.context.announce_change(new_terms=key == "term")

    def _change(self, action: Callable[[Project, list[int]], int | None]) -> int | None:
        if not (term_ids := self.view.selected_ids()):
            return None
        outcome = wait_for(self, _("Saving"), lambda _report: action(self.project, term_ids))
        self.context.announce_change()
        return outcome

    def _annotate(self) -> None:
        if term_ids := self.view.selected_ids():
            self.context.annotate_requested.emit(Selection(_("Chosen in Browse"), term_ids))

    def copy(self, term_ids: list[int]) -> None:
        if len(term_ids) > MOST_COPIED:
            raise UserError(
                _("At most {limit:,} rows can be copied. Export them instead.").format(limit=MOST_COPIED)
            )
        columns = [each for at, each in enumerate(self.terms.columns) if not self.view.isColumnHidden(at)]

        def as_text(report: Reporter) -> str:
            rows = ([each.text(found) for each in columns] for found in browse_rows(self.project, term_ids))
            return clipboard_text([[each.title for each in columns], *rows])

        QApplication.clipboard().setText(wait_for(self, _("Copying"), as_text))
        self.context.noticed.emit(_("Rows copied: {count:,}").format(count=len(term_ids)), False)
