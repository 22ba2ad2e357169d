"""A project's documents, ready to rank by."""

from collections.abc import Sequence
from typing import NamedTuple

from core.documents.corpus import Corpus
from core.documents.ranking.options import options_for
from core.documents.ranking.scorer import Scorer, bundled_scorer
from core.documents.ranking.training import Lesson, refined
from core.terms import Example

# Only the latest labels refine the scorer, which bounds the time.
MOST_LABELS = 150


class Usage(NamedTuple):
    corpus: Corpus
    scorer: Scorer
    learned_from: frozenset[str]

    @classmethod
    def of(cls, corpus: Corpus, labels: Sequence[Example] = ()) -> "Usage":
        """`labels` are in order of time."""
        latest = labels[-MOST_LABELS:]
        lessons = [Lesson(options_for(corpus, each.form.text), each.answers) for each in latest]
        return cls(corpus, refined(bundled_scorer(), lessons), frozenset(each.form.text for each in latest))
