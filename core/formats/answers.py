"""Answers as people write them in one cell."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple

from core.chinese import HAN, folded, has_chinese
from core.errors import UserError
from core.formats.vocabulary import has_word, is_word, pattern
from core.i18n import _
from core.tags import is_subsequence
from core.terms import Answer, Answers, checked_text, trim

NULL_TEXT = "NULL"
_SEPARATORS = "、；;，,|\n"
# Inside Latin answers, such as I/O, a slash is no separator. In 维D/VD and in WTO/GATT it is one.
_SLASH = re.compile(
    rf"(?<![!-~])[/／]|[/／](?![!-~])|(?<=[A-Z]{{2}})/(?=[A-Z]{{3}})"
    rf"|(?:(?<=[{HAN}]\w)|(?<=[{HAN}]\w\d)|(?<=[{HAN}]\w\d\d))[/／]"
)
_BRACKETED = re.compile(r"(.+?)\s*[(（\[【]([^()（）]+)[)）\]】]")
_ACRONYM = re.compile(r"(?=.*[A-Z])[A-Za-z\d&.+/-]{2,12}").fullmatch
_IS_ONE_WORD = re.compile(rf"[A-Z\d]*[{HAN}][{HAN}A-Z\d]*").fullmatch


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
    return len(text) < 20 and bool(pattern("null").fullmatch(_word(text)))


def is_doubtful(text: str) -> bool:
    return bool(pattern("doubt").fullmatch(_word(text)))


def shortens(answer: str, term: str) -> bool:
    """Say whether the answer picks characters out of the term, in either script and any letter case."""
    if not 0 < len(answer) < len(term):
        return False
    return is_subsequence(answer, term) or is_subsequence(folded(answer), folded(term))


def read_answers(cell: str, term: str, unclear_texts: Collection[str] = ()) -> AnswerCell:
    """Read the answers in a file's cell. `unclear_texts` are those that its column shows to be no answers."""
    cell = trim(cell)
    if not cell:
        return AnswerCell()
    if cell in unclear_texts:
        return _UNCLEAR
    if 1 < len(cell) < len(term) and _IS_ONE_WORD(cell) and is_subsequence(cell, term):
        return AnswerCell((cell,))
    try:
        if (listed := _json_list(cell)) is not None:
            return AnswerCell(listed)
        found = _read(cell, term)
    except UserError:
        return _UNCLEAR
    return _UNCLEAR if any(each and _is_implausible(each, term) for each in found.answers) else found


def parse_answers(typed: str, term: str) -> Answers:
    """Read the answers that an annotator typed. Anything but a placeholder is accepted."""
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
        found = None if shortens(listed, term) else _BRACKETED.fullmatch(listed)
        answer, aside = found.groups() if found else (listed, "")
        also = pattern("also").match(folded(aside))
        others = _split(aside[also.end() if also else 0 :], term)
        if has_word(aside, "doubt"):
            return _UNCLEAR
        if also or all(_stands_alone(each, term) for each in others):
            pieces += [*_split_at_spaces(answer, term), *others]
        elif (has_word(aside, "usage") and not shortens(aside, term)) or (
            answer.isascii() and has_chinese(aside)
        ):
            pieces += _split_at_spaces(answer, term)
            has_remark = True
        else:
            pieces.append(listed)  # The brackets belong to the answer: 刚果（布）.
    if not pieces or any(_is_placeholder(piece, term) for piece in pieces):
        return _UNCLEAR
    answers = (None if is_null_word(piece) else checked_text(piece) for piece in pieces)
    return AnswerCell(tuple(dict.fromkeys(answers)), has_remark)


def _could_be_answer(part: str, term: str) -> bool:
    """Say whether a part of a cell is more than a number or a mark, unlike the C of 混合A、C."""
    is_mark = not any(map(str.isalpha, part)) or is_word(part, "qualifier")
    return not is_mark or is_null_word(part) or (len(part) > 1 and shortens(part, term))


def _stands_alone(part: str, term: str) -> bool:
    """Say whether a part is an answer of its own: an acronym, or characters from all over the term."""
    if folded(part) in folded(term) or not _could_be_answer(part, term):
        return False
    return bool(_ACRONYM(part)) or (len(part) > 1 and shortens(part, term))


def _split(cell: str, term: str) -> list[str]:
    """Return the answers that a cell lists.

    A separator in brackets, or one that the term holds, parts nothing.
    """
    marks = "".join(mark for mark in _SEPARATORS if mark not in term)
    pieces = []
    for listed in re.findall(rf"(?:[(（][^()（）]*[)）]|[^{marks}])+", cell):
        parts = [listed] if {"/", "／"} & set(term) else list(filter(trim, _SLASH.split(listed)))
        pieces += parts if all(_could_be_answer(trim(part), term) for part in parts) else [listed]
    pieces = [trim(piece).strip("“”「」") or trim(piece) for piece in pieces if trim(piece)]
    return pieces if len(pieces) < 2 or all(_could_be_answer(each, term) for each in pieces) else [cell]


def _split_at_spaces(text: str, term: str) -> list[str]:
    """Return the answers in a text that may hold spaces.

    Spaces part answers (世贸组织 WTO), or pad one to a width (白 沙 港), or belong to it (Wi Fi).
    """
    pieces = text.split()
    if len(pieces) == 1 or not has_chinese(text) or (" " in term and shortens(text, term)):
        return [text]
    if all(len(piece) == 1 and piece not in term for piece in pieces) and len(pieces) == 2:
        return pieces  # 沪 申
    joined = "".join(pieces)
    if shortens(joined, term) or any(len(piece) == 1 for piece in pieces):
        return [joined]
    parts = re.split(rf"(?<=[{HAN}])\s+|\s+(?=[{HAN}])", text)
    are_answers = all(_stands_alone(part, term) or has_chinese(part) for part in parts)
    return parts if are_answers else [text if " " in term else joined]


def _is_placeholder(text: str, term: str) -> bool:
    if is_null_word(text) or (shortens(text, term) and not is_doubtful(text)):
        return False
    word = _word(text)
    if not any(map(str.isalnum, word)) or any(
        found[0] not in folded(term) for found in pattern("doubt").finditer(word)
    ):
        return True
    is_whole = not re.search(f"[{_SEPARATORS}/( ]", word)
    return is_whole and has_word(word, "placeholder") and not set(word) & set(folded(term))


def _is_implausible(answer: str, term: str) -> bool:
    """Say whether a cell is a number, a date, a sentence or the term itself, and so no answer."""
    if shortens(answer, term):
        return False
    is_longer = len(answer) > len(term) + 2 and bool(has_chinese(answer))
    return (
        not any(map(str.isalpha, answer))
        or "。" in answer
        or is_longer
        or (bool(has_chinese(term)) and is_subsequence(term, answer))
    )


def _json_list(cell: str) -> tuple[Answer, ...] | None:
    """Read a cell that is a JSON list, the form in which any answer at all can be written."""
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
    """Return a cell that reads back as the same answers: plain if it can be, else a JSON list."""
    if not answers:
        return ""
    plain = show_answers(answers, next(mark for mark in _SEPARATORS if mark not in term), null_text)
    return (
        plain if read_answers(plain, term) == AnswerCell(answers) else json.dumps(answers, ensure_ascii=False)
    )
