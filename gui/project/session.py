"""The annotation queue: which terms are open, and what each decision does. No Qt here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from core.documents.corpus import Corpus
from core.errors import UserError
from core.i18n import _
from core.known.answers import KnownAnswer
from core.logs import message_for
from core.people import name_of
from core.standing import Standing, Status
from core.terms import Answers, fingerprint
from db.documents.examples import examples_in
from db.history.terms import Term, locate, read_terms, standings_in, terms_in
from db.history.undo import recently_decided
from db.known.sources import known_for_cards
from db.labelling import decisions
from db.labelling.queues import (
    DEFAULT_ORDER,
    QueueOrder,
    next_terms,
    read_bookmark,
    stored_order,
    write_bookmark,
)
from db.store.project import Project
from db.store.settings import read_settings
from db.store.sql import encode
from gui.project.card import Card, rank_together, ranked_candidates, second_opinions
from gui.project.card_evidence import document_evidence

if TYPE_CHECKING:
    from core.models.base import Candidate
    from core.suggesting.suggester import Suggester

_MAX_BOOKMARKED = 5000


@dataclass(frozen=True)
class Selection:
    """Chosen terms to go through instead of the queue."""

    title: str
    term_ids: Sequence[int]
    # The annotator sees everyone's labels here, so their answer settles the term.
    overrule: bool = True
    remarks: Mapping[int, str] = field(default_factory=dict)
    # Open the grid for them. Otherwise the view stays as it is.
    in_grid: bool = False


class Decided(NamedTuple):
    term: Term
    # This annotator's. A term that they deferred has none.
    answers: Answers


class _Found(NamedTuple):
    """A term as it stands for this annotator."""

    term: Term
    standing: Standing
    # Changes whenever their own label or the ruling does.
    marks: list[str]

    @property
    def concerns_me(self) -> bool:
        """False once other people have answered it."""
        return self.term.wanted or bool(self.marks)


@contextmanager
def _saving() -> Iterator[None]:
    """Say, of any failure, that the decision is not saved."""
    try:
        yield
    except Exception as error:
        raise UserError(_("Not saved. {reason}").format(reason=message_for(error))) from error


class Session:
    def __init__(self, project: Project) -> None:
        self.project = project
        # As of the latest label that it has had time to learn. None while there is nothing to suggest from.
        self.suggester: Suggester | None = None
        # The documents, with their index built.
        self.corpus: Corpus | None = None
        # The user has changed what suggestions are made from, so the open ones should follow.
        self.is_outdated = False
        self.order: QueueOrder = DEFAULT_ORDER
        self.selection: Selection | None = None
        self.card: Card | None = None
        self.started = False
        self.blind_share = 0
        # Terms before the open card, and those to come before the queue is asked. The nearest is last.
        self.behind: list[int] = []
        self.ahead: list[int] = []
        # While the grid is the view there is no open card, and these are its terms that await a decision.
        self.drawn: list[int] | None = None
        # Counts the changes of queue, so that the grid can tell that its rows are from an earlier one.
        self.listing = 0
        # The labelled terms that the annotator has looked at again and left as they were.
        self.reconfirmed: set[int] = set()

    @property
    def in_grid(self) -> bool:
        return self.drawn is not None

    @property
    def coming(self) -> list[int]:
        """The open terms, and those that are due before the queue is asked."""
        return [*([self.card.term.id] if self.card else self.drawn or []), *self.ahead[::-1]]

    def use_documents(self, corpus: Corpus | None) -> None:
        """Take a new set of documents. The open card follows at the next `catch_up`."""
        if corpus is not self.corpus:
            self.corpus, self.is_outdated = corpus, True
            document_evidence.cache_clear()  # Its keys hold the old documents.

    def outdate_card(self) -> None:
        """Have the next `catch_up` make the open card or rows again, but for those that were touched."""
        self.is_outdated = True

    def start(self) -> None:
        """Resume where this annotator left off."""
        self.started = True
        self.blind_share = read_settings(self.project).blind_share
        self.behind = recently_decided(self.project)
        bookmark = read_bookmark(self.project)
        self.drawn = [] if bookmark.get("grid") else None
        with suppress(KeyError, ValueError, TypeError):
            self.order = stored_order(bookmark["order"])
            term_id = int(bookmark["term"])
            found = self._find(term_id)
            # After a crash the bookmark can be behind; on a server, someone else may have the term by now.
            if found and found.marks == bookmark["marks"] and (found.concerns_me or bookmark["selection"]):
                self.ahead = [*map(int, bookmark["ahead"]), term_id]
                self.behind = [each for each in self.behind if each not in self.ahead]
                if chosen := bookmark["selection"]:
                    self.selection = Selection(str(chosen[0]), self.ahead[::-1], bool(chosen[1]))
                    self.behind = []
                elif self.project.is_server:
                    self.ahead = []
        self._open_next()

    def save_bookmark(self) -> None:
        if not self.started:
            return
        bookmark: dict[str, object] = {"order": self.order, "grid": self.in_grid}
        coming = self.coming[: _MAX_BOOKMARKED + 1]
        if front := coming and self._find(coming[0]):
            selection = self.selection and [self.selection.title, self.selection.overrule]
            bookmark |= {"term": front.term.id, "marks": front.marks, "selection": selection}
            bookmark["ahead"] = coming[:0:-1]
        if encode(bookmark) != encode(read_bookmark(self.project)):
            write_bookmark(self.project, bookmark)

    def use_queue(self, order: QueueOrder) -> None:
        if self.selection:
            self.behind = []
        self.order, self.selection, self.ahead = order, None, []
        self._begin_listing(self.in_grid)

    def use_selection(self, selection: Selection) -> None:
        self.selection, self.behind, self.ahead = selection, [], list(reversed(selection.term_ids))
        self._begin_listing(self.in_grid or selection.in_grid)

    def use_view(self, grid: bool) -> None:
        """Show the same terms as cards or as a grid."""
        self.ahead = self.coming[::-1]
        self._begin_listing(grid)

    def _begin_listing(self, grid: bool) -> None:
        self.listing, self.drawn = self.listing + 1, [] if grid else None
        self._open_next()

    def draw(self, count: int) -> list[Card]:
        """Take the next terms for the grid."""
        assert self.drawn is not None
        found: dict[int, _Found] = {}
        while len(found) < count and (each := self._next_ahead()):
            if each.term.id not in self.drawn:
                found[each.term.id] = each
        if not self.selection:
            waiting = next_terms(self.project, self.order, count - len(found), [*self.drawn, *found])
            found |= {each.term.id: each for each in self._find_all(waiting)}
        cards = self._bare_cards(list(found.values()))
        self.drawn += found
        return cards

    def put_back(self, term_ids: Sequence[int]) -> None:
        """Take terms off the grid, or out of those that were decided. They come next."""
        self.drawn = [each for each in self.drawn or [] if each not in term_ids]
        self.behind = [each for each in self.behind if each not in term_ids]
        self.ahead = [*(each for each in self.ahead if each not in term_ids), *term_ids[::-1]]

    def leave_behind(self, term_ids: Sequence[int]) -> None:
        """Note that these terms of the grid are decided."""
        self.drawn = [each for each in self.drawn or [] if each not in term_ids]
        self.behind = [*(each for each in self.behind if each not in term_ids), *term_ids]

    def keep_drawn(self, term_ids: list[int]) -> None:
        """Note that just these terms of the grid await a decision."""
        self.drawn = term_ids
        self.behind = [each for each in self.behind if each not in term_ids]

    def cards_again(self, cards: Sequence[Card], outdated_too: bool = False) -> list[Card | None]:
        """Return cards as they now stand: None where a term has gone, or someone else has answered it.

        A card whose term has not changed is returned as it is, unless `outdated_too`.
        """
        now = {each.term.id: each for each in self._find_all([card.term.id for card in cards])}
        kept: dict[int, Card] = {}
        changed = []
        for card in cards:
            found = now.get(card.term.id)
            if not found or not (self.selection or found.concerns_me or not card.term.wanted):
                continue
            is_same = (found.term.form, found.marks) == (card.term.form, card.marks)
            if is_same and not (outdated_too or found.term.unchecked != card.term.unchecked):
                kept[card.term.id] = card
            else:
                changed.append(found)
        kept |= {card.term.id: card for card in self._bare_cards(changed)}
        return [kept.get(card.term.id) for card in cards]

    def show_as_saved(self, card: Card) -> None:
        """Make a card that stays in sight after its decision show that, with the same candidates."""
        if found := self._find(card.term.id):
            card.start_again(found.term, found.marks)

    def recent(self, count: int) -> list[Decided]:
        """Return the terms that were decided last, the latest first."""
        latest = list(dict.fromkeys(self.behind[: -2 * count : -1]))[:count]
        return [Decided(each.term, self._label(each)[0]) for each in self._find_all(latest)]

    def is_blind(self, text: str) -> bool:
        return fingerprint(f"{text}\n{name_of(self.project.annotator)}") % 100 < self.blind_share

    def save(self, answers: Answers) -> None:
        """Commit the open card's decision. The card stays until `advance`."""
        self.save_all([(self._open_card, answers)])

    @_saving()
    def save_all(self, decided: Sequence[tuple[Card, Answers]], seconds: float | None = None) -> None:
        """Commit decisions as one undo step. `seconds` is how long they took together."""
        if any(card.term.text in answers for card, answers in decided):
            raise UserError(
                _("That is the whole term. Skip a character, or press N if it has no abbreviation.")
            )
        if news := [(card, answers) for card, answers in decided if card.is_news(answers)]:
            each = None if seconds is None else seconds / len(decided)
            overrule = bool(self.selection and self.selection.overrule)
            decisions.decide(self.project, [card.decision(answers, each) for card, answers in news], overrule)
            if self.suggester:
                self.suggester = self.suggester.avoiding({card.term.text: given for card, given in news})
        changed = {card.term.id for card, _answers in news}
        self.reconfirmed = self.reconfirmed.union(card.term.id for card, _answers in decided) - changed
        for card, answers in news:
            card.label, card.label_tags = answers, card.taggings(answers)

    @_saving()
    def defer(self, card: Card | None = None) -> None:
        """Put a term off, by default the open card's."""
        card = card or self._open_card
        if not card.label:
            decisions.defer(self.project, [card.term.id])

    def advance(self) -> None:
        left = self._open_card.term.id
        self._open_next()
        self.behind.append(left)

    def prepare_next(self) -> None:
        """Predict the likely next term while the annotator reads this one."""
        # On a server, looking ahead would take the term from a teammate.
        if self.suggester and self.card and not self.project.is_server:
            coming = self.ahead[-1:] or next_terms(self.project, self.order, 2)
            for term in read_terms(self.project, [each for each in coming if each != self.card.term.id][:1]):
                best = ranked_candidates(self.suggester, term.form)[0]
                second_opinions(self.suggester, term.form)
                if self.corpus:
                    document_evidence(self.corpus, term.text).excerpts(best.abbreviation)

    def go_back(self) -> None:
        while self.behind and not self.visit(self.behind[-1]):
            self.behind.pop()

    def visit(self, term_id: int) -> bool:
        """Open a term out of turn. The open card comes next."""
        found = self._find(term_id)
        if found is None:
            return False
        if self.card and (front := self._find(self.card.term.id)) and front.term.id != found.term.id:
            self.ahead.append(self.card.term.id)
        self.behind = [each for each in self.behind if each not in (term_id, found.term.id)]
        self.ahead = [each for each in self.ahead if each != found.term.id]
        self.card = self._card(found)
        return True

    def set_note(self, note: str) -> None:
        if note != self._open_card.term.note:
            decisions.set_note(self.project, self._open_card.term.id, note)
            self.catch_up()

    def correct(self, text: str, words: Sequence[str] = ()) -> None:
        self.visit(decisions.correct_term(self.project, self._open_card.term.id, text, words))

    def catch_up(self) -> None:
        """Follow changes made elsewhere. A card that they did not touch stays exactly as it is."""
        if self.in_grid:
            return
        card = self.card
        found = card and self._find(card.term.id)
        if not (card and found):
            self._open_next()
        elif found.marks != card.marks and found.standing.labels:
            self.advance()
        elif card.term.wanted and not found.term.wanted and not self.selection:
            self._open_next()  # Someone else has answered it.
        elif (found.term.form, found.marks) != (card.term.form, card.marks) or (
            self.is_outdated and not card.touched
        ):
            self.card = self._card(found)
        else:
            card.term = found.term
            self._cite(card)
            card.offer(known_for_cards(self.project, [found.term])[0])

    @property
    def _open_card(self) -> Card:
        assert self.card is not None
        return self.card

    def _find(self, term_id: int) -> _Found | None:
        located = locate(self.project, term_id)
        return self._as_mine(*located) if located else None

    def _find_all(self, term_ids: Sequence[int]) -> list[_Found]:
        """Read several terms at once. Those that have left the project, or were respelled, are left out."""
        with self.project.read() as connection:
            shown = [term for term in terms_in(connection, term_ids) if term.status != Status.HIDDEN]
            standings = standings_in(connection, [term.id for term in shown])
        return [self._as_mine(term, standings[term.id]) for term in shown]

    def _as_mine(self, term: Term, standing: Standing) -> _Found:
        own = (label for label in standing.labels if label.annotator in self.project.own_keys)
        return _Found(term, standing, [each.uid for each in (*own, *standing.rulings)])

    def _next_ahead(self) -> _Found | None:
        while self.ahead:
            # Popped only after the read, so that a failure loses no place.
            found = self._find(self.ahead[-1])
            self.ahead.pop()
            if found and (self.selection or found.concerns_me):
                return found
        return None

    def _next(self) -> _Found | None:
        if found := self._next_ahead():
            return found
        waiting = [] if self.selection else next_terms(self.project, self.order)
        return self._find(waiting[0]) if waiting else None

    def _open_next(self) -> None:
        found = None if self.in_grid else self._next()
        self.card = self._card(found) if found else None

    def _cite(self, card: Card) -> None:
        with self.project.read() as connection:
            card.cite(self.corpus, [] if self.corpus else examples_in(connection, [card.term.text]))

    def _card(self, found: _Found) -> Card:
        [known] = known_for_cards(self.project, [found.term])
        card, self.is_outdated = self._bare_card(found, known), False
        self._cite(card)
        return card

    def _bare_cards(self, found: Sequence[_Found]) -> list[Card]:
        if not found:
            return []
        terms = [each.term for each in found]
        forms = [term.form for term in terms]
        ranked = rank_together(self.suggester, forms) if self.suggester else [[] for _form in forms]
        return list(map(self._bare_card, found, known_for_cards(self.project, terms), ranked))

    def _bare_card(
        self, found: _Found, known: Sequence[KnownAnswer], ranked: "Sequence[Candidate]" = ()
    ) -> Card:
        label, tags = self._label(found)
        is_blind = not (self.selection and self.selection.overrule) and self.is_blind(found.term.text)
        return Card(found.term, label, found.marks, self.suggester, is_blind, tags, known, ranked)

    def _label(self, found: _Found) -> tuple[Answers, tuple[str, ...]]:
        """Return the label that a decision here would replace, and its tags."""
        if self.selection and self.selection.overrule:
            return found.term.answers, found.term.tags
        # Other people's votes stay out of sight, or agreement would mean nothing.
        mine = (label for label in found.standing.votes if label.annotator in self.project.own_keys)
        own = {label.answers: label.tags for label in mine}
        return own.popitem() if len(own) == 1 else ((), ())
