"""The log-linear combiner: a weight for each source, and the list's house style.

A candidate's score is the weighted sum of the sources' evidence and of the house style's. One more option,
"none of these", keeps probability back for the answers that nobody proposed. Second opinions come last, and
add what `trust` allows them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.models.hashing import HashTable
from core.models.tagging.lattice import IMPOSSIBLE
from core.softmax import Choices, fit_linear, log_softmax
from core.suggesting.folds import ALL, FITS, memberships
from core.suggesting.pooling import Pooled
from core.suggesting.source import Source
from core.suggesting.traits import Traits, style_scores
from core.suggesting.trust import SHIPPED_TRUST, learned_trust, log_odds_of, raised

# The shipped weight of the house style, and the score of "none of these".
_STYLE_WEIGHT, _NONE_SCORE = 0.9, 3.3
# The precisions of the normal priors around the shipped weights.
_SOURCE_PRECISION, _STYLE_PRECISION, _NONE_PRECISION = 20.0, 4.0, 0.5
# The house style is fitted on top of this much of the sources' evidence, so that it also learns from the
# labels that they already get right.
_STYLE_BASE = 0.6
_STYLE_STEPS = 12
# How quickly the learned weights take over for a kind of term, as labels of that kind come in.
_MEETING = 2.0
# The model of careless labels: how often a random answer is among the candidates, and the prior log-odds that
# the labels are random.
_RANDOM_IS_CANDIDATE, _CARELESS_ODDS = 0.6, 4.0


class Lesson(NamedTuple):
    """One label to learn from, with the candidates that sources which had not seen it gave its term."""

    fold: int
    evidence: np.ndarray  # (candidates, sources)
    traits: Traits  # Its keys are (candidates, traits).
    right: np.ndarray  # (candidates,)
    kinds: np.ndarray  # (kinds,)


class Combiner(NamedTuple):
    # The weights of the sources and the house style, and the score of "none of these", by fit and by kind of
    # term: (FITS, kinds, sources + 2).
    weights: np.ndarray
    # For each trait, its weight in each fit.
    style: HashTable | None = None
    # For each second opinion, by its place among the sources.
    trust: Mapping[int, np.ndarray] = {}
    # How many sources at the start are not learned. Second opinions are weighed without them.
    unlearned: int = 0

    @classmethod
    def shipped(cls, sources: Sequence[Source]) -> "Combiner":
        """Return the combiner before any label."""
        weights = np.tile(_shipped_weights([each.share for each in sources], _STYLE_WEIGHT), (FITS, 1, 1))
        trust = {place: SHIPPED_TRUST for place, each in enumerate(sources) if each.is_second_opinion}
        return cls(weights, trust=trust)

    def with_first_source(self) -> "Combiner":
        """Make room for one more source, before the others, that counts in full and is not learned."""
        trust = {place + 1: each for place, each in self.trust.items()}
        return Combiner(np.insert(self.weights, 0, 1.0, axis=2), self.style, trust, self.unlearned + 1)

    def terms(self, found: Pooled, fits: np.ndarray) -> np.ndarray:
        """Return what each source and the house style add to each score, as (forms, slots, sources + 1)."""
        style = style_scores(found.pool, self.style, fits) if self.style else np.zeros(found.pool.masks.shape)
        weights = self._weights_for(found, fits)
        terms = np.dstack([found.evidence, style]) * weights[:, None, :-1]
        for place, trust in self.trust.items():
            rows, slots = np.nonzero(found.pool.shortlist.used & (found.evidence[..., place] > 0))
            so_far = terms[rows, :, self.unlearned :].sum(axis=2)
            scores = np.where(found.pool.shortlist.used[rows], so_far, IMPOSSIBLE)
            scores = np.hstack([scores, weights[rows, -1:]])
            before = log_odds_of(scores, np.arange(scores.shape[1]) == slots[:, None])
            terms[rows, slots, place] = raised(before, trust[fits[rows]]) - before
        return terms

    def log_probabilities(self, found: Pooled, fits: np.ndarray) -> np.ndarray:
        """Return the candidates' log-probabilities, as (forms, slots). They add up to less than one."""
        scores = np.where(found.pool.shortlist.used, self.terms(found, fits).sum(axis=2), IMPOSSIBLE)
        return log_softmax(np.hstack([scores, self._weights_for(found, fits)[:, -1:]]))[:, :-1]

    def _weights_for(self, found: Pooled, fits: np.ndarray) -> np.ndarray:
        return (found.kinds[..., None] * self.weights[fits]).sum(axis=1)

    def taught(self, lessons: Sequence[Lesson], sources: Sequence[Source]) -> "Combiner":
        """Return the combiner with its house style and its weights learned from the lessons."""
        if not lessons:
            return self
        prior, sizes = self.weights[ALL, 0], [len(each.right) for each in lessons]
        folds, evidence = [each.fold for each in lessons], np.vstack([each.evidence for each in lessons])
        style, by_fit = _house_style(lessons, _STYLE_BASE * evidence @ prior[:-2], memberships(folds))
        # The house style is judged like a source: on labels that it had not seen.
        unseen = by_fit[np.arange(len(by_fit)), np.repeat(folds, sizes)]
        candidates = np.column_stack([evidence, unseen, np.zeros(len(unseen))])
        features = np.insert(candidates, np.cumsum(sizes), np.eye(len(prior))[-1], axis=0)
        right = np.concatenate([np.append(each.right, not each.right.any()) for each in lessons])
        # A source's weight is capped at 1, since a starter may have been trained on these very labels.
        of_sources = [(_SOURCE_PRECISION, 0, 0 if each.is_second_opinion else 1) for each in sources]
        rest = [(_STYLE_PRECISION, 0, np.inf), (_NONE_PRECISION, -np.inf, np.inf)]
        precision, least, most = np.array(of_sources + rest).T[..., None]
        choices = Choices([size + 1 for size in sizes], right, memberships(folds))
        weights = fit_linear(
            choices, features, prior=prior[:, None], precision=precision, bounds=(least, most)
        )
        # Careless labels would teach a style too, so it counts only as far as they seem not to be random.
        learned = [*(each.learns_answers for each in sources), True, False]
        weights[learned] *= _belief(choices, features @ weights)
        # Labels of companies say nothing about laws, so a kind of term with no labels is left as it was.
        counts = memberships(folds).T @ np.array([each.kinds for each in lessons])
        unmet = np.exp(-_MEETING * counts)[..., None]
        untaught = _shipped_weights([0 if each.learns_answers else each.share for each in sources], 0)
        taught = Combiner((1 - unmet) * weights.T[:, None] + unmet * untaught, style, self.trust)
        return taught._trusting(lessons, features, choices.starts) if self.trust else taught

    def _trusting(self, lessons: Sequence[Lesson], features: np.ndarray, starts: np.ndarray) -> "Combiner":
        """Learn how far to trust each second opinion, on top of all that comes before it."""
        options = np.split(features, starts[1:])
        scores = [
            own @ (lesson.kinds @ self.weights[lesson.fold])
            for lesson, own in zip(lessons, options, strict=True)
        ]
        trust = dict(self.trust)
        for place in trust:
            named = {at: own[:, place] > 0 for at, own in enumerate(options) if own[:, place].any()}
            if named:
                before = np.array([log_odds_of(scores[at], marks) for at, marks in named.items()])
                right = np.array([lessons[at].right[marks.argmax()] for at, marks in named.items()])
                folds = [lessons[at].fold for at in named]
                trust[place] = learned_trust(before, right, folds)
                for at, lift in zip(named, raised(before, trust[place][folds]) - before, strict=True):
                    scores[at][named[at]] += lift
        return self._replace(trust=trust)


def _shipped_weights(shares: Sequence[float | None], style_weight: float) -> np.ndarray:
    """Return the weights that the sources' shares give. See `Source.share`."""
    total = sum(filter(None, shares)) or 1
    return np.array([*(1 if share is None else share / total for share in shares), style_weight, _NONE_SCORE])


def _belief(choices: Choices, scores: np.ndarray) -> np.ndarray:
    """Return, for each fit, the probability that the labels follow its scores and are not random."""
    sizes = np.bincount(choices.owner)
    is_none = choices.right[choices.starts + sizes - 1, 0]
    at_random = np.where(is_none, 1 - _RANDOM_IS_CANDIDATE, _RANDOM_IS_CANDIDATE / (sizes - 1))
    odds = (choices.weights * (choices.log_likelihoods(scores) - np.log(at_random)[:, None])).sum(axis=0)
    return 1 / (1 + np.exp(np.minimum(_CARELESS_ODDS - odds, 50)))


def _house_style(
    lessons: Sequence[Lesson], base: np.ndarray, counted: np.ndarray
) -> tuple[HashTable, np.ndarray]:
    """Fit the traits' weights on top of the scores in `base`. Also return each candidate's total by fit."""
    from scipy.sparse import csr_array

    keys = np.concatenate([each.traits.keys.ravel() for each in lessons])
    deviations = np.concatenate([np.tile(each.traits.deviations, len(each.right)) for each in lessons])
    widths = np.concatenate([np.count_nonzero(each.traits.keys, axis=1) for each in lessons])
    known, first, columns = np.unique(keys[keys > 0], return_index=True, return_inverse=True)
    # Scaled so that every weight has a standard normal prior, which suits L-BFGS.
    deviations = deviations[keys > 0]
    features = csr_array((deviations, columns, np.cumsum([0, *widths])), (len(widths), len(known)))
    # A label that is no candidate says nothing of style, and with every candidate right it has no effect.
    right = np.concatenate([each.right | ~each.right.any() for each in lessons])
    choices = Choices([len(each.right) for each in lessons], right, counted)
    weights = fit_linear(choices, features, base=base[:, None], steps=_STYLE_STEPS)
    return HashTable(known, (weights * deviations[first, None]).astype(np.float32)), features @ weights
