"""Asking for a server's address. The password is used and never stored."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import UserError
from core.i18n import _
from db.location import is_server, with_password
from gui.common.dialogs import Dialog
from gui.common.layouts import form
from gui.common.widgets import TextBox, label


class ServerDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, text: str, ok: str, use: Callable[[str], object], address: str = ""
    ) -> None:
        super().__init__(parent, title)
        self._use = use
        self.address = TextBox(_("Address"), address, "postgresql://user@host:5432/database")
        self.password = TextBox(_("Password"))
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        fields = form((_("Address"), self.address), (_("Password"), self.password))
        self.build(label(text, "muted", wrap=True), fields, ok=ok, width=560)
        (self.password if address else self.address).setFocus()

    def apply(self) -> None:
        if not is_server(self.address.text()):
            raise UserError(_("Write the address as postgresql://user@host:port/database"))
        self._use(with_password(self.address.text(), self.password.text()))
