"""jieba with a user's dictionary."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from core.artefact import Artefact
from core.chinese import simplified
from core.segmentation.jieba_segmenter import JiebaSegmenter
from core.segmentation.lexicon import Lexicon
from core.segmentation.stored import pack_strings, stored_strings
from core.segmentation.trained import StoredSegmenter, tagged
from core.segmentation.units import keys_of, offsets_of
from core.terms import Word


class DictionarySegmenter(StoredSegmenter):
    """jieba, with the user's words kept whole unless inside a longer word.

    Of two that overlap, the longer wins.
    """

    KIND = "dictionary_segmenter"

    def __init__(self, artefact: Artefact) -> None:
        super().__init__(artefact)
        self._listed = Lexicon(stored_strings(artefact, "words"), numerals=False)
        self._jieba = JiebaSegmenter()

    def cut(self, text: str) -> list[Word]:
        words, keys = self._jieba.cut(text), keys_of(text)
        offsets = offsets_of(keys)
        spans = [(offsets[start], offsets[end]) for start, end in self._listed.find(keys)]
        if not spans:
            return words
        cuts = set(accumulate((len(word.text) for word in words), initial=0))
        taken: set[int] = set()
        chosen = []
        for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
            is_inside_word = cuts.isdisjoint(range(start + 1, end)) and not {start, end} <= cuts
            if not is_inside_word and taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                chosen.append((start, end))
        words = []
        for (_start, done), (start, end) in pairwise([(0, 0), *sorted(chosen)]):
            words += [*self._jieba.cut(text[done:start]), tagged(text[start:end])]
        return words + self._jieba.cut(text[max(taken, default=-1) + 1 :])


def dictionary_artefact(words: Iterable[str]) -> Artefact:
    listed = sorted(set(map(simplified, words)))
    return DictionarySegmenter.pack({"words": pack_strings(listed)})
