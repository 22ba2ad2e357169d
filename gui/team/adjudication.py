"""Settling conflicts by keyboard, with the votes side by side."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from core.errors import UserError
from core.formats.answers import parse_answers, show_answers
from core.i18n import _
from core.standing import Standing, deciders
from core.tags import SKIP, tags_of
from core.terms import Answers, Word, trim
from db.history.terms import Term, history, locate
from db.labelling.decisions import Decision, decide
from db.labelling.queues import disputed_terms
from db.queries.own_columns import describe_cells
from db.team.columns import team_columns
from gui.common.keyboard import KeyCatcher, LineEditor
from gui.common.keycaps import KeyButton
from gui.common.layouts import Flow, clear, column, holder, panel, row, scrolled
from gui.common.tiles import Tiles
from gui.common.widgets import Command, EmptyState, ErrorLine, button, label, set_role, show_text
from gui.project.context import ProjectContext


def adjudication_keys() -> dict[str, str]:
    return {
        "1–9": _("Rule for that answer"),
        "← → Space": _("Tick several"),
        "Enter": _("Accept"),
        "T": _("Type an answer"),
        "N": _("No abbreviation"),
        "R": _("Give a reason"),
        "L": _("Later"),
    }


def positions(standing: Standing) -> list[tuple[Answers, list[str]]]:
    """Return each distinct answer and who gave it: rulings first, then by number of votes."""
    found: dict[frozenset[str | None], tuple[Answers, list[str]]] = {}
    judgements = [*standing.rulings, *standing.votes]
    for name, judgement in zip(deciders(judgements), judgements, strict=True):
        if judgement in standing.rulings:
            name = _("Ruling by {name}").format(name=name)
        found.setdefault(frozenset(judgement.answers), (judgement.answers, []))[1].append(name)
    listed = list(found.values())
    return listed if standing.rulings else sorted(listed, key=lambda position: -len(position[1]))


class Adjudication(QStackedWidget):
    def __init__(self, context: ProjectContext) -> None:
        super().__init__()
        self.context = context
        self.queue: list[int] = []
        self._ruled: list[int] = []
        self.term: Term | None = None
        self._positions: list[tuple[Answers, list[str]]] = []
        self._voters_tags: tuple[str, ...] = ()
        self._ticked: set[int] = set()
        self._cursor = 0
        # For the coming ruling.
        self._reason = ""
        commands: dict[str, Command] = {
            "Left": partial(self._move, -1),
            "Right": partial(self._move, 1),
            "Space": lambda: self._ticked.symmetric_difference_update({self._cursor}),
            "Enter": lambda: self._rule_for(*sorted(self._ticked or {self._cursor})),
            "N": lambda: self._rule((None,)),
            "T": self._type_answer,
            "R": self._type_reason,
            "L": self._skip,
            **{str(index + 1): partial(self._rule_for, index) for index in range(9)},
        }
        self.keys = KeyCatcher(
            _("Conflict"), {key: partial(self._attempt, each) for key, each in commands.items()}
        )
        self.remark, self._note = (
            label(role="muted", centred=True),
            label(role="notice", wrap=True, centred=True),
        )
        self.cells, self.reasons = (
            label(wrap=True, centred=True),
            label(role="muted", wrap=True, centred=True),
        )
        self.error = ErrorLine()
        self._tiles = Tiles(largest=64, numbered=False)
        self._votes = row(spacing=12)
        self.editor = LineEditor(self.keys)
        face = panel(
            self.remark,
            None,
            self._tiles,
            self.cells,
            self._note,
            row(None, (holder(self._votes), 4), None),
            self.reasons,
            self.editor,
            None,
        )
        hints = (
            KeyButton(key, caption, self.keys.commands.get(key))
            for key, caption in adjudication_keys().items()
        )
        self.keys.setLayout(column(self.error, (face, 1), Flow(*hints, spacing=2)))
        empty = EmptyState()
        empty.say(
            _("No conflicts to settle"),
            _("Terms on which annotators disagree appear here after a merge."),
            {_("Export…"): context.navigation.export.emit},
        )
        self.addWidget(empty)
        self.addWidget(scrolled(column(self.keys)))

    def refresh(self) -> None:
        """Read the disputes again. The open term stays, unless an undo has brought back an earlier one."""
        disputed = dict.fromkeys(disputed_terms(self.context.project))
        order = dict.fromkeys([*self._ruled[::-1], *self.queue, *disputed])
        self.queue = [each for each in order if each in disputed]
        self._ruled = [each for each in self._ruled if each not in disputed]
        self._open_first()
        self._present()

    def _open_first(self) -> None:
        found = locate(self.context.project, self.queue[0]) if self.queue else None
        before = self.term, self._positions
        self.term, self._positions = (found[0], positions(found[1])) if found else (None, [])
        judged = [*found[1].rulings, *found[1].votes] if found else []
        self._voters_tags = tuple(tags for each in judged for tags in each.tags)
        if (self.term and self.term.id) != (before[0] and before[0].id):
            self._reason = ""
        if (self.term, self._positions) != before:
            self._ticked, self._cursor = set(), 0
            self.editor.dismiss()

    def _attempt(self, command: Command) -> None:
        self.error.attempt(command, self._present)

    def _move(self, step: int) -> None:
        self._cursor = (self._cursor + step) % len(self._positions)

    def _skip(self) -> None:
        self.queue.append(self.queue.pop(0))
        self._open_first()

    def _type_answer(self) -> None:
        text = self.term.text if self.term else ""

        def submit(typed: str) -> None:
            self._attempt(lambda: self._rule(parse_answers(typed, text)))

        self.editor.open(_("Type the abbreviation. Put 、 or a comma between several."), "", submit)

    def _type_reason(self) -> None:
        def submit(typed: str) -> None:
            self._reason = trim(typed)
            self.editor.dismiss()
            self._present()

        self.editor.open(_("Why? It is saved with your ruling on this term."), self._reason, submit)

    def _rule_for(self, *indexes: int) -> None:
        if max(indexes) < len(self._positions):
            self._rule(tuple(answer for index in indexes for answer in self._positions[index][0]))

    def _rule(self, answers: Answers) -> None:
        assert self.term is not None
        tags = tuple(filter(None, (tags_of(self.term.text, each, self._voters_tags) for each in answers)))
        try:
            decide(
                self.context.project,
                [Decision(self.term.id, answers, tags=tags, reason=self._reason)],
                overrule=True,
            )
        except UserError as error:
            raise UserError(_("Not saved. {reason}").format(reason=error)) from error
        self._ruled.append(self.queue.pop(0))
        self._open_first()

    def _present(self) -> None:
        self.setCurrentIndex(int(self.term is not None))
        if self.term is None:
            return
        text = self.term.text
        state = _("A later vote disagrees with the ruling") if self.term.dissent else _("Annotators disagree")
        self.remark.setText(f"{state} · " + _("{count:,} left").format(count=len(self.queue)))
        tags = tags_of(text, self._positions[self._cursor][0][0], self._voters_tags) or SKIP * len(text)
        self._tiles.present(self.term.known_words or [Word(text)], tags)
        project = self.context.project
        show_text(self._note, self.term.signed_note)
        show_text(self.cells, describe_cells(project, self.term.id, team_columns(project)))
        reasons = [
            _("{name} ruled {answers}: {reason}").format(
                name=each.decided_by, answers=show_answers(each.value), reason=each.reason
            )
            for each in history(project, self.term.id)
            if each.reason and not each.undone
        ]
        own = [_("Your reason: {reason}").format(reason=self._reason)] if self._reason else []
        show_text(self.reasons, "\n".join(own + reasons))
        clear(self._votes)
        for index, (answers, names) in enumerate(self._positions):
            pick = button(
                _("Choose ({key})").format(key=index + 1),
                partial(self._attempt, partial(self._rule_for, index)),
            )
            pick.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            title = label(
                "✓ " * (index in self._ticked) + show_answers(answers), "title", wrap=True, centred=True
            )
            card = panel(title, label("\n".join(names), "muted", wrap=True, centred=True), None, pick)
            set_role(card, "current" if index == self._cursor else "panel")
            self._votes.addWidget(card, 1)
