"""Changing the answers of the selected terms. Each action asks before it overwrites, and says what it did."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.standing import ANSWERED, Status
from db.history.terms import Term, read_terms
from db.labelling import decisions, filling, unchecked
from db.store.project import Project
from gui.common.dialogs import ask
from gui.common.workers import wait_for
from gui.project.context import ProjectContext

Outcome = TypeVar("Outcome")


class BulkActions:
    def __init__(self, page: QWidget, context: ProjectContext, selected_ids: Callable[[], list[int]]) -> None:
        self.page, self.context, self._selected_ids = page, context, selected_ids

    def accept_predictions(self) -> None:
        if term_ids := self._selected_ids():
            accepted = self._apply(filling.accept_predictions, term_ids)
            left_alone = {
                _("Left, as a known answer differs: {count:,}"): accepted.contradicted,
                _("Labelled already: {count:,}"): accepted.answered,
            }
            self._report(_("Filled with unchecked answers: {count:,}"), accepted.filled, left_alone)

    def confirm(self) -> None:
        selected = self._selected()
        term_ids = [term.id for term in selected if term.unchecked]
        text = _(
            "Unchecked answers to become your labels: {count:,}. Confirm them only if you have read each one."
        )
        if selected and (len(term_ids) < 2 or self._agrees(_("Confirm"), text.format(count=len(term_ids)))):
            confirmed = self._apply(unchecked.confirm, term_ids)
            others = {_("With no unchecked answer: {count:,}"): len(selected) - confirmed}
            self._report(_("Answers confirmed: {count:,}"), confirmed, others)

    def mark_null(self) -> None:
        selected = self._selected()
        lost = sum(term.status in (Status.ABBREVIATED, Status.CONFLICT) for term in selected)
        text = _("Labels that NULL would replace: {count:,}. You can undo this.").format(count=lost)
        if selected and (not lost or self._agrees(_("Mark as NULL"), text)):
            self._apply(decisions.mark_null, [term.id for term in selected])
            self._report(
                _("Marked as NULL: {count:,}"), len(selected), {_("Labels replaced: {count:,}"): lost}
            )

    def defer(self) -> None:
        if term_ids := self._selected_ids():
            deferred = self._apply(decisions.defer, term_ids)
            others = {_("Answered or deferred already: {count:,}"): len(term_ids) - deferred}
            self._report(_("Terms deferred: {count:,}"), deferred, others)

    def clear(self) -> None:
        selected = self._selected()
        lost = sum(term.status in ANSWERED for term in selected)
        text = _("Labels to clear: {count:,}. You can undo this.").format(count=lost)
        if selected and (not lost or self._agrees(_("Clear labels"), text)):
            cleared = self._apply(decisions.clear_labels, [term.id for term in selected])
            self._report(_("Terms cleared: {count:,}"), cleared, {_("Labels among them: {count:,}"): lost})

    def _selected(self) -> list[Term]:
        term_ids = self._selected_ids()
        return wait_for(
            self.page, _("Reading labels"), lambda _report: read_terms(self.context.project, term_ids)
        )

    def _agrees(self, action: str, text: str) -> bool:
        return ask(self.page, action, text, action, is_risky=True)

    def _apply(self, action: Callable[[Project, list[int]], Outcome], term_ids: list[int]) -> Outcome:
        return wait_for(self.page, _("Saving"), lambda _report: action(self.context.project, term_ids))

    def _report(self, done: str, count: int, details: Mapping[str, int]) -> None:
        parts = [done.format(count=count), *(text.format(count=n) for text, n in details.items() if n)]
        self.context.noticed.emit(" · ".join(parts), False)
