"""One term on screen, and the answer that is being built for it. No Qt here."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from core.chinese import folded
from core.documents.corpus import Corpus
from core.errors import UserError
from core.i18n import _
from core.known.answers import KnownAnswer
from core.models.scoring import tag_confidences
from core.tags import NULL, PRODUCE, SKIP, answer_of, is_valid, tags_of
from core.terms import Answer, Answers, Form, Word, word_spans
from db.documents.examples import ExampleSentence
from db.history.terms import Term
from db.labelling.decisions import Decision, Shown
from gui.common.decluttering import without_ending, worth_listing
from gui.project.card_evidence import DocumentEvidence, Excerpt, carried_excerpts, document_evidence

if TYPE_CHECKING:
    from core.models.base import Candidate, Reason
    from core.suggesting.suggester import SecondOpinion, Suggester

# The keys that take the listed answers. Not the home row: S would be taken for the tag.
CANDIDATE_KEYS = "ABCDE"
KNOWN_KEYS = "GHJK"
LISTED, KNOWN_LISTED = len(CANDIDATE_KEYS), len(KNOWN_KEYS)
# More than are listed, so that each tile's confidence rests on nearly all the probability.
_WEIGHED = 16
# The digit keys reach this many characters at a time.
_NUMBERED = 10


class Listed(NamedTuple):
    """A line of the list under a card."""

    key: str
    answer: Answer
    # Who states it. A candidate that is no known answer has none.
    source: str
    # None for a known answer that is no candidate.
    probability: float | None


@lru_cache(maxsize=4)
def ranked_candidates(suggester: "Suggester", form: Form) -> "list[Candidate]":
    """Return a card's candidates. They are remembered, so that they can be worked out before it is due."""
    return suggester.predict([form], _WEIGHED)[0]


def rank_together(suggester: "Suggester", forms: Sequence[Form]) -> "list[list[Candidate]]":
    """Return the candidates for several cards, which is quicker than one by one."""
    return suggester.predict(forms, _WEIGHED)


@lru_cache(maxsize=4)
def opening_answer(suggester: "Suggester", form: Form, known: tuple[KnownAnswer, ...]) -> Answer:
    """Return what a card with known answers opens on. It is remembered, like the candidates."""
    return suggester.openings([form], [known])[0]


@lru_cache(maxsize=4)
def second_opinions(suggester: "Suggester", form: Form) -> "list[SecondOpinion]":
    """Return what language models answered. It is remembered, like the candidates."""
    return suggester.second_opinions(form)


def forget_candidates() -> None:
    """Empty the caches, whose keys hold the suggester and its models."""
    ranked_candidates.cache_clear()
    opening_answer.cache_clear()
    second_opinions.cache_clear()


def shown_words(term: Term, suggester: "Suggester | None") -> Sequence[Word]:
    """Return a user's boundaries, else a corpus's own words, else the segmenter's: the same on every page."""
    if suggester:
        return suggester.words(Form(term.text, term.known_words))
    return term.known_words or [Word(term.text)]


class Card:
    """A term with its listed answers, and the tags that the annotator edits."""

    def __init__(
        self,
        term: Term,
        label: Answers,
        marks: list[str],
        suggester: "Suggester | None",
        blind: bool = False,
        label_tags: tuple[str, ...] = (),
        known: Sequence[KnownAnswer] = (),
        ranked: "Sequence[Candidate]" = (),
    ) -> None:
        """Open a card.

        `label` is the answer that a decision would replace, and `ranked` any ready candidates.
        """
        self.term, self.label, self.marks, self.suggester, self.blind = term, label, marks, suggester, blind
        self.words = shown_words(term, suggester)
        ranked = list(ranked or ranked_candidates(suggester, term.form)) if suggester else []
        self._shown = Shown(ranked[0].abbreviation, suggester.state, blind) if suggester else None
        self._ranked = [] if blind else ranked
        self.candidates: list[Candidate] = worth_listing(self._ranked[:LISTED])
        self._opinions = second_opinions(suggester, term.form) if suggester and not blind else []
        # The candidate that shows, if the tiles cannot spell it, as with 沪 for 上海.
        self._irregular: Answers = ()
        self.added: Answers = ()
        self.label_tags = label_tags
        self._added_tags: tuple[str, ...] = ()
        self.cursor: int | None = None
        # The index of the character that the digit 1 stands for.
        self.first_numbered = 0
        self.touched = False
        self._opened_at = time.monotonic()
        self.evidence: DocumentEvidence | None = None
        self._carried: Sequence[ExampleSentence] = ()
        self.offer(known)

    def cite(self, corpus: Corpus | None, carried: Sequence[ExampleSentence]) -> None:
        """Take counts and sentences from the documents, or else the sentences that the project carries."""
        if not self.blind:
            self.evidence = document_evidence(corpus, self.term.text) if corpus else None
            self._carried = carried

    @property
    def excerpts(self) -> list[Excerpt]:
        """Sentences that use the answer that shows or, if there are none, the term."""
        if self.evidence:
            return self.evidence.excerpts(self.answers[-1] if self.answers else None)
        return carried_excerpts(self._carried, self.label)

    def offer(self, known: Sequence[KnownAnswer]) -> None:
        """List known answers. An untouched card shows its label, or else the likeliest answer of any kind."""
        self.known = [] if self.blind else list(known[:KNOWN_LISTED])
        self._opening = self._opening_known()
        if self.touched:
            return
        self._irregular = ()
        text, guesses = self.term.text, [each.tags for each in self.candidates]
        if self.stored:
            null_last = sorted(self.stored, key=lambda answer: answer is None)
            tags = self.label_tags if self.label else self.term.tags
            taggings = [tags_of(text, answer, tags) for answer in null_last]
        elif self._opening:
            taggings = [tags_of(text, self._opening.abbreviation, guesses)]
        else:
            taggings = [*guesses[:1]]
            self._irregular = _if_irregular(self.candidates[:1])
        self.tags = next(filter(None, taggings), SKIP * len(text))

    def start_again(self, term: Term, marks: list[str]) -> None:
        """Drop every edit, and take the term as it now stands."""
        self.term, self.marks = term, marks
        self.touched, self.cursor, self.added, self._added_tags = False, None, (), ()
        self.first_numbered = 0
        self.offer(self.known)

    def _opening_known(self) -> KnownAnswer | None:
        """Return the known answer to open on, unless the suggester prefers a candidate that is none."""
        if not (self.known and self.suggester) or self.known[0].abbreviation == self._ranked[0].abbreviation:
            return next(iter(self.known), None)
        best = opening_answer(self.suggester, self.term.form, tuple(self.known))
        return next(
            (each for each in self.known if folded(each.abbreviation or "") == folded(best or "")), None
        )

    @property
    def stored(self) -> Answers:
        """The label or else, unless the card is blind, the term's unchecked answer."""
        return self.label or (() if self.blind else self.term.unchecked)

    @property
    def proposed(self) -> KnownAnswer | None:
        """The known answer that accepting would save."""
        return None if self.stored or self.touched else self._opening

    @property
    def answers(self) -> Answers:
        """What accepting would save."""
        if self.stored and not self.touched:
            return self.stored
        if self.proposed:
            return (self.proposed.abbreviation,)
        return self.with_added(*self._spelled)

    @property
    def _spelled(self) -> Answers:
        return (answer_of(self.term.text, self.tags),) if is_valid(self.tags) else self._irregular

    @property
    def listed(self) -> dict[str, Answer]:
        """The known answers and the candidates, by the key that takes each."""
        known = zip(KNOWN_KEYS, self.known, strict=False)
        candidates = zip(CANDIDATE_KEYS, self.candidates, strict=False)
        return {key: each.abbreviation for key, each in known} | {
            key: each.abbreviation for key, each in candidates
        }

    @property
    def listing(self) -> list[Listed]:
        """The lines to show, with each answer once. A known answer takes its candidate's probability."""
        probabilities = {each.abbreviation: each.probability for each in self.candidates}
        sources = {each.abbreviation: each.source for each in reversed(self.known)}
        lines: dict[Answer, Listed] = {}
        for key, answer in self.listed.items():
            lines.setdefault(answer, Listed(key, answer, sources.get(answer, ""), probabilities.get(answer)))
        return list(lines.values())

    def ending_start(self, ending: str) -> int:
        """Return where the term's whole words within a shared ending start, or else its length."""
        length = len(self.term.text)
        earliest = len(without_ending(self.term.text, ending))
        starts = (span.start for _word, span in word_spans(self.words))
        return next((start for start in starts if start >= max(earliest, 1)), length)

    def opinions_for(self, answer: Answer) -> "list[SecondOpinion]":
        """Return the language models that gave this answer."""
        return [each for each in self._opinions if folded(each.abbreviation or "") == folded(answer or "")]

    def with_added(self, *answers: Answer) -> Answers:
        return tuple(dict.fromkeys((*self.added, *answers)))

    def checked_answers(self) -> Answers:
        """Return what accepting would save, or raise an error that says why the tiles give no answer."""
        if self.answers:
            return self.answers
        if PRODUCE in self.tags:
            raise UserError(
                _("That is the whole term. Skip a character, or press N if it has no abbreviation.")
            )
        raise UserError(_("Keep at least one character, or press N if it has no abbreviation."))

    @property
    def confidences(self) -> list[float]:
        is_rated = self._ranked and not (self.proposed or self._irregular)
        return tag_confidences(self.tags, self._ranked) if is_rated else []

    @property
    def chosen(self) -> int | None:
        """The index of the candidate that the tiles spell, if any."""
        spelled = self._spelled
        return next((at for at, each in enumerate(self.candidates) if each.abbreviation in spelled), None)

    def toggle(self, index: int) -> None:
        """Keep a character, or skip it if it is kept."""
        if index < len(self.tags):
            self._toggle_span(slice(index, index + 1))

    def toggle_word(self, index: int) -> None:
        """Keep the whole word that has this character, or skip it if all of it is kept."""
        for _word, span in word_spans(self.words):
            if span.start <= index < span.stop:
                self._toggle_span(span)

    def _toggle_span(self, span: slice) -> None:
        tags = self.tags.replace(NULL, SKIP)
        tag = PRODUCE if SKIP in tags[span] else SKIP
        self._retag(tags[: span.start] + tag * len(tags[span]) + tags[span.stop :])

    def move_digits(self, step: int) -> None:
        """Move the digits to the next or the previous ten characters. They go round at either end."""
        starts = range(0, len(self.tags), _NUMBERED)
        self.first_numbered = starts[(self.first_numbered // _NUMBERED + step) % len(starts)]

    def move_cursor(self, step: int) -> None:
        start = min(0, -step) if self.cursor is None else self.cursor
        self.cursor = (start + step) % len(self.tags)

    def place_cursor(self) -> int:
        """Return the cursor's index, after putting it on the first character if it was not showing."""
        self.cursor = self.cursor or 0
        return self.cursor

    def preview(self, step: int) -> None:
        """Put the next or the previous candidate on the tiles."""
        if self.candidates:
            index = 0 if self.chosen is None else (self.chosen + step) % len(self.candidates)
            candidate = self.candidates[index]
            self._retag(candidate.tags or SKIP * len(self.tags), _if_irregular([candidate]))

    def clear(self) -> None:
        """Skip every character. If they are all skipped already, drop the answers that were set aside."""
        if set(self.tags) == {SKIP} and not self._irregular:
            self.added, self._added_tags = (), ()
        self._retag(SKIP * len(self.tags))

    def add(self, answers: Answers) -> None:
        """Set answers aside, and free the tiles for one more."""
        self.added = self.with_added(*answers)
        self._added_tags = self.taggings(self.added)
        self._retag(SKIP * len(self.tags))

    def explain(self) -> "tuple[Candidate, list[Reason]] | None":
        if not (self.suggester and self.candidates):
            return None
        candidate = self.candidates[self.chosen or 0]
        return candidate, self.suggester.explain(self.term.form, candidate)

    def taggings(self, answers: Answers) -> tuple[str, ...]:
        """Return each regular answer's tags: those on the tiles, or else the label's or a candidate's."""
        seen = (self.tags, *self._added_tags, *self.label_tags, *(each.tags for each in self.candidates))
        return tuple(filter(None, (tags_of(self.term.text, answer, seen) for answer in answers)))

    def is_news(self, answers: Answers) -> bool:
        """Say whether saving these answers would change anything."""
        text = self.term.text
        retagged = self.touched and any(
            tags_of(text, answer, self.label_tags) != tags_of(text, answer, [self.tags, *self.label_tags])
            for answer in answers
        )
        return not self.label or set(answers) != set(self.label) or retagged or self.term.in_bulk

    def decision(self, answers: Answers, seconds: float | None = None) -> Decision:
        """Return the decision to store. It took as long as the card was open, unless `seconds` is given."""
        seconds = time.monotonic() - self._opened_at if seconds is None else seconds
        return Decision(self.term.id, answers, self._shown, seconds, self.taggings(answers))

    def _retag(self, tags: str, irregular: Answers = ()) -> None:
        self.tags, self._irregular, self.touched = tags, irregular, True


def _if_irregular(candidates: "Sequence[Candidate]") -> Answers:
    return tuple(each.abbreviation for each in candidates if not each.tags)
