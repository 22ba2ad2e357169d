"""Plain text with some stretches marked."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from gui.common.theme import colours, font

Span = tuple[int, int]
# Qt lays every mark out again at each change.
MOST_MARKED = 3000
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class MarkedText(QPlainTextEdit):
    """A text box with highlighted spans. Spans count code points, and Qt counts UTF-16 units."""

    def __init__(self, name: str, is_editable: bool = False) -> None:
        super().__init__(readOnly=not is_editable, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.document().setDefaultFont(font(16))
        self.document().setDocumentMargin(8)

    @property
    def text(self) -> str:
        # `toPlainText` would turn no-break spaces into ordinary ones.
        return self.document().toRawText().replace("\u2029", "\n")

    def mark(self, spans: Iterable[Span], second_kind: Iterable[Span] = ()) -> None:
        theme, text = colours(), self.text
        wide = [found.start() for found in _TWO_UNITS.finditer(text)]
        selections = []
        for found, ink, paper in (
            (spans, theme.accent, theme.accent_soft),
            (second_kind, theme.null, theme.null_soft),
        ):
            for start, end in found:
                cursor = QTextCursor(self.document())
                cursor.setPosition(start + bisect_left(wide, start))
                cursor.setPosition(end + bisect_left(wide, end), QTextCursor.MoveMode.KeepAnchor)
                style = cursor.charFormat()
                style.setForeground(QColor(ink))
                style.setBackground(QColor(paper))
                style.setFontUnderline(True)
                selection = QTextEdit.ExtraSelection()
                selection.cursor, selection.format = cursor, style  # type: ignore[attr-defined, unused-ignore]
                selections.append(selection)
        self.setExtraSelections(selections)

    def reveal(self, position: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(len(self.text[:position].encode("utf-16-le", "surrogatepass")) // 2)
        self.setTextCursor(cursor)
        self.centerCursor()
