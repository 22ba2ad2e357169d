"""The interface that every predictor has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from core.artefact import Artefact
from core.progress import Reporter, silent
from core.segmentation.base import Segmenter
from core.terms import Answer, Example, Form, Word


class Candidate(NamedTuple):
    abbreviation: Answer
    # Empty for an irregular answer.
    tags: str
    probability: float


class Reason(NamedTuple):
    """One line of "Why?": a sentence, and its weight in log-odds.

    A positive weight speaks for the candidate.
    """

    text: str
    weight: float


class Predictor(Protocol):
    """Anything that gives candidates and so can be scored: one model, or a project's suggester."""

    def predict(self, forms: Sequence[Form], top: int = 5) -> list[list[Candidate]]: ...

    def has_seen(self, texts: Sequence[str]) -> list[bool]: ...


class Model(ABC):
    kind: str
    segmenter: Segmenter

    @abstractmethod
    def predict(self, forms: Sequence[Form], top: int = 5) -> list[list[Candidate]]:
        """Return 1 to `top` valid, distinct candidates for each form, best first, in its own characters."""

    @abstractmethod
    def explain(self, form: Form, candidate: Candidate) -> list[Reason]:
        """Return the reasons that weighed most for or against a candidate, heaviest first."""

    @abstractmethod
    def words(self, form: Form) -> list[Word]:
        """Return the form's words and parts of speech as this model sees them."""

    @abstractmethod
    def has_seen(self, texts: Sequence[str]) -> list[bool]:
        """Say, for each text, whether this model or the starter under it was trained on it."""

    @property
    @abstractmethod
    def artefact(self) -> Artefact: ...


@dataclass(frozen=True)
class TrainingJob:
    train: Sequence[Example]
    dev: Sequence[Example] = ()
    starter: Model | None = None
    # None means the starter's segmenter, or jieba.
    segmenter: Segmenter | None = None
    report: Reporter = silent
