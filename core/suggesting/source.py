"""What a source of suggestions has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.chinese import ordinary, simplified
from core.i18n import _
from core.models.base import Candidate, Reason
from core.models.hashing import text_hash
from core.models.tagging.base_model import mask_of
from core.models.tagging.batch import Batch
from core.models.tagging.lattice import IMPOSSIBLE, Shortlist
from core.tags import tags_of
from core.terms import Answer, Example, Form

# The probability that a model is taken to give any answer that it does not propose, so that no source can
# rule out what the others are sure of.
FLOOR = 0.002
# The most answers that a model proposes.
PROPOSALS = 20
# A model that has learned from this many labels has half the starter's share of the vote.
_HALF_SHARE_AT = 10


def share_for(labels: int) -> float:
    """Return the share of the vote that a model starts with, if it has learned from this many labels."""
    return labels / (labels + _HALF_SHARE_AT)


def answer_hash(answer: Answer) -> int:
    """Return the number that stands for an answer in a shortlist, in either script and width."""
    return text_hash(simplified(ordinary(answer or "")))


class Opinion(NamedTuple):
    """A source's answers for a batch. A score is the log-odds that it adds to an answer."""

    answers: Shortlist
    # (forms,): the terms on which a model has no opinion. It is then taken to agree with the others.
    abstains: np.ndarray | None = None
    # By hash, the answers that no tagging gives, such as 沪 for 上海. Their masks keep every character.
    irregular: Mapping[int, str] = {}
    # (forms, kinds): how likely each term is to be of each kind, if the source can tell kinds of term apart.
    kinds: np.ndarray | None = None

    @classmethod
    def of_model(cls, found: Shortlist, abstains: np.ndarray | None = None) -> "Opinion":
        """Turn log-probabilities into log-odds against an answer that the model did not propose."""
        found = found.best(PROPOSALS)
        scores = np.where(found.used, np.log1p(np.exp(found.scores) / FLOOR), IMPOSSIBLE)
        return cls(found._replace(scores=scores), abstains)

    @classmethod
    def of_answers(
        cls,
        batch: Batch,
        scored: Sequence[Mapping[Answer, float]],
        places: Callable[[str, str], Iterable[int]] | None = None,
    ) -> "Opinion":
        """Take each form's answers as strings, with their log-odds. `places` finds an answer in its term."""
        found, irregular = Shortlist.empty(batch.size, max(map(len, scored))), {}
        for row, (form, answers) in enumerate(zip(batch.forms, scored, strict=True)):
            for slot, (answer, score) in enumerate(answers.items()):
                tags, key = tags_of(form.text, answer), answer_hash(answer)
                if answer and not tags:
                    mask, irregular[key] = (1 << batch.length) - 1, answer
                else:
                    mask = (
                        sum(1 << at for at in places(form.text, answer))
                        if answer and places
                        else mask_of(tags or "")
                    )
                found.masks[row, slot], found.hashes[row, slot], found.scores[row, slot] = mask, key, score
        return cls(found, None, irregular)


class Source(ABC):
    """One source of suggestions. It knows nothing of the others."""

    title = ""
    # Models are rival answers to one question, so they divide one vote in proportion to their shares.
    # A source with no share brings separate evidence, which starts by counting in full.
    share: float | None = None
    # Whether it copies the way that the labels abbreviate, and so would copy careless ones too.
    learns_answers = False
    # Whether it names one answer, with no probability. It then has a share of 0, and `trust` weighs it.
    is_second_opinion = False

    @abstractmethod
    def opinion(self, batch: Batch, fits: np.ndarray) -> Opinion:
        """Propose and score answers. `fits` says which fit is to answer each form; see `folds`."""

    def taught(self, labels: Sequence[Example]) -> "Source":
        """Return the source after learning from these labels. Most sources do not learn."""
        return self

    def learned_arrays(self) -> dict[str, np.ndarray]:
        """Return whatever was slow to learn, for `restored`."""
        return {}

    def restored(self, labels: Sequence[Example], arrays: Mapping[str, np.ndarray]) -> "Source":
        """Return what `taught` would, given that one's `learned_arrays`."""
        return self.taught(labels)

    def was_trained_on(self, texts: Sequence[str]) -> list[bool]:
        """Say which terms it was trained on and answers all the same. Those must not be scored."""
        return [False] * len(texts)

    def verdict(self, supports: bool) -> str:
        """Say in a sentence that it speaks for a candidate, or against."""
        text = _("{source} speaks for it.") if supports else _("{source} prefers another answer.")
        return text.format(source=self.title)

    def reasons(self, form: Form, candidate: Candidate) -> list[Reason]:
        """Explain its opinion of a candidate in detail, if it can."""
        return []
