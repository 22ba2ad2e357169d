"""Asking for a server's address. The password is used and never stored."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import UserError
from core.i18n import _
from core.preferences import Preferences
from core.terms import checked_name
from db.store.location import is_server, with_password
from gui.common.dialogs import Dialog
from gui.common.layouts import add_fields, form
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
        self.fields = form((_("Address"), self.address), (_("Password"), self.password))
        self.build(label(text, "muted", wrap=True), self.fields, ok=ok, width=560)
        (self.password if address else self.address).setFocus()

    def apply(self) -> None:
        if not is_server(self.address.text()):
            raise UserError(_("Write the address as postgresql://user@host:port/database"))
        self._use(with_password(self.address.text(), self.password.text()))


class ConnectDialog(ServerDialog):
    """Asks for a server's address, and who is labelling, since many people log in as Administrator."""

    def __init__(
        self, parent: QWidget, preferences: Preferences, use: Callable[[str], object], address: str
    ) -> None:
        text = _("Your team's lead has the address. The password is not stored.")
        super().__init__(parent, _("Connect to a server"), text, _("Connect"), use, address)
        self._preferences = preferences
        self.annotator = TextBox(_("Your name"), preferences.annotator)
        add_fields(self.fields, (_("Your name"), self.annotator))
        self.setTabOrder(self.password, self.annotator)

    def apply(self) -> None:
        self._preferences.annotator = checked_name(self.annotator.text())
        self._preferences.save()
        super().apply()
