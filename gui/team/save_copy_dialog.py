"""Saving a snapshot of the open project, to send or to keep."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from core.errors import Cancelled
from core.i18n import _
from db.documents.confidentiality import sharing_notice
from db.documents.library import has_documents
from db.lifecycle.sharing import save_copy
from db.store.location import EXTENSION
from gui.common.dialogs import Dialog, choose_target
from gui.common.layouts import column
from gui.common.widgets import label
from gui.common.workers import wait_for
from gui.project.context import ProjectContext


class DocumentsDialog(Dialog):
    def __init__(self, parent: QWidget, context: ProjectContext, notice: str) -> None:
        super().__init__(parent, _("Sentences from your documents"))
        self.with_documents = QCheckBox(_("Include the documents' whole text instead"))
        self.with_documents.setEnabled(has_documents(context.project))
        self.build(label(notice, wrap=True), self.with_documents, ok=_("Copy"), width=540)


def ask_about_documents(parent: QWidget, context: ProjectContext) -> bool:
    """Says what a copy for others carries of the documents. Returns whether it is to hold them whole."""
    if not (notice := sharing_notice(context.project)):
        return False
    dialog = DocumentsDialog(parent, context, notice)
    if not dialog.run():
        raise Cancelled
    return dialog.with_documents.isChecked()


class SaveCopyDialog(Dialog):
    def __init__(self, parent: QWidget, context: ProjectContext) -> None:
        super().__init__(parent, _("Save a copy"))
        self.context = context
        self.for_others, self.whole = QRadioButton(_("For someone else")), QRadioButton(_("For myself"))
        self.for_others.setChecked(True)
        descriptions = {
            self.for_others: _(
                "The terms, their columns, every decision and the models. It leaves out undone imports, "
                "and imported workbooks' formatting and other sheets."
            ),
            self.whole: _("Everything, as in a backup."),
        }
        options = []
        for option, text in descriptions.items():
            description = label(text, "muted", wrap=True)
            description.setIndent(24)
            options.append(column(option, description, spacing=2))
        self.build(*options, ok=_("Save…"), width=540)

    def apply(self) -> None:
        project = self.context.project
        whole = self.whole.isChecked()
        with_documents = not whole and ask_about_documents(self, self.context)
        name = _("{name} copy").format(name=project.title)
        path = choose_target(self, self.windowTitle(), name, {_("Jiancheng projects"): EXTENSION})
        wait_for(
            self,
            _("Copying the project"),
            partial(save_copy, project, path, whole, with_documents=with_documents),
        )
        self.context.report_saved(path.name)
