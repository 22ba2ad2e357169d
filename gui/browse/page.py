"""All terms in one table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QStackedWidget

from core.errors import Cancelled, UserError
from core.formats.answers import parse_answers
from core.formats.writing.spreadsheet import clipboard_text
from core.i18n import _
from core.lookup.matching import Match, look_up
from core.progress import Reporter
from core.terms import MAX_TERM_LENGTH
from db.history.terms import Term, status_counts
from db.known.full_forms import full_forms
from db.labelling import decisions, tidying
from db.queries.breaches import breaches_of
from db.queries.browse import Filter, OwnColumn, find_terms
from db.queries.groups import Group
from db.queries.own_columns import column_names
from db.store.project import Project
from db.store.settings import read_settings
from gui.browse.bulk_actions import BulkActions
from gui.browse.cell_dialog import CellDialog
from gui.browse.detail import Detail
from gui.browse.look_alikes import show_look_alikes
from gui.browse.table_model import Column, TermTable
from gui.browse.table_view import TermView
from gui.common.dialogs import ask
from gui.common.layouts import PAGE_MARGIN, column, row
from gui.common.widgets import Command, EmptyState, button, label
from gui.common.workers import wait_for
from gui.filtering.filter_bar import FilterBar
from gui.lookup.dialog import show_lookup
from gui.project.context import ProjectContext
from gui.project.page import Page
from gui.project.session import Selection
from gui.transfer import importing
from gui.transfer.export_dialog import ExportDialog

MOST_COPIED = 50_000
_EXPRESSION_SIGNS = set("^$.*?[|\\")


class BrowsePage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        self.filters = FilterBar(self.project)
        self.terms = TermTable(self.project, self)
        self.view = TermView(self.terms)
        self.detail = Detail(self.project)
        self.bulk = BulkActions(self, context, self.view.selected_ids)
        for key in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(
                QKeySequence(key), self.view, self.bulk.confirm, context=Qt.ShortcutContext.WidgetShortcut
            )
        self.empty = EmptyState()
        self.count = label(role="muted")
        self._typing = QTimer(self, singleShot=True, interval=40)
        self._typing.timeout.connect(partial(self._find, False))
        self.filters.changed.connect(self._typing.start)
        self.filters.search.returnPressed.connect(self.view.setFocus)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self.filters.changed)
        self.view.copy_requested.connect(lambda: self.copy(self.view.selected_ids()))
        self.view.removal_requested.connect(self._remove)
        self._moved = QTimer(self, singleShot=True, interval=30)
        self._moved.timeout.connect(self._show_detail)
        self.view.moved.connect(self._moved.start)
        self.terms.edited.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        self.terms.failed.connect(context.report_problem)
        context.learning.learned.connect(self._follow_suggester)

        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.addWidget(self.view)
        splitter.addWidget(self.detail)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([860, 290])
        self._faces = QStackedWidget()
        self._faces.addWidget(splitter)
        self._faces.addWidget(self.empty)
        self.menu = QMenu(self)
        self._fill_menu(False)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(
            lambda at: self.menu.popup(self.view.viewport().mapToGlobal(at))
        )
        selected = button(_("Selected terms") + "  ")
        selected.setMenu(self.menu)
        self.export = button(
            _("Export all shown…"), lambda: ExportDialog(self, context, self.wanted, True).run()
        )
        self.look_alikes = button(_("Look-alike terms…"), partial(show_look_alikes, self, context), "link")
        self._tools = [
            selected,
            button(_("Copy all shown"), lambda: self.copy(list(self.terms.term_ids))),
            self.export,
        ]
        self.setLayout(
            column(
                self.filters,
                (self._faces, 1),
                row(self.count, None, self.look_alikes, *self._tools),
                spacing=10,
                margin=PAGE_MARGIN,
            )
        )
        self.setFocusProxy(self.filters.search)

    def _fill_menu(self, of_removed: bool) -> None:
        commands: dict[str, Command] = {
            _("Send to Annotate"): self._annotate,
            _("Edit the cell") + "\tF2": lambda: self.view.edit(self.view.currentIndex()),
            _("Accept predictions, as unchecked answers"): self.bulk.accept_predictions,
            _("Confirm unchecked answers") + "\tCtrl+Enter": self.bulk.confirm,
            _("Mark as NULL"): self.bulk.mark_null,
            _("Defer"): self.bulk.defer,
            _("Clear labels"): self.bulk.clear,
            _("Set a category or another column…"): self._set_cells,
            _("Remove…") + "\tDel": self._remove,
        }
        self.menu.clear()
        for title, command in ({_("Restore"): self._restore} if of_removed else commands).items():
            self.menu.addAction(title, command)
        self.menu.addSeparator()
        self.menu.addAction(_("Copy") + "\tCtrl+C", self.view.copy_requested.emit)
        self.menu.addAction(_("Sort by this column"), lambda: self.view.sort_by(self._position))

    @property
    def _position(self) -> int:
        return max(self.view.currentIndex().column(), 0)

    def _set_cells(self) -> None:
        key = self.terms.columns[self._position].key
        name = key.name if isinstance(key, OwnColumn) else ""
        if (term_ids := self.view.selected_ids()) and CellDialog(self, self.project, term_ids, name).run():
            self.context.noticed.emit(_("Cells set: {count:,}").format(count=len(term_ids)), False)

    def _remove(self) -> None:
        count = len(self.view.selected_ids())
        text = _(
            "Terms to remove: {count:,}. You can undo this, or restore them later from the status Removed."
        )
        if (
            count
            and not self.terms.is_read_only
            and ask(self, _("Remove terms"), text.format(count=count), _("Remove"))
        ):
            removed = self._change(tidying.remove_terms)
            self.context.noticed.emit(_("Terms removed: {count:,}").format(count=removed), False)

    def _restore(self) -> None:
        if restored := self._change(tidying.restore_terms):
            self.context.trainer.predict()
            self.context.noticed.emit(_("Terms restored: {count:,}").format(count=restored), False)

    @property
    def wanted(self) -> Filter:
        sort, descending = self.view.sorted_by
        return replace(self.filters.wanted, sort=sort, descending=descending)

    @property
    def busy(self) -> bool:
        return self.worker.busy or self.terms.busy or self._typing.isActive() or self._moved.isActive()

    def _follow_suggester(self) -> None:
        """Show the table and the details as one and the same suggester has them."""
        if self.isVisible() and self.terms.suggester is not self.context.session.suggester:
            self.terms.use_suggester(self.context.session.suggester)
            self._moved.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_suggester()
        super().showEvent(event)

    def refresh(self) -> None:
        self._follow_suggester()
        self.filters.refresh()
        self._find(True)

    def _find(self, keep_place: bool) -> None:
        wanted, title = self.wanted, self.filters.title
        self.context.browsed = Group(self.filters.wanted, title) if title and not wanted.removed else None
        if wanted.uses_predictions:
            self.context.trainer.predict(outdated_too=True)
        self.worker.start(
            partial(find_terms, self.project, wanted),
            partial(self._present, wanted, keep_place),
            self._refuse,
        )

    def _refuse(self, error: BaseException) -> None:
        """Show in place of the table why a search failed. Half-typed expressions often do."""
        if not isinstance(error, UserError):
            self.context.report_problem(error)
        elif not isinstance(error, Cancelled):
            self._show_rows([], False)
            self.empty.say(
                _("This search cannot be run"), str(error), {_("Clear filters"): self.filters.reset}
            )

    def _show_rows(self, term_ids: list[int], keep_place: bool) -> None:
        self._faces.setCurrentIndex(int(not term_ids))
        self.view.show_terms(term_ids, keep_place)
        total = sum(status_counts(self.project).values())
        count = (
            _("Removed terms: {shown:,}") if self.terms.is_read_only else _("{shown:,} of {total:,} terms")
        )
        self.count.setText(count.format(shown=len(term_ids), total=total))
        self.look_alikes.setEnabled(total > 1)
        for tool in self._tools:
            tool.setEnabled(bool(term_ids))

    def _present(self, wanted: Filter, keep_place: bool, term_ids: list[int]) -> None:
        if self.view.editing:
            # Resetting the table would throw away what is being typed.
            QTimer.singleShot(500, self, partial(self._find, keep_place))
            return
        own_columns, can_compare = (
            column_names(self.project),
            read_settings(self.project).compared_model is not None,
        )
        self.view.show_columns(own_columns, wanted.model_answers)
        self.view.setColumnHidden(
            self.terms.position_of("compared"), not (can_compare or wanted.model_answers)
        )
        if self.terms.is_read_only != wanted.removed:
            self.terms.is_read_only = wanted.removed
            self._fill_menu(wanted.removed)
        self._show_rows(term_ids, keep_place)
        if not (wanted.removed or any(status_counts(self.project).values())):
            self.empty.say(_("No terms yet"), "", importing.first_steps(self, self.context))
        elif not term_ids:
            lacking = wanted.models_disagree and not can_compare
            text = _("On the Dashboard, choose a model to show beside the suggestions.") if lacking else ""
            steps: dict[str, Command] = {}
            if not wanted.regex and _EXPRESSION_SIGNS & set(wanted.text):
                steps[_("Search as a regular expression")] = self.filters.regex.toggle
            elif not wanted.regex and wanted.text.strip() and own_columns:
                steps[_("Search my own columns")] = self.filters.search_own_columns
            self.empty.say(_("No term matches"), text, steps | {_("Clear filters"): self.filters.reset})
            if wanted.reverse and (short := wanted.text.strip()):
                self.worker.start(partial(self._look_up, short), partial(self._present_matches, short))

    def _look_up(self, short: str, _report: Reporter) -> list[Match]:
        return look_up([short[:MAX_TERM_LENGTH]], full_forms(self.project))[0]

    def _present_matches(self, short: str, matches: list[Match]) -> None:
        """Show the full forms that other sources know for a short form that no term fits."""
        if matches:
            lines = (f"{each.full_form}  {each.probability:.0%}  ({each.source})" for each in matches)
            steps: dict[str, Command] = {
                _("Review the matches…"): partial(show_lookup, self, self.context, short),
                _("Clear filters"): self.filters.reset,
            }
            self.empty.say(_("{short} may stand for").format(short=short), "\n".join(lines), steps)

    def _show_detail(self) -> None:
        index = self.view.currentIndex()
        found = self.terms.row_at(index.row()) if index.isValid() else None
        self.detail.present(found.term if found else None, self.terms.suggester)

    def _edit(self, term: Term, edited: Column, text: str) -> None:
        key = edited.key
        if isinstance(key, OwnColumn):
            tidying.set_cells(self.project, [term.id], key.name, text)
        elif key == "term":
            decisions.correct_term(self.project, term.id, text)
        elif key == "note":
            decisions.set_note(self.project, term.id, text)
        elif answers := parse_answers(text, term.text):
            decisions.decide(
                self.project, [decisions.Decision(term.id, answers, tags=term.tags)], overrule=True
            )
            if broken := breaches_of(self.project, {term.text: answers}).get(term.text):
                self.context.noticed.emit(" ".join(each.text for each in broken), True)
        else:
            decisions.clear_labels(self.project, [term.id])

    def _change(self, action: Callable[[Project, list[int]], int | None]) -> int | None:
        if not (term_ids := self.view.selected_ids()):
            return None
        return wait_for(self, _("Saving"), lambda _report: action(self.project, term_ids))

    def _annotate(self) -> None:
        if term_ids := self.view.selected_ids():
            self.context.navigation.annotate.emit(Selection(_("Chosen in Browse"), term_ids))

    def copy(self, term_ids: list[int]) -> None:
        if len(term_ids) > MOST_COPIED:
            raise UserError(
                _("At most {limit:,} rows can be copied. Export them instead.").format(limit=MOST_COPIED)
            )
        columns = [each for at, each in enumerate(self.terms.columns) if not self.view.isColumnHidden(at)]

        def as_text(report: Reporter) -> str:
            rows = ([each.text(found) for each in columns] for found in self.terms.read(term_ids))
            return clipboard_text([[each.title for each in columns], *rows])

        QApplication.clipboard().setText(wait_for(self, _("Copying"), as_text))
        self.context.noticed.emit(_("Rows copied: {count:,}").format(count=len(term_ids)), False)
