"""Buttons that show their key. They never take the focus, so the keys keep working after a click."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from gui.common.theme import colours, font
from gui.common.widgets import Command, tooltip

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class KeyButton(QAbstractButton):
    """A key cap with a caption. Without a command it is only a hint."""

    def __init__(self, key: str, caption: str, command: Command | None = None) -> None:
        super().__init__()
        self.key, self.caption, self._least_width = key, caption, 0
        self.setAccessibleName(f"{caption} ({key})")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._cap_width = max(22, QFontMetrics(font(12, bold=True)).horizontalAdvance(key) + 12)
        if command:
            self.setAttribute(Qt.WidgetAttribute.WA_Hover)
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(lambda: command())

    def recaption(self, caption: str) -> None:
        """Change the caption. The button never shrinks, so that its neighbours stay put."""
        if caption != self.caption:
            self._least_width, self.caption = self.sizeHint().width(), caption
            self.setAccessibleName(f"{caption} ({self.key})")
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        width = self._cap_width + QFontMetrics(font(13)).horizontalAdvance(self.caption) + 20
        return QSize(max(width, self._least_width), 28)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.isChecked() or (self.underMouse() and self.testAttribute(Qt.WidgetAttribute.WA_Hover)):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.accent_soft if self.isChecked() else theme.sunken))
                painter.drawRoundedRect(self.rect(), 6, 6)
            cap = QRectF(5.5, self.height() // 2 - 10.5, self._cap_width, 21)
            painter.setPen(QColor(theme.outline))
            painter.setBrush(QColor(theme.panel))
            painter.drawRoundedRect(cap, 4, 4)
            painter.setPen(QColor(theme.text))
            painter.setFont(font(12, bold=True))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self.key)
            self.paint_caption(painter, QRectF(self.rect()).adjusted(cap.right() + 6, 0, -4, 0))

    def paint_caption(self, painter: QPainter, area: QRectF) -> None:
        painter.setPen(QColor(colours().muted))
        painter.setFont(font(13))
        painter.drawText(area, LEFT, self.caption)


class AnswerButton(KeyButton):
    """A wide button for an answer. It is highlighted while it is checked."""

    def __init__(self, key: str, command: Command) -> None:
        super().__init__(key, "", command)
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def nextCheckState(self) -> None:
        """Leave the button as it is on a click: its owner checks it."""


class RecentButton(AnswerButton):
    """A decision that was just made: its term and answer, or else what is wrong with the answer."""

    term = warning = ""

    def sizeHint(self) -> QSize:
        return QSize(90, 28)

    def present(self, term: str, answer: str, warning: str) -> None:
        self.term, self.caption, self.warning = term, answer, warning
        description = f"{term} → {answer}\n{warning}".strip()
        self.setAccessibleName(f"{description} ({self.key})")
        self.setToolTip(tooltip(description))
        self.update()

    def paint_caption(self, painter: QPainter, area: QRectF) -> None:
        theme = colours()
        for text, colour, is_answer in (
            (self.caption, theme.text, True),
            (self.warning or self.term, theme.null if self.warning else theme.muted, False),
        ):
            painter.setFont(font(14 if is_answer else 13, bold=is_answer))
            painter.setPen(QColor(colour))
            fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
            painter.drawText(area, LEFT, fitting)
            area.adjust(painter.fontMetrics().horizontalAdvance(fitting) + 8, 0, 0, 0)
