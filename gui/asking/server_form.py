"""Choosing a server, its key and one of its models."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from core.asking.addresses import checked_address, presets, save_key, saved_key
from core.i18n import _, run_on
from core.preferences import Preferences
from core.progress import Progress, Reporter
from gui.common.layouts import column, form, row
from gui.common.widgets import DropDown, ErrorLine, TextBox, button, label, number_box, show_text
from gui.common.workers import wait_for

if TYPE_CHECKING:
    from core.asking.server import Server

_DEFAULT_LIMIT = 500


class ServerForm(QWidget):
    changed = Signal()

    def __init__(self, preferences: Preferences, error: ErrorLine) -> None:
        super().__init__()
        address = preferences.ask_address or next(iter(presets()))
        self.preset = DropDown(_("Server"), {"": _("Another server")} | presets(), address, self._use_preset)
        self.address = TextBox(_("Address"), address, "http://127.0.0.1:11434/v1")
        self.address.textChanged.connect(self._follow_address)
        self.key = TextBox(_("Key"), hint=_("Empty: the saved key, or none"))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.forget = button(_("Delete the saved key"), lambda: error.attempt(self._forget_key), "link")
        self.model = QComboBox(editable=True)
        self.model.setAccessibleName(_("Model"))
        self.model.setEditText(preferences.ask_model)
        self.model.editTextChanged.connect(self.changed)
        self.test = button(_("Test, and list models"), lambda: error.attempt(self._test))
        self.limit = number_box(_("Most terms"), 1, 1_000_000, _DEFAULT_LIMIT)
        self.limit.valueChanged.connect(self.changed)
        self.outcome = label(role="notice", wrap=True)
        self.outcome.hide()
        fields = form(
            (_("Server"), row(self.preset, (self.address, 1))),
            (_("Key"), row((self.key, 1), self.forget)),
            (_("Model"), row((self.model, 1), self.test)),
            (_("Most terms"), row(self.limit, None)),
        )
        self.setLayout(column(fields, self.outcome))

    @property
    def model_name(self) -> str:
        return self.model.currentText().strip()

    def server(self) -> "Server":
        from core.asking.server import Server

        address = checked_address(self.address.text())
        return Server(address, self.key.text().strip() or saved_key(address))

    def keep_key(self, server: "Server") -> str:
        """Save a key that was typed. Return a remark if it could not be."""
        if self.key.text().strip() and not save_key(server.address, server.key):
            return _("This system has no credential store, so the key is not saved.")
        return ""

    def _use_preset(self) -> None:
        if self.preset.value != self.address.text():
            # One server's key must not go to another.
            self.key.clear()
            self.model.clear()
            self.address.setText(self.preset.value)

    def _follow_address(self, address: str) -> None:
        self.preset.select(address)
        self.outcome.hide()
        self.changed.emit()

    def _forget_key(self) -> None:
        self.key.clear()
        if save_key(checked_address(self.address.text()), ""):
            show_text(self.outcome, _("No key is saved for this server now."))

    def _test(self) -> None:
        server, title = self.server(), _("Connecting")

        def list_models(report: Reporter) -> list[str]:
            return server.models(lambda _remark: report(Progress(title)))

        self.outcome.hide()
        names, typed = wait_for(self, title, list_models), self.model_name
        self.model.clear()
        self.model.addItems(names)
        if typed:
            self.model.setEditText(typed)
        connected = _("Connected. Models on the server: {count:,}.").format(count=len(names))
        show_text(self.outcome, run_on(connected, self.keep_key(server)).strip())
