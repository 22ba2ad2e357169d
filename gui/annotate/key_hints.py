"""The hints under the card: a few keys always, and the others on request."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.annotate.keys import HINTS_KEY, deciding_keys, editing_keys
from gui.common.keycaps import KeyButton
from gui.common.layouts import Flow, column, holder
from gui.common.widgets import Command

_ALWAYS = ("Enter", "N", "T", "L")


class KeyHints(QWidget):
    def __init__(self, commands: Mapping[str, Command]) -> None:
        """Lay out the hints. One whose key is among the commands can be clicked."""
        super().__init__()
        self._commands = commands
        self._captions = deciding_keys() | editing_keys()
        self._more = KeyButton(HINTS_KEY, _("More keys"), commands[HINTS_KEY])
        self._others = Flow(spacing=2)
        self.others = holder(self._others)
        self.others.hide()
        self.setLayout(column(self.others, Flow(*map(self._hint, _ALWAYS), self._more, spacing=2), spacing=2))

    def _hint(self, key: str) -> KeyButton:
        return KeyButton(key, self._captions[key], self._commands.get(key))

    def toggle(self) -> None:
        """Show or hide the other keys."""
        if not self._others.count():
            for key in self._captions:
                if key not in _ALWAYS:
                    self._others.addWidget(self._hint(key))
        self.others.setVisible(self.others.isHidden())
        self._more.recaption(_("More keys") if self.others.isHidden() else _("Fewer keys"))
