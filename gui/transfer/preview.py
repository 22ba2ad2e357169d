"""Showing how a file will be read, and letting the user correct it."""

from collections.abc import Callable
from itertools import islice

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from core.errors import Cancelled, UserError
from core.files import ENCODINGS
from core.formats.answers import show_answers
from core.formats.table import Table
from core.i18n import _
from core.logs import message_for
from core.standing import Status, status_title
from gui.common.dialogs import Dialog
from gui.common.layouts import Flow, column, holder
from gui.common.theme import colours
from gui.common.widgets import Choice, TextTable, label, number_box, show_text
from gui.common.workers import wait_for

_ROWS_SHOWN = 100
# Reads the file again, given a sheet and an encoding.
Reader = Callable[[str | None, str | None], Table]


def _field(title: str, control: QWidget) -> QWidget:
    control.setMaximumWidth(220)
    return holder(column(label(title, "muted"), control, spacing=2))


class PreviewDialog(Dialog):
    def __init__(self, parent: QWidget, table: Table, read: Reader) -> None:
        super().__init__(parent, _("Import {name}").format(name=table.name))
        self.table, self._read = table, read
        self.sheet = Choice(
            _("Sheet"), {name: name for name in table.sheet_names}, table.sheet, self._read_again
        )
        encodings = {table.encoding or "": table.encoding or ""} | ENCODINGS
        self.encoding = Choice(_("Encoding"), encodings, table.encoding, self._read_again)
        self.header_row = number_box(_("Header row"), 0, 999, 0)
        self.header_row.setSpecialValueText(_("none"))
        self.header_row.valueChanged.connect(self._move_header)
        self.term_column = Choice(_("Full forms"), {}, command=self._change_columns)
        self.answer_column = Choice(_("Abbreviations"), {}, command=self._change_columns)
        controls = [
            *[self.sheet] * bool(table.sheet_names),
            *[self.encoding] * bool(table.encoding),
            *[self.header_row] * (not table.grid.has_field_names),
            self.term_column,
            self.answer_column,
        ]
        self.rows = TextTable(_("Preview"))
        hint = _(
            "The first rows, as they will be read. Other columns are kept, and no decision is overwritten."
        )
        self.build(
            Flow(*(_field(each.accessibleName(), each) for each in controls), spacing=12),
            (self.rows, 1),
            label(hint, "muted", wrap=True),
            ok=_("Import"),
            width=820,
            height=560,
        )
        self._present()
        self.ok.setFocus()

    def _read_again(self) -> None:
        sheet, encoding = self.sheet.value, self.encoding.value or None
        self._change(
            lambda: wait_for(self, _("Reading the file"), lambda _report: self._read(sheet, encoding))
        )

    def _move_header(self, number: int) -> None:
        self._change(lambda: self.table.with_header(number or None))

    def _change_columns(self) -> None:
        term = self.term_column.value or 0
        answers = tuple(each for each in self.answer_column.value or () if each != term)
        self._change(lambda: self.table.with_columns(term, answers))

    def _change(self, changed: Callable[[], Table]) -> None:
        problem = ""
        try:
            self.table = changed()
        except Cancelled:
            pass
        except (UserError, OSError) as error:
            problem = message_for(error)
        self._present()
        if problem:
            show_text(self.error, problem)

    def _present(self) -> None:
        table, layout = self.table, self.table.layout
        first = next(
            (cells for number, cells in table.sample.items() if number >= layout.first_row), table.header
        )
        names = {
            at: f"{at + 1}: {(name or cell)[:14]}"
            for at, (name, cell) in enumerate(zip(table.header, first, strict=True))
        }
        self.term_column.offer(names, layout.term_column)
        answers: dict[tuple[int, ...], str] = {(): _("none"), **{(at,): name for at, name in names.items()}}
        answers.setdefault(layout.answer_columns, ", ".join(names[at] for at in layout.answer_columns))
        self.answer_column.offer(answers, layout.answer_columns)
        self.sheet.select(table.sheet)
        self.encoding.select(table.encoding)
        self.header_row.blockSignals(True)
        self.header_row.setValue(layout.header_row or 0)
        self.header_row.blockSignals(False)
        if layout.ambiguous:
            self.table = table = table.with_columns(layout.term_column, layout.answer_columns)
        show_text(
            self.error, _("The columns are unclear. Check the choices above.") if layout.ambiguous else ""
        )
        rows = list(islice(table.rows(), _ROWS_SHOWN))
        unlabelled = status_title(Status.UNLABELLED)
        self.rows.fill(
            [_("Row"), _("Full form"), _("Abbreviation"), _("Status")],
            [
                [
                    str(each.number),
                    each.term,
                    show_answers(each.answers),
                    each.problem or unlabelled * (not each.answers),
                ]
                for each in rows
            ],
        )
        for index, each in enumerate(rows):
            self.rows.cell(index, 3).setForeground(
                QColor(colours().danger if each.problem else colours().muted)
            )
        self.ok.setEnabled(bool(rows))
        if not rows:
            show_text(self.error, _("There are no rows to import."))
