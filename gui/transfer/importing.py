"""The ways in which terms get into a project."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from core.errors import UserError
from core.formats.grids.catalogue import ProseError
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermFile, TermList, pasted_term_list, read_term_list
from core.formats.writing.spreadsheet import clipboard_text
from core.i18n import _
from core.preferences import home
from core.progress import Reporter
from db.store.location import EXTENSION
from db.transfer.import_report import ImportReport
from db.transfer.importing import import_pku_corpus, import_table, pku_tables
from db.transfer.sheets import list_sheets
from gui.common.dialogs import TABLE_PATTERNS, Dialog, ask, choose_files, choose_folder
from gui.common.layouts import row
from gui.common.widgets import Command, TextTable, button, label
from gui.common.workers import wait_for
from gui.team.sharing import merge_files
from gui.transfer.differences_dialog import DifferencesDialog
from gui.transfer.preview import PreviewDialog

if TYPE_CHECKING:
    from gui.project.context import ProjectContext

_ROWS_SHOWN = 5000


def first_steps(parent: QWidget, context: "ProjectContext") -> dict[str, Command]:
    return {
        _("Import a file…"): partial(import_file, parent, context),
        _("Add terms…"): partial(add_terms, parent, context),
        _("Add a folder of documents…"): lambda: context.navigation.add_documents.emit(
            [choose_folder(parent, _("Add documents"))]
        ),
    }


def import_file(parent: QWidget, context: "ProjectContext") -> None:
    paths = choose_files(parent, _("Import terms"), {_("Spreadsheets and lists"): TABLE_PATTERNS})
    import_files(parent, context, paths)


def import_files(parent: QWidget, context: "ProjectContext", paths: Sequence[Path]) -> None:
    """Import lists, merge projects, and offer to add folders and running text as documents."""
    documents = []
    for path in paths:
        if path.suffix.lower() == EXTENSION:
            merge_files(parent, context, [path])
        elif path.is_dir() or path.suffix.lower() in (".doc", ".docx"):
            documents.append(path)
        else:
            try:
                _preview_and_import(parent, context, partial(read_term_list, path))
            except ProseError:
                documents.append(path)
    text = _("This is not a list of terms. The Documents page can find the terms and abbreviations in it.")
    names = "\n".join(path.name for path in documents[:8])
    if documents and ask(parent, _("Add as documents?"), f"{names}\n\n{text}", _("Add documents")):
        context.navigation.add_documents.emit(documents)


def paste_terms(parent: QWidget, context: "ProjectContext", text: str) -> None:
    _preview_and_import(parent, context, partial(pasted_term_list, text))


def _preview_and_import(parent: QWidget, context: "ProjectContext", read: Callable[[], TermList]) -> None:
    """Preview a file and import it, and then each other sheet of it that holds terms."""
    table = wait_for(parent, _("Reading the file"), lambda _report: read())
    file, asked = table.file, [each for question in table.questions for each in question.options.values()]
    while (preview := PreviewDialog(parent, table)).run():
        _import(parent, context, preview.table, keep_cells=True)
        imported = {each.tab for each in list_sheets(context.project) if each.name == file.name}
        asked = [each for each in asked if each.sheet and each.sheet not in {*imported, preview.table.sheet}]
        if not asked:
            return
        text = _("The sheet “{name}” holds terms too.").format(name=asked[0].sheet)
        if not ask(parent, _("Import another sheet?"), text, _("Preview")):
            return
        table = wait_for(parent, _("Reading the file"), partial(_read_again, file, asked[0]))


def _read_again(file: TermFile, choices: Choices, _report: Reporter) -> TermList:
    return file.read(choices)


def import_typed(parent: QWidget, context: "ProjectContext", text: str) -> None:
    """Import typed text: a plain list at once, and anything else after a preview."""
    table = pasted_term_list(text)
    if not table.header:
        raise UserError(_("There are no rows to import."))
    if len(table.header) > 1 or table.questions or table.layout.first_row > 1:
        paste_terms(parent, context, text)
    else:
        _import(parent, context, table, keep_cells=False)


def _import(parent: QWidget, context: "ProjectContext", table: TermList, keep_cells: bool) -> None:
    work = partial(import_table, context.project, table, None, keep_cells)
    report = wait_for(parent, _("Importing {name}").format(name=table.name), work)
    # Titles and headers alone need no second look after the preview.
    _conclude(parent, context, report, any(each.row >= table.layout.first_row for each in report.skipped))


def _conclude(
    parent: QWidget, context: "ProjectContext", report: ImportReport, list_rows: bool = False
) -> None:
    context.noticed.emit(" · ".join(report.summary().split("\n")), False)
    if report.rejected or report.unclear or list_rows:
        ReportDialog(parent, report).run()
    if report.differences:
        DifferencesDialog(parent, context.project, report).run()


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, report: ImportReport) -> None:
        super().__init__(parent, _("Import finished"))
        self.summary = label(report.summary(), wrap=True)
        self.rows = TextTable(_("Rows that gave no term or no answer"))
        header = [_("Row"), _("Text"), _("What became of it")]
        cells = [[str(number), text, reason] for number, text, reason in report.listed_rows]
        self.rows.fill(header, cells[:_ROWS_SHOWN])
        copy = button(
            _("Copy these rows"),
            lambda: QApplication.clipboard().setText(clipboard_text([header, *cells])),
            "link",
        )
        self.build(
            self.summary, (self.rows, 1), row(copy, None), ok=_("OK"), cancel="", width=900, height=480
        )
        self.ok.setFocus()


class AddTermsDialog(Dialog):
    def __init__(self, parent: QWidget, context: "ProjectContext") -> None:
        super().__init__(parent, _("Add terms"))
        self.context = context
        self.text = QPlainTextEdit(
            placeholderText=_("Type or paste terms, one on each line"), tabChangesFocus=True
        )
        self.text.setAccessibleName(_("Terms"))
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self).activated.connect(self.accept)
        self.build((self.text, 1), label(_("Ctrl+Enter adds them."), "muted"), ok=_("Add"), height=380)
        self.text.setFocus()

    def apply(self) -> None:
        import_typed(self, self.context, self.text.toPlainText())


def add_terms(parent: QWidget, context: "ProjectContext") -> None:
    AddTermsDialog(parent, context).run()


class CorpusDialog(Dialog):
    def __init__(self, parent: QWidget, context: "ProjectContext") -> None:
        super().__init__(parent, _("Load the PKU corpus"))
        self.context = context
        self._folder: Path | None = None
        text = _(
            "About 10,000 full forms, labelled and published by Yi Zhang and Xu Sun of Peking University. "
            "They keep the corpus's own train, dev and test splits. "
            "Downloading them from GitHub uses the internet."
        )
        self.from_folder = button(_("I have the files: choose their folder…"), self._choose_folder, "link")
        self.build(label(text, wrap=True), row(self.from_folder, None), ok=_("Download"), width=520)

    def _choose_folder(self) -> None:
        self._folder = choose_folder(self, _("The folder with train_set.txt, dev_set.txt and test_set.txt"))
        self.accept()

    def apply(self) -> None:
        from core.formats.pku_download import download_corpus

        folder, self._folder = self._folder, None

        def load(report: Reporter) -> ImportReport:
            tables = pku_tables(folder or download_corpus(home() / "pku", report=report))
            return import_pku_corpus(self.context.project, tables, report)

        _conclude(self, self.context, wait_for(self, self.windowTitle(), load))


def load_corpus(parent: QWidget, context: "ProjectContext") -> None:
    CorpusDialog(parent, context).run()
