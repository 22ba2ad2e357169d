"""The default model in a project with documents: it also proposes what they use, and ranks by that."""

import math
from collections.abc import Sequence

from core.artefact import Artefact
from core.documents.ranking.options import options_for, places_in
from core.documents.ranking.usage import Usage
from core.i18n import _
from core.models.base import Candidate, Evidence, Model
from core.models.tagging.base_model import SHORTLIST, mask_of
from core.models.tagging.well_formed import repaired_mask
from core.models.tagging.word_evidence import MOST_REASONS, heaviest
from core.tags import PRODUCE, SKIP, gives
from core.terms import Answer, Form, Word


class Informed(Model):
    """It is never saved, so its artefact is that of the model under it."""

    def __init__(self, model: Model, usage: Usage) -> None:
        self.kind, self.segmenter = model.kind, model.segmenter
        self._model, self._usage = model, usage

    def predict(self, forms: Sequence[Form], top: int = 5) -> list[list[Candidate]]:
        predicted = zip(forms, self._model.predict(forms, max(top, SHORTLIST)), strict=True)
        return [self._revised(form.text, candidates, max(top, 1)) for form, candidates in predicted]

    def _revised(self, text: str, candidates: list[Candidate], top: int) -> list[Candidate]:
        options = options_for(self._usage.corpus, text)
        if not options.strings:
            return candidates[:top]
        taggings = {each.abbreviation: each.tags for each in candidates}
        chances = self._usage.scorer.revised(
            options, {each.abbreviation: each.probability for each in candidates}
        )
        found = []
        for answer in sorted(chances, key=lambda each: -chances[each]):
            if tags := taggings.get(answer) or _tagging(text, answer or ""):
                found.append(Candidate(answer, tags, chances[answer]))
            if len(found) == top:
                break
        return found

    def explain(self, form: Form, candidate: Candidate) -> list[Evidence]:
        answer, reasons = candidate.abbreviation, self._model.explain(form, candidate)
        before, after = (model.predict([form], SHORTLIST)[0] for model in (self._model, self))
        weight = _log_odds(after, answer) - _log_odds(before, answer)
        if abs(weight) < 0.3:
            return reasons
        if weight < 0:
            text = _("The way your documents use it, if at all, speaks for another answer.")
        elif answer in options_for(self._usage.corpus, form.text).counts:
            text = _("Your documents use it as they would an abbreviation of the term.")
        else:
            text = _("Your documents do not seem to use another abbreviation of the term.")
        return heaviest([Evidence(text, weight), *reasons[: MOST_REASONS - 1]])

    def words(self, form: Form) -> list[Word]:
        return self._model.words(form)

    def has_seen(self, texts: Sequence[str]) -> list[bool]:
        seen = zip(texts, self._model.has_seen(texts), strict=True)
        return [was_seen or text in self._usage.learned_from for text, was_seen in seen]

    @property
    def artefact(self) -> Artefact:
        return self._model.artefact


def _tagging(text: str, string: str) -> str:
    """Empty if the string is no well-formed abbreviation, as when it cuts into a number."""
    kept = set(places_in(text, string))
    tags = "".join(PRODUCE if at in kept else SKIP for at in range(len(text)))
    return tags if gives(text, tags, string) and repaired_mask(text, mask_of(tags)) == mask_of(tags) else ""


def _log_odds(candidates: Sequence[Candidate], answer: Answer) -> float:
    chance = sum(each.probability for each in candidates if each.abbreviation == answer)
    return math.log((chance + 0.01) / (1.01 - chance))
