"""A chart with its title, its note and a way to save it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QPoint, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from core.analysis.charts import Chart, TableChart
from core.files import replacing
from core.formats.writing.spreadsheet import write_sheet
from core.i18n import _
from gui.charts.table import FigureTable
from gui.common.dialogs import choose_target
from gui.common.layouts import column, row
from gui.common.theme import families_for_any_machine
from gui.common.widgets import button, label, show_text

if TYPE_CHECKING:
    from gui.charts.plot import Plot

_FIRST_ROWS, _MORE_ROWS = 10, 50
_TWO_COLUMNS_FROM = 960


class ChartPanel(QFrame):
    opened = Signal(str, object)

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.chart: Chart = TableChart("", "", [], [])
        self._most_rows = _FIRST_ROWS
        self._title, self._note = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self._nothing = label(_("Nothing to show yet."), "muted", centred=True)
        self._nothing.setMinimumHeight(60)
        self.table = FigureTable()
        self.table.opened.connect(lambda name, ids: self.opened.emit(f"{self.chart.title} · {name}", ids))
        self._plot: Plot | None = None
        self._save = button(_("Save…"), self._choose_and_save, "link")
        self._more = button("", self._show_more, "link")
        self._body = column(self.table, self._nothing, spacing=0)
        controls_row = [row(*controls, None)] if controls else []
        heading = row((self._title, 1), self._save)
        self.setLayout(
            column(
                heading,
                self._note,
                *controls_row,
                self._body,
                row(self._more, None),
                None,
                spacing=6,
                margin=14,
            )
        )

    @property
    def has_data(self) -> bool:
        return len(self.chart.data()) > 1

    def present(self, chart: Chart) -> None:
        self.chart = chart
        self._title.setText(chart.title)
        show_text(self._note, chart.note)
        has_data = self.has_data
        self._nothing.setHidden(has_data)
        self._save.setEnabled(has_data)
        self._save.setAccessibleName(_("Save the chart “{title}”").format(title=chart.title))
        self.table.setVisible(has_data and isinstance(chart, TableChart))
        hidden_rows = len(chart.rows) - self._most_rows if isinstance(chart, TableChart) else 0
        self._more.setVisible(hidden_rows > 0)
        self._more.setText(_("Show more ({count:,} left)").format(count=hidden_rows))
        if isinstance(chart, TableChart):
            self.table.present(chart, self._most_rows)
        elif has_data:
            if self._plot is None:
                from gui.charts.plot import Plot

                self._plot = Plot()
                self._body.addWidget(self._plot)
            self._plot.present(chart)
        if self._plot:
            self._plot.setVisible(has_data and not isinstance(chart, TableChart))

    def _show_more(self) -> None:
        self._most_rows += _MORE_ROWS
        self.present(self.chart)

    def _choose_and_save(self) -> None:
        kinds = {_("PNG picture"): ".png", _("SVG picture"): ".svg", _("Data as CSV"): ".csv"}
        self.save(choose_target(self, _("Save the chart"), self.chart.title, kinds))

    def save(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix == ".csv":
            write_sheet(path, "csv", self.chart.data())
            return
        picture = self.picture(suffix == ".svg")
        with replacing(path) as temporary:
            temporary.write_bytes(picture)

    def picture(self, as_svg: bool = True) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self.table.clearSelection()
        policy = self._save.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._save.setSizePolicy(policy)
        self._save.hide()
        if as_svg:
            generator = QSvgGenerator()
            generator.setOutputDevice(buffer)
            generator.setViewBox(self.rect())
            generator.setResolution(self.logicalDpiX())
            generator.setSize(self.size())
            with QPainter(generator) as painter:
                self.render(painter, QPoint())
        else:
            self.grab().save(buffer, "PNG")
        self._save.show()
        data = bytes(buffer.data().data())
        # Qt names one font, which the reader's machine may lack.
        families = families_for_any_machine()
        return re.sub(rb'font-family="[^"]*"', f'font-family="{families}"'.encode(), data) if as_svg else data


class ChartGrid(QWidget):
    """Panels in two columns, or in one where the window is narrow."""

    def __init__(self, panels: Sequence[QWidget]) -> None:
        super().__init__()
        self._panels = panels
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(12)
        self._columns = 0
        self._arrange(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(2 if self.width() >= _TWO_COLUMNS_FROM else 1)

    def _arrange(self, columns: int) -> None:
        if columns != self._columns:
            self._columns = columns
            for index, each in enumerate(self._panels):
                self._grid.addWidget(each, *divmod(index, columns))
            for position in range(2):
                self._grid.setColumnStretch(position, int(position < columns))
