"""A table that asks for a row's cells only when the row is on screen."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from gui.common.widgets import prepare_table, tooltip

Cells = Callable[[int], Sequence[str]]
_TOP = QModelIndex()
# It begins most laws' titles, and so tells none from another.
_COUNTRY = re.compile("中[华華]人民共和[国國]")
_CELL_PADDING = 20


class NameCells(QStyledItemDelegate):
    """Shortens a name that does not fit so that both its ends still show."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Any) -> None:
        super().initStyleOption(option, index)
        cell: Any = option
        cell.textElideMode = Qt.TextElideMode.ElideMiddle
        if cell.fontMetrics.horizontalAdvance(cell.text) > cell.rect.width() - _CELL_PADDING:
            cell.text = _COUNTRY.sub("…", cell.text)


class _Rows(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.header: Sequence[str] = ()
        self.count = 0
        self.cells: Cells = lambda _row: ()

    def rowCount(self, parent: Any = _TOP) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Any = _TOP) -> int:
        return 0 if parent.isValid() else len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.header[section] if is_title else None

    def data(self, index: Any, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cells(index.row())[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole and len(text := self.cells(index.row())[index.column()]) > 12:
            return tooltip(text)
        return None


class RowTable(QTableView):
    moved = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows = _Rows(self)
        self.setModel(self.rows)
        prepare_table(self, name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.horizontalHeader().setStretchLastSection(False)
        self.selectionModel().currentRowChanged.connect(lambda *_indexes: self.moved.emit())

    def fill(self, widths: dict[str, int], count: int, cells: Cells) -> None:
        """Show the rows. `widths` is by column title, and columns of width 0 share the room left."""
        self.rows.beginResetModel()
        self.rows.header, self.rows.count, self.rows.cells = list(widths), count, lru_cache(200)(cells)
        self.rows.endResetModel()
        for column, width in enumerate(widths.values()):
            mode = QHeaderView.ResizeMode.Interactive if width else QHeaderView.ResizeMode.Stretch
            self.horizontalHeader().setSectionResizeMode(column, mode)
            if width:
                self.setColumnWidth(column, width)

    @property
    def row(self) -> int:
        return self.currentIndex().row()

    @property
    def selected_rows(self) -> list[int]:
        ranges = self.selectionModel().selection()
        return sorted({row for each in ranges.toList() for row in range(each.top(), each.bottom() + 1)})

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> Any:
        """Take Home and End to the first and the last row. Qt would move along the row."""
        ends = {self.CursorAction.MoveHome: 0, self.CursorAction.MoveEnd: self.rows.count - 1}
        return self.rows.index(ends[action], 0) if action in ends else super().moveCursor(action, modifiers)

    def go_to(self, row: int) -> None:
        """Make this the current row, and the only one selected."""
        flags = QItemSelectionModel.SelectionFlag
        index = self.rows.index(max(min(row, self.rows.count - 1), 0), 0)
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
