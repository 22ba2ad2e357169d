"""Reasons for a suggestion that any model can give: how it would treat each word."""

import math
from collections.abc import Iterable, Sequence

from core.i18n import _
from core.models.base import Candidate, Evidence
from core.tags import PRODUCE, SKIP, answer_of
from core.terms import Word, word_spans

MOST_REASONS = 6
# Keeps the odds finite where a model is certain.
_SMOOTHING = 0.01


def heaviest(reasons: Iterable[Evidence]) -> list[Evidence]:
    return sorted(reasons, key=lambda reason: -abs(reason.weight))[:MOST_REASONS]


def word_evidence(words: Sequence[Word], candidate: Candidate, rivals: Sequence[Candidate]) -> list[Evidence]:
    """Weights are the log-odds, among the model's candidates, of each choice that `candidate` makes."""
    if len(candidate.tags) < 2:
        return [Evidence(_("A single character cannot be shortened."), _log_odds(1, 0))]
    abbreviations = [rival for rival in rivals if rival.abbreviation is not None]
    shortened = sum(rival.probability for rival in abbreviations)
    null = sum(rival.probability for rival in rivals if rival.abbreviation is None)
    if candidate.abbreviation is None:
        return [Evidence(_("Terms of this kind have no abbreviation."), _log_odds(null, shortened))]
    reasons = [Evidence(_("Terms of this kind have an abbreviation."), _log_odds(shortened, null) / 2)]
    for word, span in word_spans(words):
        tags = candidate.tags[span]
        alike = sum(rival.probability for rival in abbreviations if rival.tags[span] == tags)
        reasons.append(Evidence(describe_choice(word.text, tags), _log_odds(alike, shortened - alike)))
    return reasons


def describe_choice(word: str, tags: str) -> str:
    if SKIP not in tags:
        text = _("“{word}” is kept whole.")
    elif PRODUCE not in tags:
        text = _("“{word}” is left out.")
    elif PRODUCE not in tags[1:]:
        text = _("“{word}” gives its first character, “{kept}”.")
    elif PRODUCE not in tags[:-1]:
        text = _("“{word}” gives its last character, “{kept}”.")
    else:
        text = _("“{word}” is shortened to “{kept}”.")
    return text.format(word=word, kept=answer_of(word, tags))


def _log_odds(support: float, against: float) -> float:
    return math.log((support + _SMOOTHING) / (max(against, 0) + _SMOOTHING))
