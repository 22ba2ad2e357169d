"""The queue as a grid: its rows, which of them have been seen, and what each decision does. No Qt here."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from core.known.answers import contradicts
from core.terms import Answers
from gui.project.card import Card
from gui.project.session import Session

# A suggestion that is less sure than this is marked, and Tab stops at it.
DOUBTFUL_BELOW = 0.8


@dataclass(eq=False)
class Row:
    card: Card
    # It has been painted on screen, as it now is.
    seen: bool = False
    # It was saved or deferred here, by itself.
    decided: bool = False
    # What is wrong with its answer, such as a rule that it breaks.
    warning: str = ""

    @property
    def confidence(self) -> float | None:
        """The probability of the answer that shows, if that is a suggestion or an unchecked answer."""
        card = self.card
        if card.label or card.touched or card.proposed:
            return None
        if card.stored:
            return card.term.probability
        return card.candidates[0].probability if card.candidates else None

    @property
    def is_doubtful(self) -> bool:
        """Say whether it has no answer yet, or one that is unsure, has a warning or is contradicted."""
        card, confidence = self.card, self.confidence
        if self.decided or card.label or card.touched:
            return False
        is_unsure = confidence is not None and confidence < DOUBTFUL_BELOW
        return is_unsure or bool(self.warning) or not card.answers or contradicts(card.known, card.answers[0])


class Grid:
    """The grid's rows and their decisions.

    A row is made as it comes into sight, and keeps its suggestions.
    """

    def __init__(self, session: Session, saved: Callable[[], None] = lambda: None) -> None:
        """Start an empty grid. `saved` is called after each commit."""
        self.session, self._saved = session, saved
        self.rows: list[Row] = []
        self.current = 0
        # Counts the times that all the rows were replaced.
        self.page = 0
        self._capacity = 1
        self._listing = session.listing
        # The rows that each confirmation saved, as they were before it, so that an undo can be noticed.
        self._confirmed: list[list[Card]] = []
        self._since = time.monotonic()

    @property
    def row(self) -> Row:
        return self.rows[self.current]

    @property
    def confirmable(self) -> list[Row]:
        return [row for row in self.rows if row.seen and not row.decided and row.card.answers]

    def fill(self, capacity: int | None = None) -> None:
        """Make as many rows as fit. If another queue or view has been chosen, they are all new."""
        self._capacity = capacity or self._capacity
        if self._listing != self.session.listing:
            self._listing, self._confirmed = self.session.listing, []
            self._clear()
        if self.session.in_grid and len(self.rows) < self._capacity:
            self.rows += map(Row, self.session.draw(self._capacity - len(self.rows)))

    def note_seen(self, indices: Iterable[int]) -> None:
        for index in indices:
            self.rows[index].seen = True

    def go_to(self, index: int) -> None:
        """Make a row the current one, after saving an edit of the row that is left."""
        if index != self.current:
            if self.row.card.touched and self.row.card.answers:
                self._save(self.row.card.answers)
            self.row.card.cursor, self.current = None, index

    def move(self, step: int) -> None:
        """Go down or up a row. Past the last row there comes a new one, and before the first the last."""
        if self.current + step == len(self.rows):
            self.rows += map(Row, self.session.draw(1))
        index = self.current + step
        self.go_to(min(index, len(self.rows) - 1) if index >= 0 else min(self._capacity, len(self.rows)) - 1)

    def go_to_doubtful(self) -> None:
        """Go to the next doubtful row, starting again from the top after the last."""
        order = [*range(self.current + 1, len(self.rows)), *range(self.current)]
        self.go_to(
            next((at for at in order if self.rows[at].seen and self.rows[at].is_doubtful), self.current)
        )

    def _step_on(self) -> None:
        """Leave a row that was just decided. New rows come once all of these are decided."""
        if all(row.decided for row in self.rows):
            self._turn_page([])
        else:
            self.current = min(self.current + 1, len(self.rows) - 1)

    def decide(self, answers: Answers) -> None:
        """Commit the current row's decision at once, so that it teaches the rows to come, and go on."""
        self._save(answers)
        self._step_on()

    def _save(self, answers: Answers) -> None:
        self.session.save_all([(self.row.card, answers)], time.monotonic() - self._since)
        self._note_decided()

    def defer(self) -> None:
        self.session.defer(self.row.card)
        self._note_decided()
        self._step_on()

    def confirm(self) -> None:
        """Save the answers of the rows that have been seen, as one undo step, and show the next rows."""
        cards = [row.card for row in self.confirmable]
        if not cards and not any(row.decided for row in self.rows):
            self.row.card.checked_answers()  # It says what is missing.
        news = [card for card in cards if card.is_news(card.answers)]
        self.session.save_all([(card, card.answers) for card in cards], time.monotonic() - self._since)
        if news:
            self._confirmed.append(news)
        self.session.leave_behind([card.term.id for card in cards])
        self._saved()
        self._turn_page([])

    def go_back(self) -> None:
        """Show the terms that were decided before these, without undoing their answers."""
        here = {row.card.term.id for row in self.rows}
        earlier = [each for each in dict.fromkeys(self.session.behind) if each not in here]
        if earlier := earlier[-self._capacity :]:
            self._turn_page(earlier)

    def visit(self, term_id: int) -> None:
        """Go to a term's row, which is put at the top if there is none."""
        self.catch_up()
        if all(row.card.term.id != term_id for row in self.rows):
            self.session.put_back([term_id])
            self.rows[:0] = added = [Row(card) for card in self.session.draw(1)]
            self.current += len(added) if len(self.rows) > len(added) else 0
        if self.rows:
            self.go_to(next((at for at, row in enumerate(self.rows) if row.card.term.id == term_id), 0))

    def open_to_change(self) -> list[Row]:
        """Return the rows, from the current one down, that show a suggestion which nobody has touched."""
        rows = self.rows[self.current :]
        return [
            row
            for row in rows
            if row.card.candidates and not (row.decided or row.card.touched or row.card.stored)
        ]

    def suggest_again(self, rows: Sequence[Row]) -> None:
        """Give these rows the latest suggestions."""
        for row, card in zip(rows, self.session.cards_again([row.card for row in rows], True), strict=True):
            if card:
                row.card, row.seen = card, False

    def catch_up(self) -> None:
        """Follow changes made elsewhere, such as an undo. A row that they did not touch stays as it is."""
        self.fill()
        if not self.session.in_grid:
            return
        if self._confirmed and self.session.cards_again(self._confirmed[-1][:1]) == self._confirmed[-1][:1]:
            self._turn_page([card.term.id for card in self._confirmed.pop()])
            return
        pairs = list(zip(self.rows, self.session.cards_again([row.card for row in self.rows]), strict=True))
        answered = [row.card for row, card in pairs if card and card.label and not row.card.label]
        if len(answered) > 1:  # As when a confirmation is redone.
            self._confirmed.append(answered)
            self.session.leave_behind([card.term.id for card in answered])
            self._turn_page([])
            return
        kept: list[Row] = []
        for row, card in pairs:
            if card is None:
                self.current -= len(kept) < self.current
            else:
                kept.append(row if card is row.card else Row(card, decided=bool(card.label and card.marks)))
        self.rows, self.current = kept, max(min(self.current, len(kept) - 1), 0)
        if self.session.is_outdated:
            self.session.is_outdated = False
            self.suggest_again([row for row in kept if not (row.decided or row.card.touched)])
        self.session.keep_drawn([row.card.term.id for row in kept if not row.decided])
        self.fill()

    def _note_decided(self) -> None:
        self.row.decided, self._since = True, time.monotonic()
        self.session.show_as_saved(self.row.card)
        self.session.leave_behind([self.row.card.term.id])
        self._saved()

    def _turn_page(self, first: Sequence[int]) -> None:
        """Replace the rows. Those that are still undecided come after `first`."""
        self.session.put_back(list(dict.fromkeys([*first, *(self.session.drawn or [])])))
        self._clear()
        self.rows += map(Row, self.session.draw(max(len(first), self._capacity)))

    def _clear(self) -> None:
        self.rows, self.current, self.page, self._since = [], 0, self.page + 1, time.monotonic()
