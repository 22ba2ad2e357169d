"""Text that fits itself to its place, instead of asking a layout for room."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from gui.common.theme import colours, font
from gui.common.widgets import tooltip

_SMALLEST = 12
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class FittedText(QLabel):
    """Centred text that shrinks until it fits. If it still does not, it is cut short, and has a tooltip."""

    def __init__(self, parent: QWidget, pixels: int, ink: str, bold: bool = False, ground: str = "") -> None:
        """Make the label. `ink` and `ground` name colours of the theme."""
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self._pixels, self._ink, self._bold, self.ground = pixels, ink, bold, ground

    def paintEvent(self, event: QPaintEvent) -> None:
        area, text = self.rect().adjusted(6, 0, -6, 0), self.text()
        sizes = range(min(self._pixels, int(area.height() / 1.4)), _SMALLEST - 1, -1)
        size = next((each for each in sizes if self._fits(area, each)), None)
        self.setToolTip("" if size else tooltip(text))
        with QPainter(self) as painter:
            if self.ground:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(getattr(colours(), self.ground)))
                painter.drawRoundedRect(self.rect(), 6, 6)
            painter.setFont(font(size or _SMALLEST, self._bold))
            if not size:
                metrics = painter.fontMetrics()
                # Wrapping between words leaves some of each line unused.
                room = max(area.width(), int(0.85 * area.width() * (area.height() // metrics.height())))
                text = metrics.elidedText(" · ".join(text.splitlines()), Qt.TextElideMode.ElideRight, room)
            painter.setPen(QColor(getattr(colours(), self._ink)))
            painter.drawText(area, _WRAPPED, text)

    def _fits(self, area: QRect, pixels: int) -> bool:
        needed = QFontMetrics(font(pixels, self._bold)).boundingRect(area, _WRAPPED, self.text())
        return needed.width() <= area.width() and needed.height() <= area.height()
