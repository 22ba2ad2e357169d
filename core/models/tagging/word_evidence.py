"""Reasons for a suggestion that any model can give: how it would treat each word."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from core.i18n import _
from core.models.base import Candidate, Reason
from core.tags import PRODUCE, SKIP, answer_of
from core.terms import Answer, Word, word_spans

MOST_REASONS = 6
# Keeps the odds finite where a model is certain.
_SMOOTHING = 0.01


def heaviest(reasons: Iterable[Reason]) -> list[Reason]:
    return sorted(reasons, key=lambda reason: -abs(reason.weight))[:MOST_REASONS]


def word_evidence(words: Sequence[Word], candidate: Candidate, rivals: Sequence[Candidate]) -> list[Reason]:
    """Return a reason for each choice that `candidate` makes: whether to abbreviate, and how for each word.

    A weight is the log-odds of that choice against the likeliest other one among `rivals`.
    """
    if len(candidate.tags) < 2:
        return [Reason(_("A single character cannot be shortened."), _log_odds(1, 0))]
    abbreviations = [rival for rival in rivals if rival.abbreviation is not None]
    shortened = sum(rival.probability for rival in abbreviations)
    null = sum(rival.probability for rival in rivals if rival.abbreviation is None)
    if shortened > null:
        whether = _("Terms of this kind have an abbreviation.")
    else:
        whether = _("Terms of this kind have no abbreviation.")
    if candidate.abbreviation is None:
        return [Reason(whether, _log_odds(null, shortened))]
    reasons = [Reason(whether, _log_odds(shortened, null) / 2)]
    for word, span in word_spans(words):
        chances: dict[Answer, float] = defaultdict(float)
        for rival in abbreviations:
            chances[answer_of(word.text, rival.tags[span])] += rival.probability
        alike = chances.pop(answer_of(word.text, candidate.tags[span]), 0.0)
        other = max(chances, key=chances.__getitem__, default=None)
        weight = _log_odds(alike, chances[other])
        text = (
            describe_choice(word.text, candidate.tags[span]) if weight >= 0 else _objection(word.text, other)
        )
        reasons.append(Reason(text, weight))
    return reasons


def _objection(word: str, likelier: Answer) -> str:
    if likelier == word:
        text = _("“{word}” would more likely be kept whole.")
    elif likelier:
        text = _("“{word}” would more likely give “{kept}”.")
    else:
        text = _("“{word}” would more likely be left out.")
    return text.format(word=word, kept=likelier)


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
