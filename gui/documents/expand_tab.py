"""A pasted or opened text, with the project's abbreviations marked."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.documents.expansion import Mark, check_text, grouped, save_expansion, with_full_form
from core.documents.readers.catalogue import read_as_written
from core.i18n import _
from db.documents.glossary import expand
from gui.common.dialogs import choose_files
from gui.common.layouts import column, row
from gui.common.widgets import Choice, button, label
from gui.common.workers import Worker, wait_for
from gui.documents.marked_text import MarkedText
from gui.documents.row_table import RowTable
from gui.documents.saving import save_as, table_kinds
from gui.project.context import ProjectContext

_AFTER_TYPING_MS = 250
# Qt lays every mark out again at each change.
_MOST_MARKED = 3000


class ExpandTab(QWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self.marks: list[Mark] = []
        self._groups: list[list[Mark]] = []
        # What the user chose in place of a proposed full form, by abbreviation and that form.
        self._chosen: dict[tuple[str, str], str] = {}
        self._finder = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_AFTER_TYPING_MS)
        self._timer.timeout.connect(self.refresh)
        self.editor = MarkedText(_("Text"), is_editable=True)
        self.editor.setPlaceholderText(_("Paste a text here to see the project's abbreviations in it."))
        self.editor.textChanged.connect(self._forget_marks)
        self.table = RowTable(_("Abbreviations in the text"))
        self.table.moved.connect(self._show_current)
        self.meaning = Choice(_("Full form"), {}, command=self._choose_meaning)
        self.meaning.setSizeAdjustPolicy(self.meaning.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.summary = label(role="muted")
        self.save_text = button(
            _("Save with first uses spelled out…"), lambda: self._save({_("Text"): ".txt"})
        )
        self.save_table = button(_("Save as a table…"), lambda: self._save(table_kinds()))
        bar = row(
            button(_("Open a text…"), self._choose_file), None, self.summary, self.save_text, self.save_table
        )
        self.setLayout(column(bar, (row((self.editor, 3), (column(self.table, self.meaning), 2)), 1)))
        self.setFocusProxy(self.editor)
        self._present([])

    def _choose_file(self) -> None:
        self.open_file(choose_files(self, _("Open a text"), {})[0])

    def open_file(self, path: Path) -> None:
        text = wait_for(self, _("Reading the file"), lambda _report: read_as_written(path))
        check_text(text)
        self._chosen.clear()
        self.editor.setPlainText(text)
        self.refresh()

    def _forget_marks(self) -> None:
        """Their offsets no longer fit the text."""
        self._finder.abandon()
        self.marks = []
        self.save_text.setEnabled(False)
        self.save_table.setEnabled(False)
        self._timer.start()

    def refresh(self) -> None:
        self._timer.stop()
        work = partial(expand, self.context.project, self.editor.text)
        self._finder.start(work, self._present, self.context.report_problem)

    def _present(self, marks: list[Mark]) -> None:
        self.marks = [with_full_form(each, self._chosen.get(each[2:4], each.full_form)) for each in marks]
        groups = self._groups = grouped(self.marks)

        def cells(index: int) -> list[str]:
            first = groups[index][0]
            return [first.abbreviation, first.full_form, f"{len(groups[index]):,}", "、".join(first.others)]

        widths = {_("Abbreviation"): 110, _("Full form"): 0, _("Count"): 64, _("Other full forms"): 130}
        self.table.fill(widths, len(groups), cells)
        for each in (self.save_text, self.save_table):
            each.setEnabled(bool(marks))
        found = _("Abbreviations found: {count:,}").format(count=len(marks))
        self.summary.setText("" if self.editor.document().isEmpty() else found)
        self._show_current()

    @property
    def _uses(self) -> list[Mark]:
        return self._groups[self.table.row] if self.marks and self.table.row >= 0 else []

    def _show_current(self) -> None:
        uses = self._uses
        self.editor.mark(
            [each[:2] for each in self.marks[:_MOST_MARKED]], [each[:2] for each in uses[:_MOST_MARKED]]
        )
        self.meaning.setVisible(bool(uses and uses[0].others))
        if uses:
            self.meaning.offer({each: each for each in (uses[0].full_form, *uses[0].others)})
            self.editor.reveal(uses[0].start)

    def _choose_meaning(self) -> None:
        if self._uses:
            first, place, chosen = self._uses[0], self.table.row, self.meaning.value
            self._chosen |= {(first.abbreviation, each): chosen for each in (first.full_form, chosen)}
            self._present(self.marks)
            self.table.go_to(place)

    def _save(self, kinds: Mapping[str, str]) -> None:
        text, marks = self.editor.text, self.marks
        path = save_as(
            self, _("Expanded text"), kinds, lambda path, force: save_expansion(path, text, marks, force)
        )
        self.context.report_saved(path.name)
