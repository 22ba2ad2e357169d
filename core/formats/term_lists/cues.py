"""What a cell's own text shows it to be: a term, an abbreviation of its neighbour, a remark or prose."""

import re
from enum import IntEnum
from functools import lru_cache

from core.chinese import HAN, folded, has_chinese
from core.formats.answers import read_answers, shortens
from core.formats.headers import heading
from core.formats.vocabulary import has_word
from core.i18n import _
from core.terms import MAX_TERM_LENGTH

LIST_MARKER = re.compile(r"^(\d{1,5}([.．](?!\d)|[、)）])|[(（]\d{1,5}[)）]|[-*+]\s|[•·●①-⑳])\s*(?=\S)")
_NOT_CHINESE = re.compile(f"[^{HAN}]")
_PLACE = re.compile("[省市县区州]$")


class Likeness(IntEnum):
    """How plainly one cell abbreviates another."""

    NONE = 0
    # One run of its characters, as 北京 is of 北京大学. A city or a category looks the same.
    PIECE = 1
    # Characters from here and there, as 北大 is. Nothing else looks like that.
    SCATTERED = 2


@lru_cache(maxsize=16384)
def likeness(cell: str, term: str) -> Likeness:
    if not cell or max(len(cell), len(term)) > MAX_TERM_LENGTH or not is_termlike(term):
        return Likeness.NONE
    key = folded(term)
    if (cell.isalpha() and len(cell) >= len(term)) or set(key).isdisjoint(folded(cell)) or is_bare_name(cell):
        return Likeness.NONE
    found = Likeness.NONE
    for answer in filter(None, read_answers(cell, term).answers):
        # Share names add Latin marks to the brand: 万科Ａ, *ST海润.
        core = folded(_NOT_CHINESE.sub("", answer))
        is_place = _PLACE.search(core) and not _PLACE.search(key) and key.startswith(core)
        if len(answer) < len(term) and shortens(core, term) and not is_place:
            is_piece = core in _NOT_CHINESE.sub("", key)
            found = max(found, Likeness.PIECE if is_piece else Likeness.SCATTERED)
    return found


def is_bare_name(text: str) -> bool:
    """Say whether the text is a heading such as 全称 or 简称, with no subject before it."""
    return heading(text).names_either and not heading(text).subject


@lru_cache(maxsize=4096)
def is_termlike(text: str) -> bool:
    return bool(has_chinese(text)) and not (
        is_prose(text) or is_number(text) or text.startswith(('["', '{"'))
    )


def is_number(text: str) -> bool:
    """Say whether the text is mostly digits, as codes, dates and amounts are."""
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def is_prose(text: str) -> bool:
    if len(text) < 10 or text.isalnum():
        return False
    if not has_chinese(text):
        return text.count(" ") > 4 and text.endswith((".", "!", "?", ":"))
    return "。" in text or text.endswith(("！", "？", "；", "：", "，")) or (len(text) > 30 and "，" in text)


def is_total(text: str) -> bool:
    return text[:1] in "合总總小汇匯gGtT" and has_word(text, "total")


def kind_of_aside(first_cell: str, is_alone: bool) -> str:
    """Name the kind of a row that holds no term, such as a comment or a footnote. Others give nothing."""
    if first_cell.isalnum() and not first_cell.startswith(("以下", "共", "合计", "总计", "第")):
        return ""
    if has_word(first_cell, "comment") or (is_alone and not first_cell.strip("#")):
        return _("Comment")
    if has_word(first_cell, "remark"):
        return _("Remark")
    return _("Heading") if is_alone and has_word(first_cell, "section") else ""
