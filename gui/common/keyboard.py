"""Single-key commands, and the one line in which their text is typed."""

import unicodedata
from collections.abc import Callable, Mapping
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QTextEdit, QWidget

from core.i18n import _
from gui.common.layouts import column, row
from gui.common.widgets import ENTER_KEYS, Command, TextBox, button, label

_HELD_DOWN_IS_SAFE = ("Left", "Right", "Up", "Down")
_SHIFTED_DIGITS = dict(zip("!@#$%^&*()", "1234567890", strict=True))


def key_name(event: QKeyEvent) -> str:
    """Name a key, such as "A", "Shift+A", "7" or "Enter". A full-width character counts as the plain one."""
    modifier = Qt.KeyboardModifier
    if event.modifiers() & (modifier.ControlModifier | modifier.AltModifier | modifier.MetaModifier):
        return ""
    if event.key() in ENTER_KEYS:
        return "Enter"
    name = unicodedata.normalize("NFKC", event.text()).upper()
    if not (len(name) == 1 and "!" <= name <= "~"):
        name = QKeySequence(event.key()).toString()
    if event.modifiers() & modifier.ShiftModifier and (name.isalpha() or name in _SHIFTED_DIGITS):
        return f"Shift+{_SHIFTED_DIGITS.get(name, name)}"
    return name


class MenuKeys(QObject):
    """Keeps Ctrl+E for the menu. On Linux, text boxes would take it for "end of line"."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._watch)

    def _watch(self, _old: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QLineEdit | QAbstractSpinBox | QPlainTextEdit | QTextEdit):
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+E")
        )


class KeyCatcher(QWidget):
    """Holds the focus while labelling. It takes no text, so a Chinese input method stays out of the way."""

    def __init__(self, name: str, commands: Mapping[str, Command]) -> None:
        super().__init__()
        self.commands = commands
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        name = key_name(event)
        if not self.hasFocus() or name not in self.commands:
            event.ignore()
        elif not event.isAutoRepeat() or name in _HELD_DOWN_IS_SAFE:
            self.commands[name]()


class LineEditor(QWidget):
    """A prompt and a line to type in, which open in place when a command needs text."""

    toggled = Signal(bool)

    def __init__(self, keys: KeyCatcher) -> None:
        """Make the editor. `keys` gets the focus back when it closes."""
        super().__init__()
        self._keys = keys
        self._prompt = label(role="muted", wrap=True)
        self.box = TextBox(_("Answer"))
        self._submit: Callable[[str], object] = str
        buttons = button(_("Save"), self._save, "primary"), button(_("Cancel"), self.dismiss)
        self.setLayout(column(self._prompt, row((self.box, 1), *buttons), spacing=4))
        self.hide()

    def open(self, prompt: str, text: str, submit: Callable[[str], object]) -> None:
        """Show the editor. `submit` gets the typed text, and should dismiss the editor if it succeeds."""
        self._submit = submit
        self._prompt.setText(prompt)
        self.box.setAccessibleName(prompt)
        self.box.setText(text)
        self.toggled.emit(True)
        self.show()
        self.box.setFocus()

    def dismiss(self) -> None:
        if not self.isHidden():
            self.hide()
            self.toggled.emit(False)
            self._keys.setFocus()

    def _save(self) -> None:
        self._submit(self.box.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Handled here, not on `returnPressed`, so that the same Enter cannot reach the next card.
        if event.key() in ENTER_KEYS:
            self._save()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
