"""Everything about one term."""

import datetime
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from core.formats.answers import show_answers
from core.i18n import _, run_on
from core.standing import LATER, Subject, status_title
from db.history.terms import HistoryEntry, Term, history
from db.known.sources import known_for_texts
from db.queries.breaches import breaches_of
from db.queries.own_columns import describe_cells
from db.store.project import Project
from gui.common.layouts import column, scrolled
from gui.common.reasons import Reasons, show_candidates, show_known
from gui.common.tiles import Tiles
from gui.common.widgets import label, show_text
from gui.project.card import Card

if TYPE_CHECKING:
    from core.suggesting.suggester import Suggester

_MOST_HISTORY = 30


def describe(entry: HistoryEntry) -> str:
    value = entry.value
    if entry.subject == Subject.NOTE:
        action = _("wrote the note “{note}”").format(note=value)
    elif entry.subject == Subject.SPELLING:
        action = _("corrected the term to {text}").format(text=value)
    elif entry.subject == Subject.WORDS:
        action = _("set the words to {words}").format(words=" / ".join(value) or "–")
    elif entry.subject == Subject.CELL:
        action = _("set {column} to “{text}”").format(column=value[0], text=value[1])
    elif entry.subject == Subject.REMOVAL:
        action = _("removed {term}").format(term=value) if value else _("restored it")
    elif entry.subject == Subject.CHECK:
        action = _("gave it to {name} as a check").format(name=value)
    elif entry.subject == Subject.UNCHECKED:
        template = _("filled in {answers}, unchecked") if value else _("cleared the unchecked answer")
        action = template.format(answers=show_answers(tuple(value)))
    elif value == LATER:
        action = _("deferred it")
    elif not value:
        action = _("cleared the label")
    else:
        template = _("ruled {answers}") if entry.subject == Subject.RULING else _("labelled it {answers}")
        action = template.format(answers=show_answers(tuple(value)))
    if entry.suggested and entry.suggested != value:
        action = run_on(
            action, _("(suggested: {answer})").format(answer=show_answers(tuple(entry.suggested)))
        )
    if entry.reason:
        action = run_on(action, _("(reason: {reason})").format(reason=entry.reason))
    if entry.undone:
        action = run_on(action, _("(undone)"))
    return f"{datetime.datetime.fromtimestamp(entry.made_at):%Y-%m-%d %H:%M}  {entry.decided_by} {action}"


def _describe_answer(term: Term) -> tuple[str, str]:
    """Return a heading, and any line that explains it."""
    if term.unchecked:
        heading = _("Unchecked: {answers}").format(answers=show_answers(term.unchecked))
        return heading, _("The model filled this in. Press Ctrl+Enter to confirm it, or F2 to correct it.")
    if not term.answers:
        return status_title(term.status), _("The tiles show the prediction.")
    heading = _("Abbreviation: {answers}").format(answers=show_answers(term.answers))
    return heading, _("Accepted in bulk, so it scores no model.") if term.in_bulk else ""


class Detail(QFrame):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.setProperty("role", "panel")
        self.setMinimumWidth(250)
        self.tiles = Tiles(largest=44, smallest=24, numbered=False)
        self.verdict, self._caption = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.candidates, self.reasons, self.history = label(wrap=True), Reasons(), label(wrap=True)
        self.sheet, self.note = label(wrap=True), label(wrap=True)
        self._known_title, self.known = label(_("Known answers"), "heading"), label(wrap=True)
        self._sheet_title = label(_("From your sheet"), "heading")
        self.breaches = label(role="error", wrap=True)
        self._content = scrolled(
            column(
                self.verdict,
                self.breaches,
                self._caption,
                self.tiles,
                self.note,
                self._known_title,
                self.known,
                label(_("The model's candidates"), "heading"),
                self.candidates,
                self._sheet_title,
                self.sheet,
                label(_("Why?"), "heading"),
                self.reasons,
                label(_("History"), "heading"),
                self.history,
                None,
                spacing=6,
                margin=12,
            )
        )
        self._content.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._content.setAccessibleName(_("Details"))
        self.setLayout(column(self._content))

    def present(self, term: Term | None, suggester: "Suggester | None") -> None:
        self._content.setVisible(term is not None)
        if term is None:
            return
        card = Card(term, term.answers, [], suggester, label_tags=term.tags)
        self.tiles.present(card.words, card.tags)
        verdict, caption = _describe_answer(term)
        self.verdict.setText(verdict)
        show_text(self._caption, caption)
        broken = breaches_of(self.project, {term.text: term.answers or term.unchecked}).get(term.text, [])
        show_text(self.breaches, "\n".join(each.text for each in broken))
        [known] = known_for_texts(self.project, [term.text], shown_terms={term.id})
        show_text(self.known, show_known(known))
        self._known_title.setVisible(bool(known))
        show_text(self.note, term.note and _("Note: {note}").format(note=term.note))
        show_text(self.sheet, describe_cells(self.project, term.id))
        self._sheet_title.setHidden(self.sheet.isHidden())
        self.candidates.setText(show_candidates(card.candidates) or "–")
        self.reasons.present(suggester.explain(term.form, card.candidates[0]) if suggester else [])
        self.history.setText("\n".join(map(describe, history(self.project, term.id)[:_MOST_HISTORY])) or "–")
