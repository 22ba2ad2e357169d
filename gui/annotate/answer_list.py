"""The known answers and the candidates under a card, each with the key that saves it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.formats.answers import show_answers
from core.i18n import _
from gui.common.keycaps import LEFT, RIGHT, AnswerButton
from gui.common.theme import colours, font
from gui.common.widgets import tooltip
from gui.project.card import KNOWN_LISTED, LISTED, Card, Listed

_TALLEST_ROW, _LOWEST_ROW, _BAR, _PERCENT = 34, 25, 90, 44


class ListedButton(AnswerButton):
    """One listed answer, with its source if it is known, its uses, its probability, and a mark for AI."""

    source = ""
    probability: float | None = None
    count: int | None = None
    given_by: tuple[str, ...] = ()

    def __init__(self, press: Callable[[str], object]) -> None:
        super().__init__("", lambda: press(self.key))

    def present(self, listed: Listed, card: Card, count: int | None) -> None:
        self.key, answer, self.source, self.probability = listed
        self.caption = show_answers((answer,))
        self.count = count
        self.given_by = tuple(each.source for each in card.opinions_for(answer))
        known = _("Known answer: {answer} ({source})").format(answer=self.caption, source=self.source)
        lines = [known if self.source else self.caption]
        lines += [_("{name} gave this answer.").format(name=name) for name in self.given_by]
        if self.count is not None:
            lines.append(_("Uses in your documents: {count:,}").format(count=self.count))
        self.setAccessibleName(f"{lines[0]} {self._percentage} ({self.key})")
        self.setAccessibleDescription("\n".join(lines[1:]))
        self.setToolTip(tooltip("\n".join(lines)))
        self.setChecked(answer in card.answers)
        self.update()

    @property
    def _percentage(self) -> str:
        if self.probability is None:
            return ""
        return f"{self.probability:.0%}" if round(100 * self.probability) else "<1%"

    def paint_caption(self, painter: QPainter, area: QRectF) -> None:
        """Paint the details from the right, and give the answer the room that is left."""
        theme, is_wide = colours(), area.width() > 420
        painter.setFont(font(13))
        painter.setPen(QColor(theme.muted))
        painter.drawText(area.adjusted(0, 0, -4, 0), RIGHT, self._percentage)
        area.adjust(6, 0, -_PERCENT, 0)
        if is_wide:
            self._paint_bar(painter, QRectF(area.right() - _BAR, area.center().y() - 2.5, _BAR, 5))
            area.adjust(0, 0, -_BAR - 12, 0)
        if self.count is not None:
            self._paint_detail(painter, area, f"×{self.count:,}", theme.accent if self.count else theme.muted)
        if self.given_by:
            self._paint_badge(painter, area)
        if self.source:
            self._paint_detail(painter, area, self.source, theme.accent)
        painter.setFont(font(17 if is_wide else 15, bold=bool(self.source)))
        painter.setPen(QColor(theme.text))
        elided = painter.fontMetrics().elidedText(
            self.caption, Qt.TextElideMode.ElideMiddle, int(area.width())
        )
        painter.drawText(area, LEFT, elided)

    def _paint_bar(self, painter: QPainter, bar: QRectF) -> None:
        if self.probability is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, share in ((colours().border, 1.0), (colours().accent, self.probability)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(bar.adjusted(0, 0, (share - 1) * bar.width(), 0), 2.5, 2.5)

    @staticmethod
    def _paint_detail(painter: QPainter, area: QRectF, text: str, colour: str) -> None:
        """Write at the right of the area, and take that room off it."""
        metrics = painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(area.width() / 2))
        painter.setPen(QColor(colour))
        painter.drawText(area, RIGHT, text)
        area.adjust(0, 0, -metrics.horizontalAdvance(text) - 10, 0)

    @staticmethod
    def _paint_badge(painter: QPainter, area: QRectF) -> None:
        """Mark a language model's answer at the right of the area, and take that room off it."""
        badge = QRectF(area.right() - 22, area.center().y() - 8, 22, 16)
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().accent))
        painter.drawRoundedRect(badge, 4, 4)
        painter.setPen(QColor(colours().on_accent))
        painter.setFont(font(11, bold=True))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, "AI")
        painter.restore()
        area.adjust(0, 0, -badge.width() - 10, 0)


class AnswerList(QWidget):
    """Lists a card's answers from the top, in more than one column if it is too low for them."""

    def __init__(self, parent: QWidget, press: Callable[[str], object]) -> None:
        super().__init__(parent)
        self._buttons = [ListedButton(press) for _index in range(KNOWN_LISTED + LISTED)]
        for each in self._buttons:
            each.setParent(self)
        self.shown: list[ListedButton] = []

    def present(self, card: Card) -> None:
        listing = card.listing
        self.shown = self._buttons[: len(listing)]
        counts = [card.evidence.count(answer) if card.evidence else None for _key, answer, *_rest in listing]
        for button, listed, count in zip(self.shown, listing, counts, strict=True):
            # A count of 0 says something only beside an answer that the documents do use.
            button.present(listed, card, count if any(counts) else None)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        count = max(len(self.shown), 1)
        columns = -(-count // max(self.height() // _LOWEST_ROW, 1))
        rows = -(-count // columns)
        width, height = self.width() // columns, min(self.height() // rows, _TALLEST_ROW)
        for index, button in enumerate(self._buttons):
            if index < len(self.shown):
                button.setGeometry(index // rows * width, index % rows * height, width, height)
            button.setVisible(index < len(self.shown))
