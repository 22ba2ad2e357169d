import math
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.models.hashing import HashTable
from core.models.ranker import ensemble
from core.models.ranker.network import Network
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import Lattice
from core.segmentation.catalogue import default_segmenter
from core.terms import Form

seeds = st.integers(0, 2**16)


def random_lattice(length, seed):
    random = np.random.default_rng(seed)
    return Lattice(2 * random.standard_normal((1, length, 2, 2)), random.standard_normal(1))


def weights_by_tagging(lattice):
    return {
        kept: math.exp(sum(lattice.steps[0, range(lattice.length), (0, *kept[:-1]), kept]))
        for kept in product((0, 1), repeat=lattice.length)
    }


def chances_by_answer(text, lattice):
    weights = defaultdict(float, {"": math.exp(lattice.null[0])})
    for kept, weight in weights_by_tagging(lattice).items():
        if 0 < sum(kept) < len(text):
            weights["".join(character for character, bit in zip(text, kept, strict=True) if bit)] += weight
    return {answer: weight / sum(weights.values()) for answer, weight in weights.items()}


def shortlisted(text, lattice, count):
    found = lattice.shortlist(Batch([Form(text)], default_segmenter()), count)
    return [
        ("".join(character for index, character in enumerate(text) if mask >> index & 1), math.exp(score))
        for mask, score in zip(found.masks[found.used].tolist(), found.scores[found.used], strict=True)
    ]


@given(st.text("电视厅", min_size=2, max_size=6), seeds)
def test_a_full_shortlist_sums_the_taggings_of_each_answer(text, seed):
    lattice = random_lattice(len(text), seed)
    found = shortlisted(text, lattice, 64)
    assert len(found) == len(dict(found))
    assert dict(found) == pytest.approx(chances_by_answer(text, lattice))


@given(st.integers(2, 8), st.integers(1, 6), seeds)
def test_a_short_shortlist_holds_null_and_the_best_answers(length, count, seed):
    text, lattice = "甲乙丙丁戊己庚辛"[:length], random_lattice(length, seed)
    probabilities = chances_by_answer(text, lattice)
    best = sorted(filter(None, probabilities), key=probabilities.get, reverse=True)[:count]
    assert [answer for answer, _chance in shortlisted(text, lattice, count)] == ["", *best]


@given(st.integers(2, 6), seeds)
def test_step_marginals_match_counting(length, seed):
    lattice = random_lattice(length, seed)
    weights = weights_by_tagging(lattice)
    expected = np.zeros((length, 2, 2))
    for kept, weight in weights.items():
        expected[range(length), (0, *kept[:-1]), kept] += weight / sum(weights.values())
    assert lattice.step_marginals()[0][0] == pytest.approx(expected)


@given(st.sets(st.integers(0, 2**32 - 1), max_size=40), st.lists(st.integers(0, 2**32 - 1), max_size=10))
def test_a_table_is_a_dictionary_with_zero_for_unknown_keys(keys, others):
    values = {key: number for number, key in enumerate(sorted(keys), 1)}
    table = HashTable(np.array(list(values), np.uint32), np.array(list(values.values()), int))
    few = [*keys, *others, 0, 2**32 - 1]
    for wanted in (few, few * 1000):
        assert table[np.array(wanted, np.uint32)].tolist() == [values.get(key, 0) for key in wanted]


def test_a_rescaled_network_ranks_rescaled_features_alike():
    random = np.random.default_rng(0)
    network = Network(*(random.standard_normal(shape) for shape in Network.shapes(4).values()))
    features, centre, spread = random.standard_normal((6, 4)), random.standard_normal(4), 1 + random.random(4)
    rescaled = network.rescaled(centre, spread).scores((features - centre) / spread)
    assert np.diff(rescaled) == pytest.approx(np.diff(network.scores(features)))


def test_the_mix_moves_to_the_member_that_predicts_the_labels():
    random = np.random.default_rng(0)
    informed, noise = 2 * random.standard_normal((2, 2000, 5))
    targets = np.eye(5, dtype=bool)[(informed + random.gumbel(size=informed.shape)).argmax(axis=1)]
    weights = ensemble.fit([informed, noise], targets, [0, 1])
    assert weights == pytest.approx([1, 0, 1, 0, 0], abs=0.2)
    assert ensemble.fit([informed[:3], noise[:3]], targets[:3], [0, 1], least_gain=50).tolist() == [
        0,
        1,
        0,
        1,
        0,
    ]
