"""The project's documents as a source: they propose the strings that they use like an abbreviation."""

import numpy as np

from core.documents.corpus import Corpus
from core.documents.ranking.options import options_for, places_in
from core.documents.ranking.rivals import belongs_to_rival
from core.documents.ranking.scorer import bundled_scorer
from core.i18n import _
from core.models.tagging.batch import Batch
from core.models.tagging.well_formed import repaired_mask
from core.suggesting.source import Opinion, Source
from core.terms import Answer

# The log-odds against a string that the documents use for another name.
_TAKEN = -2.0


class DocumentSource(Source):
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.title = _("Your documents")

    def opinion(self, batch: Batch, fits: np.ndarray) -> Opinion:
        texts = zip(batch.forms, batch.texts, strict=True)
        return Opinion.of_answers(batch, [self._evidence(form.text, read) for form, read in texts], places_in)

    def _evidence(self, text: str, as_read: str) -> dict[Answer, float]:
        options = options_for(self._corpus, text)
        found: dict[Answer, float] = {}
        for string, weight in zip(options.strings, bundled_scorer().evidence(options).tolist(), strict=True):
            mask = sum(1 << at for at in places_in(text, string))
            # Many strings of a text are ill formed, such as 中国）有限公司.
            if repaired_mask(as_read, mask) == mask:
                found[string] = (
                    _TAKEN if weight > 0 and belongs_to_rival(self._corpus, text, string) else weight
                )
        return found

    def verdict(self, supports: bool) -> str:
        if supports:
            return _("The way your documents use it, and its rivals, speaks for it.")
        return _("The way your documents use it, if at all, speaks for another answer.")
