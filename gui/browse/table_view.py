"""The table of Browse."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from core.i18n import _
from gui.browse.table_model import TermTable
from gui.common.widgets import TextBox, prepare_table

# Past this, finding each selected term again after a refresh is not worth the wait.
_MOST_RESELECTED = 200
_Index = QModelIndex | QPersistentModelIndex


class _TextEditing(QStyledItemDelegate):
    """While an input method is composing, it has replaced the selected text, and the cell seems empty."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: _Index) -> QWidget:
        editor = TextBox(_("Edit the cell"))
        editor.setParent(parent)
        return editor

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(editor, TextBox) and editor.is_composing:
            return False
        return super().eventFilter(editor, event)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: _Index) -> None:
        if isinstance(editor, TextBox) and not editor.is_composing:
            model.setData(index, editor.text())


class TermView(QTableView):
    copy_requested = Signal()
    moved = Signal()

    def __init__(self, terms: TermTable) -> None:
        super().__init__()
        self.terms = terms
        self.setModel(terms)
        self.setItemDelegate(_TextEditing(self))
        prepare_table(self, _("Terms"))
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # The header would otherwise ask a million rows whether they are selected.
        header.setSelectionModel(QItemSelectionModel(terms, self))
        for position, column in enumerate(terms.columns):
            self.setColumnWidth(position, column.width)

    @property
    def editing(self) -> bool:
        return self.state() == self.State.EditingState

    def selected_ids(self) -> list[int]:
        ranges = sorted((each.top(), each.bottom()) for each in self.selectionModel().selection())  # type: ignore[attr-defined]
        return list(
            dict.fromkeys(each for top, bottom in ranges for each in self.terms.term_ids[top : bottom + 1])
        )

    def show_terms(self, term_ids: Sequence[int], keep_place: bool) -> None:
        current, scroll, selected = self.currentIndex(), self.verticalScrollBar().value(), self.selected_ids()
        place, position = max(current.row(), 0), max(current.column(), 0)
        if term_ids != self.terms.term_ids:
            self.terms.show_terms(term_ids)
            wanted = set(selected) if keep_place and len(selected) <= _MOST_RESELECTED else set()
            rows = [index for index, each in enumerate(term_ids) if each in wanted] if wanted else []
            if term_ids:
                first = rows[0] if rows else min(place, len(term_ids) - 1) if keep_place else 0
                self.setCurrentIndex(self.terms.index(first, position))
            for index in rows:
                line = QItemSelection(
                    self.terms.index(index, 0), self.terms.index(index, len(self.terms.columns) - 1)
                )
                self.selectionModel().select(line, QItemSelectionModel.SelectionFlag.Select)
            self.updateGeometries()
            self.verticalScrollBar().setValue(scroll if keep_place else 0)
        else:
            self.terms.show_terms(term_ids)
        self.viewport().update()
        self.moved.emit()

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's type-to-find would fetch every row."""
