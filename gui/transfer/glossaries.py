"""Attaching and detaching glossaries."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.errors import Cancelled
from core.formats.term_lists.reading import read_term_list
from core.i18n import _
from db.known.glossaries import attach_table, detach_glossary, list_glossaries
from db.lifecycle.project_glossary import attach_project
from db.store.location import EXTENSION
from gui.common.dialogs import TABLE_PATTERNS, Dialog, ask, choose_files
from gui.common.layouts import row
from gui.common.widgets import TextTable, button, label, show_text
from gui.common.workers import wait_for
from gui.transfer.preview import PreviewDialog

if TYPE_CHECKING:
    from gui.project.context import ProjectContext


class GlossariesDialog(Dialog):
    def __init__(self, parent: QWidget, context: "ProjectContext") -> None:
        super().__init__(parent, _("Glossaries"))
        self.context = context
        self.table = TextTable(_("Glossaries"))
        self.attach = button(_("Attach a file or a project…"), self._attach)
        self.detach = button(_("Detach"), self._detach)
        self.outcome = label(wrap=True)
        text = _(
            "A glossary's answers come first on the card, marked with its name. "
            "It adds no terms and no labels. The project keeps a copy, so attach a changed file again."
        )
        self.build(
            label(text, "muted", wrap=True),
            (self.table, 1),
            self.outcome,
            row(self.attach, self.detach, None),
            ok=_("Close"),
            cancel="",
            width=600,
            height=420,
        )
        self._present(_("No glossary is attached yet.") * (not list_glossaries(context.project)))
        self.attach.setFocus()

    def _present(self, outcome: str) -> None:
        found = list_glossaries(self.context.project)
        self.table.fill([_("Glossary"), _("Terms")], [[each.name, f"{each.terms:,}"] for each in found])
        self.table.setColumnWidth(0, 420)
        self.table.selectRow(0)
        self.detach.setEnabled(bool(found))
        show_text(self.outcome, outcome)

    def _attach(self) -> None:
        kinds = {_("Spreadsheets, lists and projects"): f"{TABLE_PATTERNS} *{EXTENSION}"}
        [path] = choose_files(self, _("Attach a glossary"), kinds)
        if path.suffix.lower() == EXTENSION:
            work = partial(attach_project, self.context.project, str(path))
        else:
            table = wait_for(self, _("Reading the file"), lambda _report: read_term_list(path))
            preview = PreviewDialog(self, table, as_glossary=True)
            if not preview.run():
                raise Cancelled
            work = partial(attach_table, self.context.project, preview.table)
        self._present(wait_for(self, _("Attach a glossary"), work).summary())
        self.context.announce_change()

    def _detach(self) -> None:
        name = self.table.cell(max(self.table.currentRow(), 0), 0).text()
        question = _("The answers of {name} will no longer be shown. Your labels stay.").format(name=name)
        if ask(self, _("Detach"), question, _("Detach"), is_risky=True):
            detach_glossary(self.context.project, name)
            self._present(_("Detached {name}.").format(name=name))
            self.context.announce_change()
