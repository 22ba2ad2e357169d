"""The wordings that introduce a short form. All of this works on a text's `cue_key`."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from core.chinese import HAN, has_chinese
from core.documents.definitions.acronyms import ACRONYM, is_acronym
from core.documents.definitions.local_names import is_local
from core.documents.document import search_key
from core.tags import is_subsequence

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
    # The lookahead only saves time.
    r"(?=[以下本后统合简缩略])(?:(?P<formal>(?:以下|下文|本文|下面|后文|(?<=[(,;])[下后])(?:中|均|都|皆|一律|分别|一般|统一)?"
    r"[简统合并通总]{0,2}称(?![号谓呼])|(?<=\()[统合]称)|简称|缩写|略称|简写|缩称|缩略(?=为))"
)
_LINK = re.compile(r"(?:之?为(?:了)?|作|叫|则?是|成(?=[“「A-Z])|[: \t])*")
QUOTED = "|".join(f"{left}[^{right}\n]{{1,{MAX_SHORT_LENGTH}}}{right}" for left, right in QUOTES.items())
_NEXT_QUOTED = re.compile(f"(?:[、,/ ]|或者?|[和及与]|[又也亦]?称为?)*({QUOTED})")
BARE = re.compile(r"(?:[^(),;。!?:\n]|\([^()\n]{1,8}\)(?=[^(),;。\n]{0,12}\))){1,60}")
_BETWEEN = re.compile(r" ?(?:、|或者?称?|/) ?")
_PROSE_AFTER = re.compile(f"(?<=.)(?:的|是|等$|[“「])|(?<=[A-Z]{{2}}) ?(?=[{HAN}]{{5}})")
# The bracket may also hold the English name before the acronym, and a remark after it.
_ACRONYM = re.compile(
    rf"\((?:[ ]*[A-Za-z][A-Za-z\d '’/–-]{{5,90}}[,;])? *"
    rf"(?:({ACRONYM})|(?<=[,; ])(?<!\( )([A-Z][a-z]{{1,3}})) *(?:\)|[,;](?![ \d]*[A-Za-z\d]))"
)
_NAME_BEFORE = re.compile(rf"(?:[{HAN}》”」]|[{HAN}]-?[A-Z\dα-ωⅠ-Ⅹ][A-Za-z\d]{{0,2}}) *$").search
# 远帆（BVI）有限公司
_REST_OF_NAME = re.compile(
    rf" ?(?:[{HAN}]{{0,4}}?(?<![与和及的向对为是由在])(?:有限|股份)(?:责任|有限)?公司|"
    r"控股|(?i:limited|ltd|inc)\b)"
).match
_PLACE_CODES = ("BVI", "HK")
LAST_BRACKET = re.compile(r"\((?:[^()]|\([^()]*\))*\)$")
# A bracket that ends a name, and is no remark.
PART_OF_NAME = re.compile(r"\((?:\w{0,3}(?:普通|有限)合伙|集团|试行|暂行|草案|有限公司)\)")
# 证券简称：青禾乳业 labels a field.
_FIELD = re.compile(r"(?:证券|股票|股|基金|债券|转债|公司|场内|扩位|中文|外文|英文|期权|产品)\s*$").search
_ENCLOSED = re.compile(r"《[^《》\n]*》|“[^“”\n]*”|「[^「」\n]*」|\((?:[^()\n]|\([^()\n]*\))*\)")


def cue_key(text: str) -> str:
    """Return the text in one script and width, with every kind of bracket round.

    Positions stay as they are.
    """
    key = search_key(text)
    for bracket, round_one in zip("[【〔]】〕", "((()))", strict=True):
        key = key.replace(bracket, round_one)
    return key


def hide_enclosed(text: str) -> str:
    """Blank out closed brackets and quotations, since the punctuation inside them ends no clause."""
    return _ENCLOSED.sub(lambda found: "_" * len(found[0]), text)


def divided(text: str, gap: re.Pattern[str], origin: int) -> list[Span]:
    """Return the stretches between the gaps in a text that begins at `origin`."""
    edges = [0, *(at for found in gap.finditer(text) for at in found.span()), len(text)]
    return [(origin + left, origin + right) for left, right in zip(edges[::2], edges[1::2], strict=True)]


def unquoted(key: str, start: int, end: int) -> Span:
    """Return a span without the spaces, quotation marks or title marks around it."""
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
    """Find a cue for each short form whose full form stands somewhere before it."""
    for found in _CUE.finditer(key):
        style = Style.FORMAL if found["formal"] else Style.LOOSE
        if style == Style.LOOSE and _is_field(key, found):
            continue
        for short in _short_forms(key, found, style):
            yield Cue(style, found.start(), found[0], short)
    for found in _ACRONYM.finditer(key):
        short = found.span(found.lastindex or 0)
        if (
            (not found[1] or is_acronym(found[1]))
            and _NAME_BEFORE(key[max(found.start() - 12, 0) : found.start()])
            and not (found[1] in _PLACE_CODES and found.start(1) == found.start() + 1)
            and not _REST_OF_NAME(key, found.end())
        ):
            yield Cue(Style.ACRONYM, found.start() + 1, "", short)


def _is_field(key: str, cue: re.Match[str]) -> bool:
    """Say whether 简称 is the label of a field or a column.

    In a bracket after a name, such a label defines.
    """
    before, after = key[max(cue.start() - 40, 0) : cue.start()], key[cue.end() : cue.end() + 8].lstrip(" ")
    is_in_bracket = "(" in hide_enclosed(before.rpartition("\n")[2])
    return after.startswith("\t") or (bool(_FIELD(before)) and after.startswith(":") and not is_in_bracket)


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
    if not (bare := BARE.match(key, start)) or re.match("或|[+、]|和(?!.?$)|及|如下|以下", bare[0]):
        return []
    text = bare[0]
    if style == Style.LOOSE and (prose := _PROSE_AFTER.search(text)):
        text = text[: prose.start()]
    parts = _BETWEEN.split(text)
    # 区、县主管部门 is one name.
    is_one = is_subsequence(text, before) or (
        style == Style.FORMAL
        and not all(len(part) > 1 and (_could_shorten(part, before) or is_local("", part)) for part in parts)
    )
    if "或" in text and "或" not in re.split("[,;。)]", before)[-1]:
        is_one = False
    spans = []
    for part in [text] if is_one else parts:
        start = key.index(part, start)
        spans.append((start, start := start + len(part)))
    return spans
