"""A language model's stored replies as a source."""

from collections.abc import Mapping

import numpy as np

from core.chinese import folded, ordinary, simplified
from core.i18n import _
from core.models.tagging.batch import Batch
from core.suggesting.source import Opinion, Source
from core.terms import Answer, Answers


class LanguageModelSource(Source):
    share = 0.0
    is_second_opinion = True

    def __init__(self, title: str, replies: Mapping[str, Answer]) -> None:
        """Take a model's replies, by folded term. It must not have been shown the label of any of them."""
        self.title = title
        self._replies = replies

    def opinion(self, batch: Batch, fits: np.ndarray) -> Opinion:
        return Opinion.of_answers(
            batch, [dict.fromkeys(self.answers_for(form.text), 1.0) for form in batch.forms]
        )

    def answers_for(self, text: str) -> Answers:
        """Return its one answer for a term, or none."""
        key = folded(text)
        return (respelled(self._replies[key], text),) if key in self._replies else ()

    def verdict(self, supports: bool) -> str:
        text = _("{name} gave this answer.") if supports else _("{name} gave another answer.")
        return text.format(name=self.title)


def respelled(answer: Answer, term: str) -> Answer:
    """Return an answer in the script and width of its term: 台大 for 臺灣大學 is 臺大."""
    own = dict(zip(simplified(ordinary(term)), term, strict=True))
    return answer and "".join(
        character if character in term else own.get(plain, character)
        for character, plain in zip(answer, simplified(ordinary(answer)), strict=True)
    )
