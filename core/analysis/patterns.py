"""A linguist's questions about how terms are shortened. Every count keeps the terms behind it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from core.chinese import simplified
from core.i18n import _
from core.parts_of_speech import part_of_speech_name
from core.tags import PRODUCE, answer_of, tags_of
from core.terms import Answer, Word, word_spans


class TermAnswer(NamedTuple):
    """One answer of one term, so a term with two answers counts twice, as in the PKU corpus."""

    term_id: int
    text: str
    words: Sequence[Word]
    answer: Answer
    # None for an irregular answer.
    tags: str | None


@dataclass
class Bar:
    """One bar of a chart: `count` out of `total`, and the ids of the terms behind each."""

    label: str
    count: int = 0
    total: int = 0
    term_ids: set[int] = field(default_factory=set)
    total_ids: set[int] = field(default_factory=set)


def entries_of(
    term_id: int, text: str, words: Sequence[Word], answers: Iterable[Answer], tags: Sequence[str] = ()
) -> list[TermAnswer]:
    return [TermAnswer(term_id, text, words, answer, tags_of(text, answer, tags)) for answer in answers]


def rates(observations: Iterable[tuple[str, bool, int]]) -> list[Bar]:
    """Count each label's hits and total, from observations of (label, is a hit, term id)."""
    bars: dict[str, Bar] = {}
    for label, hit, term_id in observations:
        bar = bars.get(label) or bars.setdefault(label, Bar(label))
        bar.total += 1
        bar.total_ids.add(term_id)
        if hit:
            bar.count += 1
            bar.term_ids.add(term_id)
    return list(bars.values())


def shares(observations: Iterable[tuple[str, int]]) -> list[Bar]:
    """Count each label's share of all the observations of (label, term id), commonest first."""
    bars = rates((label, True, term_id) for label, term_id in observations)
    total = sum(bar.count for bar in bars)
    total_ids = {term_id for bar in bars for term_id in bar.term_ids}
    for bar in bars:
        bar.total, bar.total_ids = total, total_ids
    return sorted(bars, key=lambda bar: (-bar.count, bar.label))


def commonest(bars: list[Bar]) -> list[Bar]:
    return sorted(bars, key=lambda bar: (-bar.total, bar.label))


def tag_patterns(
    entries: Iterable[TermAnswer], length: int | None = None, shortened_to: int | None = None
) -> list[Bar]:
    return shares(
        (entry.tags, entry.term_id)
        for entry in entries
        if entry.tags
        and length in (None, len(entry.text))
        and shortened_to in (None, entry.tags.count(PRODUCE))
    )


def _tagged_words(entries: Iterable[TermAnswer]) -> Iterator[tuple[Word, str, int]]:
    for entry in entries:
        if entry.tags and entry.answer is not None:
            for word, span in word_spans(entry.words):
                yield word, entry.tags[span], entry.term_id


def kept_by_position(entries: Iterable[TermAnswer]) -> list[Bar]:
    only, first, middle, last = places = (_("One-character word"), _("First"), _("Middle"), _("Last"))
    bars = rates(
        (place, tag == PRODUCE, term_id)
        for _word, tags, term_id in _tagged_words(entries)
        for place, tag in zip(
            [only] if len(tags) == 1 else [first, *[middle] * (len(tags) - 2), last], tags, strict=True
        )
    )
    return sorted(bars, key=lambda bar: places.index(bar.label))


def kept_by_part_of_speech(entries: Iterable[TermAnswer]) -> list[Bar]:
    words, name = _tagged_words(entries), cache(part_of_speech_name)
    return commonest(
        rates((name(word.pos), tag == PRODUCE, term_id) for word, tags, term_id in words for tag in tags)
    )


def word_shortenings(entries: Iterable[TermAnswer], word: str) -> list[Bar]:
    """Count what the abbreviations keep of a word, wherever it occurs and however the term is segmented."""
    key, dropped = simplified(word), _("(dropped)")

    def outcomes() -> Iterator[tuple[str, int]]:
        for entry in entries:
            if key and entry.tags and entry.answer is not None:
                for match in re.finditer(re.escape(key), simplified(entry.text)):
                    yield answer_of(word, entry.tags[match.start() : match.end()]) or dropped, entry.term_id

    return shares(outcomes())


def commonest_word(entries: Iterable[TermAnswer]) -> str:
    """Return the commonest word of two or more characters in the abbreviated terms, or "" if none."""
    abbreviated = (entry for entry in entries if entry.tags and entry.answer is not None)
    counts = Counter(word.text for entry in abbreviated for word in entry.words if len(word.text) > 1)
    return max(counts, key=counts.__getitem__, default="")


def null_by_length(entries: Iterable[TermAnswer]) -> list[Bar]:
    bars = rates((str(len(entry.text)), entry.answer is None, entry.term_id) for entry in entries)
    return sorted(bars, key=lambda bar: int(bar.label))


def null_by_last_word(entries: Iterable[TermAnswer]) -> list[Bar]:
    return commonest(rates((entry.words[-1].text, entry.answer is None, entry.term_id) for entry in entries))


def structures(
    entries: Iterable[TermAnswer], name_of: Callable[[Sequence[Word]], str]
) -> list[tuple[Bar, Bar, Bar | None]]:
    """Return each word structure's share, NULL rate and commonest tagging, the commonest structure first."""
    named = [(name_of(entry.words), entry) for entry in entries]
    nulls = {
        bar.label: bar for bar in rates((name, each.answer is None, each.term_id) for name, each in named)
    }
    taggings = defaultdict(list)
    for name, entry in named:
        if entry.tags and entry.answer is not None:
            by_word = "+".join(entry.tags[span] for _word, span in word_spans(entry.words))
            taggings[name].append((by_word, entry.term_id))
    return [
        (bar, nulls[bar.label], next(iter(shares(taggings[bar.label])), None))
        for bar in shares((name, entry.term_id) for name, entry in named)
    ]


def shared_abbreviations(entries: Iterable[TermAnswer]) -> list[Bar]:
    bars = shares((entry.answer, entry.term_id) for entry in entries if entry.answer is not None)
    return [bar for bar in bars if bar.count > 1]


def corpus_statistics(entries: Sequence[TermAnswer]) -> list[tuple[str, float | None, set[int] | None]]:
    """Return the rows of the paper's Table 1: a name, a value, and the terms behind a count of entries."""
    negative = [entry for entry in entries if entry.answer is None]
    abbreviations = [entry.answer for entry in entries if entry.answer is not None]
    words = [word.text for entry in entries for word in entry.words]
    characters = "".join(entry.text for entry in entries)

    def mean(total: int, count: int) -> float | None:
        return round(total / count, 2) if count else None

    return [
        (_("Entries"), len(entries), {entry.term_id for entry in entries}),
        (_("Negative full forms"), len(negative), {entry.term_id for entry in negative}),
        (_("Words"), len(words), None),
        (_("Distinct words"), len(set(words)), None),
        (_("Characters"), len(characters), None),
        (_("Distinct characters"), len(set(characters)), None),
        (_("Characters in a word, mean"), mean(len(characters), len(words)), None),
        (_("Characters in a full form, mean"), mean(len(characters), len(entries)), None),
        (
            _("Characters in an abbreviation, mean"),
            mean(sum(map(len, abbreviations)), len(abbreviations)),
            None,
        ),
    ]
