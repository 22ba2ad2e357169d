import re
from collections import Counter

import pytest

from core.analysis import patterns
from core.standing import Status
from db.queries.patterns import label_entries
from db.transfer.importing import import_pku_corpus, pku_tables
from tests.support import add, texts

SHEET = """全称,简称
北京大学,北大
臺灣大學,臺大
50%折扣,
最高人民法院,最高法
高级人民法院,高法
长沙银行,NULL
厦门航空,厦航
C_语言,
"""


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ({"text": "大学"}, "北京大学 臺灣大學"),
        ({"text": "北"}, "北京大学"),
        ({"text": "%"}, "50%折扣"),
        ({"text": "_"}, "C_语言"),
        ({"text": "法院 最高"}, "最高人民法院"),
        ({"text": "大学 tai"}, "北京大学 臺灣大學"),
        ({"text": "大学 taiw"}, "臺灣大學"),
        ({"text": "大學$", "regex": True}, "北京大学 臺灣大學"),
        ({"text": "^高法$", "regex": True}, "高级人民法院"),
        ({"text": r"^[A-Z\d]+\W?[_一-龥]+$", "regex": True}, "50%折扣 C_语言"),
        ({"text": "０％", "regex": True}, "50%折扣"),
        ({"text": "^[^學]{4}$", "regex": True, "statuses": (Status.ABBREVIATED,)}, "厦门航空"),
        ({"text": "cs"}, "长沙银行"),
        ({"text": "c_"}, "C_语言"),
        ({"text": "台大"}, "臺灣大學"),
        ({"text": "Bei Jing"}, "北京大学"),
        ({"text": "bjdx"}, "北京大学"),
        ({"text": "xiahang"}, "厦门航空"),
        ({"text": "高法", "reverse": True}, "高级人民法院 最高人民法院"),
        ({"statuses": (Status.UNLABELLED,)}, "50%折扣 C_语言"),
        ({"length": (6, 6), "annotator": "lead"}, "最高人民法院 高级人民法院"),
        ({"annotator": "nobody"}, ""),
        ({"label_pattern": "psps"}, "北京大学 臺灣大學 厦门航空"),
        ({"length": (4, 4), "annotator": "lead", "sort": "term"}, "北京大学 长沙银行 臺灣大學 厦门航空"),
    ],
)
def test_search_filter_and_sort(project, wanted, found):
    add(project, SHEET)
    assert texts(project, **wanted) == found.split()


def counts(bars):
    return {bar.label: (bar.count, bar.total) for bar in bars}


def test_patterns_on_a_few_terms(file_project):
    add(file_project, SHEET + "北方大学,北大\n清华大学,清华\n上海,沪\n")
    entries = label_entries(file_project)
    assert counts(patterns.tag_patterns(entries, 4)) == {"PSPS": (4, 6), "NNNN": (1, 6), "PPSS": (1, 6)}
    assert counts(patterns.word_shortenings(entries, "大学")) == {"大": (3, 4), "(dropped)": (1, 4)}
    [shared] = patterns.shared_abbreviations(entries)
    assert texts(file_project, ids=frozenset(shared.term_ids)) == ["北京大学", "北方大学"]


def test_pattern_counts_on_the_corpus_match_an_independent_count(file_project, corpora):
    import_pku_corpus(file_project, pku_tables(corpora / "pku"))
    entries = label_entries(file_project)
    words_of, pairs = {}, set()
    for split in ("test", "dev", "train"):
        for line in (corpora / "pku" / f"{split}_set.txt").read_text("utf-8-sig").splitlines():
            answer, _colon, rest = line.partition(":")
            words = [token.rpartition("/")[0] for token in rest.split()]
            words_of.setdefault("".join(words), words)
            pairs.add(("".join(words), answer.strip()))
    tagged = {}
    for text, answer in pairs:
        if answer != "n" and answer != text:
            match = re.match("".join(f".*?({re.escape(each)})" for each in answer), text)
            kept = {match.start(group + 1) for group in range(len(answer))}
            tagged[text, answer] = "".join("P" if at in kept else "S" for at in range(len(text)))

    four_to_two = Counter(
        tags for (text, answer), tags in tagged.items() if (len(text), len(answer)) == (4, 2)
    )
    assert {bar.label: bar.count for bar in patterns.tag_patterns(entries, 4, 2)} == four_to_two
    fives = [answer == "n" for text, answer in pairs if len(text) == 5]
    assert counts(patterns.null_by_length(entries))["5"] == (sum(fives), len(fives))
    ending = [answer == "n" for text, answer in pairs if words_of[text][-1] == "公司"]
    assert counts(patterns.null_by_last_word(entries))["公司"] == (sum(ending), len(ending))
    committees = [
        tags[at : at + 3]
        for (text, _answer), tags in tagged.items()
        for at in range(len(text))
        if text.startswith("委员会", at)
    ]
    assert counts(patterns.word_shortenings(entries, "委员会"))["委"] == (
        committees.count("PSS"),
        len(committees),
    )
    firsts = [
        tags[len("".join(words_of[text][:at]))]
        for (text, _answer), tags in tagged.items()
        for at, word in enumerate(words_of[text])
        if len(word) > 1
    ]
    assert counts(patterns.kept_by_position(entries))["First"] == (firsts.count("P"), len(firsts))
    statistics = {name: value for name, value, _ids in patterns.corpus_statistics(entries)}
    assert statistics["Entries"] == len(pairs)
    assert statistics["Negative full forms"] == sum(answer == "n" for _text, answer in pairs)
    assert statistics["Distinct words"] == len({word for words in words_of.values() for word in words})
