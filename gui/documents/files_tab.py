"""The project's documents, and the ways to add and remove them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QWidget

from core.documents.document import title_of
from core.documents.readers.catalogue import ENDINGS
from core.i18n import _
from db.documents.library import DocumentInfo, remove_documents
from gui.common.dialogs import choose_files, choose_folder
from gui.common.layouts import column, holder, row
from gui.common.widgets import EmptyState, button, label
from gui.documents.row_table import NameCells, RowTable
from gui.project.context import ProjectContext


class FilesTab(QWidget):
    def __init__(self, context: ProjectContext, add: Callable[[Sequence[Path]], None]) -> None:
        super().__init__()
        self.context = context
        self.documents: list[DocumentInfo] = []
        kinds = {_("Documents"): " ".join(f"*{ending}" for ending in ENDINGS)}
        steps = {
            _("Add files…"): lambda: add(choose_files(self, _("Add documents"), kinds, several=True)),
            _("Add a folder…"): lambda: add([choose_folder(self, _("Add documents"))]),
        }
        self.empty = EmptyState()
        text = _(
            "Drop files or folders here: text, Markdown, Word, PDF, web pages, or a sheet of queries.\n"
            "Jiancheng finds the abbreviations that they define, and shows how each is really used."
        )
        self.empty.say(_("No documents yet"), text, steps)
        self.table = RowTable(_("Documents"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setItemDelegate(NameCells(self.table))
        self.summary = label(role="muted")
        self.remove = button(_("Remove"), self._remove)
        self.table.selectionModel().selectionChanged.connect(lambda *_changes: self._offer_removal())
        QShortcut(QKeySequence("Delete"), self.table).activated.connect(self._remove)
        bar = row(*(button(*step) for step in steps.items()), self.remove, None, self.summary)
        self._listing = holder(column(bar, self.table))
        self.setLayout(column(self.empty, self._listing))

    def present(self, documents: list[DocumentInfo]) -> None:
        self.empty.setHidden(bool(documents))
        self._listing.setVisible(bool(documents))
        self.setFocusProxy(self.table if documents else self.empty)
        if documents != self.documents:
            self.documents = documents
            widths = {_("Document"): 0, _("Characters"): 110, _("Pairs"): 80, _("Folder"): 0}
            self.table.fill(widths, len(documents), self._cells)
        summary = _("Documents: {count:,}. Characters: {characters:,}.")
        self.summary.setText(
            summary.format(count=len(documents), characters=sum(each.characters for each in documents))
        )
        self._offer_removal()

    def show_adding(self, is_adding: bool) -> None:
        """Say that the first documents are being added, in place of saying that there are none."""
        self.empty.title.setText(_("Reading the documents…") if is_adding else _("No documents yet"))

    def _cells(self, index: int) -> list[str]:
        _id, name, characters, pairs = self.documents[index]
        return [title_of(name), f"{characters:,}", f"{pairs:,}", name.removesuffix(title_of(name))]

    def _offer_removal(self) -> None:
        self.remove.setEnabled(self.table.selectionModel().hasSelection())

    def _remove(self) -> None:
        if ids := [self.documents[at].id for at in self.table.selected_rows]:
            count = remove_documents(self.context.project, ids)
            self.context.noticed.emit(_("Documents removed: {count:,}").format(count=count), False)
