import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from core.analysis.agreement import agreement, exact_answer, null_or_not

ANSWER = st.sampled_from(
    [frozenset({None}), frozenset({"北大"}), frozenset({"京大"}), frozenset({"北大", "京大"})]
)
VOTES = st.lists(st.dictionaries(st.sampled_from("abc"), ANSWER, min_size=2), min_size=2, max_size=12)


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
