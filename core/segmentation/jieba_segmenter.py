"""jieba, through its Rust port, with long dictionary words split into their parts."""

import math
from functools import cached_property, lru_cache

from core.artefact import Artefact
from core.chinese import simplified
from core.segmentation.base import Segmenter
from core.terms import Word

KIND = "jieba"
_LONGEST_WHOLE_WORD = 3
_LOG_TOTAL_FREQUENCY = math.log(6e7)
# Idioms and people's names have no useful parts.
_UNSPLIT = ("i", "nr", "nrt", "nrfg", "eng", "x")


class JiebaSegmenter(Segmenter):
    def cut(self, text: str) -> list[Word]:
        import rjieba

        words = []
        start = 0
        for token, pos in rjieba.tag(simplified(text)):
            for length, part_pos in _parts(token, pos):
                words.append(Word(text[start : start + length], part_pos))
                start += length
        return words

    @cached_property
    def artefact(self) -> Artefact:
        return Artefact(KIND)


@lru_cache(maxsize=50_000)
def _parts(word: str, pos: str) -> tuple[tuple[int, str], ...]:
    """Split a long word, such as 北京大学, into its parts. Return each one's length and part of speech."""
    import rjieba

    pieces = _likeliest_pieces(word) if len(word) > _LONGEST_WHOLE_WORD and pos not in _UNSPLIT else []
    if not pieces or not _is_compound(word, pieces):
        return ((len(word), pos),)
    return tuple(part for piece in pieces for part in _parts(piece, rjieba.tag(piece, False)[0][1]))


def _is_compound(word: str, pieces: list[str]) -> bool:
    """Say whether a word is really made of these pieces.

    A transliteration is not: it falls into many lone characters, or one beside a rare stump (奥林匹, 克).
    """
    import rjieba

    lone = sum(len(piece) == 1 for piece in pieces)
    rare = any(
        len(piece) > 1 and 2 * rjieba.suggest_freq(piece) < rjieba.suggest_freq(word) for piece in pieces
    )
    return 2 * lone <= len(pieces) and not (lone and rare)


def _likeliest_pieces(word: str) -> list[str]:
    import rjieba

    best: list[tuple[float, list[str]]] = [(0.0, [])]
    for end in range(1, len(word) + 1):
        options = []
        for start, (score, pieces) in enumerate(best):
            piece = word[start:end]
            if len(piece) == 1 or (piece != word and rjieba.has_word(piece)):
                likelihood = math.log(rjieba.suggest_freq(piece) + 1) - _LOG_TOTAL_FREQUENCY
                options.append((score + likelihood, [*pieces, piece]))
        best.append(max(options))
    return best[-1][1]
