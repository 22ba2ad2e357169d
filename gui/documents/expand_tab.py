"""A pasted or opened text with the project's abbreviations marked, and a preview of spelling them out."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QWidget

from core.documents.document import Document, Layout, sentence_span
from core.documents.expansion import Mark, grouped, with_full_form
from core.documents.mentions import check_text
from core.documents.readers import markdown
from core.documents.readers.catalogue import read_as_written
from core.documents.spelling_out import Insertion, plan_insertions, save_expansion
from core.i18n import _
from core.progress import Reporter
from db.documents.glossary import expand
from gui.common.dialogs import choose_files
from gui.common.layouts import column, panel, row
from gui.common.widgets import DropDown, button, label, show_text
from gui.common.workers import Worker, wait_for
from gui.documents.marked_text import MOST_MARKED, MarkedText
from gui.documents.row_table import RowTable
from gui.documents.saving import save_as, table_kinds
from gui.project.context import ProjectContext

_AFTER_TYPING_MS = 250


class ExpandTab(QWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self.marks: list[Mark] = []
        # One of each for every row of the table.
        self._groups: list[list[Mark]] = []
        self._insertions: list[Insertion] = []
        # Of the opened file. Its headings are kept as text, since editing moves them.
        self._name = ""
        self._headings: set[str] = set()
        # By abbreviation and proposed full form: the form that the user chose, and whether to insert it.
        self._chosen: dict[tuple[str, str], str] = {}
        self._wanted: dict[tuple[str, str], bool] = {}
        self._finder = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_AFTER_TYPING_MS)
        self._timer.timeout.connect(self.refresh)
        self.editor = MarkedText(_("Text"), is_editable=True)
        self.editor.setPlaceholderText(_("Paste a text here to see the project's abbreviations in it."))
        self.editor.textChanged.connect(self._forget_marks)
        self.table = RowTable(_("Abbreviations in the text"))
        self.table.moved.connect(self._show_current)
        self.meaning = DropDown(_("Full form"), {}, command=self._choose_meaning)
        self.meaning.setSizeAdjustPolicy(self.meaning.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.insert = QCheckBox(_("Spell it out here (Space)"))
        self.insert.clicked.connect(self._decide)
        space = QShortcut("Space", self.table, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(self.insert.click)
        self.reason = label(role="warning", wrap=True)
        self.preview = MarkedText(_("Preview"))
        self.preview.setFixedHeight(110)
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._details = panel(row(self.insert, (self.reason, 1)), self.preview, self.meaning, margin=10)
        self.summary = label(role="muted")
        self.save_text = button(_("Save with first uses spelled out…"), self._save_text)
        self.save_table = button(_("Save as a table…"), lambda: self._save(table_kinds()))
        bar = row(
            button(_("Open a text…"), self._choose_file), None, self.summary, self.save_text, self.save_table
        )
        self.setLayout(column(bar, (row((self.editor, 1), (column((self.table, 1), self._details), 1)), 1)))
        self.setFocusProxy(self.editor)
        self._present([], [])

    def _choose_file(self) -> None:
        self.open_file(choose_files(self, _("Open a text"), {})[0])

    def open_file(self, path: Path) -> None:
        draft = wait_for(self, _("Reading the file"), lambda _report: read_as_written(path))
        check_text(draft.text)
        self._name, self._headings = draft.name, set(map(draft.heading_at, draft.layout.headings))
        self._chosen.clear()
        self._wanted.clear()
        self.editor.setPlainText(draft.text)
        self.refresh(0)
        self.table.setFocus()

    def _forget_marks(self) -> None:
        """Drop the marked abbreviations, whose offsets no longer fit the edited text."""
        self._finder.abandon()
        self.marks = []
        self._details.setEnabled(False)
        self.save_text.setEnabled(False)
        self.save_table.setEnabled(False)
        self._timer.start()

    def refresh(self, place: int = -1) -> None:
        """Find the marks again, and then go to a row of the table if one is given."""
        self._timer.stop()
        project, chosen, headings = self.context.project, dict(self._chosen), self._headings
        draft = Document(self._name, self.editor.text)

        def find(report: Reporter) -> tuple[list[Mark], list[Insertion]]:
            layout = Layout(headings=tuple(each.start for each in draft.blocks() if each.text in headings))
            marks = [
                with_full_form(each, chosen.get(each[2:4], each.full_form))
                for each in expand(project, draft, report)
            ]
            return marks, plan_insertions(draft._replace(layout=layout), marks)

        self._finder.start(find, lambda found: self._present(*found, place), self.context.report_problem)

    def _is_inserted(self, insertion: Insertion) -> bool:
        return insertion.is_possible and self._wanted.get(insertion.mark[2:4], not insertion.objection)

    def _present(self, marks: list[Mark], insertions: list[Insertion], place: int = -1) -> None:
        self.marks, self._insertions = marks, insertions
        groups = self._groups = grouped(marks)

        def cells(index: int) -> list[str]:
            insertion = insertions[index]
            reason = insertion.objection.explanation if insertion.objection else _("You left it out")
            outcome = f"✓ {insertion.wording}" if self._is_inserted(insertion) else reason
            return [insertion.mark.abbreviation, f"{len(groups[index]):,}", outcome]

        self.table.fill({_("Abbreviation"): 120, _("Count"): 64, _("First use"): 0}, len(groups), cells)
        for each in (self.save_text, self.save_table, self._details):
            each.setEnabled(bool(marks))
        found = _("Abbreviations: {count:,}. To spell out: {inserted:,}").format(
            count=len(groups), inserted=sum(map(self._is_inserted, insertions))
        )
        self.summary.setText("" if self.editor.document().isEmpty() else found)
        if place >= 0:
            self.table.go_to(place)
        self._show_current()

    @property
    def _current(self) -> Insertion | None:
        return self._insertions[self.table.row] if self.marks and self.table.row >= 0 else None

    def _show_current(self) -> None:
        current = self._current
        uses = self._groups[self.table.row] if current else []
        self.editor.mark(
            [each[:2] for each in self.marks[:MOST_MARKED]], [each[:2] for each in uses[:MOST_MARKED]]
        )
        self._details.setVisible(bool(current))
        if current:
            self.meaning.setVisible(bool(current.mark.others))
            self.meaning.offer({each: each for each in (current.mark.full_form, *current.mark.others)})
            self.insert.setEnabled(current.is_possible)
            self.insert.setChecked(self._is_inserted(current))
            show_text(self.reason, current.objection.explanation if current.objection else "")
            self._preview(current)
            self.editor.reveal(current.start)

    def _preview(self, insertion: Insertion) -> None:
        """Show the sentence as it would be saved."""
        text, start, end = self.editor.text, insertion.start, insertion.end
        left, right = sentence_span(text, start, end)
        wording = insertion.wording if self._is_inserted(insertion) else text[start:end]
        self.preview.setPlainText(text[left:start] + wording + text[end:right])
        self.preview.mark([(start - left, start - left + len(wording))])
        self.preview.reveal(start - left)

    def _decide(self) -> None:
        if current := self._current:
            self._wanted[current.mark[2:4]] = self.insert.isChecked()
            self._present(self.marks, self._insertions, self.table.row)

    def _choose_meaning(self) -> None:
        if current := self._current:
            mark, chosen = current.mark, self.meaning.value
            self._chosen |= {(mark.abbreviation, each): chosen for each in (mark.full_form, *mark.others)}
            self._wanted[mark.abbreviation, chosen] = True
            # Until the new plan comes, saving would write the old meaning.
            self.save_text.setEnabled(False)
            self.save_table.setEnabled(False)
            self.refresh(self.table.row)

    def _save_text(self) -> None:
        is_markdown = self._name.lower().endswith(markdown.ENDINGS)
        self._save({_("Text"): ".md .txt" if is_markdown else ".txt .md"})

    def _save(self, kinds: Mapping[str, str]) -> None:
        text, marks, wanted = self.editor.text, self.marks, list(filter(self._is_inserted, self._insertions))
        path = save_as(
            self,
            _("Expanded text"),
            kinds,
            lambda path, force: save_expansion(path, text, marks, wanted, force),
        )
        self.context.report_saved(path.name)
