from random import Random

import numpy as np
import pytest
from scipy.stats import beta

from core.analysis.audit import Fate, measure
from core.analysis.calibration import Calibration

RIGHT, WRONG, UNCHECKED, GONE = Fate.RIGHT, Fate.WRONG, Fate.UNCHECKED, Fate.GONE


def test_on_a_long_list_the_interval_is_clopper_and_pearsons():
    measured = measure([RIGHT] * 45 + [WRONG] * 5 + [UNCHECKED] * 100_000, 50)
    expected = 100 * beta.ppf(0.025, 45, 6), 100 * beta.ppf(0.975, 46, 5)
    assert measured.interval == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("done", "slips_found", "cleared"), [(50, 0, 0), (20, 0, 0), (50, 60, 0), (50, 0, 300)]
)
def test_the_interval_covers_the_truth_whatever_else_is_checked(done, slips_found, cleared):
    chance, covered = Random(0), 0
    for _draw in range(100):
        # The list is sorted: its first 100 answers are the wrong ones.
        order = chance.sample(range(600), 600)
        fates = [
            (WRONG if term < 100 else RIGHT)
            if place < done or term < slips_found
            else (GONE if term < cleared else UNCHECKED)
            for place, term in enumerate(order)
        ]
        truth = sum(term < 100 and fate == UNCHECKED for term, fate in zip(order, fates, strict=True))
        measured = measure(fates, 50)
        covered += bool(measured) and measured.fewest_wrong <= truth <= measured.most_wrong
    assert covered >= 95


def test_skipping_the_hard_ones_does_not_flatter_the_figure():
    rest = [UNCHECKED] * 1000
    skipped = measure([RIGHT] * 46 + [UNCHECKED] * 3 + [RIGHT] + rest, 50)
    assert skipped.most_wrong >= measure([RIGHT] * 47 + [WRONG] * 3 + rest, 50).most_wrong
    assert measure([RIGHT, UNCHECKED] * 25 + rest, 50) is None


def test_a_sample_that_later_checks_refute_gives_no_figure():
    assert measure([RIGHT] * 50 + [WRONG] * 200 + [UNCHECKED] * 500, 50) is None


def test_labels_correct_an_overconfident_suggester():
    chance = np.random.default_rng(0)
    stated = chance.uniform(0.6, 0.99, 400)
    right = chance.random(400) < stated - 0.3
    untaught, taught = (
        Calibration.fitted([], []).expected(stated),
        Calibration.fitted(stated, right).expected(stated),
    )
    assert untaught.wrong == pytest.approx((1 - stated).sum())
    assert taught.wrong == pytest.approx((~right).sum(), abs=12)
    assert taught.fewest < (~right).sum() < taught.most


def test_the_range_for_sure_suggestions_holds_the_truth_though_the_labels_are_few():
    chance, covered = np.random.default_rng(0), []
    for _list in range(300):
        # Each list's suggester is too sure or too modest by some amount, as the prior supposes.
        is_right = chance.random(1030) < 1 / (1 + np.exp(-np.log(0.97 / 0.03) - chance.normal()))
        expected = Calibration.fitted([0.97] * 30, is_right[:30]).expected([0.97] * 1000)
        covered.append((~is_right[30:]).sum() <= expected.most)
    assert np.mean(covered) > 0.96
