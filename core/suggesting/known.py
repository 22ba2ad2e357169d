"""Known answers as a source. They help to choose what a card opens on, and are never part of a score."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.known.answers import KnownAnswer
from core.models.tagging.batch import Batch
from core.suggesting.source import Opinion, Source

# An answer from the user's own labels, glossaries or documents always wins. One from a bundled list outweighs
# the starter, but gives way to an answer that the user's documents keep using.
_OWN_KINDS = ("project", "glossary", "document")
_OWN, _BUNDLED = 1000.0, 7.5


class KnownSource(Source):
    def __init__(self, known: Mapping[str, Sequence[KnownAnswer]]) -> None:
        """Take each term's known answers, best first."""
        self._known = known

    def opinion(self, batch: Batch, fits: np.ndarray) -> Opinion:
        firsts = (self._known.get(form.text, ())[:1] for form in batch.forms)
        stated = [
            {each.abbreviation: _OWN if each.kind in _OWN_KINDS else _BUNDLED for each in first}
            for first in firsts
        ]
        return Opinion.of_answers(batch, stated)
