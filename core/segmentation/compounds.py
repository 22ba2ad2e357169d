"""Splitting CC-CEDICT's long compounds, since abbreviations draw on the parts: 北京 and 大学 give 北大."""

from collections import Counter
from collections.abc import Set
from functools import cache
from itertools import accumulate, pairwise

from core.chinese import simplified
from core.segmentation.lexicon import cedict_glosses

SHORTEST_COMPOUND = 4


@cache
def _compounds() -> dict[str, tuple[int, ...]]:
    words = cedict_glosses()
    # CC-CEDICT has no counts. A part that begins or ends many entries is the likelier word.
    uses = Counter(
        part for word in words for cut in range(2, len(word)) for part in (word[:cut], word[-cut:])
    )

    def parts(word: str) -> list[str]:
        if len(word) < SHORTEST_COMPOUND:
            return [word]
        halves = [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1)]
        listed = [(left, right) for left, right in halves if left in words and right in words]
        if not listed:
            return [word]
        left, right = max(listed, key=lambda pair: uses[pair[0]] * uses[pair[1]])
        return parts(left) + parts(right)

    wholes = (word for word, glosses in words.items() if not any("idiom" in gloss for gloss in glosses))
    return {word: tuple(map(len, found)) for word in wholes if len(found := parts(word)) > 1}


def compound_parts(kept_whole: Set[str]) -> dict[str, tuple[int, ...]]:
    """Return the lengths of each compound's parts. The user's own words stay as the user listed them."""
    return {word: lengths for word, lengths in _compounds().items() if word not in kept_whole}


def split_compounds(words: list[str], compounds: dict[str, tuple[int, ...]]) -> list[str]:
    parts = []
    for word in words:
        if len(word) >= SHORTEST_COMPOUND and (lengths := compounds.get(simplified(word))):
            parts += [word[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        else:
            parts.append(word)
    return parts
