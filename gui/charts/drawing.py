"""Drawing a chart as a figure for a paper, in the light theme and with no controls."""

import re

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from core.analysis.charts import Chart, LineChart, TableChart
from core.i18n import _, run_on
from gui.charts.table import bar_columns, is_numeric, paint_bar
from gui.common.theme import LIGHT, families_for_any_machine, font

# Lengths are in pixels, of which an inch has 96.
_PIXELS_AN_INCH, _PNG_DPI, _METRES_AN_INCH = 96, 300, 0.0254
_LEAST_WIDTH, _MARGIN, _GAP, _PLOT_HEIGHT = 600, 16, 8, 320
_ROW_HEIGHT, _PADDING, _BAR_WIDTH, _WIDEST_TEXT = 26, 8, 130, 380
# At 300 dpi, a longer table would take hundreds of megabytes to draw.
MOST_ROWS = 200
_WRAPPED = int(Qt.TextFlag.TextWordWrap) | int(Qt.AlignmentFlag.AlignVCenter)


def _text_height(text: str, face: QFont, width: int) -> int:
    return QFontMetrics(face).boundingRect(QRect(0, 0, width, 0), _WRAPPED, text).height() if text else 0


class _Table:
    def __init__(self, chart: TableChart, most_rows: int) -> None:
        self._chart, self._rows = chart, chart.rows[:most_rows]
        self._texts = [chart.header, *([figure.text for figure in row] for row in self._rows)]
        metrics, bars = QFontMetrics(font(13, bold=True)), bar_columns(self._rows)
        self._widths = [
            min(max(map(metrics.horizontalAdvance, texts)), _WIDEST_TEXT)
            + 3 * _PADDING
            + _BAR_WIDTH * (at in bars)
            for at, texts in enumerate(zip(*self._texts, strict=True))
        ]
        self._widths[bars[0] if bars else 0] += max(_LEAST_WIDTH - sum(self._widths), 0)
        self._heights = [
            max(
                _ROW_HEIGHT,
                *(
                    _text_height(text, font(13), width - 2 * _PADDING) + 6
                    for text, width in zip(texts, self._widths, strict=True)
                ),
            )
            for texts in self._texts
        ]
        self.size = QSize(sum(self._widths), sum(self._heights))

    def paint(self, painter: QPainter) -> None:
        numeric = [is_numeric(self._rows, at) for at in range(len(self._widths))]
        top = 0
        painter.setPen(QColor(LIGHT.text))
        for index, (texts, height) in enumerate(zip(self._texts, self._heights, strict=True)):
            painter.setFont(font(13, bold=not index))
            for at, text in enumerate(texts):
                cell = QRectF(sum(self._widths[:at]), top, self._widths[at], height)
                side = Qt.AlignmentFlag.AlignRight if numeric[at] else Qt.AlignmentFlag.AlignLeft
                painter.drawText(cell.adjusted(_PADDING, 0, -_PADDING, 0), _WRAPPED | int(side), text)
                if index:
                    paint_bar(painter, cell, self._rows[index - 1][at], LIGHT)
            top += height
        for rule in (0, self._heights[0], top):
            painter.drawLine(QLineF(0, rule, self.size.width(), rule))


class _Lines:
    size = QSize(_LEAST_WIDTH, _PLOT_HEIGHT)

    def __init__(self, chart: LineChart) -> None:
        self._chart = chart

    def paint(self, painter: QPainter) -> None:
        from gui.charts.plot import Plot

        plot = Plot(LIGHT, painter.device().devicePixelRatioF())
        plot.setFixedSize(self.size)
        plot.present(self._chart)
        # Only showing it lays its axes out.
        plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        plot.show()
        plot.getPlotItem().layout.activate()
        plot.scene().prepareForPaint()
        plot.scene().render(painter, QRectF(plot.rect()), plot.sceneRect())
        plot.close()
        plot.deleteLater()


class Drawing:
    """A chart laid out for saving as PNG, PDF or SVG."""

    def __init__(self, chart: Chart, most_rows: int = MOST_ROWS, captioned: bool = True) -> None:
        """Lay out a chart.

        Unless `captioned`, it has no title or note, but still says if rows are left out.
        """
        self._title = chart.title
        title, note = (chart.title, chart.note) if captioned else ("", "")
        self._body = _Table(chart, most_rows) if isinstance(chart, TableChart) else _Lines(chart)
        if isinstance(chart, TableChart) and len(chart.rows) > most_rows:
            cut = _("The first {shown:,} of {total:,} rows.").format(shown=most_rows, total=len(chart.rows))
            note = run_on(*filter(None, (note, cut)))
        width = self._body.size.width()
        self._headings = [
            (text, face, colour, _text_height(text, face, width))
            for text, face, colour in (
                (title, font(16, bold=True), LIGHT.text),
                (note, font(12), LIGHT.muted),
            )
            if text
        ]
        height = sum(height + _GAP for *_heading, height in self._headings) + self._body.size.height()
        self.size = QSize(width + 2 * _MARGIN, height + 2 * _MARGIN)

    def _paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRect(0, 0, self.size.width(), self.size.height()), QColor(LIGHT.panel))
        painter.translate(_MARGIN, _MARGIN)
        for text, face, colour, height in self._headings:
            painter.setFont(face)
            painter.setPen(QColor(colour))
            painter.drawText(QRectF(0, 0, self._body.size.width(), height), _WRAPPED, text)
            painter.translate(0, height + _GAP)
        self._body.paint(painter)

    def png(self) -> bytes:
        scale = _PNG_DPI / _PIXELS_AN_INCH
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.fill(QColor(LIGHT.panel))
        image.setDevicePixelRatio(scale)
        with QPainter(image) as painter:
            self._paint(painter)
        image.setDotsPerMeterX(round(_PNG_DPI / _METRES_AN_INCH))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        buffer = _buffer()
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def pdf(self) -> bytes:
        buffer = _buffer()
        writer = QPdfWriter(buffer)
        writer.setTitle(self._title)
        writer.setResolution(_PIXELS_AN_INCH)
        inches = QSizeF(self.size.width() / _PIXELS_AN_INCH, self.size.height() / _PIXELS_AN_INCH)
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            self._paint(painter)
        return bytes(buffer.data().data())

    def svg(self) -> bytes:
        buffer, generator = _buffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(_PIXELS_AN_INCH)
        generator.setSize(self.size)
        generator.setViewBox(QRect(0, 0, self.size.width(), self.size.height()))
        with QPainter(generator) as painter:
            self._paint(painter)
        # Qt names one font, which the reader's machine may lack.
        families = f'font-family="{families_for_any_machine()}"'.encode()
        return re.sub(rb'font-family="[^"<>]*"', families, bytes(buffer.data().data()))


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
