"""Keyword in context, and the place in the document."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.citations import Citation
from core.documents.concordance import Concordance, LineOrder
from core.documents.document import title_of
from core.i18n import _
from core.terms import MAX_TERM_LENGTH
from db.documents.library import load_corpus
from gui.common.layouts import column, holder, row
from gui.common.widgets import DropDown, EmptyState, TextBox, button, label
from gui.common.workers import Worker
from gui.documents.marked_text import MarkedText
from gui.documents.row_table import NameCells, RowTable
from gui.documents.saving import save_as, table_kinds
from gui.project.context import ProjectContext

# Of a longer document, this much shows on each side of the match.
_SHOWN_AROUND = 20_000
_LEFT, _MATCH, _DOCUMENT = 0, 1, 3


class _AroundTheMatch(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Any) -> None:
        super().initStyleOption(option, index)
        cell: Any = option
        if index.column() == _LEFT:
            cell.displayAlignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            cell.textElideMode = Qt.TextElideMode.ElideLeft
        elif index.column() == _MATCH:
            cell.displayAlignment = Qt.AlignmentFlag.AlignCenter
            cell.font.setBold(True)


class ConcordanceTab(QWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self.found: Concordance | None = None
        self._searcher = Worker(self)
        self.search = TextBox(
            _("Search the documents"), hint=_("A term or an abbreviation, in either script")
        )
        self.search.setMaxLength(MAX_TERM_LENGTH)
        self.search.textChanged.connect(lambda _text: self.refresh())
        orders = {
            LineOrder.DOCUMENT: _("In document order"),
            LineOrder.LEFT: _("Sorted by the left"),
            LineOrder.RIGHT: _("Sorted by the right"),
        }
        self.order = DropDown(_("Order"), orders, command=self.refresh)
        self.export = button(_("Export…"), self._export)
        self.count, self.source = label(role="muted"), label(role="muted", wrap=True)
        self.table = RowTable(_("Concordance"))
        self.table.setItemDelegate(_AroundTheMatch(self.table))
        self.table.setItemDelegateForColumn(_DOCUMENT, NameCells(self.table))
        self.table.moved.connect(self._show_place)
        self.search.returnPressed.connect(self.table.setFocus)
        self.place = MarkedText(_("Document"))
        self.empty = EmptyState()
        self._results = holder(column((self.table, 3), self.source, (self.place, 2)))
        self._results.hide()
        bar = row((self.search, 1), self.count, self.order, self.export)
        self.setLayout(column(bar, (self._results, 1), (self.empty, 1)))
        self.setFocusProxy(self.search)

    def refresh(self) -> None:
        project, text, order = self.context.project, self.search.text(), self.order.value
        self._searcher.start(
            lambda _report: Concordance(load_corpus(project), text, order),
            self._present,
            self.context.report_problem,
        )

    def _present(self, found: Concordance) -> None:
        self.found = found
        has_lines, has_counts = len(found) > 0, found.corpus.has_weights
        self._results.setVisible(has_lines)
        self.empty.setHidden(has_lines)
        self.export.setEnabled(has_lines)
        if found.text:
            self.empty.say(_("“{text}” is in no document.").format(text=found.text))
        else:
            self.empty.say(
                _("See how a word is really used"), _("Type it above to list every use in context.")
            )
        summary = _("Lines: {lines:,}. Documents: {documents:,}.")
        self.count.setText(
            summary.format(lines=len(found), documents=found.document_count) if has_lines else ""
        )

        def cells(index: int) -> list[str]:
            line = found[index]
            return [line.left, line.match, line.right, title_of(line.document), f"{line.uses:,}"]

        widths = {_("Left"): 0, _("Match"): min(max(16 * len(found.text) + 28, 72), 300), _("Right"): 0}
        self.table.fill(
            widths | {_("Document"): 240} | ({_("Count"): 80} if has_counts else {}), len(found), cells
        )
        self.table.go_to(0)

    def _show_place(self) -> None:
        if self.found and self.table.row >= 0:
            number, start = self.found.corpus.place(self.found.positions[self.table.row])
            document, first = self.found.corpus.documents[number], max(start - _SHOWN_AROUND, 0)
            self.source.setText(str(Citation(document.name, document.layout.page_at(start))))
            self.place.setPlainText(document.text[first : start + _SHOWN_AROUND])
            self.place.mark([(start - first, start - first + len(self.found.text))])
            self.place.reveal(start - first)

    def _export(self) -> None:
        if self.found:
            self.context.report_saved(save_as(self, self.found.text, table_kinds(), self.found.write).name)
