"""The stretches of text before a cue that could be its full form."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.chinese import HAN
from core.documents.definitions.cues import (
    LAST_BRACKET,
    PART_OF_NAME,
    QUOTES,
    REACH,
    Cue,
    Style,
    hide_enclosed,
    unquoted,
)
from core.documents.definitions.local_names import PARTY
from core.terms import MAX_TERM_LENGTH

_BRACKETS = {"(": ")", **{left: right for left, right in QUOTES.items() if left != right}}
_LEAD_IN = re.compile(
    r"(?:[,;:、。 ]|通常|一般|常常?|经常|有时|习惯上?|或者?|也|又|亦|可以?|被"
    r"|人们|中文|英文|英语|官方|正式|其|的|故)*$"
)
_CLAUSE_END = re.compile(r"[,;。(]|是|(?<![称名])为")
_SUBJECT = re.compile(r"\s*([^,;。(\n]{2,64}?) ?(?:[,(]|是|为)")
_BREAK = re.compile(r"[,;:。!?\n\t|]")
# A name does not reach back over another definition, or over a news report's byline.
_ASIDE = re.compile(
    r"\((?:[^()]*[A-Z][A-Za-z\d-]+ *\)(?=[、和与及或,/])|[^()]*(?:记者|通讯员|简称|下称)[^()]*\))"
)
_ASIDE_OF_TERM = re.compile(
    rf"\([^()]*[A-Za-z]{{2}}[^()]*\)|{_ASIDE.pattern}|[=<>≤≥%]|\d\.(?!\d)|(?<=[{HAN}])\."
)
# A suffix, and the second half of 吉兰-巴雷, begin no name.
_BOUND = re.compile(f"(?<=[{HAN}])[性式型化的]")
_HYPHENATED = re.compile(f"(?<=[{HAN}][-–])")
_PREPOSITIONS = "由对向在与及于将把从经为"


class Token(NamedTuple):
    text: str
    pos: str


NO_TOKEN = Token("", "none")


class CandidateSpan(NamedTuple):
    start: int
    end: int
    # Where its end lies in relation to the cue.
    place: str


class Context:
    """The text before a cue, cut into words."""

    def __init__(self, key: str, cue: Cue) -> None:
        self.key, self.cue = key, cue
        self.short = key[slice(*cue.short)]
        reach = max(cue.start - REACH, 0)
        self.left = max(key.rfind("\n", reach, cue.start) + 1, reach)
        self.starting_at: dict[int, Token] = {}
        self.ending_at: dict[int, Token] = {}
        self._add_words(self.left, cue.start)
        parties = list(PARTY.finditer(key, self.left, cue.start))
        self.parties = [each.span() for each in parties]
        self.after_party = {each.end() for each in parties}
        self.candidates = list({each[:2]: each for each in reversed([*self._candidates()])}.values())

    def _add_words(self, start: int, end: int) -> None:
        for token in _tokens(self.key[start:end]):
            self.starting_at[start] = self.ending_at[start + len(token.text)] = token
            start += len(token.text)

    def words(self, start: int, end: int) -> list[Token]:
        return [self.starting_at[at] for at in range(start, end) if at in self.starting_at]

    def _candidates(self) -> Iterator[CandidateSpan]:
        for end, place in self._ends():
            for start in self._starts(end):
                left, right = unquoted(self.key, start, end)
                text = self.key[left:right]
                is_longer = len(text) > len(self.short) or not set(self.short) <= set(text)
                is_longer = is_longer and not (self.cue.style == Style.ACRONYM and text.endswith(self.short))
                if 1 < len(text) <= MAX_TERM_LENGTH and is_longer and _is_balanced(text):
                    yield CandidateSpan(left, right, place)
        yield from self._topics()

    def _topics(self) -> Iterator[CandidateSpan]:
        """Yield the paragraph's subject, whose short form may come some sentences after it."""
        if self.cue.style == Style.LOOSE:
            paragraph = self.key.rfind("\n", max(self.cue.start - 4 * REACH, 0), self.cue.start) + 1
            subject = _SUBJECT.match(self.key, paragraph, self.cue.start)
            if subject and self.cue.start - paragraph < 4 * REACH and subject[1] != self.short:
                start, end = unquoted(self.key, *subject.span(1))
                if end - start > 1 and _is_balanced(self.key[start:end]):
                    yield CandidateSpan(start, end, "topic")

    def _ends(self) -> Iterator[tuple[int, str]]:
        key, before = self.key, self.key[self.left : self.cue.start]
        hidden = hide_enclosed(before)
        lead_in = _LEAD_IN.search(before, max(len(before) - 16, 0))
        nearest = lead_in.start() if lead_in else len(before)
        bracket = hidden.rfind("(")
        if bracket < 0 or nearest > bracket + 1:
            yield self.left + nearest, "beside" if bracket < 0 else "inside"
        if bracket >= 0:
            nearest = len(before[:bracket].rstrip())
            yield self.left + nearest, "bracket"
        aside = LAST_BRACKET.search(before[:nearest])
        if aside and aside.start() and not PART_OF_NAME.match(aside[0]):
            yield self.left + aside.start(), "aside"
        if "分别" in self.cue.wording:
            yield from ((self.left + at.start(), "earlier") for at in re.finditer("[、和及与]", hidden))
        elif self.cue.style == Style.LOOSE:
            for found in _CLAUSE_END.finditer(key, self.left, self.left + nearest):
                yield found.start(), "earlier"

    def _starts(self, end: int) -> Iterator[int]:
        first = max(end - MAX_TERM_LENGTH - 2, self.left)
        asides = _ASIDE_OF_TERM if self.cue.style == Style.ACRONYM else _ASIDE
        for aside in asides.finditer(self.key, first, end):
            first = aside.end() if aside.end() < end - 1 else first
        hidden = hide_enclosed(self.key[first:end])
        for start in range(end - 2, first - 1, -1):
            character = self.key[start]
            if _BREAK.match(hidden[start - first]) or self.key.startswith(("简称", "下称", "统称"), start):
                return
            is_word_start = (
                start in self.starting_at or character == self.short[0] or start in self.after_party
            )
            # The C of C反应蛋白（CRP） belongs to the name.
            drops_initial = self.short[0].isascii() and self.key[start - 1 : start] == self.short[0]
            is_bound = (
                _BOUND.match(self.key, start) and self.starting_at.get(start, NO_TOKEN).text == character
            )
            if (
                is_word_start
                and not drops_initial
                and not is_bound
                and not _HYPHENATED.match(self.key, start)
                and (character.isalnum() or character in QUOTES)
            ):
                yield start


def _tokens(text: str) -> Iterator[Token]:
    """Cut a text into words. jieba's guess at an unknown name can take in a preposition, as 由青禾 does."""
    import rjieba

    for word, pos in rjieba.tag(text):
        if len(word) > 2 and word[0] in _PREPOSITIONS and not rjieba.has_word(word):
            yield Token(word[0], "p")
            word = word[1:]
        yield Token(word, pos)


def _is_balanced(text: str) -> bool:
    return all(
        text.count(left) == text.count(right) and text.find(left) <= text.find(right)
        for left, right in _BRACKETS.items()
    )
