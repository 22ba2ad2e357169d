from random import Random

import numpy as np
import pytest

from core.models import lexicon
from core.models.hashing import HashTable, keys_of, text_hash
from core.models.lexicon.compiling import compile_lexicon

DICTIONARY = {
    "北京": (255, "ns"),
    "北京大学": (15, "nt"),
    "大学": (1023, "n"),
    "北大": (63, "j"),
    "京大学": (1, "zz"),
}
HEADWORDS = [("北京", "Bei3 jing1"), ("大学", "da4 xue2"), ("环评", "huan2 ping2")]


@pytest.fixture(scope="module")
def compiled():
    # Vectors and classes need a few hundred characters that each occur several times.
    random, characters = Random(0), [chr(code) for code in range(0x6000, 0x6000 + 300)]
    filler = {"".join(random.sample(characters, 2)): (3, "v") for _word in range(3000)}
    return compile_lexicon(filler | DICTIONARY, HEADWORDS)


def row(table, text):
    return table[keys_of(np.array([text_hash(text)], np.uint64))][0]


def test_entries_hold_what_the_word_lists_say(compiled):
    words = HashTable.load(compiled, "words", np.uint8, lexicon.COLUMNS)

    def listing(text):
        entry = row(words, text)
        return entry[lexicon.FREQUENCY], lexicon.PARTS_OF_SPEECH[entry[lexicon.POS]], entry[lexicon.HEADWORD]

    assert listing("北京") == (16, "ns", lexicon.PROPER_HEADWORD)
    assert listing("大学") == (20, "n", lexicon.COMMON_HEADWORD)
    assert listing("北大") == (12, "j", 0)
    assert listing("环评") == (0, "", lexicon.COMMON_HEADWORD)
    assert listing("京大学") == (2, "other", 0)
    assert not row(words, "南大").any()
    affixes = [lexicon.AS_PREFIX, lexicon.AS_SUFFIX]
    assert (row(words, "北京")[affixes].tolist(), row(words, "大学")[affixes].tolist()) == ([2, 0], [0, 3])
    # Beside 北京大学, the listed 京大学 keeps the last character of 北京, and the listed 北大 its first.
    beijing = row(words, "北京")
    assert beijing[lexicon.FIRST_BIAS_IN_COMPOUNDS] < beijing[lexicon.FIRST_BIAS_IN_CLIPPINGS]


def test_common_characters_get_vectors_and_rare_ones_none(compiled):
    vectors = HashTable.load(compiled, "vectors", np.int8, lexicon.VECTOR_SIZE)
    common = row(vectors, chr(0x6000)) / lexicon.VECTOR_SCALE
    assert np.linalg.norm(common[lexicon.CONTEXT]) == pytest.approx(1, abs=0.03)
    assert np.count_nonzero(common[lexicon.WORD_CLASSES]) == 1
    assert not row(vectors, "环").any()
