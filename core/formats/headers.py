"""What a column's heading says that it holds."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from core.formats.vocabulary import any_of, has_word, letters

_BRACKETED = re.compile(r"[(\[【（].*?[)\]】）]")
_LONGEST_HEADING = 60
# A quick first test, since every row of a file is checked for being a header.
_IN_ANSWER_NAMES = re.compile("[简簡缩縮略答标標]|[A-Za-zＡ-Ｚａ-ｚ]{4}").search


class Role(Enum):
    UNKNOWN = auto()
    FULL_FORM = auto()
    # Vaguer than 全称: a column headed 名称 may hold the terms or their short names.
    NAME = auto()
    ANSWER = auto()
    # 英文缩写 may hold the answers, or only describe the terms.
    FOREIGN_ANSWER = auto()
    OTHER = auto()


class Heading(NamedTuple):
    role: Role = Role.UNKNOWN
    # What the column is about: 学校 for 学校全称 and 学校简称, and nothing for 全称.
    subject: str = ""

    @property
    def names_terms(self) -> bool:
        return self.role in (Role.FULL_FORM, Role.NAME)

    @property
    def names_either(self) -> bool:
        return self.names_terms or self.role is Role.ANSWER


@cache
def _patterns() -> dict[Role, re.Pattern[str]]:
    neutral = any_of("neutral")
    return {
        role: re.compile(
            rf"{neutral}*([a-z]{{0,12}}?|.{{0,6}}?){neutral}*{any_of(role.name.lower())}[\d一二三]?"
        )
        for role in (Role.FULL_FORM, Role.ANSWER, Role.NAME, Role.OTHER)
    }


@lru_cache(maxsize=4096)
def heading(cell: str) -> Heading:
    if len(cell) > _LONGEST_HEADING:
        return Heading()
    text = letters(_BRACKETED.sub("", cell) or cell)
    # Of a heading in two languages, such as 全称 Full form, the Chinese is read.
    texts = dict.fromkeys((re.sub("[a-z]{3,}", "", text), text))
    matches = ((role, each.fullmatch(text)) for text in texts for role, each in _patterns().items())
    found = next((Heading(role, match[1]) for role, match in matches if match), Heading())
    if len(text) < 20 and has_word(cell, "foreign") and (found.role is not Role.UNKNOWN or len(text) < 5):
        return Heading(Role.FOREIGN_ANSWER if found.role is Role.ANSWER else Role.OTHER)
    return Heading(Role.OTHER) if found.role is Role.ANSWER and has_word(text, "undecided") else found


def is_term_name(cell: str) -> bool:
    return heading(cell).names_terms


def is_answer_name(cell: str) -> bool:
    return bool(_IN_ANSWER_NAMES(cell)) and heading(cell).role is Role.ANSWER


def is_plain_header(cells: Sequence[str]) -> bool:
    """Say whether the row names both the terms and the answers, which no row of terms does."""
    return any(map(is_answer_name, cells)) and any(map(is_term_name, cells))
