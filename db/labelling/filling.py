"""What filling terms with their suggestions would do, and how many of those answers would be wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from core.analysis.calibration import Calibration, Expected
from core.i18n import _, run_on
from core.known.answers import contradicts
from core.percentages import percent, show_percent
from core.progress import Progress, Reporter, silent
from core.standing import ANSWERED, Status
from core.suggesting.labels import spread
from db.history.terms import IS_SCORABLE, Term, read_terms, status_counts, terms_in
from db.known.sources import known_for_texts
from db.labelling.unchecked import fill
from db.learning.predictions import Suggestion, predicted
from db.learning.suggesting import current_suggester
from db.store.project import Project
from db.store.schema import terms

# With fewer labels to compare with, the estimate is little more than the suggester's own word.
FEWEST_LABELS = 30
_MOST_LABELS = 1000
_ROUGH_BEYOND = 0.1


class Price(NamedTuple):
    """What a fill does at one threshold."""

    filled: int
    # The terms that still need someone here. Those out in work packages are not among them.
    left: int
    expected: Expected
    # The labelled terms whose suggestions were as likely as those filled, and how many of them were right.
    labels: int
    labels_right: int

    @property
    def expected_right(self) -> float | None:
        return percent(self.filled - self.expected.wrong, self.filled)

    @property
    def is_supported(self) -> bool:
        return self.labels >= FEWEST_LABELS

    @property
    def is_rough(self) -> bool:
        """Whether the range is so wide that one number would mislead."""
        return self.expected.most - self.expected.wrong > _ROUGH_BEYOND * self.filled

    def describe_estimate(self) -> str:
        if not self.filled:
            return _("No waiting term has a suggestion that is this likely.")
        share = show_percent(self.expected_right)
        if not self.is_supported:
            return _(
                "Too few labels to estimate from: {labels:,} had a suggestion this likely, and it takes "
                "{needed}. The model expects {share} to be right, and may be far out. Label more terms "
                "first, or check a sample afterwards."
            ).format(labels=self.labels, needed=FEWEST_LABELS, share=share)
        return run_on(
            _("Expected to be right: {share}, with {fewest:,}–{most:,} wrong.").format(
                share=share, fewest=self.expected.fewest, most=self.expected.most
            ),
            _(
                "Suggestions this likely were right for {right:,} of {labels:,} labelled terms, each made "
                "without its label. The estimate holds only if those terms are like the rest."
            ).format(right=self.labels_right, labels=self.labels),
        )


@dataclass(frozen=True)
class Offer:
    """The suggestions that may be filled in, and all that it takes to price any threshold at once."""

    suggested: Mapping[int, Suggestion]
    # Each labelled term's suggestion: how likely it was said to be, and whether it was right.
    trials: Sequence[tuple[float, bool]]
    calibration: Calibration
    # The terms that no threshold fills.
    contradicted: int
    deferred: int
    in_packages: int

    def chosen(self, least: float) -> dict[int, Suggestion]:
        return {term_id: each for term_id, each in self.suggested.items() if each.confidence >= least}

    def price(self, least: float) -> Price:
        stated = [each.confidence for each in self.suggested.values() if each.confidence >= least]
        # After a first fill only the less sure are waiting, and surer labelled terms are no example of them.
        surest = max(stated, default=1)
        outcomes = [right for confidence, right in self.trials if least <= confidence <= surest]
        left = len(self.suggested) - len(stated) + self.contradicted + self.deferred
        return Price(len(stated), left, self.calibration.expected(stated), len(outcomes), sum(outcomes))

    def describe_unfilled(self) -> list[str]:
        counts = {
            _("Left, as a known answer differs: {count:,}"): self.contradicted,
            _("Left, as deferred: {count:,}"): self.deferred,
            _("Out in work packages, and not counted: {count:,}"): self.in_packages,
        }
        return [text.format(count=count) for text, count in counts.items() if count]


class Accepted(NamedTuple):
    filled: int
    # Terms that were left alone: someone has answered them, or a known answer says otherwise.
    answered: int
    contradicted: int


def make_offer(project: Project, report: Reporter = silent) -> Offer:
    """Work out the suggestions for the waiting terms, and test the suggester on the labelled ones."""
    with project.read() as connection:
        is_waiting = (terms.c.status == Status.UNLABELLED.value) & terms.c.wanted
        waiting = terms_in(connection, connection.scalars(select(terms.c.id).where(is_waiting)).all())
        scorable = connection.scalars(select(terms.c.id).where(IS_SCORABLE).order_by(terms.c.id)).all()
        labelled = terms_in(connection, spread(scorable, _MOST_LABELS))
    suggested, tried = _fillable(project, waiting, report), _fillable(project, labelled, report)
    trials = [
        (tried[term.id].confidence, tried[term.id].abbreviation in term.answers)
        for term in labelled
        if term.id in tried
    ]
    calibration = Calibration.fitted(
        [stated for stated, _right in trials], [right for _stated, right in trials]
    ).allowing_for_drift(list(tried), list(suggested))
    counts = status_counts(project)
    contradicted, in_packages = len(waiting) - len(suggested), counts[Status.UNLABELLED] - len(waiting)
    return Offer(suggested, trials, calibration, contradicted, counts[Status.DEFERRED], in_packages)


def accept_predictions(project: Project, term_ids: Sequence[int], report: Reporter = silent) -> Accepted:
    """Fill chosen terms, however unsure their suggestions are. It renews an earlier unchecked answer."""
    unanswered = [term for term in read_terms(project, term_ids) if term.status not in ANSWERED]
    suggested = _fillable(project, unanswered, report)
    return Accepted(
        fill(project, suggested), len(term_ids) - len(unanswered), len(unanswered) - len(suggested)
    )


def _fillable(project: Project, found: Sequence[Term], report: Reporter) -> dict[int, Suggestion]:
    """Return the terms' suggestions, but for those that differ from a known answer other than their label."""
    suggester = current_suggester(project, report)
    suggested = predicted(
        suggester, suggester.state, found, lambda done: report(Progress(_("Suggesting"), done / len(found)))
    )
    known = known_for_texts(project, [term.text for term in found], shown_terms={term.id for term in found})
    return {
        term.id: suggestion
        for (term, suggestion), stated in zip(suggested, known, strict=True)
        if not contradicts(stated, suggestion.abbreviation)
    }
