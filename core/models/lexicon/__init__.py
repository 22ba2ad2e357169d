"""What two word lists, jieba's dictionary and CC-CEDICT's headwords, say about a string."""

from functools import cache

import numpy as np

import resources
from core.artefact import checksum_of_file, read_artefact
from core.models.hashing import HashTable, keys_of

PATH = resources.FOLDER / "starters" / "lexicon.model"

# The columns of an entry. Counts are kept as round(2 * log2(1 + count)).
FREQUENCY, POS, HEADWORD, AS_PREFIX, AS_SUFFIX, IN_ABBREVIATIONS = range(6)
# For a character: its group among characters that are used alike, coarsely and finely.
COARSE_CLASS, FINE_CLASS = 6, 7
# For a two-character word: how much more often its first character stands in for it than its last.
FIRST_BIAS_IN_COMPOUNDS, FIRST_BIAS_IN_CLIPPINGS = 8, 9
COLUMNS = 10

COMMON_HEADWORD, PROPER_HEADWORD = 1, 2
# POS is 0 for a string that jieba lacks; tags not listed here share the last number.
PARTS_OF_SPEECH = ("", "n", "v", "j", "nr", "ns", "nt", "nz", "vn", "a", "i", "l", "m", "nrt", "b", "other")


# The parts of a character's vector: an embedding of its contexts, the shares of its words' parts of speech,
# and the SVD factors and the counts of the two-character words that it begins and ends.
CONTEXT, WORD_CLASSES, BEGINNING, ENDING = slice(0, 48), slice(48, 56), slice(56, 88), slice(88, 120)
WORDS_BEGUN, WORDS_ENDED = 120, 121
VECTOR_SIZE = 122
# Vectors run from -1 to 1, and are kept in single bytes.
VECTOR_SCALE = 127


@cache
def checksum() -> str:
    return checksum_of_file(PATH)


@cache
def _tables() -> tuple[HashTable, HashTable]:
    artefact = read_artefact(PATH)
    return HashTable.load(artefact, "words", np.uint8, COLUMNS), HashTable.load(
        artefact, "vectors", np.int8, VECTOR_SIZE
    )


def look_up(hashes: np.ndarray) -> np.ndarray:
    """Return the entries (..., COLUMNS) for hashes (...), with zeros for a string in neither list."""
    return _tables()[0][keys_of(hashes)]


def vectors_of(characters: np.ndarray) -> np.ndarray:
    """Return the vectors (..., VECTOR_SIZE) for code points (...), with zeros for a rare character."""
    return _tables()[1][keys_of(characters)] / np.float32(VECTOR_SCALE)


def is_listed(entries: np.ndarray) -> np.ndarray:
    return (entries[..., POS] > 0) | (entries[..., HEADWORD] > 0)
