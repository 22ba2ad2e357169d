"""A table of figures and bars. It is as tall as its rows, so that the page scrolls and not the table."""

from PySide6.QtCore import QLineF, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from core.analysis.charts import Figure, TableChart
from gui.common.theme import Colours, colours
from gui.common.widgets import ENTER_KEYS, ROW_HEIGHT, TextTable

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_NUMBER_WIDTH = 56


def paint_bar(painter: QPainter, cell: QRectF, figure: Figure, theme: Colours) -> None:
    if not figure.as_bar or not isinstance(figure.value, float):
        return
    track = QRectF(cell.left() + 4, cell.center().y() - 6, cell.width() - _NUMBER_WIDTH - 10, 12)
    painter.fillRect(track, QColor(theme.sunken))
    colour = QColor(theme.null if figure.is_second_group else theme.accent)
    painter.fillRect(track.adjusted(0, 0, track.width() * (figure.value / 100 - 1), 0), colour)
    if figure.interval:
        low, high = (track.left() + track.width() * end / 100 for end in figure.interval)
        painter.save()
        painter.setPen(QPen(QColor(theme.text), 1.5))
        painter.drawLine(QLineF(low, cell.center().y(), high, cell.center().y()))
        for end in (low, high):
            painter.drawLine(QLineF(end, track.top() - 2, end, track.bottom() + 2))
        painter.restore()


def bar_columns(rows: list[list[Figure]]) -> list[int]:
    return [at for at, figures in enumerate(zip(*rows, strict=True)) if any(each.as_bar for each in figures)]


def is_numeric(rows: list[list[Figure]], position: int) -> bool:
    """Say whether a column holds figures. Text to the right of a bar, such as an interval, counts as one."""
    bars = bar_columns(rows)
    return bool(bars and position > bars[0]) or not all(isinstance(row[position].value, str) for row in rows)


class _Bars(QStyledItemDelegate):
    def __init__(self, table: "FigureTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        figure = self._table.rows[index.row()][index.column()]
        paint_bar(painter, QRectF(self._table.visualRect(index)), figure, colours())


class FigureTable(TextTable):
    # The row's name, and its terms.
    opened = Signal(str, object)

    def __init__(self) -> None:
        self.rows: list[list[Figure]] = []
        # These columns share the width that the others leave.
        self._stretched: list[int] = []
        self._least_width = 0
        super().__init__("")
        self.setProperty("role", "flat")
        self.setItemDelegate(_Bars(self))
        self.setMouseTracking(True)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        self.cellClicked.connect(self._open)

    def present(self, chart: TableChart, most_rows: int) -> None:
        self.rows, self._stretched = chart.rows[:most_rows], []
        self.setAccessibleName(chart.title)
        self.horizontalHeader().setStretchLastSection(False)
        self.fill(chart.header, [[figure.text for figure in row] for row in self.rows])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        bars = bar_columns(self.rows)
        texts = [
            at for at, figure in enumerate(self.rows[0] if self.rows else ()) if isinstance(figure.value, str)
        ]
        self._stretched = bars or [max(texts, default=0)]
        self._least_width = 150 if bars else min(self.columnWidth(self._stretched[0]), 200)
        for position in range(len(chart.header)):
            figures = [row[position] for row in self.rows]
            numeric = is_numeric(self.rows, position)
            if numeric and (title := self.horizontalHeaderItem(position)):
                title.setTextAlignment(_RIGHT)
            for index, figure in enumerate(figures):
                if numeric:
                    self.cell(index, position).setTextAlignment(_RIGHT)
                if figure.term_ids and not figure.as_bar:
                    self.cell(index, position).setForeground(QColor(colours().accent))
        self.updateGeometries()
        self._fit_height()

    def updateGeometries(self) -> None:
        if self.rows and self._stretched:
            others = self.horizontalHeader().length() - sum(map(self.columnWidth, self._stretched))
            width = max(self._least_width, (self.viewport().width() - others) // len(self._stretched))
            for position in self._stretched:
                self.setColumnWidth(position, width)
        super().updateGeometries()

    def _fit_height(self) -> None:
        scrollbar = self.horizontalScrollBar()
        extra = scrollbar.sizeHint().height() if scrollbar.maximum() else 0
        self.setFixedHeight(
            self.horizontalHeader().sizeHint().height() + ROW_HEIGHT * len(self.rows) + extra + 2
        )

    def _open(self, index: int, position: int) -> None:
        row = self.rows[index]
        figure = next((each for each in row[position:] if not isinstance(each.value, str)), row[position])
        if term_ids := figure.term_ids:
            self.opened.emit(row[0].text, term_ids)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Space) and self.currentRow() >= 0:
            self._open(self.currentRow(), self.currentColumn())
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        opens = index.isValid() and any(figure.term_ids for figure in self.rows[index.row()])
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if opens else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.clearSelection()
        super().focusOutEvent(event)
