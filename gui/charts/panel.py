"""A chart with its title, its note and a way to save it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QWidget

from core.analysis.charts import Chart, TableChart
from core.files import replacing
from core.formats.writing.spreadsheet import write_sheet
from core.i18n import _
from gui.charts.drawing import Drawing
from gui.charts.table import FigureTable
from gui.common.dialogs import choose_target
from gui.common.layouts import column, row
from gui.common.widgets import button, label, show_text

if TYPE_CHECKING:
    from gui.charts.plot import Plot

_FIRST_ROWS, _MORE_ROWS = 10, 50
_TWO_COLUMNS_FROM = 960


class ChartPanel(QFrame):
    opened = Signal(str, object)
    presented = Signal()

    def __init__(self, *controls: QWidget, hides_if_empty: bool = False) -> None:
        super().__init__()
        self._hides_if_empty = hides_if_empty
        if hides_if_empty:
            self.hide()
        self.setProperty("role", "panel")
        self.chart: Chart = TableChart("", "", [], [])
        self._most_rows = _FIRST_ROWS
        self._title, self._note = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self._nothing = label(_("Nothing to show yet."), "muted", centred=True)
        self._nothing.setMinimumHeight(60)
        self.table = FigureTable()
        self.table.opened.connect(lambda name, ids: self.opened.emit(f"{self.chart.title} · {name}", ids))
        self._plot: Plot | None = None
        self._save = button(_("Save…"), self._offer_saving, "link")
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
    def is_wanted(self) -> bool:
        return self.chart.has_data or not self._hides_if_empty

    def present(self, chart: Chart) -> None:
        self.chart = chart
        self._title.setText(chart.title)
        show_text(self._note, chart.note)
        has_data = chart.has_data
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
        if self._hides_if_empty:
            self.setVisible(has_data)
        self.presented.emit()

    def _show_more(self) -> None:
        self._most_rows += _MORE_ROWS
        self.present(self.chart)

    def _offer_saving(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("With its title and note…"), partial(self._choose_and_save, True))
        menu.addAction(_("Without them, for a paper…"), partial(self._choose_and_save, False))
        menu.setActiveAction(menu.actions()[0])
        menu.popup(self._save.mapToGlobal(self._save.rect().bottomLeft()))

    def _choose_and_save(self, captioned: bool) -> None:
        kinds = {
            _("PNG picture, 300 dpi"): ".png",
            "PDF": ".pdf",
            _("SVG picture"): ".svg",
            _("Data as CSV"): ".csv",
        }
        self.save(choose_target(self, _("Save the chart"), self.chart.title, kinds), captioned)

    def save(self, path: Path, captioned: bool = True) -> None:
        """Write the chart in the format that the path's suffix names."""
        suffix = path.suffix.lower()
        if suffix == ".csv":
            write_sheet(path, "csv", self.chart.data())
            return
        drawing = Drawing(self.chart, captioned=captioned)
        picture = {".pdf": drawing.pdf, ".svg": drawing.svg, ".png": drawing.png}[suffix]()
        with replacing(path) as temporary:
            temporary.write_bytes(picture)


class ChartGrid(QWidget):
    """Panels in two columns, or in one where the window is narrow."""

    def __init__(self, panels: Sequence[ChartPanel]) -> None:
        super().__init__()
        self._panels = panels
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(12)
        self._arranged: object = None
        # Charts of two groups need the whole width.
        self.is_wide = False
        for each in panels:
            self._grid.addWidget(each)
            each.presented.connect(self._arrange)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Place the panels that have something to show, with no gaps for the others."""
        columns = 2 if self.width() >= _TWO_COLUMNS_FROM and not self.is_wide else 1
        shown = [each for each in self._panels if each.is_wanted]
        if (columns, shown) != self._arranged:
            self._arranged = columns, shown
            for index, each in enumerate(shown):
                is_alone = index == len(shown) - 1 and index % columns == 0
                self._grid.addWidget(each, *divmod(index, columns), 1, columns if is_alone else 1)
            for position in range(2):
                self._grid.setColumnStretch(position, int(position < columns))
