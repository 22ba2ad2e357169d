"""Showing how a file will be read, asking what it leaves open, and letting the user correct it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QRadioButton, QWidget

from core.errors import Cancelled, UserError
from core.formats.answers import show_answers
from core.formats.decoding import ENCODINGS
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermList
from core.formats.term_lists.separators import separator_titles
from core.formats.term_lists.table import Row
from core.i18n import _
from core.logs import message_for
from core.progress import Progress, Reporter, silent
from core.standing import Status, status_title
from gui.common.dialogs import Dialog
from gui.common.layouts import Flow, clear, column, holder, panel
from gui.common.theme import colours
from gui.common.widgets import DropDown, TextTable, label, no_mnemonic, number_box, set_role, show_text
from gui.common.workers import Worker, wait_for

_FIRST_ROWS, _MOST_ROWS = 100, 1000


class _Account(NamedTuple):
    # The first rows, and the later ones that give no term or no answer.
    shown: list[Row]
    terms: int
    rejected: int
    skipped: int
    unclear: int


def _account_for(table: TermList, most_rows: int | None, report: Reporter) -> _Account:
    shown: list[Row] = []
    terms = rejected = skipped = unclear = 0
    for index, row in enumerate(table.likeliest_rows()):
        if index == most_rows:
            break
        if index % 2000 == 0:
            report(Progress(""))
        if index < _FIRST_ROWS or (row.outcome and len(shown) < _MOST_ROWS):
            shown.append(row)
        terms, rejected = terms + bool(row.term), rejected + bool(row.problem)
        skipped, unclear = skipped + bool(row.aside), unclear + bool(row.unclear)
    return _Account(shown, terms, rejected, skipped, unclear)


def _field(control: QWidget) -> QWidget:
    control.setMaximumWidth(200)
    return holder(column(label(control.accessibleName(), "muted"), control, spacing=2))


class PreviewDialog(Dialog):
    def __init__(self, parent: QWidget, table: TermList, as_glossary: bool = False) -> None:
        title = _("Attach {name}") if as_glossary else _("Import {name}")
        super().__init__(parent, title.format(name=table.name))
        self._as_glossary = as_glossary
        self.table = table
        self._counter = Worker(self)
        self.finished.connect(self._counter.stop)
        self.sheet = DropDown(
            _("Sheet"), {name: name for name in table.sheet_names}, command=self._change_source
        )
        encodings = {table.encoding or "": table.encoding or ""} | ENCODINGS
        self.encoding = DropDown(_("Encoding"), encodings, command=self._change_source)
        self.separator = DropDown(_("Separator"), {}, command=self._change_separator)
        self.header_row = number_box(_("Header row"), 0, 999, 0)
        self.header_row.setSpecialValueText(_("none"))
        self.header_row.valueChanged.connect(self._move_header)
        self.term_column = DropDown(_("Full forms"), {}, command=self._change_columns)
        self.answer_column = DropDown(_("Abbreviations"), {}, command=self._change_columns)
        controls = [
            *[self.sheet] * bool(table.sheet_names),
            *[self.encoding] * bool(table.encoding),
            *[self.separator] * (table.grid.separator is not None),
            *[self.header_row] * (not table.grid.has_field_names),
            self.term_column,
            self.answer_column,
        ]
        self.question = label(role="heading", wrap=True)
        self.options: list[QRadioButton] = []
        self._options = column(spacing=4)
        self._asking = panel(self.question, self._options, margin=12)
        set_role(self._asking, "current")
        self.rows = TextTable(_("Preview"))
        self.account = label(role="muted", wrap=True)
        self.build(
            Flow(*map(_field, controls), spacing=12),
            self._asking,
            (self.rows, 1),
            self.account,
            ok=_("Attach") if as_glossary else _("Import"),
            width=940,
            height=620,
        )
        self._ask()
        self._present()
        (self.options[0] if self.options else self.ok).setFocus()

    def _change_source(self) -> None:
        self._read(Choices(self.sheet.value, self.encoding.value or None))

    def _change_separator(self) -> None:
        self._read(Choices(self.table.sheet, self.table.encoding, self.separator.value))

    def _move_header(self, number: int) -> None:
        self._read(replace(self.table.choices, header_row=number))

    def _change_columns(self) -> None:
        term = self.term_column.value or 0
        answers = tuple(each for each in self.answer_column.value or () if each != term)
        self._read(replace(self.table.choices, term_column=term, answer_columns=answers))

    def _read(self, choices: Choices, is_answer: bool = False) -> None:
        problem = ""
        try:
            self.table = wait_for(self, _("Reading the file"), lambda _report: self.table.file.read(choices))
        except Cancelled:
            pass
        except (UserError, OSError) as error:
            problem = message_for(error)
        # An answered question stays, so that the user can compare its readings.
        if self.table.questions or not is_answer:
            self._ask()
        self._present()
        if problem:
            show_text(self.error, problem)

    def _ask(self) -> None:
        clear(self._options)
        self.options = []
        self._asking.setVisible(bool(self.table.questions))
        for question in self.table.questions[:1]:
            self.question.setText(question.text)
            for title, choices in question.options.items():
                self.options.append(QRadioButton(no_mnemonic(title)))
                self.options[-1].clicked.connect(partial(self._answer, self.table.choices | choices))
                self._options.addWidget(self.options[-1])
            self.options[0].setFocus()

    def _answer(self, choices: Choices, _checked: bool = True) -> None:
        self._read(choices, is_answer=True)

    def _present(self) -> None:
        table, layout = self.table, self.table.layout
        first = _account_for(table, _FIRST_ROWS, silent)
        example = next((row.cells for row in first.shown if row.term), [])
        padded = [*map(str, example), *[""] * len(table.header)]
        names = {at: f"{at + 1}: {(name or padded[at])[:14]}" for at, name in enumerate(table.header)}
        self.term_column.offer(names, layout.term_column)
        answers: dict[tuple[int, ...], str] = {(): _("none"), **{(at,): name for at, name in names.items()}}
        answers.setdefault(layout.answer_columns, ", ".join(names[at] for at in layout.answer_columns))
        self.answer_column.offer(answers, layout.answer_columns)
        self.sheet.select(table.sheet)
        self.encoding.select(table.encoding)
        separator = table.grid.separator or ""
        self.separator.offer({separator: separator} | separator_titles(), separator)
        self.header_row.blockSignals(True)
        self.header_row.setValue(layout.first_row - 1)
        self.header_row.blockSignals(False)
        self._show_rows(first.shown)
        self.account.setText(_("Counting the rows…"))
        self._counter.start(
            partial(_account_for, table, None),
            self._show_account,
            lambda error: show_text(self.error, message_for(error)),
        )
        has_rows = any(not row.aside for row in first.shown)
        self.ok.setEnabled(has_rows and not table.questions)
        show_text(self.error, "" if has_rows or table.questions else _("There are no rows to import."))

    def _show_account(self, account: _Account) -> None:
        if len(account.shown) > _FIRST_ROWS:
            self._show_rows(account.shown)
        text = _(
            "Rows with a term: {terms:,}, of which {unclear:,} have an unclear answer. "
            "Rejected: {rejected:,}. Titles, headers and remarks: {skipped:,}. Other columns are kept."
        )
        if self._as_glossary:
            text = _("Rows with a term: {terms:,}. Rejected: {rejected:,}. Only forms and answers are kept.")
        self.account.setText(text.format(**account._asdict()))

    def _show_rows(self, rows: list[Row]) -> None:
        unlabelled, unchecked = status_title(Status.UNLABELLED), status_title(Status.UNCHECKED)
        self.rows.fill(
            [_("Row"), _("Full form"), _("Abbreviation"), _("Status")],
            [
                [
                    str(each.number),
                    each.term or each.text,
                    show_answers(each.answers or each.unchecked),
                    each.outcome or (unchecked if each.unchecked else unlabelled * (not each.answers)),
                ]
                for each in rows
            ],
        )
        for index, each in enumerate(rows):
            colour = QColor(
                colours().danger if each.problem else colours().null if each.unclear else colours().muted
            )
            for position in (3,) if each.term else (1, 3):
                self.rows.cell(index, position).setForeground(colour)
