"""Documents: adding, reviewing and searching them; and expanding or proofreading a text."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from core.documents.readers import sheet
from core.documents.readers.catalogue import FOUND_COLUMNS, open_file
from core.documents.readers.source import Columns
from core.errors import Cancelled, UserError
from core.i18n import _
from core.progress import Progress
from db.documents.glossary import stated_pairs
from db.documents.library import AddReport, add_documents, list_documents
from gui.common.layouts import PAGE_MARGIN, column, holder, row, tabbed
from gui.common.widgets import Meter, button, label
from gui.common.workers import Worker, wait_for
from gui.documents.concordance_tab import ConcordanceTab
from gui.documents.dialogs import ColumnsDialog, RefusalsDialog
from gui.documents.expand_tab import ExpandTab
from gui.documents.files_tab import FilesTab
from gui.documents.proofread_view import ProofreadView
from gui.documents.review_tab import ReviewTab
from gui.project.child_work import in_project_child
from gui.project.context import ProjectContext
from gui.project.page import Page


class DocumentsPage(Page):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__(context)
        self.files, self.review = FilesTab(context, self.add), ReviewTab(context)
        self.concordance, self.expansion = ConcordanceTab(context), ExpandTab(context)
        self.proofreading = ProofreadView(partial(stated_pairs, self.project))
        titled = {
            _("Files"): self.files,
            _("Review"): self.review,
            _("Concordance"): self.concordance,
            _("Expand a text"): self.expansion,
            _("Proofread"): self.proofreading,
        }
        self._tabs = list(titled.values())
        self.tabs = tabbed(_("Documents"), titled)
        self.tabs.currentChanged.connect(self._follow_tab)
        # Unlike the page's own worker, this one goes on while another page shows.
        self.adder = Worker(self)
        self._waiting: list[tuple[Sequence[Path], Columns]] = []
        self._stage, self._meter = label(role="muted"), Meter(_("Add documents"))
        self.cancel = button(_("Cancel"), self._cancel)
        self._progress = holder(row(self._stage, (self._meter, 1), self.cancel))
        self._progress.hide()
        self.adder.progressed.connect(self._show_progress)
        self.adder.busy_changed.connect(self._show_adding)
        self.setLayout(column((self.tabs, 1), self._progress, margin=PAGE_MARGIN))

    def take_focus(self) -> None:
        self._tabs[self.tabs.currentIndex()].setFocus()

    def look_up(self, text: str) -> None:
        self.concordance.search.setText(text)
        self.tabs.setCurrentIndex(self._tabs.index(self.concordance))

    def show_review(self) -> None:
        self.tabs.setCurrentIndex(self._tabs.index(self.review))

    def show_proofreading(self) -> None:
        self.tabs.setCurrentIndex(self._tabs.index(self.proofreading))

    @property
    def _text_tab(self) -> ExpandTab | ProofreadView | None:
        """The current tab, if it works on one text and needs no documents."""
        tab = self._tabs[self.tabs.currentIndex()]
        return tab if isinstance(tab, ExpandTab | ProofreadView) else None

    def take_files(self, paths: Sequence[Path]) -> None:
        """Add dropped files as documents, or open a single one in a tab that works on one text."""
        if self._text_tab and len(paths) == 1 and paths[0].is_file():
            self._text_tab.open_file(paths[0])
        else:
            self.add(paths)

    def refresh(self) -> None:
        documents = list_documents(self.project)
        has_changed = documents != self.files.documents
        had_focus = self.files.isAncestorOf(self.focusWidget() or self)
        self.files.present(documents)
        if has_changed:
            self.review.documents_changed()
            if had_focus and self.isVisible():
                self.files.setFocus()
        if not documents and not self._text_tab:
            self.tabs.setCurrentIndex(0)
        for tab in (self.review, self.concordance):
            self.tabs.setTabVisible(self._tabs.index(tab), bool(documents))
        # Labels make no difference to a concordance, and the reader should not lose their place in it.
        if has_changed or not self.concordance.isVisibleTo(self):
            self._refresh_tab()

    def _follow_tab(self) -> None:
        self._refresh_tab()
        self.take_focus()

    def _refresh_tab(self) -> None:
        if isinstance(tab := self._tabs[self.tabs.currentIndex()], ReviewTab | ConcordanceTab | ExpandTab):
            tab.refresh()

    def add(self, paths: Sequence[Path]) -> None:
        self._waiting.append(([path.absolute() for path in paths], self._columns_of(paths)))
        self._add_next()

    def _columns_of(self, paths: Sequence[Path]) -> Columns:
        """Ask which columns to read, if the paths are one sheet with several columns.

        A sheet that cannot be read is passed over here, and reported when it is added.
        """
        if len(paths) == 1 and paths[0].suffix.lower() in sheet.ENDINGS:
            with suppress(UserError, OSError):
                first_row, likely = wait_for(
                    self,
                    _("Reading the file"),
                    lambda _report: sheet.first_row_and_columns(open_file(paths[0])),
                )
                if len(first_row) > 1:
                    dialog = ColumnsDialog(self, first_row, likely)
                    if not dialog.run():
                        raise Cancelled
                    return dialog.columns
        return FOUND_COLUMNS

    def _add_next(self) -> None:
        if self._waiting and not self.adder.busy:
            self._show_progress(Progress(_("Reading documents")))
            self.adder.start(
                in_project_child(self.project, add_documents, *self._waiting.pop(0)),
                self._added,
                self._failed,
            )

    def _show_adding(self) -> None:
        self._progress.setVisible(self.adder.busy)
        self.files.show_adding(self.adder.busy)

    def _show_progress(self, progress: Progress) -> None:
        self._stage.setText(progress.stage)
        self._meter.show_progress(progress)

    def _cancel(self) -> None:
        self._waiting.clear()
        self.adder.cancel()

    def _added(self, report: AddReport) -> None:
        self.context.noticed.emit(report.summary(), False)
        self._add_next()
        if report.pairs and self.files.isVisible() and not self.adder.busy:
            self.show_review()
        if report.refused and self.isVisible():
            RefusalsDialog(self, report).run()
        elif report.refused:
            # A dialog would take the keys from someone who is labelling.
            named = (f"{name}: {reason}" for name, reason in report.refused[:3])
            self.context.noticed.emit("\n".join([report.summary(), *named]), True)

    def _failed(self, error: BaseException) -> None:
        self.context.report_problem(error)
        self._add_next()
