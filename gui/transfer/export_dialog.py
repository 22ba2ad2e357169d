"""Choosing what to export, and in which format."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from core.formats.export import EXTENSIONS, SHEET_FORMATS
from core.i18n import _
from db.queries.browse import Filter
from db.transfer.exporting import EVERYTHING, ONLY_FINISHED, export_own_sheet, export_terms
from db.transfer.sheets import list_sheets
from gui.common.dialogs import Dialog, choose_target, tell
from gui.common.layouts import form
from gui.common.widgets import Choice
from gui.common.workers import wait_for

if TYPE_CHECKING:
    from gui.project.context import ProjectContext


def _format_titles() -> dict[str, str]:
    return {
        "xlsx": _("Excel workbook"),
        "csv": "CSV",
        "tsv": "TSV",
        "jsonl": "JSON Lines",
        "pku": _("PKU corpus format"),
        "tags": _("Character and tag columns"),
        "synonyms": _("Synonyms for Solr and Elasticsearch"),
    }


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
        self.scope = Choice(_("What"), scopes, shown if prefer_filter else EVERYTHING, self._offer_formats)
        self.scope.setSizeAdjustPolicy(self.scope.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.format = Choice(_("Format"), {}, command=self._offer_formats)
        self.predictions = QCheckBox(_("Add the model's predictions, in their own columns"))
        self._offer_formats()
        fields = form((_("What"), self.scope), (_("Format"), self.format))
        self.build(fields, self.predictions, ok=_("Export…"), width=560)

    def _offer_formats(self) -> None:
        own_sheet = self.scope.value in self._sheets
        titles = {
            key: title for key, title in _format_titles().items() if key in SHEET_FORMATS or not own_sheet
        }
        self.format.offer(titles, self.format.value)
        self.predictions.setEnabled(self.format.value in (*SHEET_FORMATS, "jsonl"))

    def apply(self) -> None:
        project, sheet = self.context.project, self._sheets.get(self.scope.value)
        name = _("{name} with answers").format(name=Path(sheet.name).stem) if sheet else project.title
        path = choose_target(
            self, _("Export"), name, {self.format.currentText(): EXTENSIONS[self.format.value]}
        )
        predictions = self.predictions.isEnabled() and self.predictions.isChecked()
        if sheet:
            work = partial(export_own_sheet, project, path, sheet, predictions)
        else:
            work = partial(export_terms, project, path, self.scope.value, self.format.value, predictions)
        report = wait_for(self, _("Exporting"), work)
        saved = _("Saved {name}").format(name=path.name)
        self.context.noticed.emit(f"{saved} · {report.summary().splitlines()[0]}", False)
        if report.left_out or report.conflicts:
            tell(self, saved, report.summary())
