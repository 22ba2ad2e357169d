"""Reading a language model's reply: lines, lists, tables or JSON, with anything around them.

An answer belongs to the full form that stands beside it, never to a position. The reply is only ever text.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from core.chinese import folded, has_chinese
from core.errors import UserError
from core.formats.answers import is_null_word, read_answers, shortens
from core.i18n import _
from core.terms import MAX_TERM_LENGTH, Answer, trim

MAX_REPLY_LENGTH = 5_000_000
_LONGEST_LINE = 1000

_MARKUP = re.compile(r"\*\*|(?<!`)`(?!`)|\r")
_PADDING = re.compile(r"[^\S\t\n]{2,}")
_TERM_HEADING = re.compile(r"全[称稱名]|术语|術語|原[词詞文]|full|term|long", re.IGNORECASE)
_ANSWER_HEADING = re.compile(r"[简簡缩縮][称稱写寫略]|答案|abbr|short|answer", re.IGNORECASE)
_ANSWER_LABEL = r"(?:[简簡][称稱]|[缩縮](?:[写寫]|略[语語])|abbreviation|short form)"
_ARROW = r"[→⇒➔➜➡⟶]\ufe0f?|[-=—]+>"
# What may stand before a term: bullets, a number, a label and a quotation mark.
_OPENING = re.compile(
    r"[\s>#|•·*+-]*(?:(?:[(（\[]?\d+\s*[.、．)）\]:：|\t,，]|\d+\s|[①-⑳])\s*)?"
    r"(?:(?:全[称稱]|full form|term)\s*[:：]\s*)?[\"'“「『【\[]?",
    re.IGNORECASE,
)
_STRONG = rf"{_ARROW}|[\t|｜:：=]|\s[-–—]+\s|—+"
_HAS_STRONG = re.compile(_STRONG).search
_CLOSING = r"[\"'”」』】\]]?"
# What parts a term from its answer. A comma, dash, space or bracket does only if nothing plainer follows.
_AFTER_STRONG = re.compile(
    rf"{_CLOSING}(?:(?:\s*(?:{_STRONG}))?[\s,，;；(（的*-]*{_ANSWER_LABEL}[是为為]?\s*[:：]?|\s*?(?:{_STRONG}))",
    re.IGNORECASE,
)
_AFTER_WEAK = re.compile(rf"{_CLOSING}(?:\s*[,，–-]|\s+|(?=[(（][^()（）]+[)）]$))")
_ANSWER_ON_NEXT_LINE = re.compile(rf"\n[ \t*-]{{0,12}}(?={_ANSWER_LABEL} ?[:：])", re.IGNORECASE)
_REMARK = re.compile(r"\s*[(（]([^()（）]*)[)）]?$")
_QUOTES = "\"'“”‘’「」『』【】[]"
_BETWEEN_ROWS = " \t，,;；。、"
# A quotation mark that a word follows closes no string, so one stray mark does not invert all the rest.
_JSON_TOKEN = re.compile(r'(?<!\\)"(?:[^"\\\n]|\\.){0,1000}+"(?![\w\\])(?:\s*+:\s*)?|\bnull\b|[][{}]')


class ParsedReply(NamedTuple):
    # By the term, as the caller spelled it.
    answers: dict[str, Answer]
    # Full forms that it answered, and that are none of the terms.
    invented: list[str]
    # Whether it breaks off in mid-answer. That last answer is left out.
    is_cut_off: bool


class _Row(NamedTuple):
    full_form: str
    answer: str


class _Bracket(NamedTuple):
    """A JSON object or array, as far as it has been read."""

    is_object: bool
    # The key that it stands under.
    under: str
    # Each string or null inside it, with its key.
    items: list[tuple[str, str]]
    keys: set[str]


def _key(text: str) -> str:
    return "".join(folded(text).split())


def read_reply(text: str, terms: Iterable[str], is_cut_off: bool = False) -> ParsedReply:
    """Find the answers for these terms. Set `is_cut_off` if the text is known to end too early."""
    if len(text) > MAX_REPLY_LENGTH:
        raise UserError(_("The reply has over {limit:,} characters.").format(limit=MAX_REPLY_LENGTH))
    known = {_key(term): term for term in terms}
    # Reasoning may lack its opening tag or, if it was cut off, its closing one.
    text, thinking, _rest = re.split(r"</think(?:ing)?>", text)[-1].partition("<think")
    json_rows, is_open = _json_rows(text, known)
    plain = _PADDING.sub(" ", _MARKUP.sub("", text))
    joined = _ANSWER_ON_NEXT_LINE.sub("\t", plain).split("\n")
    lines = [part for line in joined for part in _parted(line, known)]
    is_cut_off = is_cut_off or bool(thinking) or is_open or _breaks_off(lines, known)
    runs = [*_runs(lines[:-1] if is_cut_off else lines, known), json_rows]
    answers: dict[str, Answer] = {}
    invented: dict[str, None] = {}
    # Drafts and closing remarks may answer a term too. The longest run of answers wins, and then the last.
    matched = [[(known.get(_key(row.full_form)), row) for row in run] for run in runs]
    for found in sorted(matched, key=lambda run: sum(bool(term) for term, _row in run)):
        if len(found) > 1 or any(term for term, _row in found):
            for term, row in found:
                if term:
                    answers.update((term, answer) for answer in _answers(row.answer, term))
                elif _looks_answered(row):
                    invented[row.full_form] = None
    return ParsedReply(answers, list(invented), is_cut_off)


def _parted(line: str, known: dict[str, str]) -> Iterator[str]:
    """Split a line before each later term that an arrow follows. Chat pages may run lines together."""
    start = 0
    for before, arrow in pairwise(re.finditer(_ARROW, line)):
        reach = max(before.end(), arrow.start() - MAX_TERM_LENGTH - 1)
        places = (
            at for at in range(reach, arrow.start()) if at == before.end() or line[at - 1] in _BETWEEN_ROWS
        )
        if at := next((at for at in places if _key(line[at : arrow.start()]) in known), 0):
            yield line[start:at]
            start = at
    yield line[start:]


def _breaks_off(lines: list[str], known: dict[str, str]) -> bool:
    """Say whether the text ends inside a code block or a table's row, or before an answer."""
    last = trim(lines[-1])
    if not last:
        return False
    in_code = sum(line.lstrip().startswith("```") for line in lines) % 2 == 1 and not last.endswith("```")
    in_row = last[0] == "|" != last[-1] and len(lines) > 1 and trim(lines[-2]).endswith("|")
    row = _line_row(last, known)
    return in_code or in_row or bool(row and not trim(row.answer) and _key(row.full_form) in known)


def _runs(lines: list[str], known: dict[str, str]) -> Iterator[list[_Row]]:
    """Yield each stretch of rows that no other text interrupts."""
    run: list[_Row] = []
    columns = None
    for line in (trim(line) for line in lines if len(line) < _LONGEST_LINE):
        if not line.strip("|-:+ \t"):
            continue
        cells = [trim(cell) for cell in re.split(r"(?<!\\)[|｜]|\t", line.strip("|"))]
        if headed := _columns(cells, known):
            columns, row = headed, None
        elif columns and len(cells) > max(columns):
            row = _Row(*(cells[place].replace("\\|", "|") for place in columns))
        else:
            row = _line_row(line, known)
        if row and trim(row.answer):
            run.append(row)
        elif not row:
            yield run
            run, columns = [], headed
    yield run


def _columns(cells: list[str], known: dict[str, str]) -> tuple[int, int] | None:
    """Return the places of the full form and the answer, if the cells are a table's headings."""
    answer = next((at for at, cell in enumerate(cells) if _ANSWER_HEADING.search(cell)), None)
    term = next((at for at, cell in enumerate(cells) if at != answer and _TERM_HEADING.search(cell)), None)
    if term is None or answer is None or _key(cells[term]) in known or re.search("[:：]", "".join(cells)):
        return None
    return term, answer


def _line_row(line: str, known: dict[str, str]) -> _Row | None:
    """Split a line after the longest term that begins it, or else at its first plain separator."""
    opening = _OPENING.match(line)
    start = opening.end() if opening else 0
    # A term may itself begin like a number or a quotation, and hold any separator.
    last_start = min(start, 20)
    ends = range(min(len(line) - 1, last_start + MAX_TERM_LENGTH + 8), 0, -1)
    separators = [(end, after) for end in ends if (after := _separator(line, end))]
    for at in range(last_start + 1):
        if _key(line[at:]) in known:
            return _Row(line[at:], "")
        for end, after in separators:
            if end > at and _key(line[at:end]) in known:
                return _Row(line[at:end], line[after:])
    if parted := _HAS_STRONG(line, start):
        return _Row(trim(line[start : parted.start()]).strip(_QUOTES), line[parted.end() :])
    return None


def _separator(line: str, at: int) -> int:
    """Return where the answer starts if a term ends at this place, or else 0."""
    if found := _AFTER_STRONG.match(line, at):
        return found.end()
    found = _AFTER_WEAK.match(line, at)
    return found.end() if found and not _HAS_STRONG(line, at) else 0


def _json_rows(text: str, known: dict[str, str]) -> tuple[list[_Row], bool]:
    """Return the rows of any JSON in the text, even if it is cut off, and say whether it is."""
    rows: list[_Row] = []
    stack: list[_Bracket] = []
    last_key, value_at = "", -1
    for found in _JSON_TOKEN.finditer(text):
        # A key holds only for what follows it at once, since its own value may be unreadable.
        token, key = found[0].rstrip(), last_key if found.start() == value_at else ""
        if token in "[{":
            stack.append(_Bracket(token == "{", key, [], set()))
        elif token in "]}" and stack:
            rows += _rows_inside(stack.pop(), known)
        elif token not in "]}" and stack:
            value, bracket = token, stack[-1]
            with suppress(ValueError):
                value = json.loads(token.rstrip(": \t\n\r")) or ""
            if token.endswith(":"):
                # A key that comes again begins the next record, whose bracket is missing.
                if value in bracket.keys:
                    rows += _rows_inside(bracket, known)
                    stack[-1] = bracket._replace(items=[], keys=set())
                stack[-1].keys.add(value)
                last_key, value_at = value, found.end()
            # In an object, a string with no key is a piece of something broken.
            elif key or not bracket.is_object:
                bracket.items.append((key, "NULL" if token == "null" else value))
    unclosed = [row for each in stack for row in _rows_inside(each, known)]
    return rows + unclosed, bool(stack and (rows or unclosed))


def _rows_inside(bracket: _Bracket, known: dict[str, str]) -> list[_Row]:
    """Read one object or array: {term: answer, ...}, a record, a pair, or what stands under a term."""
    under, items = bracket.under, bracket.items
    if any(_key(key) in known for key, _value in items):
        return [_Row(*each) for each in items]
    answers = [value for key, value in items if _ANSWER_HEADING.search(key)]
    others = [value for key, value in items if not _ANSWER_HEADING.search(key)]
    if _key(under) in known:
        return [_Row(under, answer) for answer in (answers or others)[:1]]
    # A longer array is a list of terms, and its second item is no answer to its first.
    if len(items) > 2 and not items[0][0]:
        return []
    named = [value for key, value in items if _TERM_HEADING.search(key) and value in others]
    term = next(iter([*(value for value in others if _key(value) in known), *named]), None)
    answers = answers or (others[others.index(term) + 1 :] if term else [])
    return [_Row(term, answers[0])] if term and answers else []


def _answers(cell: str, term: str) -> tuple[Answer, ...]:
    """Return the first answer in a cell, without its remarks, or none if the cell holds no abbreviation."""
    cell = re.sub(rf"^\s*(?:{_ARROW})|^[\s|]+", "", cell)
    ends = "".join(mark for mark in "|｜\t，,;；。、#" if mark not in term)
    cell = trim(re.split(rf"[{ends}]|{_ARROW}|\s[-–—/]+\s|——", cell)[0])
    cell = cell.strip("".join(mark for mark in _QUOTES + "." if mark not in term))
    if (remark := _REMARK.search(cell)) and not shortens(cell, term):
        if not remark.start():
            cell = remark[1]
        elif not (remark[1].isupper() and remark[1].isascii()) or is_null_word(cell[: remark.start()]):
            cell = cell[: remark.start()].strip(_QUOTES)
    if not cell.count("(") + cell.count("（"):
        cell = cell.rstrip(")）")
    if _key(cell) == _key(term):
        return (None,)
    answers = read_answers(cell, term).answers[:1] if len(cell) <= MAX_TERM_LENGTH else ()
    return tuple(each for each in answers if not each or _is_short(each, term))


def _is_short(answer: str, term: str) -> bool:
    """Say whether an answer could abbreviate the term. An acronym may be the longer: 加护房, ICU."""
    if shortens(answer, term):
        return True
    if re.search(r"[<>:：{}]", answer):
        return False
    return len(answer) < len(term) if has_chinese(answer) else len(answer) <= 12 and answer.count(" ") < 2


def _looks_answered(row: _Row) -> bool:
    """Tell a term that the model made up or misspelled from a line of chatter, such as 注意：仅供参考."""
    if not 1 < len(row.full_form) <= MAX_TERM_LENGTH or _TERM_HEADING.fullmatch(row.full_form):
        return False
    return bool(has_chinese(row.full_form) and _answers(row.answer, row.full_form))
