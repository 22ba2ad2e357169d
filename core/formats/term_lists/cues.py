"""What a cell's own text shows it to be: an abbreviation of its neighbour, a title, a remark or prose."""

import re
from enum import IntEnum

from core.chinese import HAN, folded, has_chinese
from core.formats.answers import read_answers, shortens
from core.formats.headers import is_answer_name, is_term_name, subject_of
from core.i18n import _
from core.terms import MAX_TERM_LENGTH

_SURE_TITLE = re.compile(
    r"(术语|简称|缩略|缩写|词汇|对照).*(表|清单|汇总|一览|大全)\W*(\(.*\))?$|^(附件|附表|表)\s*[\d一二三四五]*\s*(:|$)"
)
_LIKELY_TITLE = re.compile(
    r"(名单|名录|清单|目录|一览表?|汇总表?|列表|统计表|明细表?|\blist|glossary)\W*(\(.*\))?$|^\d{4}\s*年"
)
_COMMENT = re.compile(r"#+\s|//|#+[^#\d]*$")
_REMARK = re.compile(
    r"[(*]?\s*(注\d?|备注|说明|附注|注意|提示|(数据|资料)?来源|(制表|填表|填报|审核|联系|负责)(人|单位|日期|时间|电话)?"
    r"|(更新|导出|截止)?(日期|时间)|单位|notes?|source|generated( \w+)?|exported( \w+)?)\s*:"
    r"|(共计?|合计|总计)\s*:?\s*\d+|第\s*\d+\s*页|以下空白"
)
_HEADING = re.compile(
    r"[一二三四五六七八九十]{1,3}[、.](?![一二三四五六七八九十两])|第[一二三四五六七八九十\d]+(部分|类|章|批)(\s|:|$)"
)
_TOTAL = re.compile(r"(合\s*计|总\s*计|小\s*计|汇总|(grand )?totals?):?")
_PLACE = re.compile("[省市县区州]$")
_PROPER_NAME = re.compile(
    "(大学|学院|学校|中学|小学|公司|集团|银行|中心|协会|学会|委员会|[省市县区州院部局厅署所厂社馆站])(\\(.*\\))?$"
)
LIST_MARKER = re.compile(r"^(\d{1,5}([.．](?!\d)|[、)）])|[(（]\d{1,5}[)）]|[-*+]\s|[•·●①-⑳])\s*(?=\S)")


class Evidence(IntEnum):
    """How plainly one cell abbreviates another."""

    NONE = 0
    # One run of its characters, as 北京 is of 北京大学. A city or a category looks the same.
    PIECE = 1
    # Characters from here and there, as 北大 is. Nothing else looks like that.
    SCATTERED = 2


def evidence(cell: str, term: str) -> Evidence:
    if not 0 < len(cell) <= MAX_TERM_LENGTH or len(term) > MAX_TERM_LENGTH or not has_chinese(term):
        return Evidence.NONE
    term_key = folded(term)
    if not any(character in term_key for character in folded(cell)) or is_prose(term):
        return Evidence.NONE
    found = Evidence.NONE
    for answer in filter(None, read_answers(cell, term).answers):
        # Share names add Latin marks to the brand: 万科Ａ, *ST海润.
        core = folded(re.sub(f"[^{HAN}]", "", answer))
        is_place = _PLACE.search(core) and not _PLACE.search(term_key) and term_key.startswith(core)
        if len(answer) < len(term) and shortens(core, term) and not is_place and not _is_bare_name(core):
            found = max(found, Evidence.PIECE if core in term_key else Evidence.SCATTERED)
    return found


def _is_bare_name(text: str) -> bool:
    return (is_term_name(text) or is_answer_name(text)) and not subject_of(text)


def is_prose(text: str) -> bool:
    if len(text) < 10:
        return False
    if not has_chinese(text):
        return text.count(" ") > 4 and text.endswith((".", "!", "?", ":"))
    return "。" in text or text.endswith(("！", "？", "；", "：", "，")) or (len(text) > 30 and "，" in text)


def is_title(text: str) -> bool:
    return bool(_SURE_TITLE.search(folded(text[:100]))) or is_prose(text)


def may_be_title(text: str) -> bool:
    return bool(_LIKELY_TITLE.search(folded(text[:100])))


def is_total(text: str) -> bool:
    return len(text) < 13 and text[:1] in "合总總小汇匯gGtT" and bool(_TOTAL.fullmatch(folded(text)))


def is_proper_name(text: str) -> bool:
    return bool(_PROPER_NAME.search(folded(text))) and not is_term_name(text)


def kind_of_aside(first_cell: str, is_alone: bool) -> str:
    """What a row is that holds no term, such as a comment or a footnote; else nothing."""
    if first_cell.isalpha() and not first_cell.startswith("以下"):
        return ""
    text = folded(first_cell[:100])
    if _COMMENT.match(text) and not re.fullmatch(r"#[a-z/]+[!?]?", text) and (is_alone or len(text) > 1):
        return _("Comment")
    if _REMARK.match(text):
        return _("Remark")
    return _("Heading") if is_alone and _HEADING.match(text) else ""
