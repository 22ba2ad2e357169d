"""Definitions that show where the full form begins: the short form comes first, or both are English."""

import re
from collections.abc import Iterator

from core.chinese import HAN, has_chinese
from core.documents.definitions.acronyms import ACRONYM, is_acronym, spelling_start
from core.documents.definitions.cues import BARE, QUOTED, Span, unquoted
from core.tags import is_subsequence

_FULL_AFTER = re.compile(r"[(,] ?(?:其|中文|英文)?(?:全称|全名)(?:叫做|[为是叫: ])*")
_FULL_BEFORE = re.compile(r"的(?:中文|英文)?(?:简称|缩写|略称)(?=[,;。)\n]|$)")
_IS = re.compile(r",?(?:应该|就|即|则|正)?(?:是|(?<![行认作成])为|(?<![关体联])系(?![统列]))对?")
_CLAUSE = re.compile(r"[^,;。!?:()\n]*$")
_BRACKET = re.compile(r"\( *([^()\n\t]{2,100}?) *\)")
_ACRONYM_BEFORE = re.compile(rf"(?<![A-Za-z\d/.&-])({ACRONYM})[”」]? *$").search
_ENGLISH = re.compile(r"[A-Za-z][A-Za-z\d '’&/-]*")
_ENGLISH_BEFORE = re.compile(r"[A-Za-z][A-Za-z\d '’&/-]*$").search
_CHINESE_NAME = re.compile(rf"[A-Z]?[{HAN}][{HAN}、—–-]*[{HAN}]").fullmatch
# Words that make a bracket a remark, a unit or a place, and no name.
_REMARK = re.compile(
    "[的了是等见含或至]|^(?:[不无未已如即注约共按以在由为仅均原指]|可在|一[种个]|扣除|包括|其[中他]|单位|[简全]称|全名|以下)|[万亿千美欧港日]元|"
    "(?:部分|[年月日版省市国吨个倍台套件人次天元])$|^(?:香港|中国|北京|上海|深圳|集团|控股|试行|草案)$"
).search
_LONGEST_SHORT_WORD = 4


def find_spelled_out(key: str) -> Iterator[tuple[Span, Span]]:
    """Yield the full and the short form of each such definition."""
    yield from _with_cue_word(key)
    for bracket in _BRACKET.finditer(key):
        before = key[max(bracket.start() - 100, 0) : bracket.start()]
        if found := _in_bracket(key, bracket, before):
            yield found


def _in_bracket(key: str, bracket: re.Match[str], before: str) -> tuple[Span, Span] | None:
    """Return the full and the short form where a bracket spells one out, or None.

    It reads PCI（经皮冠状动脉介入治疗）, 环评（环境影响评价） and full waveform inversion (FWI).
    """
    inside, origin = bracket[1], bracket.start() - len(before)
    if before.rstrip(" ”」")[-1:].isascii():
        if is_acronym(inside) and (words := _ENGLISH_BEFORE(before.rstrip())):
            start = spelling_start(inside, words[0])
            if start is not None and len(words[0]) - start > len(inside) + 2:
                return (origin + words.start() + start, origin + words.end()), bracket.span(1)
        elif (short := _ACRONYM_BEFORE(before[-24:])) and is_acronym(short[1]):
            offset = bracket.start() - len(before[-24:])
            full = _expansion(key, bracket.span(1), short[1])
            return full and (full, (offset + short.start(1), offset + short.end(1)))
    elif len(inside) > 3 and _CHINESE_NAME(inside) and not _REMARK(inside):
        return _shortened_word(key, bracket, before)
    return None


def _expansion(key: str, inside: Span, acronym: str) -> Span | None:
    """Return the acronym's Chinese name if the bracket has one, and otherwise its English one."""
    parts = [unquoted(key, *each.span()) for each in re.compile("[^,;]+").finditer(key, *inside)][:2]
    english = [
        each
        for each in parts
        if _ENGLISH.fullmatch(key, *each) and spelling_start(acronym, key[slice(*each)]) == 0
    ]
    letters = sum(map(str.isupper, acronym))
    for start, end in parts if english else parts[:1]:
        start += key.startswith("即", start)
        is_long_enough = max(letters, 3) <= end - start <= 4 * letters + 2 and len(parts) == 1
        if _CHINESE_NAME(key, start, end) and (english or is_long_enough) and not _REMARK(key[start:end]):
            return start, end
    return next((each for each in english if each[1] - each[0] > len(acronym) + 2), None)


def _shortened_word(key: str, bracket: re.Match[str], before: str) -> tuple[Span, Span] | None:
    """Return the word before a bracket, if it is drawn from several places in the bracketed name."""
    full, end = bracket[1], bracket.start() - before.endswith(("”", "」"))
    for start in range(max(end - min(_LONGEST_SHORT_WORD, len(full) - 2), 0), end - 1):
        short = key[start:end]
        if is_subsequence(short, full):
            is_drawn = short not in full and short[0] in full[: len(full) // 2] and "、" not in full
            # 特殊方程（特殊连续性方程） only adds a word.
            is_drawn &= not (len(short) == 4 and full.startswith(short[:2]) and full.endswith(short[2:]))
            return (bracket.span(1), (start, end)) if is_drawn and _starts_word(key, start, end) else None
    return None


def _starts_word(key: str, start: int, end: int) -> bool:
    import rjieba

    left = max(start - 8, 0)
    return any(left + at == start for _word, at, _end in rjieba.tokenize(key[left:end]))


def _with_cue_word(key: str) -> Iterator[tuple[Span, Span]]:
    """Yield the full and the short form in 北大（全称北京大学） and 北大是北京大学的简称."""
    for found in _FULL_AFTER.finditer(key):
        if bare := BARE.match(key, found.end()):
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
    if marked := re.search(f"(?:{QUOTED}|[A-Za-z][A-Za-z\\d&.-]+)$", clause):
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
