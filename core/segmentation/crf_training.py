"""Training the CRF segmenter."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np

from core import cedict, crfsuite
from core.artefact import Artefact
from core.chinese import simplified
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.segmentation.crf import TAGS, CrfSegmenter
from core.segmentation.crf_features import features, tags_of_word
from core.segmentation.lexicon import Lexicon, cedict_words
from core.segmentation.sample import Sentence, training_sample
from core.segmentation.stored import pack_strings
from core.segmentation.units import has_chinese, symbol_of

MAX_WORDS = 300_000
ITERATIONS = 60
L1_PENALTY, L2_PENALTY = 0.1, 0.3
# Text with at least this share of unknown words, as hand-segmented text has, needs none made up.
ENOUGH_UNKNOWN_SHARE = 0.02
# The share of sentences that are shown again with an unknown name in them.
REPEATED_SHARE = 0.5
_READING_SHARE = 0.25


def train_crf(
    sentences: Iterable[Sequence[str]], words: Iterable[str] = (), report: Reporter = silent
) -> Artefact:
    """Train on sentences, each a list of words. `words` join CC-CEDICT's in the lexicon."""
    sample = training_sample(sentences, MAX_WORDS)
    stage = _("Training the segmenter")
    report(Progress(stage, 0))
    listed = Lexicon([*cedict_words(), *map(simplified, words)])
    counts = Counter("".join(word) for sentence in sample for word in sentence if len(word) > 1)
    # Words that occur once count as unseen, which teaches the model what new words look like.
    seen = Lexicon((word for word, count in counts.items() if count > 1), numerals=False)
    examples = [(sentence, "") for sentence in sample]
    unknown = sum(count == 1 and word not in listed.words for word, count in counts.items())
    if unknown < ENOUGH_UNKNOWN_SHARE * counts.total():
        examples += _with_unknown_names(sample, listed)
    taggings = [list("".join(tags_of_word(len(word)) for word in sentence)) for sentence, _hidden in examples]
    units = sum(map(len, taggings))

    def sequences() -> Iterator[list[list[str]]]:
        for number, (sentence, hidden) in enumerate(examples):
            if number % 500 == 0:
                report(Progress(stage, _READING_SHARE * number / len(examples)))
            keys = [key for word in sentence for key in word]
            spans = (
                [(start, end) for start, end in lexicon.find(keys) if "".join(keys[start:end]) != hidden]
                for lexicon in (listed, seen)
            )
            yield features(keys, *spans)

    def on_iteration(number: int, loss: float) -> None:
        report(Progress(stage, _READING_SHARE + (1 - _READING_SHARE) * number / ITERATIONS, loss / units))

    learned = crfsuite.fit(
        sequences(), taggings, on_iteration, c1=L1_PENALTY, c2=L2_PENALTY, max_iterations=ITERATIONS
    )
    arrays = _weight_arrays(learned) | {"vocabulary": pack_strings(sorted(counts))}
    lexicon = Artefact("lexicon", arrays={"words": pack_strings(sorted(listed.words))})
    return CrfSegmenter.pack(arrays, lexicon=lexicon)


def _with_unknown_names(sample: list[Sentence], listed: Lexicon) -> Iterator[tuple[Sentence, str]]:
    """Yield sentences in which a name has replaced a word, each with the name, to hide from the lexicons.

    Generated data holds only lexicon words, so it would teach that unlisted characters never join.
    """
    names = sorted(
        {
            entry.simplified
            for entry in cedict.entries()
            if entry.pinyin[0].isupper()
            and entry.pinyin[1:].islower()
            and all(map(has_chinese, entry.simplified))
            and listed.find(list(entry.simplified)) == [(0, len(entry.simplified))]
        }
    )
    random = Random(0)
    for sentence in random.sample(sample, int(REPEATED_SHARE * len(sample))):
        place = random.randrange(len(sentence))
        if len(sentence[place]) > 1 or symbol_of(sentence[place][0]) == "A":
            name = random.choice(names)
            yield [*sentence[:place], list(name), *sentence[place + 1 :]], name


def _weight_arrays(learned: crfsuite.Learned) -> dict[str, np.ndarray]:
    rows = {name: row for row, name in enumerate(sorted({name for name, _tag in learned.state_features}))}
    weights = np.zeros((len(rows), len(TAGS)), np.float32)
    for (name, tag), weight in learned.state_features.items():
        weights[rows[name], TAGS.index(tag)] = weight
    transitions = np.zeros((len(TAGS), len(TAGS)), np.float32)
    for (previous, tag), weight in learned.transitions.items():
        transitions[TAGS.index(previous), TAGS.index(tag)] = weight
    return {"features": pack_strings(rows), "weights": weights, "transitions": transitions}
