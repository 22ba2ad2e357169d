"""A line chart."""

import html

import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QWheelEvent
from PySide6.QtWidgets import QFrame

from core.analysis.charts import LineChart
from gui.common.theme import Colours, colours, font

# Shapes tell the series apart where colours cannot.
_SYMBOLS = ("o", "s", "t1", "d", "t", "+")
_MOST_MARKED = 40
# In pixels: what the left axis and the margins take, and what a legend's entry needs beside its text.
_AXIS_WIDTH, _SAMPLE_WIDTH = 90, 48


class Plot(pyqtgraph.PlotWidget):
    def __init__(self, theme: Colours | None = None, pen_scale: float = 1) -> None:
        """Make an empty plot. `pen_scale` thickens its lines for a picture of high resolution."""
        theme = theme or colours()
        super().__init__(background=theme.panel, enableMenu=False)
        self._theme, self._pen_scale = theme, pen_scale
        self.setFixedHeight(250)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plot = self.getPlotItem()
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.showGrid(y=True, alpha=0.15)
        plot.setContentsMargins(0, 6, 14, 0)
        self._legend = pyqtgraph.LegendItem(labelTextColor=self._theme.text, horSpacing=6)
        self._legend.setEnabled(False)
        self._named_lines: dict[str, pyqtgraph.PlotDataItem] = {}
        self.sigDeviceRangeChanged.connect(lambda *_range: self._fit_legend())
        plot.layout.addItem(self._legend, 4, 1, Qt.AlignmentFlag.AlignHCenter)
        for side in ("left", "bottom"):
            axis = plot.getAxis(side)
            axis.setPen(theme.faint, width=pen_scale)
            axis.setTextPen(self._theme.muted)
            axis.setTickFont(font(12))
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)
            axis.enableAutoSIPrefix(False)

    def present(self, chart: LineChart) -> None:
        plot = self.getPlotItem()
        plot.clear()
        self._named_lines.clear()
        self.setAccessibleName(chart.title)
        for side, title in (("bottom", chart.x_title), ("left", chart.y_title)):
            plot.setLabel(side, html.escape(title), color=self._theme.muted)
        for index, (name, points) in enumerate(chart.series.items()):
            colour = self._theme.series[index % len(self._theme.series)]
            style = {"pen": pyqtgraph.mkPen(colour, width=2 * self._pen_scale)}
            if name in chart.guides:
                style = {
                    "pen": pyqtgraph.mkPen(
                        self._theme.faint, width=1.5 * self._pen_scale, style=Qt.PenStyle.DashLine
                    )
                }
            elif len(points) <= _MOST_MARKED:
                symbol = _SYMBOLS[index % len(_SYMBOLS)]
                style |= {"symbol": symbol, "symbolSize": 8, "symbolBrush": colour, "symbolPen": None}
                style["useCache"] = False  # Cached markers are one bitmap, which SVG garbles.
            line = plot.plot([x for x, _y in points], [y for _x, y in points], antialias=True, **style)
            # An interval's two ends share one entry.
            if len(chart.series) > 1 and name not in chart.guides[1:]:
                self._named_lines[name] = line
        self._fit_legend()
        xs = [x for points in chart.series.values() for x, _y in points]
        margin = max((max(xs) - min(xs)) * 0.04, 0.5 if len(set(xs)) > 1 else 1)
        plot.setXRange(min(xs) - margin, max(xs) + margin, padding=0)
        # Counts have no halves.
        plot.getAxis("bottom").setTickSpacing(*((1, 1) if max(xs) - min(xs) < 12 else (None, None)))
        if chart.y_range:
            plot.setYRange(*chart.y_range, padding=0.07)
            plot.getAxis("left").setTickSpacing(*[(chart.y_range[1] - chart.y_range[0]) / 4] * 2)
        else:
            plot.setYRange(
                0, max(y for points in chart.series.values() for _x, y in points) or 1, padding=0.06
            )

    def _fit_legend(self) -> None:
        """Wrap the legend to the plot's width, or it would push the right side out of sight."""
        metrics, room = QFontMetrics(font(12)), max(self.width() - _AXIS_WIDTH, 2 * _SAMPLE_WIDTH)
        widest = max(map(metrics.horizontalAdvance, self._named_lines), default=0) + _SAMPLE_WIDTH
        self._legend.clear()
        self._legend.setColumnCount(max(room // widest, 1))
        for name, line in self._named_lines.items():
            shown = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room - _SAMPLE_WIDTH)
            self._legend.addItem(line, html.escape(shown))
        self.getPlotItem().layout.invalidate()
        self.getPlotItem().setGeometry(self.range)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
