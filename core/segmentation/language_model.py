"""The language-model segmenter: spaces go where a character model of spaced text finds them likeliest."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from core.artefact import Artefact
from core.artefact_fields import array
from core.chinese import simplified
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.segmentation.lexicon import cedict_words
from core.segmentation.sample import training_sample
from core.segmentation.stored import pack_strings, stored_strings
from core.segmentation.trained import TrainedSegmenter
from core.segmentation.units import keys_of, symbol_of

ORDER = 4
MAX_WORDS = 1_000_000
_UNKNOWN_CHARACTER = math.log(1 / 20_000)


class LanguageModelSegmenter(TrainedSegmenter):
    KIND = "lm_segmenter"

    def __init__(self, artefact: Artefact) -> None:
        super().__init__(artefact)
        self._log_probabilities = _table(artefact, "ngrams", "log_probabilities")
        self._log_backoffs = _table(artefact, "contexts", "log_backoffs")

    def _score(self, ngram: str) -> float:
        """Return the log-probability of the n-gram's last character after the others."""
        penalty = 0.0
        while ngram:
            if (known := self._log_probabilities.get(ngram)) is not None:
                return penalty + known
            penalty += self._log_backoffs.get(ngram[:-1], 0)
            ngram = ngram[1:]
        return penalty + _UNKNOWN_CHARACTER

    def word_ends(self, keys: list[str]) -> list[int]:
        # For each recent context, the best score and its word ends as a linked list, last first.
        best: dict[str, tuple[float, tuple]] = {" ": (0, ())}
        for end, key in enumerate(keys, 1):
            symbol = symbol_of(key)
            following: dict[str, tuple[float, tuple]] = {}
            for context, (score, ends) in best.items():
                joined = (context + symbol)[1 - ORDER :]
                score += self._score(context + symbol)
                options = [((joined + " ")[1 - ORDER :], score + self._score(joined + " "), (end, ends))]
                if end < len(keys):
                    options.append((joined, score, ends))
                for state, total, path in options:
                    if state not in following or total > following[state][0]:
                        following[state] = total, path
            best = following
        ends, found = max(best.values(), key=lambda each: each[0])[1], []
        while ends:
            end, ends = ends
            found.append(end)
        return found[::-1]


def _table(artefact: Artefact, keys: str, values: str) -> dict[str, float]:
    strings = stored_strings(artefact, keys)
    return dict(zip(strings, array(artefact, values, np.float32, len(strings)).tolist(), strict=True))


def train_language_model(
    sentences: Iterable[Sequence[str]], words: Iterable[str] = (), report: Reporter = silent
) -> Artefact:
    """Train on sentences, each a list of words. `words` each count once more, as do CC-CEDICT's shortest."""
    # The dictionary's longer entries would outweigh the text, and teach the model to join too much.
    short = (word for word in cedict_words() if len(word) <= 2)
    lexicon = [[keys_of(word)] for word in sorted({*short, *map(simplified, words)})]
    lines = [
        " " + "".join("".join(map(symbol_of, word)) + " " for word in sentence)
        for sentence in training_sample(sentences, MAX_WORDS) + lexicon
    ]
    probabilities: dict[str, float] = {}
    backoffs: dict[str, float] = {}
    for size in range(1, ORDER + 1):
        report(Progress(_("Training the segmenter"), (size - 1) / ORDER))
        counts = Counter(
            line[start : start + size] for line in lines for start in range(len(line) - size + 1)
        )
        totals: Counter[str] = Counter()
        for ngram, count in counts.items():
            totals[ngram[:-1]] += count
        # Witten-Bell smoothing: a context with many different continuations leans on the shorter one.
        variety = Counter(ngram[:-1] for ngram in counts)
        backoffs |= {context: kinds / (kinds + totals[context]) for context, kinds in variety.items()}
        for ngram, count in counts.items():
            shorter = probabilities[ngram[1:]] if size > 1 else math.exp(_UNKNOWN_CHARACTER)
            backoff = backoffs[ngram[:-1]]
            probabilities[ngram] = (1 - backoff) * count / totals[ngram[:-1]] + backoff * shorter
    arrays = {
        "ngrams": pack_strings(probabilities),
        "log_probabilities": np.log(list(probabilities.values())).astype(np.float32),
        "contexts": pack_strings(backoffs),
        "log_backoffs": np.log(list(backoffs.values())).astype(np.float32),
    }
    return LanguageModelSegmenter.pack(arrays)
