"""What an acronym looks like, and whether English words spell one."""

import re
from functools import lru_cache

from core.cedict import raw_glosses

# PCI, SDGs, SfM, GC-MS, IL-6, CHH-Diet
ACRONYM = (
    r"(?=[A-Za-z\d&/′'α-ω-]{0,14}?(?:[A-Z][a-z\d&/-]{0,4}[A-Z]|[a-z][A-Z]))"
    r"(?:\d{1,2}-?)?[A-Za-z][A-Za-z\d&/α-ω-]{1,13}"
)
# Numerals, codes of shares and documents, ratios, units, formulae, and the kinds of source in a reference.
_OTHER_CODE = re.compile(
    r"[IVX]+|.*\d{3}.*|[A-Z]{1,2}/(?:[A-Z]|OL|CD)|.*-|\d*[kmM]?(?:Hz|Pa|Wh?|VA?|L|mol)(?:/.*)?|[GMK]B|GW|mmHg|pH|dB|RMB|USD"
).fullmatch
# GameStop is a name, written without its space.
_JOINED_WORDS = re.compile("[a-z]{3}.*[A-Z][a-z]{2}|[a-z]{5}").search
_MINOR_WORDS = {"of", "and", "the", "for", "in", "on", "to", "a", "an", "with", "by", "or", "be", "sb", "sth"}
_NO_MEANING = re.compile(
    r"\([^)]*\)|(?<=/)(?:CL:|surname|variant|old variant|abbr|see |used in|classifier)[^/]*"
)


def is_acronym(text: str) -> bool:
    return bool(re.fullmatch(ACRONYM, text)) and not _OTHER_CODE(text) and not _JOINED_WORDS(text)


def spelling_start(short: str, words: str) -> int | None:
    """Find where the last English words begin to spell the acronym, by Schwartz and Hearst's method."""
    letters = [each for each in short.removesuffix("s").lower() if each.isalnum()]
    lowered, at = words.lower(), len(words)
    if len(lowered) != at or not letters:
        return None
    starts = [found.start() for found in re.finditer(r"[a-z\d]+", lowered) if found[0] not in _MINOR_WORDS]
    if [lowered[start] for start in starts[-len(letters) :]] == letters:
        return starts[-len(letters)]
    for letter in reversed(letters[1:]):
        if (at := lowered.rfind(letter, 0, at)) < 0:
            return None
    start = next((each for each in reversed(starts) if each < at and lowered[each] == letters[0]), None)
    return None if start is None or len(words[start:].split()) > len(letters) + 2 else start


@lru_cache(maxsize=20_000)
def english_initials(word: str) -> frozenset[str]:
    """Return the letters that a Chinese word could give to an acronym: L for 局部, which is "local"."""
    if word.isascii():
        return frozenset(filter(str.isalnum, word.lower()))
    if glosses := raw_glosses(word):
        english = re.findall("[a-z]{2,}", _NO_MEANING.sub("", glosses).lower())
        return frozenset(each[0] for each in english if each not in _MINOR_WORDS)
    if len(word) == 1:
        return frozenset()
    cut = next((at for at in (4, 3, 2) if at < len(word) and raw_glosses(word[:at])), 1)
    return english_initials(word[:cut]) | english_initials(word[cut:])
