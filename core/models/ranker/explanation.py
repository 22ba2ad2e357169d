"""The ranker's lines of "Why?": how the labels treat the same words, and what the word lists hold.

A sentence that reads as support is shown only with a positive weight, and the reverse.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.i18n import _, run_on
from core.models.base import Reason
from core.models.hashing import HashTable
from core.models.ranker import precedents
from core.models.ranker.features.group import Explained, FeatureGroup
from core.models.ranker.pool import Pool

# Lighter evidence than this, in log-odds, is not worth a line.
_SLIGHT = 0.2


def ranker_evidence(
    explained: Explained,
    reasons: Sequence[Reason],
    groups: Sequence[FeatureGroup],
    log_odds_without: Callable[[str], float],
) -> Iterator[Reason]:
    """Yield the model's `reasons` with counts added, then its precedents and what its features found.

    `reasons` are one about NULL and then one for each word.
    """
    pool, slot = explained.pool, explained.slot
    yield from _with_starter_precedents(explained, reasons)
    yield from own_precedents(pool, slot, explained.own_tables)
    odds = log_odds_without("")
    for group in groups:
        if finding := group.explain(explained):
            weight = odds - log_odds_without(group.name)
            if abs(weight) > _SLIGHT and finding.supports == (weight > 0):
                yield Reason(finding.text, weight)


def own_precedents(pool: Pool, slot: int, tables: Sequence[HashTable]) -> Iterator[Reason]:
    """Yield how the project's labels treat the form's words. Weights are the log-odds of the counts."""
    alike, abbreviated, null = _counts(pool, slot, tables)
    words, is_null = _words(pool), pool.masks[0, slot] == 0
    if null[-1] > abbreviated[-1]:
        text = _("Training labels with “{word}” that have no abbreviation: {count} of {total}.")
        yield _counted(text, words[-1], null[-1], abbreviated[-1], supports=is_null)
    elif is_null and abbreviated[-1] > null[-1]:
        text = _("Training labels with “{word}” that have an abbreviation: {count} of {total}.")
        yield _counted(text, words[-1], abbreviated[-1], null[-1], supports=False)
    for word, same, other in () if is_null else zip(words, alike, abbreviated - alike, strict=True):
        if same > other:
            text = _("Training labels that treat “{word}” the same way: {count} of {total}.")
            yield _counted(text, word, same, other, supports=True)
        elif other > same:
            text = _("Training labels that treat “{word}” another way: {count} of {total}.")
            yield _counted(text, word, other, same, supports=False)


def _counted(text: str, word: str, count: int, others: int, supports: bool) -> Reason:
    weight = math.log((count + 0.2) / (others + 0.2))
    return Reason(_filled_in(text, word, count, count + others), weight if supports else -weight)


def _filled_in(text: str, word: str, count: int, total: int) -> str:
    return text.format(word=word, count=f"{count:,}", total=f"{total:,}")


def _with_starter_precedents(explained: Explained, reasons: Sequence[Reason]) -> Iterator[Reason]:
    """Yield the reasons, each with a count of the starter's examples if most of those agree with it."""
    alike, abbreviated, null = _counts(explained.pool, explained.slot, explained.starter_tables)
    whether, *by_word = reasons
    if (explained.abbreviation is None) == (whether.weight >= 0):
        text = _("The starter's examples with “{word}” that have no abbreviation: {count} of {total}.")
        count = null[-1]
    else:
        text = _("The starter's examples with “{word}” that have an abbreviation: {count} of {total}.")
        count = abbreviated[-1]
    yield _borne_out(whether, text, count, abbreviated[-1] + null[-1], _words(explained.pool)[-1])
    for reason, same, total in zip(by_word, alike, abbreviated, strict=False):
        if reason.weight >= 0:
            yield _borne_out(
                reason, _("The starter's examples that do the same: {count} of {total}."), same, total
            )
        else:
            text = _("The starter's examples that differ from this answer: {count} of {total}.")
            yield _borne_out(reason, text, total - same, total)


def _borne_out(reason: Reason, text: str, count: int, total: int, word: str = "") -> Reason:
    if total < 2 or 2 * count <= total:
        return reason
    return reason._replace(text=run_on(reason.text, _filled_in(text, word, count, total)))


def _counts(pool: Pool, slot: int, tables: Sequence[HashTable]) -> np.ndarray:
    """Count each word's precedents, as (3, words): treated as in this slot, abbreviated at all, and NULL."""
    query = precedents.word_queries(pool)[0]
    counts = np.zeros((3, len(query.contexts)), int)
    for alike, abbreviated, null in (precedents.tally(table, query) for table in tables):
        counts += np.array([alike[:, 0, slot], abbreviated[:, 0], null[:, 0]], int)
    # A large table drops counts of one, so a part could otherwise exceed its total.
    counts[0] = np.minimum(counts[0], counts[1])
    return counts


def _words(pool: Pool) -> list[str]:
    text, starts = pool.batch.forms[0].text, np.flatnonzero(pool.batch.begins_word[0])
    return [text[start : start + pool.batch.word_length[0, start]] for start in starts]
