"""The ranker's reasons in a linguist's words: precedents among the labels, and what the word lists hold."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.i18n import _, run_on
from core.models.base import Evidence
from core.models.ranker import precedents
from core.models.ranker.features.group import Explained, FeatureGroup
from core.models.ranker.pool import Pool

# Lighter evidence than this, in log-odds, is not worth a line.
_SLIGHT = 0.2


def ranker_evidence(
    explained: Explained,
    reasons: Sequence[Evidence],
    groups: Sequence[FeatureGroup],
    log_odds_without: Callable[[str], float],
) -> Iterator[Evidence]:
    """Add to `reasons`, which are one about NULL and then one for each word."""
    pool, slot, _abbreviation, tables = explained
    by_word = precedents.word_queries(pool)[0]
    tallies = [precedents.tally(table, by_word) for table in tables]
    alike, abbreviated, null = (np.sum(counts, axis=0, dtype=int)[0] for counts in zip(*tallies, strict=True))

    whether, *words = reasons
    head = _("Labelled terms with “{word}” that have no abbreviation: {count} of {total}.").format(
        total=abbreviated[-1] + null[-1], word=_last_word(pool), count=null[-1]
    )
    yield _with_sentence(whether, head) if abbreviated[-1] + null[-1] > 1 else whether
    for reason, count, total in zip(words, alike[slot], abbreviated, strict=False):
        precedent = _("Labelled abbreviations that do the same: {count} of {total}.")
        yield _with_sentence(reason, precedent.format(count=count, total=total)) if total > 1 else reason

    odds = log_odds_without("")
    for group in groups:
        if (text := group.explain(explained)) and abs(
            weight := odds - log_odds_without(group.name)
        ) > _SLIGHT:
            yield Evidence(text, weight)


def _with_sentence(reason: Evidence, sentence: str) -> Evidence:
    return reason._replace(text=run_on(reason.text, sentence))


def _last_word(pool: Pool) -> str:
    return pool.batch.forms[0].text[-pool.batch.word_length[0, -1] :]
