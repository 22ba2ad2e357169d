"""The one place that a project's suggestions come from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from core.chinese import folded
from core.i18n import _
from core.known.answers import KnownAnswer
from core.models.base import Candidate, Reason
from core.models.tagging.base_model import candidates_of, predict_in_batches
from core.models.tagging.batch import Batch, same_length_groups, words_of
from core.models.tagging.word_evidence import MOST_REASONS, heaviest, word_evidence
from core.rules import Rules
from core.segmentation.base import Segmenter
from core.suggesting.claims import Claims
from core.suggesting.combiner import Combiner, Lesson
from core.suggesting.folds import ALL, fold_of
from core.suggesting.known import KnownSource
from core.suggesting.labels import Labels
from core.suggesting.language_model import LanguageModelSource
from core.suggesting.obeying import LEAST_NULL, led_by, obeying, spares
from core.suggesting.pooling import Pooled, pooled
from core.suggesting.source import PROPOSALS, Source, answer_hash
from core.suggesting.traits import traits_of
from core.tags import NULL
from core.terms import Answer, Answers, Example, Form, Word

# A smaller change in log-odds than this is not worth a line in "Why?".
_SLIGHT = 0.3
# How many of a term's candidates are checked against the rules.
_RULED = 32


class SecondOpinion(NamedTuple):
    source: str
    abbreviation: Answer
    # Whether the other sources put the same answer first.
    agrees: bool


@dataclass(frozen=True, eq=False)
class Suggester:
    """A project's sources and combiner, taught by some labels. It is immutable, so any thread may ask it.

    A term's own label, whoever gave it, is kept out of its suggestion; see `folds`.
    """

    sources: Sequence[Source]
    segmenter: Segmenter
    combiner: Combiner
    labels: Labels = field(default_factory=Labels)
    # A hash of all that it was made from, which stored predictions and decisions record.
    state: str = ""
    rules: Rules = field(default_factory=Rules)
    # Who has each abbreviation, if the rules make them unique.
    claims: Claims | None = None
    # The sources' candidates for each label, cached until the sources learn again.
    _lessons: Mapping[Example, Lesson] = field(default_factory=dict)

    @classmethod
    def of(cls, sources: Sequence[Source], segmenter: Segmenter) -> "Suggester":
        """Return the suggester before any label."""
        return cls(sources, segmenter, Combiner.shipped(sources))

    def taught(self, labels: Labels) -> "Suggester":
        """Return the suggester taught by these labels. The result does not depend on earlier teaching."""
        if labels == self.labels:
            return self
        sources, lessons = self.sources, dict(self._lessons)
        if labels.settled != self.labels.settled:
            sources, lessons = [each.taught(labels.settled) for each in sources], {}
        pupil = Suggester(sources, self.segmenter, Combiner.shipped(sources), labels, rules=self.rules)
        examples = [each for each in labels.for_combiner if len(each.form.text) > 1]
        lessons.update(pupil._observed([each for each in examples if each not in lessons]))
        combiner = pupil.combiner.taught([lessons[each] for each in examples], sources)
        return replace(pupil, combiner=combiner, _lessons=lessons)

    def avoiding(self, labels: Mapping[str, Answers]) -> "Suggester":
        """Return a suggester that offers these new labels' abbreviations to no other term, if they must be
        unique.

        It is a quick stand-in until the labels have been learned. If nothing changes, it is this one.
        """
        claims = self.claims and self.claims.after_labels(labels)
        return self if claims is self.claims else replace(self, claims=claims)

    @property
    def can_suggest(self) -> bool:
        """Say whether there is any model yet. A project with no starter has none before its first label."""
        return any(each.share or each.is_second_opinion for each in self.sources)

    def predict(self, forms: Sequence[Form], top: int = 5) -> list[list[Candidate]]:
        """Return 1 to `top` distinct candidates for each form, best first. All obey the rules."""
        return self._predicted(forms, top)

    def _predicted(self, forms: Sequence[Form], top: int, as_known: bool = False) -> list[list[Candidate]]:
        top = max(top, 1)

        def of_batch(batch: Batch) -> list[list[Candidate]]:
            fits = self._fits(batch)
            found = self._pooled(batch, fits)
            scores = self.combiner.log_probabilities(found, fits)
            shortlist = found.pool.shortlist._replace(scores=scores)
            if not self.rules:
                return candidates_of(batch, shortlist.best(top), found.irregular)
            ranked = zip(
                batch.forms, candidates_of(batch, shortlist.best(_RULED), found.irregular), strict=True
            )
            return [self._within_rules(form.text, candidates, top, as_known) for form, candidates in ranked]

        return predict_in_batches(forms, self.segmenter, of_batch)

    def _within_rules(
        self, text: str, candidates: list[Candidate], top: int, as_known: bool
    ) -> list[Candidate]:
        rules, claims = self.rules.on(text), self.claims

        def may_lead(each: Candidate) -> bool:
            if each.abbreviation is None:
                return each.probability >= LEAST_NULL
            return not claims or claims.may_lead(text, folded(each.abbreviation), as_known)

        allowed = obeying(rules, candidates)
        listed = claims.weighed(text, allowed) if claims else allowed
        more = (
            each
            for each in spares(rules, [*allowed, *listed])
            if not (claims and claims.is_held_by_another(text, folded(each.abbreviation or "")))
        )
        first = next(filter(may_lead, listed), None) or next(filter(may_lead, more), None)
        null = (each for each in listed if each.abbreviation is None)
        listed = led_by(first or next(null, Candidate(None, NULL * len(text), 0.0)), listed[:top])
        if len(listed) < top:
            least = listed[-1].probability
            listed += (each._replace(probability=min(each.probability, least)) for each in islice(more, top))
        return listed[:top]

    def openings(self, forms: Sequence[Form], known: Sequence[Sequence[KnownAnswer]]) -> list[Answer]:
        """Return the best answer for each form when its known answers are weighed too."""
        source = KnownSource({form.text: stated for form, stated in zip(forms, known, strict=True)})
        informed = replace(self, sources=[source, *self.sources], combiner=self.combiner.with_first_source())
        best = (each.abbreviation for [each] in informed._predicted(forms, 1, as_known=True))
        # No model is asked about a single character.
        return [
            stated[0].abbreviation if stated and len(form.text) < 2 else answer
            for form, stated, answer in zip(forms, known, best, strict=True)
        ]

    def alone(self, source: Source) -> "Suggester":
        """Return a suggester that gives one of these sources' opinions and nothing else, to score it."""
        return Suggester([source], self.segmenter, Combiner.shipped([source]), self.labels)

    def answered_by(self, source: Source, forms: Sequence[Form]) -> list[Form]:
        """Return the forms for which one of these sources speaks for some answer."""
        answered = []
        for indices in same_length_groups(forms):
            group = [forms[index] for index in indices]
            if len(group[0].text) < 2:
                # No source is asked about a single character, and every model gives it NULL.
                answered += group if source.share else []
                continue
            batch = Batch(group, self.segmenter)
            answers = source.opinion(batch, self._fits(batch)).answers
            answered += compress(group, (answers.used & (answers.scores > 0)).any(axis=1))
        return answered

    def second_opinions(self, form: Form) -> list[SecondOpinion]:
        """Return what each language model answered for a term."""
        models = (each for each in self.sources if isinstance(each, LanguageModelSource))
        given = [(each.title, answer) for each in models for answer in each.answers_for(form.text)]
        if not given:
            return []
        [[offline]] = replace(self, combiner=self.combiner._replace(trust={})).predict([form], 1)
        has_model = any(each.share for each in self.sources)
        return [
            SecondOpinion(title, answer, has_model and answer == offline.abbreviation)
            for title, answer in given
        ]

    def words(self, form: Form) -> list[Word]:
        return words_of(form, self.segmenter)

    def has_seen(self, texts: Sequence[str]) -> list[bool]:
        """Say which terms cannot be scored fairly, because the starter was trained on them."""
        return np.any([each.was_trained_on(texts) for each in self.sources], axis=0).tolist()

    def explain(self, form: Form, candidate: Candidate) -> list[Reason]:
        """Return the reasons that weighed most. The sources' verdicts come before any details."""
        details = self._details(form, candidate) if candidate.tags else []
        verdicts = heaviest(self._verdicts(form, candidate)) if len(form.text) > 1 else []
        return heaviest(verdicts + heaviest(details)[: MOST_REASONS - len(verdicts)])

    def _details(self, form: Form, candidate: Candidate) -> list[Reason]:
        if details := [reason for each in self.sources for reason in each.reasons(form, candidate)]:
            return details
        rivals = [each for each in self.predict([form], PROPOSALS)[0] if each.tags]
        return word_evidence(self.words(form), candidate, rivals)

    def _verdicts(self, form: Form, candidate: Candidate) -> Iterator[Reason]:
        batch = Batch([form], self.segmenter)
        fits = self._fits(batch)
        found = self._pooled(batch, fits)
        terms, chances = (
            self.combiner.terms(found, fits)[0],
            np.exp(self.combiner.log_probabilities(found, fits)[0]),
        )
        is_it = found.pool.shortlist.used[0] & (
            found.pool.shortlist.hashes[0] == answer_hash(candidate.abbreviation)
        )
        rivals = chances * ~is_it
        # A lone source's verdict would only repeat the probability, but an irregular answer has no other.
        if is_it.any() and rivals.any() and (terms.any(axis=0).sum() > 1 or not candidate.tags):
            verdicts = [*(each.verdict for each in self.sources), _style_verdict]
            for verdict, lead in zip(verdicts, terms[is_it][0] - rivals @ terms / rivals.sum(), strict=True):
                if abs(lead) > _SLIGHT:
                    yield Reason(verdict(lead > 0), float(lead))

    @cached_property
    def _labelled(self) -> set[str]:
        return {folded(each.form.text) for each in (*self.labels.settled, *self.labels.recent)}

    def _fits(self, batch: Batch) -> np.ndarray:
        texts = (form.text for form in batch.forms)
        return np.array([fold_of(text) if folded(text) in self._labelled else ALL for text in texts])

    def _pooled(self, batch: Batch, fits: np.ndarray, for_lesson: bool = False) -> Pooled:
        return pooled(batch, self.sources, fits, with_cuts=for_lesson or self.combiner.style is not None)

    def _observed(self, examples: Sequence[Example]) -> Iterator[tuple[Example, Lesson]]:
        for indices in same_length_groups([each.form for each in examples]):
            group = [examples[index] for index in indices]
            batch = Batch([each.form for each in group], self.segmenter)
            fits = self._fits(batch)
            found = self._pooled(batch, fits, for_lesson=True)
            traits, shortlist = traits_of(found.pool), found.pool.shortlist
            for row, (example, used) in enumerate(zip(group, shortlist.used, strict=True)):
                right = np.isin(
                    shortlist.hashes[row, used], np.array([*map(answer_hash, example.answers)], np.uint64)
                )
                own_traits = traits._replace(keys=traits.keys[row, used])
                yield (
                    example,
                    Lesson(fits[row], found.evidence[row, used], own_traits, right, found.kinds[row]),
                )


def _style_verdict(supports: bool) -> str:
    return _("It fits the style of your labels.") if supports else _("It is unlike the style of your labels.")
