"""Choosing what to export, and in which format."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from core.errors import Cancelled
from core.formats.writing.export import FORMATS
from core.formats.writing.records import SynonymChoices
from core.formats.writing.spreadsheet import SHEET_FORMATS
from core.i18n import _
from core.progress import Reporter
from db.queries.breaches import FlaggedTerm, flagged_among
from db.queries.browse import Filter, find_terms
from db.store.settings import read_settings
from db.transfer.exporting import EVERYTHING, ONLY_FINISHED, export_terms
from db.transfer.own_sheet import came_with_macros, export_own_sheet
from db.transfer.sheets import list_sheets, workbook_of_every_term
from db.transfer.synonyms import abbreviations_of, last_choices, remember_choices
from gui.common.dialogs import Dialog, choose_target, tell
from gui.common.layouts import form
from gui.common.replacing import write_or_ask
from gui.common.widgets import DropDown, no_mnemonic
from gui.common.workers import wait_for
from gui.rules.dialog import agrees_to_export
from gui.transfer.synonyms_dialog import SynonymsDialog

if TYPE_CHECKING:
    from gui.project.context import ProjectContext


class ExportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        context: "ProjectContext",
        shown: Filter | None = None,
        prefer_filter: bool = False,
    ) -> None:
        super().__init__(parent, _("Export"))
        self.context = context
        self._sheets = {sheet.id: sheet for sheet in reversed(list_sheets(context.project))}
        scopes: dict[Filter | int, str] = {EVERYTHING: _("All terms"), ONLY_FINISHED: _("Finished terms")}
        if shown:
            scopes.setdefault(shown, _("The terms shown in Browse"))
        for sheet in self._sheets.values():
            name = f"{sheet.name} ({sheet.tab})" if sheet.tab else sheet.name
            scopes[sheet.id] = _("My own sheet with the answers: {name}").format(name=name)
        own = None if prefer_filter else workbook_of_every_term(context.project)
        likeliest = shown if prefer_filter else own.id if own else EVERYTHING
        self.scope = DropDown(_("What"), scopes, likeliest, self._offer_formats)
        self.scope.setSizeAdjustPolicy(self.scope.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.format = DropDown(_("Format"), {}, command=self._offer_formats)
        self.predictions = QCheckBox()
        self.predictions.setChecked(bool(prefer_filter and shown and shown.model_answers))
        self.with_status = QCheckBox(_("Add status, notes and corrected spellings to my own sheet"))
        self.examples = QCheckBox(_("Add an example sentence from the documents for each answer"))
        self.sources = QCheckBox(_("Name the document and page that each answer comes from"))
        fields = form((_("What"), self.scope), (_("Format"), self.format))
        self.build(
            fields,
            self.predictions,
            self.examples,
            self.sources,
            self.with_status,
            ok=_("Export…"),
            width=560,
        )
        self._offer_formats()
        self.resize(self.width(), self.sizeHint().height())

    def _offer_formats(self) -> None:
        sheet = self._sheets.get(self.scope.value)
        own_sheet = sheet is not None
        titles = {key: each.title() for key, each in FORMATS.items() if key in SHEET_FORMATS or not own_sheet}
        chosen = self.format.value
        if sheet and came_with_macros(self.context.project, sheet):
            titles = {"xlsm": _("Excel workbook with macros")} | titles
            chosen = chosen if self.format.findText(titles["xlsm"]) >= 0 else "xlsm"
        self.format.offer(titles, chosen)
        self.predictions.setEnabled(own_sheet or FORMATS[self.format.value].holds_predictions)
        answers = self.scope.value.model_answers if isinstance(self.scope.value, Filter) else None
        self.predictions.setText(
            no_mnemonic(_("Add the answers of {name}, in their own columns").format(name=answers.model))
            if answers
            else _("Add the model's predictions, in their own columns")
        )
        self.with_status.setVisible(own_sheet)
        for box in (self.examples, self.sources):
            box.setEnabled(self.predictions.isEnabled())
            box.setHidden(own_sheet)

    def _choose_synonyms(self) -> SynonymChoices:
        project, wanted = self.context.project, self.scope.value
        found = wait_for(self, _("Reading labels"), lambda _report: abbreviations_of(project, wanted))
        dialog = SynonymsDialog(self, found, last_choices(project))
        dialog.accepted.connect(lambda: remember_choices(project, dialog.choices))
        if not dialog.run():
            raise Cancelled
        return last_choices(project)

    def _check_rules(self) -> None:
        project, scope = self.context.project, self.scope.value

        def find(_report: Reporter) -> list[FlaggedTerm]:
            is_part = isinstance(scope, Filter) and scope != EVERYTHING
            return flagged_among(project, find_terms(project, scope) if is_part else None)

        flagged = wait_for(self, _("Reading labels"), find) if read_settings(project).rules else []
        if flagged and not agrees_to_export(self, self.context, flagged):
            raise Cancelled

    def apply(self) -> None:
        project, sheet = self.context.project, self._sheets.get(self.scope.value)
        self._check_rules()
        name = _("{name} with answers").format(name=Path(sheet.name).stem) if sheet else project.title
        synonyms = self._choose_synonyms() if self.format.value == "synonyms" else None
        endings = (f".{self.format.value}",) if sheet else FORMATS[self.format.value].endings
        extensions = " ".join(ending[ending.index(".") :] for ending in endings)
        path = choose_target(self, _("Export"), name, {self.format.currentText(): extensions}, confirm=False)
        predictions = self.predictions.isEnabled() and self.predictions.isChecked()
        if sheet:
            work = partial(export_own_sheet, project, path, sheet, predictions, self.with_status.isChecked())
        else:
            work = partial(
                export_terms,
                project,
                path,
                self.scope.value,
                self.format.value,
                predictions,
                synonyms=synonyms,
                examples=self.examples.isEnabled() and self.examples.isChecked(),
                sources=self.sources.isEnabled() and self.sources.isChecked(),
            )
        report = write_or_ask(self, work)
        saved = _("Saved {name}").format(name=path.name)
        self.context.noticed.emit(f"{saved} · {report.summary().splitlines()[0]}", False)
        if report.left_out or report.conflicts or report.unchecked or report.remarks:
            tell(self, saved, report.summary())
