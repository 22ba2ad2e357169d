"""A list's rules, and which of them an answer breaks. NULL breaks none.

Script, letter case and character width make no difference to a rule.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from core.chinese import folded, ordinary, simplified
from core.errors import UserError
from core.i18n import _
from core.tags import is_subsequence
from core.terms import MAX_TERM_LENGTH, Answer, checked_text, trim

WORD_LISTS = ("dropped_endings", "dropped_words", "kept_endings", "kept_words", "forbidden")
_MOST_NAMED = 3


class Rule(StrEnum):
    LONGEST = "longest"
    UNIQUE = "unique"
    DROPPED = "dropped"
    KEPT = "kept"
    FORBIDDEN = "forbidden"


class Breach(NamedTuple):
    abbreviation: str
    rule: Rule
    # The limit, the word, or the other terms that have this answer.
    detail: str = ""

    @classmethod
    def of_sharing(cls, abbreviation: str, others: Sequence[str]) -> "Breach":
        return cls(
            abbreviation, Rule.UNIQUE, "、".join(others[:_MOST_NAMED]) + "…" * (len(others) > _MOST_NAMED)
        )

    @property
    def text(self) -> str:
        return {
            Rule.LONGEST: _("{answer} has more than {detail} characters."),
            Rule.UNIQUE: _("{answer} is also the answer for {detail}."),
            Rule.DROPPED: _("{answer} does not drop {detail}."),
            Rule.KEPT: _("{answer} does not keep {detail}."),
            Rule.FORBIDDEN: _("{answer} must not be used."),
        }[self.rule].format(answer=self.abbreviation, detail=self.detail)


class Occurrence(NamedTuple):
    """A rule's word, where it stands in a term."""

    word: str
    places: range
    is_ending: bool


def plain(text: str) -> str:
    """Fold a text as `folded` does, but keep each character in its place."""
    text = simplified(ordinary(text))
    return lower if len(lower := text.lower()) == len(text) else text


def split_words(typed: str) -> tuple[str, ...]:
    """Split a typed or pasted list at spaces, line ends, commas and semicolons."""
    return tuple(filter(trim, re.split(r"[\s,，、;；]+", typed)))


@dataclass(frozen=True)
class Rules:
    # In characters. 0 sets no limit.
    longest: int = 0
    unique: bool = False
    dropped_endings: tuple[str, ...] = ()
    dropped_words: tuple[str, ...] = ()
    kept_endings: tuple[str, ...] = ()
    kept_words: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Rules":
        lists: dict[str, Any] = {name: tuple(stored.get(name, ())) for name in WORD_LISTS}
        return cls(stored.get("longest", 0), stored.get("unique", False), **lists)

    def __bool__(self) -> bool:
        return self != _NO_RULES

    def checked(self) -> "Rules":
        """Return the rules with each word tidied and listed once. Refuse rules that cannot be obeyed."""
        if not 0 <= self.longest <= MAX_TERM_LENGTH:
            raise UserError(
                _("Give a length from 1 to {limit}, or 0 for no limit.").format(limit=MAX_TERM_LENGTH)
            )
        lists: dict[str, Any] = {
            name: tuple({folded(word): word for word in map(checked_text, getattr(self, name))}.values())
            for name in WORD_LISTS
        }
        rules = replace(self, **lists)
        dropped_words, dropped_endings = (
            set(map(plain, rules.dropped_words)),
            set(map(plain, rules.dropped_endings)),
        )
        for word in (*rules.kept_endings, *rules.kept_words):
            if plain(word) in dropped_words or (
                word in rules.kept_endings and plain(word) in dropped_endings
            ):
                raise UserError(_("{word} cannot be both dropped and kept.").format(word=word))
            if 0 < rules.longest < len(word):
                raise UserError(
                    _("{word} cannot be kept in {limit} characters.").format(word=word, limit=rules.longest)
                )
        return rules

    def described(self, most_words: int = 20) -> list[str]:
        """Return the rules in words, one to a line."""
        lines = [_("At most {limit} characters").format(limit=self.longest)] * bool(self.longest)
        lines += [_("Each abbreviation for one term only")] * self.unique
        for text, words in (
            (_("Always drop the ending {words}"), self.dropped_endings),
            (_("Always drop {words}"), self.dropped_words),
            (_("Always keep the ending {words}"), self.kept_endings),
            (_("Always keep {words}"), self.kept_words),
            (_("Never use {words}"), self.forbidden),
        ):
            if words:
                lines.append(
                    text.format(words="、".join(words[:most_words]) + "…" * (len(words) > most_words))
                )
        return lines

    def on(self, term: str) -> "TermRules":
        return TermRules(self, term)

    @cached_property
    def forbidden_keys(self) -> frozenset[str]:
        return frozenset(map(folded, self.forbidden))


_NO_RULES = Rules()


class TermRules:
    """The rules as they apply to one term. Uniqueness depends on the whole list, and is not among them."""

    def __init__(self, rules: Rules, term: str) -> None:
        self.rules, self.term, self._plain = rules, term, plain(term)
        dropped = list(self._occurrences(rules.dropped_endings, rules.dropped_words))
        # Where two rules overlap, the one about an ending is the more particular. Otherwise keeping wins.
        endings = [each.places for each in dropped if each.is_ending]
        self.kept = [
            each
            for each in self._occurrences(rules.kept_endings, rules.kept_words)
            if each.is_ending or not any(each.places.start >= ending.start for ending in endings)
        ]
        self.kept_places = {at for each in self.kept for at in each.places}
        self.dropped = sorted(dropped, key=lambda each: -len(each.word))
        self.dropped_places = {at for each in dropped for at in each.places} - self.kept_places
        self._rest = self._without(self.dropped_places)

    def allows(self, answer: Answer) -> bool:
        return next(self.breaches(answer), None) is None

    def breaches(self, answer: Answer) -> Iterator[Breach]:
        if answer is None:
            return
        if 0 < self.rules.longest < len(answer):
            yield Breach(answer, Rule.LONGEST, str(self.rules.longest))
        if self.rules.forbidden and folded(answer) in self.rules.forbidden_keys:
            yield Breach(answer, Rule.FORBIDDEN)
        if self.dropped and (word := self._undropped(plain(answer))):
            yield Breach(answer, Rule.DROPPED, word)
        for word, is_ending in dict.fromkeys((each.word, each.is_ending) for each in self.kept):
            if not (plain(answer).endswith(plain(word)) if is_ending else plain(word) in plain(answer)):
                yield Breach(answer, Rule.KEPT, word)

    def _undropped(self, answer: str) -> str:
        """Return a dropped word that the answer takes a character from, or "" if it needs none of them."""
        # A character that the term lacks, such as 沪 for 上海, cannot come from a dropped word.
        answer = "".join(character for character in answer if character in self._plain)
        if is_subsequence(answer, self._rest):
            return ""
        if not is_subsequence(answer, self._plain):
            # The answer reorders the term's characters, so only which ones it has can be checked.
            lacking = set(answer).difference(self._rest)
            return next((each.word for each in self.dropped if lacking & set(plain(each.word))), "")
        needed = (
            each
            for each in self.dropped
            if not is_subsequence(answer, self._without(set(each.places) - self.kept_places))
        )
        return next(needed, self.dropped[0]).word

    def _without(self, places: set[int]) -> str:
        return "".join(character for at, character in enumerate(self._plain) if at not in places)

    def _occurrences(self, endings: Sequence[str], words: Sequence[str]) -> Iterator[Occurrence]:
        length = len(self._plain)
        for word in endings:
            if self._plain.endswith(plain(word)):
                yield Occurrence(word, range(length - len(word), length), True)
        for word in words:
            for found in re.finditer(re.escape(plain(word)), self._plain):
                yield Occurrence(word, range(*found.span()), False)
