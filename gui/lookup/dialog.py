"""The dialog that looks up typed short forms or a sheet of them, and reviews the matches in a grid."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QStackedWidget, QWidget

from core.chinese import folded
from core.errors import Cancelled
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermList
from core.i18n import _
from core.known.answers import Statement
from core.logs import message_for
from core.lookup.matching import Match, look_up
from core.lookup.sheets import Verdict, as_short_forms, short_forms_in, statements_in, summary, write_matches
from core.outputs import Output
from core.progress import Reporter
from core.tags import tags_of
from core.terms import checked_text
from db.known.full_forms import full_forms
from gui.common.dialogs import ask, choose_target
from gui.common.grid_view import ROW_KEYS, GridRow, GridView, Option, RowState
from gui.common.keyboard import LineEditor
from gui.common.keycaps import KeyButton
from gui.common.layouts import Flow, column, holder, row
from gui.common.replacing import write_or_ask
from gui.common.widgets import (
    ENTER_KEYS,
    Command,
    DropDown,
    EmptyState,
    ErrorLine,
    TextBox,
    button,
    label,
    show_text,
)
from gui.common.workers import wait_for
from gui.lookup.opening import choose_sheet
from gui.lookup.review import Review
from gui.project.context import ProjectContext

_OPTION_KEYS = "BCD"
_BETWEEN_SHORT_FORMS = re.compile(r"[\s、,，;；]+")


def _percent(probability: float) -> str:
    return f"{int(100 * probability)}%" if probability >= 0.01 else "<1%"


class LookupDialog(QDialog):
    def __init__(self, parent: QWidget, context: ProjectContext | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Look up short forms"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.context = context
        self.review = Review(context.project if context else None)
        self.table: TermList | None = None
        self._listed: list[Statement] = []
        self._shorts: list[str] = []
        self._rows: list[GridRow] = []
        self._current = 0
        self._is_saved = True
        # Each review writes under its own name: another one's sheet may hold decisions that this one lacks.
        self._identity = uuid4().hex
        self._build()
        self._show_rows()
        self.resize(parent.window().size() * 0.92)
        self.typed.setFocus()

    def _build(self) -> None:
        self.typed = TextBox(_("Short forms"), hint=_("Type short forms, such as 发改委, and press Enter"))
        self.typed.returnPressed.connect(self._attempt(self.look_up_typed))
        self.error, self.empty = ErrorLine(), EmptyState()
        self._among, self.counts, self.notice = label(role="muted"), label(), label(role="muted", wrap=True)
        self.notice.hide()
        self.column = DropDown(_("Short forms"), {}, command=self._attempt(self._change_column))
        self.only_doubtful = QCheckBox(_("Only those that need a look"))
        self.only_doubtful.toggled.connect(self._show_rows)
        # A click must leave the keys with the grid.
        self.only_doubtful.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.save = button(_("Save the sheet…"), self._attempt(self._choose_and_save), "primary")
        open_sheet = self._attempt(self.choose_short_forms)
        captions: dict[str, tuple[str, Command]] = {
            "Enter": (_("Confirm"), self._confirm),
            "N": (_("None of these"), partial(self._settle, "")),
            "T": (_("Type the full form"), self._type),
            "A": (_("Confirm all in sight"), self._confirm_in_sight),
        }
        commands = {key: command for key, (_caption, command) in captions.items()}
        commands |= {key: partial(self._take, at) for at, key in enumerate(_OPTION_KEYS)}
        moves = {"Up": -1, "Down": 1, "PgUp": -10, "PgDown": 10}
        commands |= {key: partial(self._move, by) for key, by in moves.items()}
        commands = {key: self._attempt(command) for key, command in commands.items()}
        self.grid = GridView(_("Matches"), (_("Full form"), _("Short form"), _("Other matches")), commands)
        self.grid.row_chosen.connect(lambda index: self._move(index - self._current))
        self.editor = LineEditor(self.grid)
        hints = [KeyButton(key, caption, commands[key]) for key, (caption, _command) in captions.items()]
        hints.insert(1, KeyButton(" ".join(_OPTION_KEYS), _("Take another match")))
        hints.append(KeyButton(" ".join(ROW_KEYS), _("Go to that row")))
        self._faces = QStackedWidget()
        self._faces.addWidget(self.empty)
        self._faces.addWidget(holder(column((self.grid, 1), self.editor, Flow(*hints))))
        self._open_step = {_("Open a sheet of short forms…"): open_sheet}
        among = button(_("Add a list of full forms…"), self._attempt(self.choose_full_forms), "link")
        self._name_sources()
        body = column(
            row((self.typed, 1), button(_("Open a sheet of short forms…"), open_sheet)),
            row(self._among, among, None, self.column, self.only_doubtful, spacing=12),
            self.error,
            (self._faces, 1),
            self.notice,
            row(self.counts, None, self.save, button(_("Close"), self.reject)),
            spacing=10,
            margin=16,
        )
        self.setLayout(body)
        self.save.setShortcut("Ctrl+S")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.typed.hasFocus() and self._rows:
            self.grid.setFocus()
        # Enter in the box must not also press a button.
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)

    def _attempt(self, command: Command) -> Command:
        """Wrap a command so that its failure shows in place."""

        def run() -> None:
            self.error.hide()
            try:
                command()
            except Cancelled:
                pass
            except Exception as error:
                show_text(self.error, message_for(error))

        return run

    def _name_sources(self) -> None:
        places = [each.source for each in self._listed[:1]] + [_("this project")] * bool(self.context)
        self._among.setText(
            _("Looking in: {places}").format(places=" · ".join([*places, _("built-in lists")]))
        )

    def look_up_typed(self) -> None:
        if words := [checked_text(each) for each in _BETWEEN_SHORT_FORMS.split(self.typed.text()) if each]:
            self._keep_unsaved_work()
            self._look_up(words, None)

    def choose_short_forms(self) -> None:
        self._keep_unsaved_work()
        self.open_table(choose_sheet(self, _("Look up short forms"), as_short_forms))

    def open_table(self, table: TermList) -> None:
        shorts, lost = short_forms_in(table)
        self._look_up(shorts, table)
        text = _("Rows that were not looked up: {count:,}. {first}")
        show_text(self.notice, text.format(count=len(lost), first=lost[0].describe()) if lost else "")

    def _change_column(self) -> None:
        assert self.table
        self.open_table(self.table.choose(Choices(term_column=self.column.value, answer_columns=())))

    def choose_full_forms(self) -> None:
        table = choose_sheet(self, _("Full forms"), TermList.terms_only)
        self._listed = list(statements_in(table))
        self._name_sources()
        self._look_up(list(self.review.matches), self.table)

    def _look_up(self, shorts: Sequence[str], table: TermList | None) -> None:
        def work(report: Reporter) -> list[list[Match]]:
            own = full_forms(self.review.project, self._listed)
            return look_up(shorts, own, 1 + len(_OPTION_KEYS), report)

        self.review.matches = dict(zip(shorts, wait_for(self, _("Looking up"), work), strict=True))
        if not (table and self.table and table.file is self.table.file):
            self.review.decided, self._is_saved = {}, True
        self.table = table
        if table:
            names = {
                at: name or _("Column {number}").format(number=at + 1) for at, name in enumerate(table.header)
            }
            self.column.offer({at: name[:14] for at, name in names.items()}, table.layout.term_column)
        self.notice.hide()
        self.only_doubtful.setChecked(bool(table and self.review.doubtful()))
        self._show_rows()
        # After typing, the box keeps the keys: a second Enter must not confirm a match unread.
        (self.grid if table and self._shorts else self.typed).setFocus()

    def _show_rows(self) -> None:
        self.editor.dismiss()
        self._shorts = self.review.doubtful() if self.only_doubtful.isChecked() else list(self.review.matches)
        self._rows, self._current = [self._row_of(each) for each in self._shorts], 0
        self.column.setVisible(bool(self.table and len(self.table.header) > 1))
        self.only_doubtful.setVisible(self.table is not None)
        self.save.setVisible(self.table is not None)
        if self.review.matches:
            self.empty.say(_("Nothing needs a look"), "", {_("Show all"): self.only_doubtful.toggle})
        else:
            text = _("Type a short form above, or open a sheet to get a whole column's full forms beside it.")
            self.empty.say(_("What does it stand for?"), text, self._open_step)
        self._faces.setCurrentIndex(int(bool(self._rows)))
        self.grid.fit_columns()
        self._present()

    def _present(self) -> None:
        self.grid.present(self._rows, self._current)
        self.counts.setText(summary(self.review.outcomes))

    def _row_of(self, short: str) -> GridRow:
        verdict, full_form, probability = self.review.outcome(short)
        is_decided = short in self.review.decided
        state = RowState.OPEN if verdict is Verdict.LIKELY else RowState.DOUBTFUL
        others = zip(_OPTION_KEYS, self.review.others(short), strict=False)
        return GridRow(
            full_form or "—",
            tags_of(folded(full_form), folded(short)) or "",
            short,
            _percent(probability) if full_form and not is_decided else "",
            [Option(key, each.full_form, _percent(each.probability)) for key, each in others],
            next((each.source for each in self.review.matches[short] if each.full_form == full_form), ""),
            "" if full_form else verdict.caption,
            (RowState.DECIDED if full_form else RowState.SKIPPED) if is_decided else state,
        )

    def _move(self, by: int) -> None:
        self.editor.dismiss()
        self._current = max(min(self._current + by, len(self._rows) - 1), 0)
        self.grid.present(self._rows, self._current)

    def _decide(self, chosen: Mapping[int, str], next_row: int) -> None:
        self.review.decide({self._shorts[index]: full_form for index, full_form in chosen.items()})
        self._is_saved = self.table is None
        for index in chosen:
            self._rows[index] = self._row_of(self._shorts[index])
        self._move(next_row - self._current)
        self._present()

    def _settle(self, full_form: str) -> None:
        self._decide({self._current: full_form}, self._current + 1)

    def _full_form(self, index: int) -> str:
        return self.review.outcome(self._shorts[index]).full_form

    def _confirm(self) -> None:
        self._settle(self._full_form(self._current))

    def _take(self, at: int) -> None:
        for option in self._rows[self._current].options[at : at + 1]:
            self._settle(option.text)

    def _confirm_in_sight(self) -> None:
        seen = self.grid.on_screen
        self._decide({index: self._full_form(index) for index in seen}, seen.stop + len(seen) - 1)
        self._move(min(seen.stop, len(self._rows) - 1) - self._current)

    def _type(self) -> None:
        def submit(text: str) -> None:
            self._attempt(lambda: self._settle(checked_text(text)))()

        prompt = _("The full form of {short}").format(short=self._shorts[self._current])
        self.editor.open(prompt, self._full_form(self._current), submit)

    def _choose_and_save(self) -> None:
        assert self.table
        name = Path(self.table.name)
        kinds = {_("Excel workbook"): ".xlsx .xlsm", "CSV": ".csv", "TSV": ".tsv"}
        if name.suffix.lower() == ".xlsm":
            kinds[_("Excel workbook")] = ".xlsm .xlsx"
        title = _("{name} with full forms").format(name=name.stem)
        self.save_to(choose_target(self, _("Save the sheet"), title, kinds, confirm=False))

    def save_to(self, path: Path) -> None:
        table, outcomes = self.table, self.review.outcomes
        assert table
        remarks = write_or_ask(
            self, lambda force, _report: write_matches(Output(path, force, self._identity), table, outcomes)
        )
        self._is_saved = True
        show_text(self.notice, "\n".join([_("Saved {name}").format(name=path.name), *remarks]))

    def _keep_unsaved_work(self) -> None:
        """Raise Cancelled unless the sheet is saved as reviewed, or the user lets it go."""
        text = _("You have reviewed matches since the sheet was last saved.")
        if not (self._is_saved or ask(self, _("Leave the sheet?"), text, _("Leave without saving"), True)):
            raise Cancelled

    def reject(self) -> None:
        self._attempt(self._leave)()

    def _leave(self) -> None:
        self._keep_unsaved_work()
        super().reject()


def show_lookup(parent: QWidget, context: ProjectContext | None, text: str = "") -> None:
    dialog = LookupDialog(parent, context)
    dialog.typed.setText(text)
    dialog.typed.returnPressed.emit()
    dialog.exec()
