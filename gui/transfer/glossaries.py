"""Attaching, detaching and restoring glossaries."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.errors import Cancelled
from core.formats.term_lists.reading import read_term_list
from core.i18n import _
from db.known.glossaries import attach_table, detach_glossary, list_versions, restore_glossary
from db.lifecycle.project_glossary import attach_project
from db.store.location import EXTENSION
from gui.common.dialogs import TABLE_PATTERNS, Dialog, choose_files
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
        self.restore = button(_("Restore"), self._restore)
        self.table.itemSelectionChanged.connect(self._offer_actions)
        self.outcome = label(wrap=True)
        text = _(
            "A glossary's answers come first on the card, marked with its name. "
            "It adds no terms and no labels. The project keeps a copy, so attach a changed file again."
        )
        self.build(
            label(text, "muted", wrap=True),
            (self.table, 1),
            self.outcome,
            row(self.attach, self.detach, self.restore, None),
            ok=_("Close"),
            cancel="",
            width=680,
            height=420,
        )
        self._present("")
        self.attach.setFocus()

    def _present(self, outcome: str) -> None:
        self._versions = list_versions(self.context.project)
        rows = [
            [each.name, f"{each.terms:,}", each.added, _("In use") if each.attached else _("Detached")]
            for each in self._versions
        ]
        self.table.fill([_("Glossary"), _("Terms"), _("Added"), _("Status")], rows)
        self.table.setColumnWidth(0, 300)
        self.table.selectRow(0)
        self._offer_actions()
        show_text(self.outcome, outcome if rows else _("No glossary is attached yet."))

    def _offer_actions(self) -> None:
        chosen = [self._versions[index.row()] for index in self.table.selectionModel().selectedRows()]
        self.detach.setEnabled(any(each.attached for each in chosen))
        self.restore.setEnabled(any(not each.attached for each in chosen))

    def _show_outcome(self, outcome: str) -> None:
        self._present(outcome)
        self.table.setFocus()  # The button that had it may be disabled now.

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
        self._show_outcome(wait_for(self, _("Attach a glossary"), work).summary())

    def _detach(self) -> None:
        name = self._versions[self.table.currentRow()].name
        detach_glossary(self.context.project, name)
        self._show_outcome(_("Detached {name}.").format(name=name))

    def _restore(self) -> None:
        version = self._versions[self.table.currentRow()]
        self._show_outcome(restore_glossary(self.context.project, version.name, version.number).summary())
