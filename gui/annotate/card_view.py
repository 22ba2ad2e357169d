"""The card: a term's tiles, its answer, the listed answers and the hints for its keys."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QResizeEvent

from core.formats.answers import show_answers
from core.i18n import _
from core.tags import tags_of
from gui.annotate.answer_list import AnswerList
from gui.annotate.key_hints import KeyHints
from gui.annotate.keys import HINTS_KEY
from gui.common.fitted_text import FittedText
from gui.common.keyboard import KeyCatcher, LineEditor
from gui.common.theme import colours
from gui.common.tiles import LARGEST_TILE, Tiles
from gui.common.widgets import Command
from gui.project.card import Card

_MARGIN, _LIST_WIDTH = 10, 660
# A card that is lower than this has smaller tiles and text.
_ROOMY_HEIGHT = 420


class CardView(KeyCatcher):
    """Shows the open card, and takes its keys.

    Its parts are placed by the card's size alone, and fit their text to their places. So nothing moves
    from one term to the next, and a new term costs no layout.
    """

    def __init__(
        self, commands: Mapping[str, Command], edit: Callable[[Callable[[Card], None]], object]
    ) -> None:
        """Build the view. `edit` applies a change to the open card, and shows the result."""
        super().__init__(_("Card"), {**commands, HINTS_KEY: lambda: self.key_hints.toggle()})
        self.remark, self._remark, self._has_keys = FittedText(self, 13, "muted"), "", True
        self.tiles = Tiles(smallest=15)
        self.tiles.clicked.connect(lambda index: edit(lambda card: card.toggle(index)))
        self.tiles.word_clicked.connect(lambda index: edit(lambda card: card.toggle_word(index)))
        self.answer = FittedText(self, 32, "text", bold=True)
        self.answer.setAccessibleName(_("Abbreviation"))
        self.warning = FittedText(self, 14, "null")
        self.note = FittedText(self, 14, "text", ground="accent_soft")
        self.answers = AnswerList(self, self._press)
        self.editor = LineEditor(self)
        for replaced in (self.answers, self.note):
            self.editor.toggled.connect(replaced.setHidden)
        for each in (self.tiles, self.editor):
            each.setParent(self)
        self.editor.hide()
        self.key_hints = KeyHints({key: partial(self._press, key) for key in self.commands})

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 250)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Place the parts. Only a term that is too long for even the narrowest tiles moves any of them."""
        is_roomy, width, top = self.height() >= _ROOMY_HEIGHT, self.width() - 2 * _MARGIN, 2
        self.tiles.limit_size(LARGEST_TILE if is_roomy else 50)
        for part, height in (
            (self.remark, 40 if is_roomy else 22),
            (self.tiles, self.tiles.heightForWidth(width)),
            (self.answer, 50 if is_roomy else 32),
            (self.warning, 36 if is_roomy else 20),
        ):
            part.setGeometry(_MARGIN, top, width, height)
            top += height
        width, note_height = min(width, _LIST_WIDTH), (40 if is_roomy else 22) * bool(self.note.text())
        left, bottom = (self.width() - width) // 2, self.height() - _MARGIN - note_height
        self.answers.setGeometry(left, top, width, bottom - top)
        self.editor.setGeometry(left, top, width, self.editor.sizeHint().height())
        self.note.setGeometry(left, bottom + 2, width, note_height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            inside = self.rect().adjusted(_MARGIN, 2, -_MARGIN, -2)
            if inside.contains(event.rect()):  # Much quicker than the rounded frame.
                painter.fillRect(event.rect(), QColor(colours().panel))
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours().border))
            painter.setBrush(QColor(colours().panel))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._has_keys = False
            self._show_remark()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._has_keys = True
        self._show_remark()

    def _show_remark(self) -> None:
        elsewhere = _("The keys are elsewhere. Press Esc to return to the card.")
        self.remark.ground = "" if self._has_keys else "accent_soft"
        self.remark.setText(self._remark if self._has_keys else elsewhere)

    def _press(self, key: str) -> None:
        self.setFocus()
        self.commands[key]()

    def present(self, card: Card, remark: str, warnings: list[str], shared_ending: str = "") -> None:
        self._remark = remark
        self._show_remark()
        confidences = card.confidences if self.tiles.is_detailed else []
        self.tiles.present(
            card.words,
            card.tags,
            confidences,
            card.cursor,
            card.first_numbered,
            card.ending_start(shared_ending),
        )
        answers = card.answers
        self.answer.setText(
            _("NULL: no abbreviation") if answers == (None,) else show_answers(answers) or "…"
        )
        self.setAccessibleDescription(f"{card.term.text} → {self.answer.text()}")
        is_suggested = not (card.touched or card.label)
        if not is_suggested and any(tags_of(card.term.text, answer) is None for answer in answers):
            warnings = [*warnings, _("Irregular: kept as a label, but not used for training.")]
        self.warning.setText("\n".join(warnings))
        self.note.setText(card.term.signed_note)
        self._arrange()
        self.answers.present(card)
