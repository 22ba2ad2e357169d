"""Ordering the queue by one of the user's own columns."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from core.i18n import _
from db.labelling.queues import ColumnOrder
from gui.common.dialogs import Dialog
from gui.common.layouts import row
from gui.common.widgets import DropDown, label


class ColumnOrderDialog(Dialog):
    def __init__(self, parent: QWidget, names: Sequence[str]) -> None:
        super().__init__(parent, _("Queue by one of my columns"))
        self.column = DropDown(_("Column"), {name: name for name in names})
        self.direction = DropDown(_("Order"), {True: _("Highest first"), False: _("Lowest first")})
        hint = label(_("Terms that are blank in that column come last."), "muted", wrap=True)
        self.build(row((self.column, 1), self.direction), hint, ok=_("OK"))

    @property
    def order(self) -> ColumnOrder:
        return ColumnOrder(self.column.value, self.direction.value)
