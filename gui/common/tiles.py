"""A full form as character tiles."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QLineF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.i18n import _
from core.parts_of_speech import part_of_speech_name
from core.tags import NULL, PRODUCE, SKIP
from core.terms import Word, word_spans
from gui.common.theme import colours, font

DIGIT_KEYS = "1234567890"
# They move the digits to the previous and the next ten characters.
EARLIER_KEY, LATER_KEY = "[", "]"
LARGEST_TILE = 88
# The heights of the digits above a tile, of its tag, and of the word's line and part of speech below it.
_HEAD, _FOOT, _BELOW = 22, 18, 26
# The gaps between tiles and between words, and the width of a played-down tile, as shares of a tile's width.
_GAP, _WORD_GAP, _PLAYED_DOWN = 0.06, 0.16, 0.4
_MARGIN, _NARROWEST_PLAYED_DOWN = 4, 19
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def _glyph_size(tile_width: float) -> int:
    """Return the size of a tile's character. A narrow tile does without most of its padding."""
    return int(max(0.6 * tile_width, min(0.84 * tile_width, 26)))


def _tile_height(tile_width: float) -> int:
    return int(_glyph_size(tile_width) * 1.6) + _FOOT


@lru_cache(maxsize=16)
def _lay_out(
    word_lengths: tuple[int, ...], ending_start: int, width: int, smallest: int, largest: int
) -> list[list[tuple[float, float]]]:
    """Return each line's tiles as (left, width). They shrink to fit one line, and wrap below `smallest`."""
    starts = dict(zip(accumulate(word_lengths, initial=0), word_lengths, strict=False))
    count, room = sum(word_lengths), width - 2 * _MARGIN

    def measure(size: int) -> list[tuple[float, float]]:
        narrow = min(size, max(size * _PLAYED_DOWN, _NARROWEST_PLAYED_DOWN))
        widths = [size if at < ending_start else narrow for at in range(count)]
        return [(each * (_GAP + _WORD_GAP * (at in starts)), each) for at, each in enumerate(widths)]

    sizes = range(min(largest, 2 * room // max(count, 1)), smallest, -1)
    size = next((each for each in sizes if sum(map(sum, measure(each))) <= room), smallest)
    lines: list[list[tuple[float, float]]] = []
    right, tiles = 0.0, measure(size)
    for at, (gap, tile_width) in enumerate(tiles):
        # A word moves to the next line whole.
        if not lines or right + sum(map(sum, tiles[at : at + starts.get(at, 1)])) > room:
            lines.append([])
            right = -gap
        lines[-1].append((right + gap, tile_width))
        right += gap + tile_width
    return [[(left + (width - sum(line[-1])) / 2, each) for left, each in line] for line in lines]


class Tiles(QWidget):
    """Shows each character on a tile that is coloured by its tag, with a line under each word."""

    clicked = Signal(int)
    # The index of a character in a word whose line was clicked, or whose tile was clicked with Shift.
    word_clicked = Signal(int)
    painted = Signal()

    def __init__(self, largest: int = LARGEST_TILE, smallest: int = 50, numbered: bool = True) -> None:
        super().__init__()
        self._smallest, self._largest = smallest, largest
        self._head = _HEAD if numbered else _MARGIN
        # Whether the tags' confidences and the words' parts of speech show.
        self.is_detailed = False
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName(_("Full form"))
        self.present([], "")

    def present(
        self,
        words: Sequence[Word],
        tags: str,
        confidences: Sequence[float] = (),
        cursor: int | None = None,
        first_numbered: int = 0,
        ending_start: int | None = None,
    ) -> None:
        """Show a tagging. That of an irregular answer is empty, and keeps no character.

        The digits start at `first_numbered`, and the characters from `ending_start` on are played down.
        """
        self.text = "".join(word.text for word in words)
        tags = tags or SKIP * len(self.text)
        self.words, self.tags, self.confidences, self.caret = words, tags, confidences, cursor
        self.first_numbered = first_numbered
        self.ending_start = len(self.text) if ending_start is None else ending_start
        self.setAccessibleDescription(" ".join(map("".join, zip(self.text, tags, strict=True))))
        self.updateGeometry()
        self.update()

    def limit_size(self, largest: int) -> None:
        self._largest = largest
        self.updateGeometry()

    @property
    def line_height(self) -> int:
        """The height that one line of the largest tiles needs."""
        return self._head + _tile_height(self._largest) + _BELOW

    def places(self, width: int) -> list[QRectF]:
        """Return each character's tile. Smaller tiles are centred where the largest would stand."""
        lengths = tuple(len(word.text) for word in self.words)
        lines = _lay_out(lengths, self.ending_start, width, self._smallest, self._largest)
        height = _tile_height(lines[0][0][1]) if lines else 0
        step = self._head + height + (_BELOW if self.is_detailed else _BELOW // 2)
        top = self._head + ((_tile_height(self._largest) - height) // 2 if len(lines) == 1 else 0)
        return [
            QRectF(round(left), top + number * step, round(tile_width), height)
            for number, line in enumerate(lines)
            for left, tile_width in line
        ]

    def heightForWidth(self, width: int) -> int:
        return max([self.line_height, *(int(tile.bottom()) + _BELOW for tile in self.places(width)[-1:])])

    def sizeHint(self) -> QSize:
        return QSize(2 * self._largest, self._largest)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        has_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        for index, tile in enumerate(self.places(self.width())):
            if tile.contains(event.position()):
                (self.word_clicked if has_shift else self.clicked).emit(index)
            elif tile.adjusted(0, 0, 0, _BELOW // 2).contains(event.position()):
                self.word_clicked.emit(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        places = self.places(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, tile in enumerate(places):
                self._paint_tile(painter, index, tile)
            painter.setFont(font(12))
            for word, span in word_spans(self.words):
                self._paint_word(painter, word, places[span])
            if self._head == _HEAD:
                self._paint_keys(painter, places)
        self.painted.emit()

    def _paint_tile(self, painter: QPainter, index: int, tile: QRectF) -> None:
        theme, tag, radius = colours(), self.tags[index], min(tile.width() / 6, 8)
        fill, ink = {
            PRODUCE: (theme.accent, theme.on_accent),
            SKIP: (theme.sunken, theme.muted),
            NULL: (theme.null_soft, theme.null),
        }[tag]
        if index == self.caret:
            painter.setPen(QPen(QColor(theme.text), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(tile.adjusted(-2, -2, 2, 2), radius + 2, radius + 2)
        if index >= self.ending_start and tag == SKIP:
            ink = theme.faint
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(tile, radius, radius)
        painter.setPen(QColor(ink))
        painter.setFont(font(_glyph_size(tile.width())))
        painter.drawText(tile.adjusted(0, 0, 0, -_FOOT), _CENTRE, self.text[index])
        foot, size = tag, 12
        if self.is_detailed and self.confidences and tile.width() >= _NARROWEST_PLAYED_DOWN:
            percent = f"{100 * self.confidences[index]:.0f}"
            foot, size = (f"{tag} {percent}%", 12) if tile.width() >= 48 else (percent, 10)
        painter.setFont(font(size, bold=True))
        painter.drawText(QRectF(tile.left(), tile.bottom() - _FOOT - 3, tile.width(), _FOOT), _CENTRE, foot)

    def _paint_keys(self, painter: QPainter, places: list[QRectF]) -> None:
        """Paint the digits above their tiles, and on each side of them the key that moves them that way."""
        theme, first = colours(), self.first_numbered
        keys = {first - 1: EARLIER_KEY, **dict(enumerate(DIGIT_KEYS + LATER_KEY, first))}
        painter.setFont(font(12, bold=True))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for index, key in keys.items():
            if 0 <= index < len(places):
                area = QRectF(places[index].center().x() - 8, places[index].top() - _HEAD + 1, 16, 17)
                if not key.isdigit():
                    painter.setPen(QColor(theme.outline))
                    painter.drawRoundedRect(area.translated(0.5, 0.5), 4, 4)
                painter.setPen(QColor(theme.muted if index < self.ending_start else theme.faint))
                painter.drawText(area, _CENTRE, key)

    def _paint_word(self, painter: QPainter, word: Word, tiles: list[QRectF]) -> None:
        for bottom in sorted({tile.bottom() for tile in tiles}):
            line = [tile for tile in tiles if tile.bottom() == bottom]
            left, right = line[0].left() + 2, line[-1].right() - 2
            painter.setPen(QPen(QColor(colours().outline), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(left, bottom + 7, right, bottom + 7))
            if self.is_detailed and word.pos:
                area = QRectF(left - 4, bottom + 8, right - left + 8, _BELOW - 8)
                name = part_of_speech_name(word.pos)
                fits = painter.fontMetrics().horizontalAdvance(name) <= area.width()
                painter.setPen(QColor(colours().muted))
                painter.drawText(area, _CENTRE, name if fits else word.pos)
