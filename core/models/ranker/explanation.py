"""The ranker's reasons in a linguist's words: precedents among the labels, and what the word lists hold."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.i18n import _, run_on
from core.models import lexicon
from core.models.base import Candidate, Evidence
from core.models.hashing import HashTable
from core.models.ranker import precedents
from core.models.ranker.pool import Pool

# Lighter evidence than this, in log-odds, is not worth a line.
_SLIGHT = 0.2


def ranker_evidence(
    pool: Pool,
    slot: int,
    candidate: Candidate,
    reasons: Sequence[Evidence],
    tables: Sequence[HashTable],
    log_odds_without: Callable[[str], float],
) -> Iterator[Evidence]:
    """Add to `reasons`, which are one about NULL and then one for each word. The pool has one form."""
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
    for group, text in _findings(pool, slot, candidate, tables):
        if abs(weight := odds - log_odds_without(group)) > _SLIGHT:
            yield Evidence(text, weight)


def _with_sentence(reason: Evidence, sentence: str) -> Evidence:
    return reason._replace(text=run_on(reason.text, sentence))


def _last_word(pool: Pool) -> str:
    return pool.batch.forms[0].text[-pool.batch.word_length[0, -1] :]


def _findings(
    pool: Pool, slot: int, candidate: Candidate, tables: Sequence[HashTable]
) -> Iterator[tuple[str, str]]:
    """What each group of features found, by the group's name."""
    entries = lexicon.look_up(pool.shortlist.hashes)[0]
    listed = lexicon.is_listed(entries) & pool.shortlist.used[0] & (pool.lengths[0] > 1)
    short = candidate.abbreviation
    if short is None:
        if (listed & pool.is_join[0].any(axis=1)).any():
            yield "listing", _("A likely shortening of it is in the dictionary.")
        else:
            yield "listing", _("No likely shortening of it is in the dictionary.")
        return
    if not listed[slot]:
        text = _("“{abbreviation}” is not in the dictionary.")
    elif lexicon.PARTS_OF_SPEECH[entries[slot, lexicon.POS]] == "j":
        text = _("The dictionary lists “{abbreviation}” as an abbreviation.")
    else:
        text = _("“{abbreviation}” is a word in the dictionary.")
    yield "listing", text.format(abbreviation=short)

    keys = precedents.answer_keys(pool.shortlist.hashes[:, slot])
    if any(precedents.times(table, keys)[0] for table in tables):
        yield (
            "usage",
            _("“{abbreviation}” is already an abbreviation among the labels.").format(abbreviation=short),
        )

    coined = lexicon.is_listed(lexicon.look_up(pool.pairs[0, slot])) & pool.is_join[0, slot]
    if len(short) > 2 and coined.any():
        start = int(np.argmax(coined))
        yield (
            "parts",
            _("Its part “{part}” is a word in the dictionary.").format(part=short[start : start + 2]),
        )
