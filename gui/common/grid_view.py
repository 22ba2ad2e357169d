"""A grid to review by keyboard: in each row a text with its kept characters, an answer and other choices."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip

from core.tags import PRODUCE
from gui.common.keyboard import KeyCatcher
from gui.common.keycaps import LEFT, RIGHT
from gui.common.theme import colours, font
from gui.common.tiles import DIGIT_KEYS
from gui.common.widgets import Command, tooltip

_HEADER, _LINE, _REMARK_LINE, _GUTTER, _GAP, _DETAIL = 26, 32, 20, 46, 14, 44
_WIDEST_CELL, _NARROWEST_CELL, _WHEEL_STEP = 23, 15, 120
# The rows take these in turn, and a key goes to the next row that has it. No other command uses them.
ROW_KEYS = "OPVYZ"
_CENTRE = Qt.AlignmentFlag.AlignCenter


class RowState(Enum):
    OPEN = auto()
    DOUBTFUL = auto()
    EDITED = auto()
    DECIDED = auto()
    SKIPPED = auto()


_SIGNS = {RowState.DOUBTFUL: "?", RowState.EDITED: "•", RowState.DECIDED: "✓", RowState.SKIPPED: "–"}


class Option(NamedTuple):
    # The name of the command that takes it.
    key: str
    text: str
    # Such as its probability.
    detail: str = ""
    # A word or two on a coloured ground, such as who gave it.
    badge: str = ""


class GridRow(NamedTuple):
    text: str
    # P for each character that is kept. It may be empty.
    tags: str
    answer: str
    detail: str = ""
    options: Sequence[Option] = ()
    remark: str = ""
    # Shown before the remark, in a warning's colour.
    warning: str = ""
    state: RowState = RowState.OPEN
    badge: str = ""
    # The character that the digit 1 stands for.
    first_numbered: int = 0
    # The characters from here on are an ending that many rows share, and are played down unless kept.
    ending_start: int | None = None


class _Columns(NamedTuple):
    """The width of a character of the text, and where the columns after the text begin."""

    cell: float
    answer: float
    options: float


def _width(text: str, pixels: int, bold: bool = False) -> int:
    return QFontMetrics(font(pixels, bold)).horizontalAdvance(text) + 1


def _write(painter: QPainter, area: QRectF, text: str, colour: str, pixels: int, bold: bool = False) -> int:
    """Draw as much of a text as fits, and return the width that it takes."""
    painter.setFont(font(pixels, bold))
    painter.setPen(QColor(colour))
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, LEFT, fitting)
    return painter.fontMetrics().horizontalAdvance(fitting)


def _fill(painter: QPainter, area: QRectF, colour: str, radius: int = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(area, radius, radius)


def _badge_width(badge: str) -> int:
    return _width(badge, 11, bold=True) + 12 if badge else 0


def _option_width(option: Option) -> int:
    # Every percentage takes the same room, so that options of one length line up.
    detail = max(_width(option.detail, 12), _width("00%", 12))
    return 28 + _width(option.text, 14) + _badge_width(option.badge) + detail


def _paint_badge(painter: QPainter, left: float, middle: float, badge: str) -> None:
    if badge:
        area = QRectF(left + 4, middle - 8, _badge_width(badge) - 4, 16)
        _fill(painter, area, colours().accent)
        painter.setPen(QColor(colours().on_accent))
        painter.setFont(font(11, bold=True))
        painter.drawText(area, _CENTRE, badge)


def _paint_key(painter: QPainter, left: float, middle: float, key: str, is_live: bool) -> None:
    """Draw a key's letter: on a keycap if pressing it now acts on this place, and otherwise faint."""
    theme, cap = colours(), QRectF(left + 0.5, middle - 8.5, 18, 18)
    if is_live:
        painter.setPen(QColor(theme.outline))
        painter.setBrush(QColor(theme.panel))
        painter.drawRoundedRect(cap, 4, 4)
    painter.setPen(QColor(theme.text if is_live else theme.faint))
    painter.setFont(font(11, bold=True))
    painter.drawText(cap, _CENTRE, key)


class GridView(KeyCatcher):
    """Shows rows and runs commands by key. Its owner keeps the rows, and says which one is current.

    The wheel runs the commands "Up" and "Down", and a click on an option runs the command of its key.
    """

    # A row was clicked, or its key was pressed.
    row_chosen = Signal(int)
    # The index of a character in the row that was just clicked.
    character_clicked = Signal(int)
    # The range of rows that have just been painted.
    shown = Signal(object)
    capacity_changed = Signal()

    def __init__(self, name: str, headers: tuple[str, str, str], commands: Mapping[str, Command]) -> None:
        super().__init__(name, {**{key: partial(self._jump, key) for key in ROW_KEYS}, **commands})
        self._headers = headers
        self.rows: Sequence[GridRow] = ()
        self.current = self.first = self._turned = 0
        self._caret: int | None = None
        self._row_height = _LINE
        # The longest text in characters, and the widest answer in pixels.
        self._lengths = 0, 0
        # The width that most options fit in, so that they line up.
        self._step = 0
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(320, _HEADER + 2 * (_LINE + _REMARK_LINE))

    def give_remarks_a_line(self, own_line: bool) -> None:
        """Put each remark under its row, or else at the row's end."""
        self._row_height = _LINE + _REMARK_LINE * own_line

    @property
    def capacity(self) -> int:
        """How many rows fit. None is ever shown in part."""
        return max((self.height() - _HEADER - 4) // self._row_height, 1)

    @property
    def on_screen(self) -> range:
        return range(self.first, min(self.first + self.capacity, len(self.rows)))

    def present(self, rows: Sequence[GridRow], current: int, caret: int | None = None) -> None:
        """Show rows, scrolling as little as keeps the current one in sight. `caret` is a character of it."""
        self.rows, self.current, self._caret = rows, current, caret
        self.first = max(min(self.first, current, len(rows) - self.capacity), current - self.capacity + 1, 0)
        # Columns only grow, so that they stay put from one row to the next.
        for row in (rows[index] for index in self.on_screen):
            answer = _width(row.answer, 16, bold=True) + _badge_width(row.badge)
            self._lengths = max(self._lengths[0], len(row.text)), max(self._lengths[1], answer)
        if not self._step:
            widths = sorted(_option_width(each) for at in self.on_screen for each in rows[at].options)
            self._step = widths[len(widths) * 9 // 10] if widths else 0
        if rows:
            row = rows[current]
            self.setAccessibleDescription(f"{row.text} → {row.answer} {row.warning} {row.remark}".strip())
        self.update()

    def fit_columns(self) -> None:
        """Let the columns shrink to the rows that are presented next."""
        self._lengths, self._step = (0, 0), 0

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.present(self.rows, self.current, self._caret)
        self.capacity_changed.emit()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Keep Tab for the grid if it is a command. Shift+Tab always leaves the grid."""
        is_command = forwards and "Tab" in self.commands and self.hasFocus()
        return not is_command and super().focusNextPrevChild(forwards)

    def row_key(self, index: int) -> str:
        return ROW_KEYS[index % len(ROW_KEYS)]

    def row_for(self, key: str) -> int | None:
        """Return the next row on screen that has this key, starting again from the top after the last."""
        keyed = [index for index in self.on_screen if self.row_key(index) == key]
        return next((index for index in keyed if index > self.current), keyed[0] if keyed else None)

    def _jump(self, key: str) -> None:
        if (index := self.row_for(key)) is not None:
            self.row_chosen.emit(index)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().y()
        steps = int(self._turned / _WHEEL_STEP)
        self._turned -= steps * _WHEEL_STEP
        if self.hasFocus() and (command := self.commands.get("Up" if steps > 0 else "Down")):
            for _step in range(abs(steps)):
                command()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        index = self._row_at(point)
        if index is None or event.button() != Qt.MouseButton.LeftButton:
            return
        characters = [at for at, cell in enumerate(self.character_places(index)) if cell.contains(point)]
        keys = [option.key for option, place in self.option_places(index) if place.contains(point)]
        was_current = index == self.current
        self.row_chosen.emit(index)
        # A click that only picks a row must not change its answer.
        if characters and was_current:
            self.character_clicked.emit(characters[0])
        elif keys and keys[0] in self.commands and index == self.current:
            self.commands[keys[0]]()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self._row_at(QPointF(event.pos()))) is not None:
            row = self.rows[index]
            options = (" ".join(filter(None, each)) for each in row.options)
            lines = (f"{row.text} → {row.answer}", *options, row.warning, row.remark)
            QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, lines))), self)
            return True
        return super().event(event)

    def _row_at(self, point: QPointF) -> int | None:
        index = self.first + int((point.y() - _HEADER) // self._row_height)
        return index if index in self.on_screen else None

    def _line(self, index: int) -> QRectF:
        return QRectF(0, _HEADER + (index - self.first) * self._row_height, self.width(), _LINE)

    def _columns(self) -> _Columns:
        characters, answer = max(self._lengths[0], 8), max(self._lengths[1], 100)
        cell = max(min(_WIDEST_CELL, int(0.46 * self.width() / characters)), _NARROWEST_CELL)
        left = _GUTTER + min(cell * characters, 0.56 * self.width()) + _GAP
        return _Columns(cell, left, left + min(answer, 0.25 * self.width()) + _DETAIL + _GAP)

    def character_places(self, index: int) -> list[QRectF]:
        """Return where each character of a row is. Those of a very long text are narrower."""
        columns, count = self._columns(), len(self.rows[index].text)
        cell = min(columns.cell, (columns.answer - _GAP - _GUTTER) / max(count, 1))
        has_digits = index == self.current and DIGIT_KEYS[0] in self.commands
        top = self._line(index).top() + (9 if has_digits else 5)
        return [QRectF(_GUTTER + at * cell, top, cell, 22) for at in range(count)]

    def _end_remark_width(self, row: GridRow) -> float:
        text = f"{row.warning}  {row.remark}".strip()
        if not text or self._row_height > _LINE:
            return 0
        return min(_width(text, 13) + _GAP, 0.6 * (self.width() - self._columns().options))

    def option_places(self, index: int) -> list[tuple[Option, QRectF]]:
        """Return the options of a row that fit, and where each is. The first may be cut short."""
        row, line, left = self.rows[index], self._line(index), self._columns().options
        right = self.width() - 8 - self._end_remark_width(row)
        places: list[tuple[Option, QRectF]] = []
        for option in row.options:
            width = _option_width(option)
            if left + (width if places else 80) > right:
                break
            places.append((option, QRectF(left, line.top(), min(width, right - left), _LINE)))
            left += max(width, self._step) + _GAP
        return places

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, columns = colours(), self._columns()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.border))
            painter.setBrush(QColor(theme.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
            for left, title in zip((_GUTTER, columns.answer, columns.options), self._headers, strict=True):
                _write(painter, QRectF(left, 2, self.width() - left, _HEADER - 2), title, theme.muted, 13)
            for index in sorted(self.on_screen, key=lambda index: index == self.current):
                self._paint_row(painter, index, columns)
        self.shown.emit(self.on_screen)

    def _paint_row(self, painter: QPainter, index: int, columns: _Columns) -> None:
        theme, row, line = colours(), self.rows[index], self._line(index)
        painter.setPen(QColor(theme.border))
        painter.drawLine(QLineF(1, line.top() + 0.5, self.width() - 1, line.top() + 0.5))
        if index == self.current:
            painter.setPen(QColor(theme.accent if self.hasFocus() else theme.outline))
            painter.setBrush(QColor(theme.accent_soft if self.hasFocus() else theme.sunken))
            painter.drawRoundedRect(QRectF(2.5, line.top() + 0.5, self.width() - 5, self._row_height), 5, 5)
        colour = theme.null if row.state == RowState.DOUBTFUL else theme.accent
        painter.setPen(QColor(colour))
        painter.setFont(font(14, bold=True))
        painter.drawText(QRectF(24, line.top(), _GUTTER - 26, _LINE), _CENTRE, _SIGNS.get(row.state, ""))
        if index != self.current:
            key = self.row_key(index)
            _paint_key(painter, 6, line.center().y(), key, is_live=self.row_for(key) == index)
        self._paint_characters(painter, index)
        area = QRectF(columns.answer, line.top(), columns.options - _GAP - columns.answer, _LINE)
        ink = {RowState.DECIDED: theme.accent, RowState.SKIPPED: theme.muted}.get(row.state, theme.text)
        room = area.adjusted(0, 0, -_DETAIL - _badge_width(row.badge), 0)
        used = _write(painter, room, row.answer, ink, 16, bold=True)
        _paint_badge(painter, area.left() + used, area.center().y(), row.badge)
        painter.setPen(QColor(theme.null if row.state == RowState.DOUBTFUL else theme.muted))
        painter.setFont(font(13))
        painter.drawText(area, RIGHT, row.detail)
        for option, place in self.option_places(index):
            self._paint_option(painter, option, place, index == self.current)
        if self._row_height > _LINE:
            area = QRectF(_GUTTER, line.bottom() - 2, self.width() - _GUTTER - 8, _REMARK_LINE)
        else:
            area = line.adjusted(self.width() - self._end_remark_width(row), 0, -8, 0)
        if row.warning:
            area.adjust(_write(painter, area, row.warning, theme.null, 13) + 6, 0, 0, 0)
        if row.remark and area.width() > _GAP:
            _write(painter, area, row.remark, theme.muted, 13)

    def _paint_characters(self, painter: QPainter, index: int) -> None:
        theme, row, is_current = colours(), self.rows[index], index == self.current
        for at, cell in enumerate(self.character_places(index)):
            is_kept = row.tags[at : at + 1] == PRODUCE
            ink, pixels = theme.muted if PRODUCE in row.tags else theme.text, 16
            if is_kept:
                ink = theme.on_accent if is_current else theme.accent
                _fill(
                    painter, cell.adjusted(0.5, 0, -0.5, 0), theme.accent if is_current else theme.accent_soft
                )
            elif row.ending_start is not None and at >= row.ending_start:
                ink, pixels = theme.faint, 12
            painter.setPen(QColor(ink))
            painter.setFont(font(max(min(pixels, int(cell.width()) - 2), 6), bold=is_kept))
            painter.drawText(cell, _CENTRE | Qt.TextFlag.TextDontClip, row.text[at])
            digit = DIGIT_KEYS[at - row.first_numbered :][:1] if at >= row.first_numbered else ""
            if is_current and digit in self.commands:
                painter.setPen(QColor(theme.muted))
                painter.setFont(font(9))
                painter.drawText(QRectF(cell.left(), cell.top() - 9, cell.width(), 9), _CENTRE, digit)
            if is_current and at == self._caret:
                painter.setPen(QColor(theme.text))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(cell.adjusted(-0.5, -0.5, 0.5, 0.5), 4, 4)

    def _paint_option(self, painter: QPainter, option: Option, place: QRectF, is_current: bool) -> None:
        theme, middle = colours(), place.center().y()
        _paint_key(painter, place.left(), middle, option.key, is_live=is_current)
        after = _badge_width(option.badge) + _width(option.detail, 12) + 5
        room = place.adjusted(23, 0, -after, 0)
        left = room.left() + _write(painter, room, option.text, theme.text, 14)
        _paint_badge(painter, left, middle, option.badge)
        left += _badge_width(option.badge) + 5
        _write(painter, QRectF(left, place.top(), after, _LINE), option.detail, theme.muted, 12)
