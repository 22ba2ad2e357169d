"""Spelling out the first use of each abbreviation, where that is safe."""

import math
import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from core.chinese import folded, has_chinese, simplified
from core.documents.definitions.local_names import is_local
from core.documents.document import Document, search_key
from core.documents.expansion import Mark, grouped
from core.documents.markup import markup
from core.documents.mentions import (
    NAME_CHARACTER,
    Mention,
    Regions,
    addresses,
    is_in_longer_name,
    is_whole_title,
    name_key,
    prose,
    quotations,
)
from core.documents.readers import markdown
from core.documents.saving import TEXT_ENDINGS, save_table, save_text
from core.documents.soft_breaks import Joined
from core.documents.words import log_probability
from core.i18n import _
from core.known.bundled import bundled_statements

_BRACKET = re.compile(r"\([^()\n]{1,200}\)")
_NAME_BEFORE = re.compile(rf"(?:{NAME_CHARACTER}|\(\w{{2,4}}\))*$")
_LONGEST_NAME = 24
_IS_COMPANY = re.compile(r"(?:公司|集团|企业)(?:\(.*\))?$").search
# jieba's tags for abbreviations, names and Latin letters, and for the words that only link or count.
_NAME_TAGS = ("j", "nt", "nz", "nr", "eng")
_FUNCTION_TAGS = ("u", "d", "p", "c", "r", "m")
_NUMERALS = "一二两三四五六七八九十"
# Once in this many words of general text, or more often.
_COMMON = math.log(1 / 120_000)


class Objection(StrEnum):
    """Why an abbreviation is left as it is."""

    DEFINED = "defined"
    NO_PLACE = "no_place"
    LOCAL = "local"
    SEVERAL_MEANINGS = "several_meanings"
    OTHER_NAME = "other_name"
    ORDINARY_WORD = "ordinary_word"

    @property
    def explanation(self) -> str:
        return {
            Objection.DEFINED: _("The text defines it"),
            Objection.NO_PLACE: _("Only in titles, names, tables, links or code"),
            Objection.LOCAL: _("It differs from one document to the next"),
            Objection.SEVERAL_MEANINGS: _("It has several full forms"),
            Objection.OTHER_NAME: _("Another name in the text fits it"),
            Objection.ORDINARY_WORD: _("It may be an ordinary word"),
        }[self]


class Insertion(NamedTuple):
    """The wording that would replace text[start:end], which holds the mark."""

    mark: Mark
    start: int
    end: int
    wording: str
    objection: Objection | None = None

    @property
    def is_possible(self) -> bool:
        """Whether it may be made at all. Someone who knows the meaning can overrule a mere doubt."""
        return self.objection not in (Objection.DEFINED, Objection.NO_PLACE)


def plan_insertions(draft: Document, marks: Sequence[Mark]) -> list[Insertion]:
    """Plan one insertion for each group of `grouped(marks)`, at its first use in plain prose."""
    text, key = draft.text, search_key(draft.text)
    sentences = prose(key, set(draft.layout.headings))
    quoted, joined = quotations(key), Joined(key)
    closed = [
        markup(text, draft.name.lower().endswith(markdown.ENDINGS)),
        addresses(key),
        Regions(each.span() for each in _BRACKET.finditer(key)),
    ]
    names_ending_in = cache(lambda ending: _names_ending_in(joined.key, ending))
    is_traditional = sum(map(str.__ne__, text[:2000], simplified(text[:2000]))) > len(text[:2000]) / 10

    def is_open(mark: Mark) -> bool:
        mention = Mention(mark.start, key[mark.start : mark.end])
        if mark.start not in sentences or any(mark.start in each for each in closed):
            return False
        if is_whole_title(key, mention):
            return mark.start - 1 not in quoted
        return mark.start not in quoted and not is_in_longer_name(
            joined.key, mention._replace(start=joined.from_written(mark.start))
        )

    def objection(uses: list[Mark], first: Mark | None) -> Objection | None:
        mark = uses[0]
        short, full = name_key(mark.abbreviation), name_key(mark.full_form)
        is_named = full in joined.key
        if mark.is_defined or (is_named and any(_is_beside(key, each, full) for each in uses)):
            return Objection.DEFINED
        if first is None:
            return Objection.NO_PLACE
        if is_local(mark.full_form, mark.abbreviation):
            return Objection.LOCAL
        if mark.others and (not is_named or any(name_key(each) in joined.key for each in mark.others)):
            return Objection.SEVERAL_MEANINGS
        if _fits_another(short, full, names_ending_in(full[-2:])):
            return Objection.OTHER_NAME
        if not is_whole_title(key, Mention(first.start, short)) and _may_be_ordinary(short, full, is_named):
            return Objection.ORDINARY_WORD
        return None

    planned, seen = [], set()
    for uses in grouped(marks):
        first = None if uses[0].is_defined else next(filter(is_open, uses), None)
        # The same abbreviation in another script or width is spelled out only once.
        pair = name_key(uses[0].abbreviation), uses[0].full_form
        why = Objection.DEFINED if pair in seen else objection(uses, first)
        if not why:
            seen.add(pair)
        planned.append(_insertion(text, first or uses[0], is_traditional)._replace(objection=why))
    return planned


def _insertion(text: str, mark: Mark, is_traditional: bool) -> Insertion:
    start, end, full, short = mark.start, mark.end, mark.full_form, mark.abbreviation
    if is_whole_title(text, Mention(start, short)):
        start, end = start - 1, end + 1
        full, short = f"《{full.removeprefix('《').removesuffix('》')}》", f"《{short}》"
    cue = "" if not has_chinese(short) else "以下簡稱" if is_traditional else "以下简称"
    return Insertion(mark, start, end, f"{full}（{cue}{short}）")


def _is_beside(key: str, mark: Mark, full: str) -> bool:
    """Say whether the full form stands with this use, as in 北京大学（北大） or 北大（即北京大学）."""
    before = key[max(mark.start - len(full) - 16, 0) : mark.start]
    after = key[mark.end : mark.end + len(full) + 8]
    name = re.escape(full)
    return bool(re.search(rf"{name}\W? ?\([^(),。]*$", before) or re.match(rf"\W? ?\(.*{name}", after))


def _names_ending_in(key: str, ending: str) -> set[str]:
    """Return the stretches of the text that could be names with this ending, such as 大学."""
    starts = (found.start() for found in re.finditer(re.escape(ending), key))
    before = {key[max(start - _LONGEST_NAME, 0) : start] for start in starts}
    return {found[0] + ending for found in map(_NAME_BEFORE.search, before) if found}


def _fits_another(short: str, full: str, names: Iterable[str]) -> bool:
    """Say whether the short form could as well be cut from another of these names: 南大 from 南昌大学."""
    cut = re.compile(".{0,4}?".join(map(re.escape, short)))
    for name in names:
        found = cut.search(name)
        if not found or name.endswith(full) or full.endswith(rest := name[found.start() :]):
            continue
        # The short form itself, with a few words after it, is no other name.
        if found[0] != short or re.search("有限|股份", rest):
            return True
    return False


def _may_be_ordinary(short: str, full: str, is_named: bool) -> bool:
    """Say whether the text may well use these characters without meaning the full form."""
    import rjieba

    tagged = rjieba.tag(short)
    is_name = any(tag.startswith(_NAME_TAGS) for _word, tag in tagged)
    # 重大 is seldom 重庆大学.
    if len(short) == 1 or (not is_name and log_probability(short) > _COMMON):
        return True
    is_company = bool(_IS_COMPANY(full))
    if (is_named and is_company) or short.isascii() or full.endswith(f"共和国{short}"):
        return False
    # 创意 and 超大 are words in their own right, but a built-in list vouches for 工信部.
    if rjieba.has_word(short) and not (is_name or is_named or _is_well_known(short, full)):
        return True
    # 所得税 is more than 个人所得税, and 太阳能 more than the company with that stock name.
    is_phrase = all(rjieba.has_word(word) and tag not in ("nt", "nz") for word, tag in tagged)
    if is_phrase and (short in full or (is_company and not is_name)):
        return True
    has_function_word = short[0] in _NUMERALS or any(tag.startswith(_FUNCTION_TAGS) for _word, tag in tagged)
    return len(short) == 2 and not is_named and (is_company or has_function_word)


def _is_well_known(short: str, full: str) -> bool:
    return any(
        folded(each.abbreviation or "") == folded(short) for each in bundled_statements([folded(full)])
    )


def spelled_out(text: str, insertions: Iterable[Insertion]) -> str:
    pieces, copied = [], 0
    for each in sorted(insertions, key=lambda each: each.start):
        pieces += [text[copied : each.start], each.wording]
        copied = each.end
    return "".join([*pieces, text[copied:]])


def save_expansion(
    path: Path, text: str, marks: Sequence[Mark], insertions: Iterable[Insertion], force: bool = False
) -> None:
    """Save the text with the insertions made or, if the name is a sheet's, a table of the marks."""
    if path.suffix.lower() in TEXT_ENDINGS:
        save_text(path, spelled_out(text, insertions), force)
    else:
        header = [_("Abbreviation"), _("Full form"), _("Count"), _("Other full forms")]
        rows = (
            (uses[0].abbreviation, uses[0].full_form, len(uses), "、".join(uses[0].others))
            for uses in grouped(marks)
        )
        save_table(path, [header, *rows], force)
