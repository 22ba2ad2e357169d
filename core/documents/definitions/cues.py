"""The wordings that introduce a short form. All of this works on a text's `search_key`."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from core.chinese import HAN, has_chinese

Span = tuple[int, int]
MAX_SHORT_LENGTH = 24
# How far before its cue a full form may begin.
REACH = 160
QUOTES = {"“": "”", "「": "」", "『": "』", "《": "》", "〈": "〉", "‘": "’", '"': '"', "'": "'"}


class Style(StrEnum):
    # 以下简称, as laws and contracts put it: straight after the full form.
    FORMAL = "formal"
    # 简称 or 缩写, as articles put it: perhaps after other names.
    LOOSE = "loose"
    # 全称（PCI）
    ACRONYM = "acronym"


class Cue(NamedTuple):
    style: Style
    start: int
    wording: str
    short: Span


_CUE = re.compile(
    r"(?P<formal>(?:以下|下文|本文|下面|后文|(?<=[(,;])[下后])(?:中|均|都|皆|一律|分别|一般|统一)?"
    r"[简统合并通总]{0,2}称(?![号谓呼])|(?<=\()[统合]称)|简称|缩写|略称|简写|缩称|缩略(?=为)"
)
_LINK = re.compile(r"(?:之?为(?:了)?|作|叫|则?是|成(?=[“「A-Z])|[: \t])*")
_QUOTED = "|".join(f"{left}[^{right}\n]{{1,{MAX_SHORT_LENGTH}}}{right}" for left, right in QUOTES.items())
_NEXT_QUOTED = re.compile(f"(?:[、,/ ]|或者?|[和及与]|[又也亦]?称为?)*({_QUOTED})")
_BARE = re.compile(r"(?:[^(),;。!?:\n]|\([^()\n]{1,8}\)(?=[^(),;。\n]{0,12}\))){1,60}")
_BETWEEN = re.compile(r" ?(?:、|或者?称?|/) ?")
_PROSE_AFTER = re.compile(f"(?<=.)(?:的|是|等$|[“「])|(?<=[A-Z]{{2}}) ?(?=[{HAN}]{{5}})")
_ACRONYM = re.compile(
    f"(?<=[{HAN}》”」]) ?\\((?:[A-Za-z][A-Za-z '’-]{{5,90}}[,;] ?)?"
    r"((?=[a-z]{0,2}[A-Z][A-Za-z\d&/-]{0,9}[A-Z])[A-Za-z][A-Za-z\d&/-]{1,11})\)"
)
_ROMAN_NUMERAL = re.compile("[IVX]+").fullmatch
_FULL_AFTER = re.compile(r"[(,] ?(?:其|中文|英文)?(?:全称|全名)(?:叫做|[为是叫: ])*")
_FULL_BEFORE = re.compile(r"的(?:中文|英文)?(?:简称|缩写|略称)(?=[,;。)\n]|$)")
_IS = re.compile(r",?(?:应该|就|即|则|正)?(?:是|(?<![行认作成])为|(?<![关体联])系(?![统列]))对?")
_CLAUSE = re.compile(r"[^,;。!?:()\n]*$")


def is_subsequence(short: str, full: str) -> bool:
    remaining = iter(full)
    return all(character in remaining for character in short)


def unquoted(key: str, start: int, end: int) -> Span:
    """Without the spaces, quotation marks or title marks around it."""
    while start < end:
        if key[start].isspace():
            start += 1
        elif key[end - 1].isspace():
            end -= 1
        elif key[start] in QUOTES and key.find(QUOTES[key[start]], start + 1, end) == end - 1:
            start, end = start + 1, end - 1
        else:
            break
    return start, end


def find_cues(key: str) -> Iterator[Cue]:
    """One for each short form whose full form stands somewhere before it."""
    for found in _CUE.finditer(key):
        style = Style.FORMAL if found["formal"] else Style.LOOSE
        for short in _short_forms(key, found, style):
            yield Cue(style, found.start(), found[0], short)
    for found in _ACRONYM.finditer(key):
        if not _ROMAN_NUMERAL(found[1]):
            yield Cue(Style.ACRONYM, found.start(1), "", found.span(1))


def _short_forms(key: str, cue: re.Match[str], style: Style) -> list[Span]:
    link = _LINK.match(key, cue.end())
    start = link.end() if link else cue.end()
    before = key[max(cue.start() - REACH, 0) : cue.start()]
    spans: list[Span] = []
    if key[start : start + 1] in QUOTES:
        while quoted := _NEXT_QUOTED.match(key, spans[-1][1] if spans else start):
            spans.append(quoted.span(1))
    # A quotation may be only the start of the short form, as in “三防”指挥部.
    if not spans or (
        style == Style.FORMAL and re.match(f"[{HAN}]{{1,8}}\\)", key[spans[0][1] :][:9]) and len(spans) == 1
    ):
        spans = _bare_forms(key, start, before, style)
        # With nothing to set it off, 简称 may be an ordinary noun: 单位简称应当规范.
        if style == Style.LOOSE and start == cue.end() and has_chinese(before[-1:]):
            spans = [each for each in spans if _could_shorten(key[slice(*each)], before)]
    spans = [unquoted(key, *each) for each in spans]
    return [
        (left, right)
        for left, right in spans
        if right - left <= MAX_SHORT_LENGTH and any(map(str.isalnum, key[left:right]))
    ]


def _could_shorten(short: str, before: str) -> bool:
    return len(short) <= 1 or not has_chinese(short[0]) or is_subsequence(short, before[-40:])


def _bare_forms(key: str, start: int, before: str, style: Style) -> list[Span]:
    if not (bare := _BARE.match(key, start)) or re.match("或|[+、]|和(?!.?$)|及|如下|以下", bare[0]):
        return []
    text = bare[0]
    if style == Style.LOOSE and (prose := _PROSE_AFTER.search(text)):
        text = text[: prose.start()]
    parts = _BETWEEN.split(text)
    # 区、县主管部门 is one name.
    is_one = is_subsequence(text, before) or (
        style == Style.FORMAL and not all(len(part) > 1 and _could_shorten(part, before) for part in parts)
    )
    spans = []
    for part in [text] if is_one else parts:
        start = key.index(part, start)
        spans.append((start, start := start + len(part)))
    return spans


def find_spelled_out(key: str) -> Iterator[tuple[Span, Span]]:
    """The full and the short form in 北大（全称北京大学） and 北大是北京大学的简称."""
    for found in _FULL_AFTER.finditer(key):
        if bare := _BARE.match(key, found.end()):
            yield from _with_short_before(key, found.start(), unquoted(key, *bare.span()))
    for found in _FULL_BEFORE.finditer(key):
        start = _clause_start(key, found.start())
        if verb := _IS.search(key, max(start - 1, 0), found.start()):
            yield from _with_short_before(key, verb.start(), unquoted(key, verb.end(), found.start()))


def _clause_start(key: str, end: int) -> int:
    clause = _CLAUSE.search(key[max(end - 64, 0) : end])
    return end - len(clause[0]) if clause else end


def _with_short_before(key: str, end: int, full: Span) -> Iterator[tuple[Span, Span]]:
    import rjieba

    start, full_form = _clause_start(key, end), key[slice(*full)]
    clause = key[start:end].rstrip()
    if marked := re.search(f"(?:{_QUOTED}|[A-Za-z][A-Za-z\\d&.-]+)$", clause):
        offset = marked.start()
    elif not has_chinese(full_form):
        return
    else:
        starts = (left for _word, left, _right in rjieba.tokenize(clause) if left < len(clause) - 1)
        offset = next((left for left in starts if is_subsequence(clause[left:], full_form)), 0)
        # 沪是上海的简称 has nothing in common with its full form, so only the plainest wording counts.
        is_plain = len(clause) <= 6 and not re.search("[的、]", clause + full_form)
        if not is_plain and not is_subsequence(clause[offset:], full_form):
            return
    short = unquoted(key, start + offset, end)
    if 0 < short[1] - short[0] < len(full_form):
        yield full, short
