"""Answers as people write them in one cell."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple

from core.chinese import HAN, folded, has_chinese
from core.errors import UserError
from core.i18n import _
from core.terms import Answer, Answers, checked_text, trim

NULL_TEXT = "NULL"
_NULL_WORD = re.compile(
    r"null|n|none|nil|no (abbreviation|short form)|无|没有"
    r"|(无|没有|不|不能|不可|不用|无需|无须|无法|不需要?)(常用|通用)?(简称|缩写|简写|缩略[语词]?)"
)
# How a remark begins that stands in for an answer, and what shows doubt anywhere in a cell.
_PLACEHOLDER_START = "待暂未不无没尚需请见参同略空缺问再疑存删重已其"
_DOUBT = re.compile(
    r"\?|待[定查补议考填核确商]|确[认定]|核[实对]|存疑|暂[无定缺]|不[详明清知]|未知|可能|也许"
    r"|^(n/a|n\.a\.?|nan|tb[acd]|todo|to do|unknown|pending|ditto|same|x+|true|false|err:\d+)$|^[#=]"
)
_SEPARATORS = "、；;，,|\n"
# Inside Latin answers, such as I/O, a slash is no separator.
_SLASH = re.compile(r"(?<![!-~])[/／]|[/／](?![!-~])|(?<=[A-Z]{2})/(?=[A-Z]{3})")
_BRACKETED = re.compile(r"(.+?)\s*[(（\[【]([^()（）]+)[)）\]】]")
_ALSO = re.compile(r"(或者?|[又也亦]可?[称作叫]|简称|英文(缩写)?)[:：]?")
_ACRONYM = re.compile(r"(?=.*[A-Z])[A-Za-z\d&.+/-]{2,12}").fullmatch
_ONLY_CHINESE = re.compile(f"[{HAN}]+").fullmatch


class AnswerCell(NamedTuple):
    answers: Answers = ()
    # Whether the cell says more than its answers, as 北大（常用） does.
    has_remark: bool = False
    # Whether it holds something that is no answer, such as 待定. It then gives none.
    is_unclear: bool = False


_UNCLEAR = AnswerCell(is_unclear=True)


def _word(text: str) -> str:
    return folded(text).strip("().。")


def is_null_word(text: str) -> bool:
    return len(text) < 20 and bool(_NULL_WORD.fullmatch(_word(text)))


def is_doubtful(text: str) -> bool:
    return bool(_DOUBT.fullmatch(_word(text)))


def _is_subsequence(part: str, whole: str) -> bool:
    remaining = iter(whole)
    return all(character in remaining for character in part)


def shortens(answer: str, term: str) -> bool:
    """Whether the answer picks characters out of the term, in either script and any letter case."""
    if not 0 < len(answer) < len(term):
        return False
    return _is_subsequence(answer, term) or _is_subsequence(folded(answer), folded(term))


def read_answers(cell: str, term: str, unclear_texts: Collection[str] = ()) -> AnswerCell:
    """A file's cell. `unclear_texts` are those that the rest of its column shows to be no answers."""
    cell = trim(cell)
    if not cell:
        return AnswerCell()
    if cell in unclear_texts:
        return _UNCLEAR
    if len(cell) > 1 and _ONLY_CHINESE(cell) and len(cell) < len(term) and _is_subsequence(cell, term):
        return AnswerCell((cell,))
    try:
        if (listed := _json_list(cell)) is not None:
            return AnswerCell(listed)
        found = _read(cell, term)
    except UserError:
        return _UNCLEAR
    return _UNCLEAR if any(each and _is_implausible(each, term) for each in found.answers) else found


def parse_answers(typed: str, term: str) -> Answers:
    """What an annotator types. They have decided, so any answer goes that is no placeholder."""
    typed = trim(typed)
    if (listed := _json_list(typed)) is not None:
        return listed
    found = _read(typed, term) if typed else AnswerCell()
    if found.is_unclear:
        raise UserError(
            _("“{answer}” is unclear. Write NULL for no abbreviation, or leave it empty.").format(
                answer=typed[:20]
            )
        )
    if found.has_remark:
        raise UserError(_("Type the abbreviation alone, and put what is in brackets in a note."))
    return found.answers


def _read(cell: str, term: str) -> AnswerCell:
    if _is_placeholder(cell, term):
        return _UNCLEAR
    pieces, has_remark = [], False
    for listed in _split(cell, term):
        bracketed = None if shortens(listed, term) else _BRACKETED.fullmatch(listed)
        pieces += _split_at_spaces(bracketed[1] if bracketed else listed, term)
        for aside in _split(_ALSO.sub("", bracketed[2], 1), term) if bracketed else ():
            if _DOUBT.search(_word(aside)):
                return _UNCLEAR
            is_answer = _ACRONYM(aside) or (len(aside) > 1 and shortens(aside, term) and aside not in term)
            if is_answer or (bracketed and _ALSO.match(bracketed[2])):
                pieces.append(aside)
            else:
                has_remark = True
    if not pieces or any(_is_placeholder(piece, term) for piece in pieces):
        return _UNCLEAR
    answers = (None if is_null_word(piece) else checked_text(piece) for piece in pieces)
    return AnswerCell(tuple(dict.fromkeys(answers)), has_remark)


def _split(cell: str, term: str) -> list[str]:
    """A separator that the term itself holds, or that stands in brackets, is part of the answer."""
    marks = "".join(mark for mark in _SEPARATORS if mark not in term)
    pieces = re.findall(rf"(?:[(（][^()（）]*[)）]|[^{marks}])+", cell)
    if not {"/", "／"} & set(term):
        pieces = [part for piece in pieces for part in _SLASH.split(piece)]
    return [trim(piece).strip("“”「」") or trim(piece) for piece in pieces if trim(piece)]


def _split_at_spaces(text: str, term: str) -> list[str]:
    """Spaces part answers (世贸组织 WTO), or pad one to a width (白 沙 港), or belong to it (Wi Fi)."""
    pieces = text.split()
    if len(pieces) == 1 or not has_chinese(text) or (" " in term and shortens(text, term)):
        return [text]
    joined = "".join(pieces)
    if all(len(piece) == 1 and piece not in term for piece in pieces) and len(pieces) == 2:
        return pieces  # 沪 申
    is_part = (len(piece) == 1 for piece in pieces)
    if shortens(joined, term) or any(is_part) or (not has_chinese(pieces[0]) and not pieces[0][2:].isupper()):
        return [joined]
    return [trim(piece) for piece in re.split(rf"(?<=[{HAN}])\s+|\s+(?=[{HAN}])", text)]


def _is_placeholder(text: str, term: str) -> bool:
    if is_null_word(text) or (shortens(text, term) and not is_doubtful(text)):
        return False
    word = _word(text)
    if not any(map(str.isalnum, word)) or any(
        found[0] not in folded(term) for found in _DOUBT.finditer(word)
    ):
        return True
    is_whole = not re.search(f"[{_SEPARATORS}/( ]", word)
    return is_whole and word[0] in _PLACEHOLDER_START and not set(word) & set(folded(term))


def _is_implausible(answer: str, term: str) -> bool:
    """A number, a date, a sentence, or the term itself with or without more: such a cell slipped in."""
    if shortens(answer, term):
        return False
    is_longer = len(answer) > len(term) + 2 and bool(has_chinese(answer))
    return (
        not any(map(str.isalpha, answer))
        or "。" in answer
        or is_longer
        or (bool(has_chinese(term)) and _is_subsequence(term, answer))
    )


def _json_list(cell: str) -> tuple[Answer, ...] | None:
    """The one way to write any answer at all."""
    if not cell.startswith("["):
        return None
    try:
        listed = json.loads(cell)
    except (ValueError, RecursionError):
        return None
    if not all(each is None or isinstance(each, str) for each in listed):
        raise UserError(_("Each listed answer must be text or null."))
    return tuple(dict.fromkeys(None if each is None else checked_text(each) for each in listed))


def show_answers(answers: Answers, separator: str = "、", null_text: str = NULL_TEXT) -> str:
    return separator.join(null_text if answer is None else answer for answer in answers)


def format_answers(answers: Answers, term: str, null_text: str = NULL_TEXT) -> str:
    """A cell that reads back as the same answers: plain if it can be, else a JSON list."""
    plain = show_answers(answers, next(mark for mark in _SEPARATORS if mark not in term), null_text)
    return (
        plain if read_answers(plain, term) == AnswerCell(answers) else json.dumps(answers, ensure_ascii=False)
    )
