"""The CRF segmenter's features for each unit of a sentence."""

from core.segmentation.lattice import PathLattice, chunks
from core.segmentation.units import Span, has_chinese, symbol_of

_LONGEST_TOLD_APART = 5


def tags_of_word(length: int) -> str:
    return "S" if length == 1 else "B" + "M" * (length - 2) + "E"


def features(keys: list[str], listed: list[Span], seen: list[Span]) -> list[list[str]]:
    """Return each unit's features. `listed` spans the lexicons' words, and `seen` the training text's."""
    symbols = "".join(map(symbol_of, keys))
    text = f"\x02{symbols}\x03"
    kinds = "".join(["H" if has_chinese(symbol) else symbol if symbol in "0A" else "." for symbol in text])
    lexicon, corpus = _word_lengths(len(keys), listed), _word_lengths(len(keys), seen)
    certain = _certain_tags(len(keys), sorted({*listed, *seen}))
    return [
        [
            "a" + text[index - 1],
            "b" + text[index],
            "c" + text[index + 1],
            "d" + text[index - 1 : index + 1],
            "e" + text[index : index + 2],
            "f" + certain[index] + text[index],
            "g" + lexicon[index - 1] + lexicon[index],
            "h" + lexicon[index] + lexicon[index + 1],
            "i" + lexicon[index] + corpus[index],
            "j" + corpus[index - 1] + corpus[index],
            "k" + corpus[index] + corpus[index + 1],
            "l" + kinds[index - 1 : index + 2],
            "m" + certain[index - 1 : index + 2],
            "n" + certain[index],
        ]
        for index in range(1, len(keys) + 1)
    ]


def _word_lengths(length: int, words: list[Span]) -> list[str]:
    """Return, for each unit, the lengths of the longest words that begin at it, cross it and end at it."""
    begins, inside, ends = [0] * length, [0] * length, [0] * length
    for start, end in words:
        size = min(end - start, _LONGEST_TOLD_APART)
        begins[start] = size
        ends[end - 1] = max(ends[end - 1], size)
        for index in range(start + 1, end - 1):
            inside[index] = max(inside[index], size)
    return ["^", *map("{}{}{}".format, begins, inside, ends), "$"]


def _certain_tags(length: int, words: list[Span]) -> str:
    """Return the tags that the words alone would give, with ? where paths compete."""
    tags = (
        "?" * (chunk.end - chunk.start)
        if isinstance(chunk, PathLattice)
        else tags_of_word(chunk[1] - chunk[0])
        for chunk in chunks(length, words)
    )
    return f"^{''.join(tags)}$"
