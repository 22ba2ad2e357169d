"""Labelled terms that are like the one on the card, with their answers."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.formats.answers import show_answers
from db.history.terms import Term
from gui.common.decluttering import without_ending
from gui.common.keycaps import LEFT, RIGHT
from gui.common.theme import colours, font
from gui.common.widgets import tooltip

_LINES, _LINE, _SIZE = 6, 23, 14


class SimilarList(QWidget):
    """Shows as many terms as fit in its fixed height. A long term has its answer on a second line."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.pairs: list[tuple[str, str]] = []

    def sizeHint(self) -> QSize:
        return QSize(100, _LINES * _LINE)

    def present(self, terms: Sequence[Term], shared_ending: str) -> None:
        """Show these terms, with an ellipsis for the ending that the list shares."""

        def shortened(text: str) -> str:
            stem = without_ending(text, shared_ending)
            return f"{stem}…" if "" != stem != text else text

        self.pairs = [(shortened(term.text), show_answers(term.answers)) for term in terms]
        whole = "\n".join(f"{term.text} → {show_answers(term.answers)}" for term in terms)
        self.setToolTip(tooltip(whole))
        self.setAccessibleDescription(whole)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        plain, bold, line = font(_SIZE), font(_SIZE, bold=True), 0
        with QPainter(self) as painter:
            for text, answer in self.pairs:
                width = QFontMetrics(plain).horizontalAdvance(text) + QFontMetrics(bold).horizontalAdvance(
                    answer
                )
                answer_line = line + (width + 12 > self.width())
                if answer_line >= _LINES:
                    return
                for part, at, face, colour, side in (
                    (text, line, plain, colours().muted, LEFT),
                    (answer, answer_line, bold, colours().text, RIGHT if answer_line == line else LEFT),
                ):
                    painter.setFont(face)
                    painter.setPen(QColor(colour))
                    fitting = painter.fontMetrics().elidedText(
                        part, Qt.TextElideMode.ElideMiddle, self.width()
                    )
                    # An answer on its own line stands closer to its term than to the next one.
                    painter.drawText(
                        QRect(0, at * _LINE - 4 * (at - line), self.width(), _LINE), side, fitting
                    )
                line = answer_line + 1
