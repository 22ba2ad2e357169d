from itertools import combinations, islice, pairwise, product

from hypothesis import given, settings
from hypothesis import strategies as st

from core.segmentation.lattice import PathLattice, chunks
from core.segmentation.lexicon import Lexicon
from core.segmentation.units import keys_of, words_at

sentences = st.text("甲乙丙", min_size=1, max_size=9)
lexicons = st.sets(st.text("甲乙丙", min_size=2, max_size=4), max_size=14)


def cut(text, words):
    return chunks(len(text), Lexicon(words).find(list(text)))


def lattice_paths(text, words):
    choices = [
        list(each.paths()) if isinstance(each, PathLattice) else [[each[1]]] for each in cut(text, words)
    ]
    return sorted([end for part in parts for end in part] for parts in product(*choices))


def maximal_paths_by_brute_force(text, words):
    for count in range(len(text)):
        for inner in combinations(range(1, len(text)), count):
            cuts = [0, *inner, len(text)]
            are_words = all(end - start == 1 or text[start:end] in words for start, end in pairwise(cuts))
            runs = (text[cuts[i] : cuts[j]] for i, j in combinations(range(len(cuts)), 2) if j - i > 1)
            if are_words and words.isdisjoint(runs):
                yield cuts[1:]


@settings(max_examples=300)
@given(sentences, lexicons)
def test_the_lattice_holds_exactly_the_maximal_paths(text, words):
    assert lattice_paths(text, words) == sorted(maximal_paths_by_brute_force(text, words))


@settings(max_examples=200)
@given(sentences, lexicons, st.lists(st.integers(0, 2), min_size=7, max_size=7))
def test_best_keeps_every_top_path_and_no_other(text, words, weights):
    def score(start, end):
        return weights[(3 * start + end) % 7]

    for lattice in (each for each in cut(text, words) if isinstance(each, PathLattice)):
        totals = {tuple(path): sum(map(score, [lattice.start, *path], path)) for path in lattice.paths()}
        best = {path for path, total in totals.items() if total == max(totals.values())}
        assert set(map(tuple, lattice.best(score).paths())) == best


def test_a_span_with_countless_paths_stays_a_small_lattice():
    (lattice,) = cut("哈" * 3000, {"哈哈", "哈哈哈"})
    assert [path[-1] for path in islice(lattice.paths(), 5)] == [3000] * 5


def test_numbers_and_foreign_words_are_never_cut():
    assert keys_of("調用os.path達3.14%，共1,000個") == [
        "调",
        "用",
        "os.path",
        "达",
        "3.14%",
        "，",
        "共",
        "1,000",
        "个",
    ]


@given(st.text() | st.text("機會𠮷a1. \n\u0301"))
def test_units_give_back_the_users_characters(text):
    keys = keys_of(text)
    assert "".join(words_at(text, keys, list(range(1, len(keys) + 1)))) == text
