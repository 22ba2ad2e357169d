"""Labels that are probably slips: the suggester disputes them, and other labels seldom choose likewise."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.suggesting.labels import EARLIER, LATEST, Labels, spread
from core.tags import NULL, PRODUCE, tags_of
from core.terms import Answer, Split
from db.history.terms import Term, finished_terms
from db.known.sources import known_for_cards
from db.labelling.similar_terms import similar_terms
from db.learning.suggesting import up_to_date
from db.store.project import Project

if TYPE_CHECKING:
    from core.models.base import Candidate
    from core.suggesting.suggester import Suggester

MIN_LABELS = 20
# Chosen with `python -m benchmarks.mistakes --dev`.
LEAST_SURPRISE = 2000
# On a very regular list, even a near tie would surprise.
LEAST_ODDS = 10
# Counted for every label, since a small probability is a rough one.
BENEFIT_OF_DOUBT = 0.005
_CANDIDATES, _SIMILAR = 20, 8


class Doubt(NamedTuple):
    """What speaks against a label: the suggester's answer, and similar terms whose labels side with that."""

    answer: Answer
    against: Sequence[Term]


class _Habits:
    """How often labels keep and skip each character beside each neighbour, and how often they are NULL."""

    def __init__(self, labelled: Sequence[Term]) -> None:
        choices = [choice for term in labelled for choice in self._choices(term)]
        self._made = Counter(choices)
        self._faced = Counter(situation for situation, _tag in choices)

    @staticmethod
    def _choices(term: Term) -> set[tuple[str, str]]:
        tags, padded = _tagging(term), f"\n{term.text}\n"
        if NULL in tags:
            return {("", NULL)}
        sides = (
            (f"{side}{padded[at + side : at + side + 2]}", tag)
            for at, tag in enumerate(tags)
            for side in (0, 1)
        )
        return {("", PRODUCE), *sides}

    def rarest_choice(self, term: Term) -> float:
        """Return the share of other labels that chose as this one did, where that share is least."""
        return min((self._made[each] - 0.5) / self._faced[each[0]] for each in self._choices(term))


def likely_mistakes(project: Project, report: Reporter = silent) -> dict[int, Doubt]:
    """Return the doubts about labels that are probably slips, by term, the strongest first.

    A label surprises as far as the suggester prefers another answer, is seldom wrong on this list,
    and other labels seldom choose likewise. A label that a known answer bears out is never doubted.
    """
    # No tagger can give an irregular answer, so it would dispute every one.
    labelled = [term for term in finished_terms(project) if _tagging(term)]
    if len(labelled) < MIN_LABELS:
        raise UserError(
            _("Label at least {count} terms before looking for mistakes.").format(count=MIN_LABELS)
        )
    disputes = list(_disputes(_taught_suggester(project, labelled, report), labelled, report))
    habits, disputed_share = _Habits(labelled), len(disputes) / len(labelled)
    surprise = {
        term.id: odds / disputed_share / sqrt(habits.rarest_choice(term)) for term, _best, odds in disputes
    }
    strong = [
        (term, best)
        for term, best, odds in disputes
        if odds >= LEAST_ODDS and surprise[term.id] >= LEAST_SURPRISE
    ]
    strong.sort(key=lambda pair: -surprise[pair[0].id])
    known = known_for_cards(project, [term for term, _best in strong])
    return {
        term.id: Doubt(best.abbreviation, _labels_against(project, term, best.tags))
        for (term, best), stated in zip(strong, known, strict=True)
        if not any(each.abbreviation in term.answers for each in stated)
    }


def _disputes(
    suggester: "Suggester", labelled: Sequence[Term], report: Reporter
) -> "Iterator[tuple[Term, Candidate, float]]":
    """Yield each term whose label is not its first candidate, that candidate, and how much likelier it is."""
    from core.models.bulk import predict_many

    stage, forms = _("Looking for likely mistakes"), (term.form for term in labelled)
    ranked = predict_many(
        suggester, forms, _CANDIDATES, lambda done: report(Progress(stage, done / len(labelled)))
    )
    for term, candidates in zip(labelled, ranked, strict=True):
        if (best := candidates[0]).abbreviation not in term.answers:
            support = sum(each.probability for each in candidates if each.abbreviation in term.answers)
            yield term, best, best.probability / (support + BENEFIT_OF_DOUBT)


def _taught_suggester(project: Project, labelled: Sequence[Term], report: Reporter) -> "Suggester":
    """Return the project's suggester or, where learning is turned off, one that is taught for this job."""
    suggester = up_to_date(project, report).suggester
    if suggester.labels != Labels():
        return suggester
    examples = [term.example for term in labelled if term.split != Split.TEST]
    return suggester.taught(Labels(tuple(spread(examples, LATEST + EARLIER))))


def _labels_against(project: Project, term: Term, suggested: str) -> list[Term]:
    """Return the similar terms whose labels side with the suggested tags where the term's label does not."""
    disputed = [
        at for at, (tag, own) in enumerate(zip(suggested, _tagging(term), strict=False)) if tag != own
    ]
    against = []
    for other in similar_terms(project, term, _SIMILAR):
        theirs = _carried_over(other, term.text)
        agreements = [theirs[at] == suggested[at] for at in disputed if at in theirs]
        if agreements and all(agreements):
            against.append(other)
    return against


def _tagging(term: Term) -> str:
    """Return the tags of a term's first regular answer, or nothing if it has none."""
    return next(filter(None, (tags_of(term.text, each, term.tags) for each in term.answers)), "")


def _carried_over(term: Term, text: str) -> dict[int, str]:
    """Return a labelled term's tags by their place in another text, where the two texts line up."""
    tags = _tagging(term)
    return {
        start + offset: tag
        for _kind, start, end, first, last in SequenceMatcher(None, text, term.text).get_opcodes()
        if end - start == last - first
        for offset, tag in enumerate(tags[first:last])
    }
