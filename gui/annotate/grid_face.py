"""Labelling in the grid: its keys, and how a term becomes a row."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.formats.answers import show_answers
from core.i18n import _
from core.progress import Reporter
from core.standing import Status
from core.terms import Answer
from gui.annotate.answering import answering_commands
from gui.annotate.grid_keys import ROW_KEYS_HINT, grid_keys
from gui.annotate.keys import deciding_keys, editing_keys
from gui.annotate.warnings import answer_warnings
from gui.common.grid_view import GridRow, GridView, Option, RowState
from gui.common.keyboard import LineEditor
from gui.common.keycaps import KeyButton
from gui.common.layouts import Flow, column, holder, row
from gui.common.widgets import Command, label
from gui.common.workers import Worker
from gui.project.card import CANDIDATE_KEYS, KNOWN_KEYS, Card
from gui.project.context import ProjectContext
from gui.project.grid import Grid, Row

_AI = "AI"


def _badge(card: Card, answer: Answer) -> str:
    return _AI if card.opinions_for(answer) else ""


def _options(card: Card) -> list[Option]:
    """Return the known answers and the candidates, but for the answer that shows."""
    known = [
        Option(key, show_answers((each.abbreviation,)), each.source)
        for key, each in zip(KNOWN_KEYS, card.known, strict=False)
        if (each.abbreviation,) != card.answers
    ]
    shown = {card.answers, *((each.abbreviation,) for each in card.known)}
    return known + [
        Option(key, show_answers((answer,)), f"{probability:.0%}", _badge(card, answer))
        for key, (answer, _tags, probability) in zip(CANDIDATE_KEYS, card.candidates, strict=False)
        if (answer,) not in shown
    ]


def _origin(row: Row) -> str:
    """Say where an answer comes from, unless it is a suggestion."""
    card = row.card
    if card.touched:
        return ""
    if card.label:
        return "" if row.decided else _("Saved label")
    if card.stored:
        return _("Unchecked")
    if card.term.status == Status.DEFERRED or row.decided:
        return _("Deferred")
    if card.proposed:
        return _("Known answer ({source})").format(source=card.proposed.source)
    return _("A blind check: this term is shown with no suggestion.") if card.blind else ""


def _grid_row(row: Row, remark: str, shared_ending: str) -> GridRow:
    card, answers = row.card, row.card.answers
    if card.touched:
        state = RowState.EDITED
    elif row.decided:
        state = RowState.DECIDED if card.label else RowState.SKIPPED
    else:
        state = RowState.DOUBTFUL if row.is_doubtful else RowState.OPEN
    return GridRow(
        card.term.text,
        card.tags,
        show_answers(answers) or "…",
        "" if row.confidence is None else f"{row.confidence:.0%}",
        _options(card),
        "  ·  ".join(filter(None, (remark or _origin(row), card.term.signed_note.replace("\n", " ")))),
        row.warning,
        state,
        _badge(card, answers[0]) if answers else "",
        card.first_numbered,
        card.ending_start(shared_ending),
    )


class GridFace(QWidget):
    def __init__(
        self,
        context: ProjectContext,
        grid: Grid,
        attempt: Callable[[Command], None],
        shared: Mapping[str, Command],
    ) -> None:
        """Build the grid. `attempt` runs a command and redraws, and `shared` are the card's keys too."""
        super().__init__()
        self.context, self.grid, self._run = context, grid, attempt
        commands = {key: partial(self._attempt, each) for key, each in {**shared, **self._commands()}.items()}
        headers = _("Full form"), _("Abbreviation"), _("Other candidates")
        self.view = GridView(_("Grid"), headers, commands)
        self.view.shown.connect(self._note_seen)
        self.view.row_chosen.connect(lambda index: self._attempt(partial(self.grid.go_to, index)))
        self.view.character_clicked.connect(lambda index: self._attempt(lambda: self._card.toggle(index)))
        self.view.capacity_changed.connect(self._refill)
        self.setFocusProxy(self.view)
        self.editor = LineEditor(self.view)
        # What the current row has no room for.
        self.overflow = label(role="muted")
        self.overflow.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.newer = KeyButton("S", "", partial(self._press, "S"))
        self.newer.hide()
        below = holder(row((self.overflow, 1), self.newer))
        below.setFixedHeight(24)
        self.editor.toggled.connect(below.setHidden)
        captions = {**deciding_keys(), **editing_keys(), **grid_keys()}
        self._hints = {
            key: KeyButton(key, captions[key], partial(self._press, key) if key in commands else None)
            for key in ("Enter", ROW_KEYS_HINT, "Tab", "N", "T", "L", "W")
        }
        self.key_hints = holder(Flow(*self._hints.values(), spacing=2))
        self.setLayout(column((self.view, 1), self.editor, below, spacing=2))
        self._page, self._shared_ending = -1, ""
        self._presented: list[Row] = []
        self._checked: object = None
        # By term, the first candidates of a suggester that has learned since the rows were made.
        self._newer: dict[int, Answer] = {}
        self._predictor = Worker(self)
        context.learning.learned.connect(self._look_for_newer)

    @property
    def _card(self) -> Card:
        return self.grid.row.card

    def _commands(self) -> dict[str, Command]:
        grid = self.grid
        return {
            **answering_commands(lambda: self._card, grid.decide, self._edit),
            "Enter": self._enter,
            "L": grid.defer,
            "Up": lambda: grid.move(-1),
            "Down": lambda: grid.move(1),
            "Home": lambda: grid.go_to(self.view.on_screen[0]),
            "End": lambda: grid.go_to(self.view.on_screen[-1]),
            "Tab": grid.go_to_doubtful,
            "Backspace": grid.go_back,
            "S": lambda: grid.suggest_again(grid.open_to_change()),
        }

    def _attempt(self, command: Command) -> None:
        """Run a command. If a failure has left outdated rows on screen, only show the right ones."""
        self._run(command if self._presented == self.grid.rows != [] else lambda: None)

    def _press(self, key: str) -> None:
        self.view.setFocus()
        self.view.commands[key]()

    def _enter(self) -> None:
        # After an edit, Enter is meant for that row alone, as on a card.
        if self._card.touched:
            self.grid.decide(self._card.checked_answers())
        else:
            self.grid.confirm()

    def _edit(self, prompt: str, text: str, apply: Callable[[str], object]) -> None:
        def submit(typed: str) -> None:
            apply(typed)
            self.editor.dismiss()

        self.editor.open(prompt, text, lambda typed: self._attempt(partial(submit, typed)))

    def showEvent(self, event: QShowEvent) -> None:
        self._refill()

    def _refill(self) -> None:
        if self.isVisible() and self.grid.rows:
            self.present()

    def catch_up(self, shared_ending: str) -> None:
        """Follow changes made elsewhere."""
        self.grid.catch_up()
        self._checked, self._shared_ending = None, shared_ending

    def present(self) -> None:
        grid, selection = self.grid, self.context.session.selection
        remarks = selection.remarks if selection else {}
        self.view.give_remarks_a_line(bool(remarks))
        grid.fill(self.view.capacity)
        if self._page != grid.page:
            self._page = grid.page
            self.editor.dismiss()
            self.view.fit_columns()
        answers = {each: each.card.answers for each in grid.rows}
        # They are read again only when an answer or the project has changed, not at each move.
        if self._checked != answers:
            self._checked = answers
            warnings = answer_warnings(
                self.context.project, [(each.card.term, answers[each]) for each in grid.rows]
            )
            for each in grid.rows:
                each.warning = " ".join(warnings[each.card.term.id])
        rows = [
            _grid_row(each, remarks.get(each.card.term.id, ""), self._shared_ending) for each in grid.rows
        ]
        self._presented = list(grid.rows)
        self.view.present(rows, grid.current, self._card.cursor if rows else None)
        if rows:
            current, fitting = rows[grid.current], len(self.view.option_places(grid.current))
            others = (" ".join(filter(None, each)) for each in current.options[fitting:])
            self.overflow.setText("\u2003".join(filter(None, (current.warning, *others))))
        self._show_hints()

    def point_to_offer(self, is_hidden: bool) -> None:
        """Say so if the details, which are out of sight, offer a rule."""
        self._hints["W"].recaption(_("A rule?") if is_hidden else grid_keys()["W"])

    def _note_seen(self, indices: range) -> None:
        if self._presented == self.grid.rows:
            self.grid.note_seen(indices)
        self._show_hints()

    def _show_hints(self) -> None:
        grid = self.grid
        if grid.rows and self._card.touched:
            self._hints["Enter"].recaption(_("Save this row"))
        else:
            self._hints["Enter"].recaption(_("Confirm rows ({count})").format(count=len(grid.confirmable)))
        shown = {row.card.term.id: row.card.candidates[0].abbreviation for row in grid.open_to_change()}
        newer = sum(self._newer.get(term_id, answer) != answer for term_id, answer in shown.items())
        self.newer.recaption(_("Take newer suggestions ({count})").format(count=newer))
        self.newer.setVisible(bool(newer))

    def _look_for_newer(self) -> None:
        """Find out, in the background, what the rows on screen would be given now."""
        suggester = self.context.session.suggester
        terms = [row.card.term for row in self.grid.open_to_change()]

        def predict(_report: Reporter) -> dict[int, Answer]:
            assert suggester is not None
            firsts = suggester.predict([term.form for term in terms], 1)
            return {term.id: best.abbreviation for term, [best] in zip(terms, firsts, strict=True)}

        def done(newer: dict[int, Answer]) -> None:
            self._newer = newer
            self._show_hints()

        self._newer = {}
        if suggester and terms:
            self._predictor.start(predict, done, self.context.report_problem)
