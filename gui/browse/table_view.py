"""The table of Browse."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from core.analysis.error_analysis import ModelAnswers
from core.i18n import _
from db.queries.browse import OwnColumn
from gui.browse.table_model import TermTable
from gui.common.widgets import ROW_HEIGHT, TextBox, prepare_table

# Past this, finding each selected term again after a refresh is not worth the wait.
_MOST_RESELECTED = 200
_WIDEST, _PADDING = 400, 18
_Index = QModelIndex | QPersistentModelIndex


class _TextEditing(QStyledItemDelegate):
    """Edits a cell, and saves nothing while an input method is composing, when it can seem empty."""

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


class _PinnedColumn(QTableView):
    """Lies over the table's left edge while that is scrolled sideways, so the terms stay in sight."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table = table
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        prepare_table(self, _("Full form"))
        self.setProperty("role", "pinned")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAutoScroll(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSelectionModel(table.horizontalHeader().selectionModel())
        self.horizontalHeader().sectionPressed.disconnect()
        self.pressed.connect(lambda _index: table.setFocus())
        self.hide()

    def follow(self) -> None:
        table, width = self._table, self._table.columnWidth(0)
        self.setVisible(table.horizontalScrollBar().value() > 0 and 2 * width < table.viewport().width())
        if not self.isHidden():
            edge, header = table.frameWidth(), table.horizontalHeader().height()
            self.setColumnWidth(0, width)
            self.horizontalHeader().setFixedHeight(header)
            self.setGeometry(edge, edge, width, header + table.viewport().height())
            self.updateGeometries()
            self.verticalScrollBar().setValue(table.verticalScrollBar().value())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._table.wheelEvent(event)


class TermView(QTableView):
    copy_requested = Signal()
    removal_requested = Signal()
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
        self.pinned = _PinnedColumn(self)
        self.pinned.doubleClicked.connect(self.edit)
        self.pinned.horizontalHeader().sectionClicked.connect(self.sort_by)
        for signal in (
            self.horizontalScrollBar().valueChanged,
            self.verticalScrollBar().valueChanged,
            header.sectionResized,
        ):
            signal.connect(lambda *_change: self.pinned.follow())
        self._scrolled = QTimer(self, singleShot=True, interval=150)
        self._scrolled.timeout.connect(self.fit_columns)
        self.verticalScrollBar().valueChanged.connect(lambda _value: self._scrolled.start())
        terms.dataChanged.connect(lambda *_cells: self._scrolled.start())  # Predictions come later.
        self._shown_columns: object = None
        self._fitted: dict[int, int] = {}
        self.show_columns([], None)

    @property
    def sorted_by(self) -> tuple[str | OwnColumn, bool]:
        """The sort key for `Filter`, and whether the order is descending."""
        header = self.horizontalHeader()
        if not 0 <= header.sortIndicatorSection() < len(self.terms.columns):
            return "position", False
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return self.terms.columns[header.sortIndicatorSection()].key, descending

    def sort_by(self, position: int) -> None:
        """Sort by a column, or reverse the order if it is sorted upwards by that column already."""
        again = self.sorted_by == (self.terms.columns[position].key, False)
        order = Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(position, order)

    def show_columns(self, own: list[str], answers: ModelAnswers | None) -> None:
        if (own, answers) == self._shown_columns:
            return
        header, (key, _descending), current = (
            self.horizontalHeader(),
            self.sorted_by,
            self.currentIndex().row(),
        )
        self._shown_columns = own, answers
        self.terms.show_columns(own, answers)
        header.setSortIndicator(self.terms.position_of(key), header.sortIndicatorOrder())
        for position, column in enumerate(self.terms.columns):
            self._fitted[position] = max(column.width, min(header.sectionSizeHint(position), _WIDEST))
            self.setColumnWidth(position, self._fitted[position])
        self.setCurrentIndex(self.terms.index(current, 0))

    def fit_columns(self) -> None:
        """Widen columns to the rows on screen. One that the user has dragged stays as it is."""
        first = max(self.rowAt(0), 0)
        rows = range(first, min(first + self.viewport().height() // ROW_HEIGHT + 2, self.terms.rowCount()))
        for position in range(len(self.terms.columns)):
            if self.columnWidth(position) == self._fitted[position]:
                texts = (self.terms.data(self.terms.index(each, position)) or "" for each in rows)
                needed = max((self.fontMetrics().horizontalAdvance(text[:80]) for text in texts), default=0)
                self._fitted[position] = max(self._fitted[position], min(needed + _PADDING, _WIDEST))
                self.setColumnWidth(position, self._fitted[position])

    def scrollTo(
        self, index: _Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        bar = self.horizontalScrollBar()
        before = bar.value()
        super().scrollTo(index, hint)
        if index.column() == 0 and not self.editing and 2 * self.columnWidth(0) < self.viewport().width():
            bar.setValue(before)  # It is pinned, and so in sight already.
        elif index.column() > 0 and not self.pinned.isHidden():
            bar.setValue(
                bar.value() - max(self.pinned.width() - self.columnViewportPosition(index.column()), 0)
            )

    def edit(self, index: _Index, *trigger_and_event: Any) -> Any:
        started = super().edit(index, *trigger_and_event)
        if self.editing and index.column() == 0:
            self.horizontalScrollBar().setValue(0)
        return started

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.pinned.follow()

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
        self.fit_columns()
        self.viewport().update()
        self.pinned.viewport().update()
        self.moved.emit()

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        elif event.key() == Qt.Key.Key_Delete:
            self.removal_requested.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Turn off Qt's type-to-find, which would fetch every row."""
