from abc import ABC, abstractmethod

from core.artefact import Artefact
from core.terms import Word


class Segmenter(ABC):
    @abstractmethod
    def cut(self, text: str) -> list[Word]:
        """Cut a text into words with their parts of speech. Joined, they give back `text` exactly."""

    @property
    @abstractmethod
    def artefact(self) -> Artefact: ...
