"""Finding the rules that a list's labels plainly follow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from core.chinese import folded
from core.i18n import _
from core.rules import Rules, plain

_FEWEST_FOR_LENGTH, _FEWEST_FOR_UNIQUE, _FEWEST_FOR_ENDING = 30, 100, 20
# The share of labels that may be slips.
_EXCEPTIONS = 0.02
# The share of labels that must be exactly at a length, for it to be a limit and not just the longest.
_AT_THE_LIMIT = 0.15
# A longer ending takes a shorter one's place if this share of its terms have it: 有限公司 for 公司.
_SAME_TERMS = 0.8
_LONGEST_ENDING = 8


class Offer(NamedTuple):
    # Rules that hold only the offered one.
    rule: Rules
    following: int
    concerned: int

    @property
    def title(self) -> str:
        return self.rule.described()[0]

    @property
    def reason(self) -> str:
        return _("Labels that follow it: {following:,} of {concerned:,}").format(**self._asdict())

    def is_open_under(self, rules: Rules) -> bool:
        """Say whether it can still be offered: these rules neither include it nor contradict it."""
        if self.rule.longest:
            return not rules.longest and all(
                len(word) <= self.rule.longest for word in rules.kept_endings + rules.kept_words
            )
        if self.rule.unique:
            return not rules.unique
        [ending] = map(plain, self.rule.dropped_endings + self.rule.kept_endings)
        words = map(
            plain, rules.dropped_endings + rules.dropped_words + rules.kept_endings + rules.kept_words
        )
        is_too_long = self.rule.kept_endings and 0 < rules.longest < len(ending)
        return not (is_too_long or any(word in ending or word.endswith(ending) for word in words))

    def added_to(self, rules: Rules) -> Rules:
        return replace(
            rules,
            longest=self.rule.longest or rules.longest,
            unique=self.rule.unique or rules.unique,
            dropped_endings=rules.dropped_endings + self.rule.dropped_endings,
            kept_endings=rules.kept_endings + self.rule.kept_endings,
        )


def offers_for(labels: Sequence[tuple[str, str]], rules: Rules) -> list[Offer]:
    """Return the rules that these terms and abbreviations follow, and that `rules` do not have yet."""
    offers = (*_length(labels), *_uniqueness(labels), *_endings(labels))
    return [each for each in offers if each.is_open_under(rules)]


def _is_plain(following: int, concerned: int, fewest: int) -> bool:
    return concerned >= fewest and concerned - following <= _EXCEPTIONS * concerned


def _length(labels: Sequence[tuple[str, str]]) -> Iterator[Offer]:
    lengths, following = Counter(len(answer) for _term, answer in labels), 0
    for limit in sorted(lengths):
        following += lengths[limit]
        if _is_plain(following, len(labels), _FEWEST_FOR_LENGTH):
            could_be_longer = sum(len(answer) == limit < len(term) - 1 for term, answer in labels)
            if could_be_longer >= _AT_THE_LIMIT * len(labels):
                yield Offer(Rules(longest=limit), following, len(labels))
            return


def _uniqueness(labels: Sequence[tuple[str, str]]) -> Iterator[Offer]:
    # Duplicates are rare even where they are allowed, so a single one counts against the rule.
    if _FEWEST_FOR_UNIQUE <= len(labels) == len({folded(answer) for _term, answer in labels}):
        yield Offer(Rules(unique=True), len(labels), len(labels))


def _endings(labels: Sequence[tuple[str, str]]) -> Iterator[Offer]:
    """Yield a rule for each common ending that nearly all its terms drop, or nearly all keep."""
    by_last: dict[str, list[tuple[str, str]]] = {}
    for term, answer in labels:
        by_last.setdefault(plain(term[-1]), []).append((term, answer))
    for group in sorted(by_last.values(), key=len, reverse=True):
        found = None
        for length in range(1, _LONGEST_ENDING + 1):
            endings = Counter(term[-length:] for term, _answer in group if len(term) > length)
            ending, count = endings.most_common(1)[0] if endings else ("", 0)
            if count < max(_FEWEST_FOR_ENDING, _SAME_TERMS * len(group)):
                break
            found = _treatment(ending, group) or found
        if found:
            yield found


def _treatment(ending: str, group: Sequence[tuple[str, str]]) -> Offer | None:
    concerned = [(term, answer) for term, answer in group if plain(term).endswith(plain(ending))]
    for rule in (Rules(dropped_endings=(ending,)), Rules(kept_endings=(ending,))):
        following = sum(rule.on(term).allows(answer) for term, answer in concerned)
        if _is_plain(following, len(concerned), _FEWEST_FOR_ENDING):
            return Offer(rule, following, len(concerned))
    return None
