"""Choosing between my answers and those of a file that was imported again."""

from functools import partial

from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QWidget

from core.formats.answers import show_answers
from core.i18n import _
from db.store.project import Project
from db.transfer.differences import Keep, resolve_differences
from db.transfer.import_report import ImportReport
from gui.common.dialogs import Dialog
from gui.common.keyboard import key_name
from gui.common.layouts import form, row
from gui.common.theme import colours
from gui.common.widgets import TextTable, button
from gui.common.workers import wait_for

_KEYS = {"1": Keep.MINE, "2": Keep.THEIRS, "3": Keep.BOTH}
_MINE, _THEIRS, _KEPT = 1, 2, 3


def _titles() -> dict[Keep, str]:
    return {Keep.MINE: _("Keep mine"), Keep.THEIRS: _("Take theirs"), Keep.BOTH: _("Keep both")}


class _Differences(TextTable):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if key_name(event) in _KEYS:
            event.ignore()
        else:
            super().keyPressEvent(event)


class DifferencesDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, report: ImportReport) -> None:
        super().__init__(parent, _("The file answers some terms differently"))
        self._project, self._report = project, report
        self.choices = [Keep.MINE] * len(report.differences)
        self.table = _Differences(_("Differences"))
        rows = [
            [each.term, show_answers(each.mine), show_answers(each.theirs), ""] for each in report.differences
        ]
        self.table.fill([_("Full form"), _("Mine"), _("Theirs"), _("Choice")], rows)
        for position in range(_KEPT):
            self.table.setColumnWidth(position, max(self.table.columnWidth(position), 160))
        self._choose_all(Keep.MINE)
        one = [
            button(f"{_titles()[keep]} ({key})", partial(self._choose_current, keep))
            for key, keep in _KEYS.items()
        ]
        self.for_all = {
            keep: button(title, partial(self._choose_all, keep)) for keep, title in _titles().items()
        }
        fields = form((_("This term"), row(*one, None)), (_("All terms"), row(*self.for_all.values(), None)))
        self.build((self.table, 1), fields, ok=_("Apply"), cancel=_("Change nothing"), width=760, height=520)
        self.table.setCurrentCell(0, 0)
        self.table.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if keep := _KEYS.get(key_name(event)):
            self._choose_current(keep)
        else:
            super().keyPressEvent(event)

    def _choose_current(self, keep: Keep) -> None:
        index = self.table.currentRow()
        self._choose(index, keep)
        self.table.setCurrentCell(min(index + 1, len(self.choices) - 1), 0)

    def _choose_all(self, keep: Keep) -> None:
        for index in range(len(self.choices)):
            self._choose(index, keep)

    def _choose(self, index: int, keep: Keep) -> None:
        self.choices[index] = keep
        self.table.cell(index, _KEPT).setText(_titles()[keep])
        for position, dropped_by in ((_MINE, Keep.THEIRS), (_THEIRS, Keep.MINE)):
            cell = self.table.cell(index, position)
            font = cell.font()
            font.setStrikeOut(keep == dropped_by)
            cell.setFont(font)
            cell.setForeground(QColor(colours().muted if keep == dropped_by else colours().text))

    def apply(self) -> None:
        wait_for(
            self, _("Saving"), lambda _report: resolve_differences(self._project, self._report, self.choices)
        )
