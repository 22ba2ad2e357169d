import random
import re
from dataclasses import astuple
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as some

from core.documents.concordance import Concordance, LineOrder
from core.documents.corpus import Corpus
from core.documents.document import Document
from core.documents.examples import best_sentences
from core.documents.key_terms import find_key_terms
from core.documents.uses import find_uses

TEXTS = some.lists(some.text("甲乙丙丁\n", max_size=60), max_size=3)


def corpus_of(*texts):
    return Corpus([Document(str(number), text) for number, text in enumerate(texts)])


def places(text, part):
    return [at for at in range(len(text)) if text.startswith(part, at)]


@given(TEXTS, some.text("甲乙丙戊", min_size=1, max_size=5))
def test_finding_agrees_with_a_plain_search_with_or_without_the_index(texts, part):
    corpus, expected = corpus_of(*texts), places("\n".join(["", *texts]), part)
    assert corpus.find(part).tolist() == expected
    corpus.build_index()
    assert corpus.find(part).tolist() == expected


@given(TEXTS, some.permutations("甲乙丙丁"))
def test_uses_agree_with_counting_every_subsequence(texts, letters):
    term = "".join(letters)
    texts = [*texts, f"{term}\n{''.join(texts)}"]
    everywhere = "\n".join(texts).replace(term, "\n")
    nearby = "\n".join(text for text in texts if term in text).replace(term, "\n")
    subsequences = {"".join(each) for length in (2, 3) for each in combinations(term, length)}
    uses = find_uses(corpus_of(*texts), term)
    assert dict(zip(uses.strings, zip(uses.count, uses.nearby.total, strict=True), strict=True)) == {
        each: (everywhere.count(each), nearby.count(each)) for each in subsequences if each in everywhere
    }


def test_how_a_string_is_used_beside_the_term():
    corpus = corpus_of("先查肾功。腎功能檢查很快。做肾功，看肾功能。", "别处也说肾功。")
    uses = find_uses(corpus, "肾功能检查")
    at = uses.strings.index("肾功")
    assert uses.count[at] == 4
    assert {name: column[at] for name, column in uses.nearby._asdict().items()} == {
        "total": 3,
        "after_first_mention": 2,
        "standalone": 2,
        "left_variety": 3,
        "right_variety": 3,
        "left_separated": 0,
        "right_separated": 2,
        "left_bound": 1,
        "right_bound": 1,
        "gap": 4,
        "documents": 1,
        "best_before": 1,
        "best_after": 1,
        "best_mentions": 1,
    }
    assert "腎功" in find_uses(corpus, "腎功能檢查").strings


def test_a_query_log_counts_each_line_as_often_as_it_was_asked():
    corpus = Corpus([Document("a", "肾功"), Document("log", "肾功多少钱\n肾检\n肾功能检查", (120, 3, 9))])
    uses = find_uses(corpus, "肾功能检查")
    assert dict(zip(uses.strings, uses.count, strict=True)) == {"肾功": 121, "肾检": 3}
    assert [line.uses for line in Concordance(corpus, "肾功")] == [1, 120, 9]


def test_a_term_of_one_repeated_character():
    corpus = corpus_of("哈" * 5000, "哈" * 20)
    assert sorted(map(len, find_uses(corpus, "哈" * 64).strings)) == list(range(2, 17))
    assert len(corpus.find("哈" * 64)) == 5000 - 63


def test_concordance_in_either_script_and_any_order():
    corpus = corpus_of("做環評吧\n𠮷把环评做", "看环评案")
    assert [line[:4] for line in Concordance(corpus, "环评")] == [
        ("0", "做", "環評", "吧"),
        ("0", "𠮷把", "环评", "做"),
        ("1", "看", "环评", "案"),
    ]
    assert [line.left for line in Concordance(corpus, "環評", LineOrder.LEFT)] == ["𠮷把", "看", "做"]
    assert [line.right for line in Concordance(corpus, "环评", LineOrder.RIGHT)] == ["案", "吧", "做"]
    assert Concordance(corpus, "环评").document_count == 2
    assert not len(Concordance(corpus, "做看")) and not len(Concordance(corpus, "%"))


def test_the_best_sentence_has_the_whole_word_near_the_term():
    corpus = corpus_of("他去了北大。", "北京大学在海淀。东北大米好吃。她在北大读书。")
    found = best_sentences(corpus, "北京大学", "北大", 5)
    assert [each.sentence for each in found] == ["她在北大读书。", "他去了北大。"]


def test_key_terms_are_the_phrases_that_are_rare_elsewhere():
    text = "医生说血液透析中心很忙，问题不少。我们去了血液透析中心，问题解决了。\n" * 3
    assert [each[:2] for each in find_key_terms([Document("a", text)])] == [("血液透析中心", 2)]


def test_an_index_of_several_blocks_finds_long_strings():
    chance = random.Random(3)
    text = "".join(chance.choices("甲乙丙丁戊己庚辛", [30, 9, 3, 1, 1, 1, 1, 1], k=300_000))
    corpus = corpus_of(text)
    corpus.build_index()
    for length in range(1, 22):
        part = text[(start := chance.randrange(149_000)) : start + length]
        assert corpus.find(part).tolist() == [each.start() + 1 for each in re.finditer(f"(?={part})", text)]


@given(
    some.lists(some.text("北京大学生 \n", max_size=80), max_size=3),
    some.lists(some.text("北京大学院", min_size=1, max_size=20), min_size=1, max_size=3),
    some.booleans(),
)
def test_scanning_before_the_index_is_built_finds_the_same_uses(texts, terms, is_log):
    documents = [Document("a", text, tuple(range(2, text.count("\n") + 3)) * is_log) for text in texts]
    hurried, whole = Corpus(documents), Corpus(documents)
    hurried.postpone_index(terms[1:])
    for term in terms:
        found, right = (astuple(find_uses(each, term)) for each in (hurried, whole))
        np.testing.assert_equal(found, right)
        np.testing.assert_equal(hurried.find(term[::2]), whole.find(term[::2]))
    assert hurried._index is None
