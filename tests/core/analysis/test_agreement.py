import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from core.analysis.agreement import agreement, exact_answer, null_or_not

ANSWER = st.sampled_from(
    [frozenset({None}), frozenset({"北大"}), frozenset({"京大"}), frozenset({"北大", "京大"})]
)
VOTES = st.lists(st.dictionaries(st.sampled_from("abc"), ANSWER, min_size=2), min_size=2, max_size=9)


def task(votes, view, coders="abc"):
    return AnnotationTask(
        [
            (name, item, view(given))
            for item, unit in enumerate(votes)
            for name, given in unit.items()
            if name in coders
        ]
    )


@pytest.mark.parametrize("view", [exact_answer, null_or_not])
@given(votes=VOTES)
def test_alpha_and_kappa_match_nltk(view, votes):
    found = agreement(votes, view)
    assume(found.alpha is not None)
    assert found.alpha == pytest.approx(task(votes, view).alpha())
    for pair in found.pairs:
        shared = [unit for unit in votes if {pair.first, pair.second} <= set(unit)]
        reference = task(shared, view, pair.first + pair.second)
        assert (pair.terms, pair.observed) == (len(shared), pytest.approx(100 * reference.avg_Ao(), abs=0.01))
        if pair.kappa is not None:
            assert pair.kappa == pytest.approx(reference.kappa())


def test_unanimous_null_is_full_agreement_with_no_alpha():
    found = agreement([{"a": frozenset({None}), "b": frozenset({None})}] * 3)
    assert (found.terms, found.observed, found.alpha, found.pairs[0].kappa) == (3, 100, None, None)


def noisy_votes(seed, count):
    """Each person gives the true one of two answers nine times in ten, so κ and α are 0.8² = 0.64."""
    generator = random.Random(seed)
    truths = [generator.random() < 0.5 for _term in range(count)]
    return [
        {name: frozenset({None if truth == (generator.random() < 0.9) else "北大"}) for name in "ab"}
        for truth in truths
    ]


def test_intervals_are_as_wide_as_the_large_sample_formula_says():
    found = agreement(noisy_votes(1, 400))
    observed = found.observed / 100
    margin = (
        1.96 * (observed * (1 - observed) / 400) ** 0.5 / 0.5
    )  # Cohen's, with chance agreement of a half.
    assert found.alpha_interval == pytest.approx((found.alpha - margin, found.alpha + margin), abs=0.015)
    assert found.pairs[0].kappa_interval == pytest.approx(found.alpha_interval, abs=0.005)
    assert found.alpha_interval[0] < 0.64 < found.alpha_interval[1]


def test_no_interval_from_few_terms_or_from_no_disagreement():
    assert agreement(noisy_votes(1, 9)).alpha_interval is None
    found = agreement([dict.fromkeys("ab", frozenset({str(number)})) for number in range(30)])
    assert (found.alpha, found.alpha_interval, found.pairs[0].kappa_interval) == (1, None, None)
    assert agreement([]).alpha is None
