"""Answers as people write them in one cell."""

import json
import re
import unicodedata

from core.errors import UserError
from core.i18n import _
from core.tags import tags_of
from core.terms import Answer, Answers, checked_text, trim

NULL_TEXT = "NULL"
_NULL_WORDS = {
    "null",
    "n",
    "none",
    "nil",
    "无",
    "無",
    "没有",
    "沒有",
    "无简称",
    "無簡稱",
    "无缩略语",
    "無縮略語",
}
_UNCLEAR_WORDS = {"n/a", "#n/a", "nan", "待定", "待查", "未知", "不详", "不詳"}
_SEPARATORS = "、；;，,|\n"
HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Slashes and spaces also occur inside answers (I/O), so they only separate Chinese ones.
_BETWEEN_HAN = re.compile(f"(?<=[{HAN}])[/／ \u3000]+(?=[{HAN}])")


def _word(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip("().。")


def is_null_word(text: str) -> bool:
    return _word(text) in _NULL_WORDS


def parse_answers(cell: str, term: str) -> Answers:
    """An empty cell gives no answers. A separator that the term itself holds is part of the answer."""
    cell = trim(cell)
    if not cell:
        return ()
    if (listed := _json_list(cell)) is not None:
        return tuple(dict.fromkeys(None if each is None else checked_text(each) for each in listed))
    if _word(cell) in _UNCLEAR_WORDS or not any(map(str.isalnum, cell)):
        raise UserError(
            _("“{answer}” is unclear. Write NULL for no abbreviation, or leave it empty.").format(
                answer=cell[:20]
            )
        )
    cell = _BETWEEN_HAN.sub(lambda gap: gap[0] if gap[0] in term else "\n", cell)
    for separator in _SEPARATORS:
        if separator not in term:
            cell = cell.replace(separator, "\n")
    pieces = filter(None, map(trim, cell.split("\n")))
    return tuple(dict.fromkeys(None if is_null_word(piece) else checked_text(piece) for piece in pieces))


def _json_list(cell: str) -> list[Answer] | None:
    if not cell.startswith("["):
        return None
    try:
        listed = json.loads(cell)
    except (ValueError, RecursionError):
        return None
    if not all(each is None or isinstance(each, str) for each in listed):
        raise UserError(_("Each listed answer must be text or null."))
    return listed


def show_answers(answers: Answers, separator: str = "、") -> str:
    return separator.join(NULL_TEXT if answer is None else answer for answer in answers)


def format_answers(answers: Answers, term: str) -> str:
    """A cell that parses back to the same answers: plain if it can be, else a JSON list."""
    plain = show_answers(answers, next(mark for mark in _SEPARATORS if mark not in term))
    try:
        if parse_answers(plain, term) == answers:
            return plain
    except UserError:
        pass
    return json.dumps(answers, ensure_ascii=False)


def abbreviates(cell: str, term: str) -> bool:
    """Whether a cell plainly holds an answer for the term, which shows where a file's columns are."""
    term, cell = trim(term), trim(cell)
    if not term or term.isdigit() or cell.isdigit():
        return False
    try:
        return any(tags_of(term, answer) for answer in parse_answers(cell, term))
    except UserError:
        return False
