"""What two word lists, jieba's dictionary and CC-CEDICT's headwords, say about a string."""

from functools import cache

import numpy as np

import resources
from core.artefact import read_artefact
from core.models.hashing import Table, keys_of

PATH = resources.FOLDER / "starters" / "lexicon.model"

# The columns of an entry. Counts are kept as round(2 * log2(1 + count)).
FREQUENCY, POS, HEADWORD, AS_PREFIX, AS_SUFFIX, IN_ABBREVIATIONS = range(6)
# For a character: its group among characters that are used alike, coarsely and finely.
COARSE_CLASS, FINE_CLASS = 6, 7
# For a two-character word: how much more often its first character stands in for it than its last.
LEAD_IN_COMPOUNDS, LEAD_IN_CLIPPINGS = 8, 9
COLUMNS = 10

COMMON_HEADWORD, PROPER_HEADWORD = 1, 2
# POS is 0 for a string that jieba lacks; tags not listed here share the last number.
PARTS_OF_SPEECH = ("", "n", "v", "j", "nr", "ns", "nt", "nz", "vn", "a", "i", "l", "m", "nrt", "b", "other")


@cache
def _table() -> Table:
    return Table.load(read_artefact(PATH), "words", np.uint8, COLUMNS)


def look_up(hashes: np.ndarray) -> np.ndarray:
    """The entry of each string, along a new last axis; zeros for a string in neither list."""
    return _table()[keys_of(hashes)]


def is_listed(entries: np.ndarray) -> np.ndarray:
    return (entries[..., POS] > 0) | (entries[..., HEADWORD] > 0)
