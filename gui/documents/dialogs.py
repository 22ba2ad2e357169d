"""What adding documents and reviewing their pairs may need to ask or to tell."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.documents.document import title_of
from core.documents.readers.source import Columns
from core.i18n import _
from db.documents.library import AddReport
from db.documents.review import Proposal
from gui.common.dialogs import Dialog
from gui.common.layouts import form
from gui.common.widgets import DropDown, TextBox, TextTable, label

_ROWS_SHOWN = 2000


class ColumnsDialog(Dialog):
    def __init__(self, parent: QWidget, first_row: list[str], likely: Columns) -> None:
        super().__init__(parent, _("Which column holds the text?"))
        titles = {at: f"{at + 1}. {cell[:30]}" for at, cell in enumerate(first_row)}
        self.text = DropDown(_("Text"), titles, likely.text)
        self.counts = DropDown(_("Count"), {None: _("Each row counts once"), **titles}, likely.counts)
        self.build(form((_("Text"), self.text), (_("Count"), self.counts)), ok=_("Add"))

    @property
    def columns(self) -> Columns:
        return Columns(self.text.value, self.counts.value)


class RefusalsDialog(Dialog):
    def __init__(self, parent: QWidget, report: AddReport) -> None:
        super().__init__(parent, _("Some files or pages were not read"))
        self.rows = TextTable(self.windowTitle())
        cells = [[title_of(name), reason] for name, reason in report.refused[:_ROWS_SHOWN]]
        self.rows.fill([_("Document"), _("Why it was not read")], cells)
        self.build(
            label(report.summary(), wrap=True), (self.rows, 1), ok=_("OK"), cancel="", width=860, height=420
        )
        self.ok.setFocus()


class CorrectionDialog(Dialog):
    """Takes a proposal's forms as the user types them. `save` is given both, and may refuse them."""

    def __init__(self, parent: QWidget, shown: Proposal, save: Callable[[str, str], None]) -> None:
        super().__init__(parent, _("Correct and accept"))
        self._save = save
        self.full_form = TextBox(_("Full form"), shown.full_form)
        self.abbreviation = TextBox(_("Abbreviation"), shown.abbreviation)
        fields = [(_("Full form"), self.full_form), (_("Abbreviation"), self.abbreviation)]
        sentence = label(shown.sentence, role="muted", wrap=True)
        sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.build(sentence, form(*fields[: 1 + bool(shown.abbreviation)]), ok=_("Accept"), width=640)
        self.full_form.setFocus()

    def apply(self) -> None:
        self._save(self.full_form.text(), self.abbreviation.text())
