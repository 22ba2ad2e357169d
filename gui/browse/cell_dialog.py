"""Giving the selected terms a value in one of the user's own columns."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from core.i18n import _, in_any_language
from db.labelling.tidying import set_cells
from db.queries.own_columns import column_names, commonest_values
from db.store.project import Project
from gui.common.dialogs import Dialog
from gui.common.layouts import form
from gui.common.suggesting_box import SuggestingBox
from gui.common.widgets import label
from gui.common.workers import wait_for


class CellDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, term_ids: Sequence[int], name: str) -> None:
        super().__init__(parent, _("Set a category or another column"))
        self.project, self.term_ids = project, term_ids
        names = column_names(project)
        self.name, self.value = SuggestingBox(_("Column")), SuggestingBox(_("Cell value"))
        self.name.suggest(names)
        self.name.editTextChanged.connect(
            lambda typed: self.value.suggest(commonest_values(project, typed) if typed in names else [])
        )
        # Never a column at random: the value would overwrite it.
        self.name.setEditText(
            name or next((each for each in names if each in in_any_language(_("Category"))), _("Category"))
        )
        text = _("Terms selected: {count:,}. A new name adds a column, and an empty value clears the cells.")
        self.build(
            form((_("Column"), self.name), (_("Cell value"), self.value)),
            label(text.format(count=len(term_ids)), "muted", wrap=True),
            ok=_("Save"),
        )
        self.value.setFocus()

    def apply(self) -> None:
        name, value = self.name.currentText(), self.value.currentText()
        wait_for(self, _("Saving"), lambda _report: set_cells(self.project, self.term_ids, name, value))
