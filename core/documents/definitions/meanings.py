"""The name in the cell that says what a table's short forms mean, among the remarks around it."""

import re
from collections.abc import Iterator

from core.chinese import HAN, has_chinese
from core.documents.definitions.acronyms import is_acronym, spelling_start
from core.documents.definitions.cues import (
    LAST_BRACKET,
    PART_OF_NAME,
    Span,
    divided,
    hide_enclosed,
    unquoted,
)
from core.tags import is_subsequence
from core.terms import MAX_TERM_LENGTH

_ORGANISATION = re.compile(
    r"(?:公司|集团|企业|中心|[银分支]行|大学|基金|政府|[厂院所局部会社署厅委办处校站台店]|"
    r"(?i:limited|ltd|inc|llc|l\.?p|corp|corporation|company|co|gmbh|s\.a|b\.v|ag|plc)\.?)(?:\([^()]*\))?$"
).search
_RELATION = (
    "(?:全资|控股|参股|[一二三]级|下属|间接|直接|合营|联营)*(?:[子孙]公司|股东|前身|实际控制人|关联方)"
)
_LEAD_IN = re.compile(
    rf"(?:[是系]?指(?![标数导纹南挥])|[即系](?![统列])|原名?(?=[国中]|.*公司)|现更?名为?|"
    rf"(?:本?公司|发行人|.{{2,8}}[之的])之?的?{_RELATION}|中文(?:全称|名称?|译名)?[为是:]|意为|译为|\s)*"
)
# The comma in "Co., Ltd." ends nothing. An English name ends where the Chinese one begins, and the reverse.
_CLAUSE_END = re.compile(
    r"[;。\t]|(?<=公司) +(?=[系为原现])|,(?! ?(?i:ltd|inc|llc|l\.?p|limited)\b)(?!(?<=\d,)\d)|"
    rf"(?<=[a-z]{{3}}) *(?=[{HAN}]{{3}})|(?<=[a-z]\.) ?(?=[{HAN}])|(?<=[{HAN}]) +(?=[A-Za-z]+ [A-Za-z])"
)
_TRAILER = re.compile(r"(?:的?(?:英文)?(?:缩写|简称|简写)|\s)+$")
_DESCRIPTION = re.compile(
    r"[的之是](?![江])|及其|^(?:以|由|利?用|将|对|在|通过|根据|按|一[种类个]|包[括含]|又|也|分为|主要|具有|经过|采用|使|为|从|把)|"
    r"[和及与或、].*(?:公司|等)$|(?:公司|企业)[和及与或、]|等$|\d[年%]"
).search
# A registered name may hold words that otherwise mark a description: 和而泰, 居然之家, 以岭.
_ONE_COMPANY = re.compile("(?:(?!公司|的|及其).)+(?:有限|责任)公司").fullmatch
_CLAUSES_TRIED = 4


def full_form_in(key: str, meaning: Span, shorts: list[str]) -> tuple[Span, bool]:
    """Return the name in a meaning and False or, if it only explains, its opening words and True."""
    start, end = meaning if key[meaning[0]] == "《" else unquoted(key, *meaning)
    end = min(end, start + 4 * MAX_TERM_LENGTH)
    clauses = [each for each in _clauses(key, start, end) if 1 < each[1] - each[0] <= MAX_TERM_LENGTH]
    likeness = [_likeness(key, clauses[: at + 1], shorts) for at in range(len(clauses[:_CLAUSES_TRIED]))]
    if clauses and max(likeness) > 0:
        return clauses[likeness.index(max(likeness))], False
    return clauses[0] if clauses else unquoted(key, start, min(end, start + MAX_TERM_LENGTH)), True


def _clauses(key: str, start: int, end: int) -> Iterator[Span]:
    """Yield the parts of a meaning that could be a name, without the words and remarks around them."""
    for left, right in divided(hide_enclosed(key[start:end]), _CLAUSE_END, start):
        if lead_in := _LEAD_IN.match(key, left, right):
            left = lead_in.end()
        right = left + len(_TRAILER.sub("", key[left:right]))
        while (remark := LAST_BRACKET.search(key[left:right])) and not PART_OF_NAME.fullmatch(remark[0]):
            name = key[left : left + remark.start()].rstrip()
            # After an English name, the bracket may hold the Chinese one.
            if not has_chinese(name):
                yield left + remark.start() + 1, right - 1
            right = left + len(name)
        yield unquoted(key, left, right)


def _likeness(key: str, clauses: list[Span], shorts: list[str]) -> float:
    """Return how much the last of the clauses looks like the full form. Above 0, it can be."""
    *earlier, (start, end) = clauses
    text = key[start:end]
    is_title = key[start - 1 : start] + key[end : end + 1] == "《》"
    describes = _DESCRIPTION(hide_enclosed(text)) or re.search(f"{_RELATION}$", text)
    if text in shorts or (describes and not is_title and not _ONE_COMPANY(text)):
        return 0
    shares = (sum(each in text for each in short) / len(short) for short in shorts if has_chinese(short))
    held = max(shares, default=0)
    acronyms = list(filter(is_acronym, shorts))
    if is_title or _ORGANISATION(text):
        return 2 + held - len(earlier) / 2
    if not has_chinese(text):
        return 0.5 * any(spelling_start(short, text) == 0 for short in acronyms)
    if any(is_subsequence(short, text) for short in shorts) or (held >= 0.75 and len(text) <= 16):
        return 2 * (len(text) <= 24 and not earlier)
    is_first_in_chinese = not any(has_chinese(key[slice(*each)]) for each in earlier)
    return 1.5 * (bool(acronyms) and len(text) <= 18 and is_first_in_chinese)
