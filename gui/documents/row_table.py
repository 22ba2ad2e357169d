"""A table that asks for a row's cells only when the row is on screen."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from gui.common.widgets import prepare_table, tooltip

Cells = Callable[[int], Sequence[str]]
_TOP = QModelIndex()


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
        """`widths` is by column title; columns of width 0 share the room that is left."""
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

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self.rows.index(max(min(row, self.rows.count - 1), 0), 0))
