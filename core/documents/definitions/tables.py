"""Tables of definitions: the rows of a 释义 section, and lists of 缩略语 with or without a header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.chinese import HAN, has_chinese
from core.documents.definitions.acronyms import is_acronym
from core.documents.definitions.cues import MAX_SHORT_LENGTH, Span, divided, hide_enclosed, unquoted
from core.documents.definitions.meanings import full_form_in

# 指 stands alone between cells, spaces or lines, or opens the second cell, or follows a colon or a quotation.
_MEANS = re.compile(
    r"指(?:(?<=\s指)|(?<=\s[是系]指))(?:[:\s]+|(?:(?<=\t指)|(?<=\t[是系]指))(?![标数导定引南挥令纹示出派向控针]))"
    r"|指(?:(?<=[:”]指)|(?<=[:”][是系]指))(?![标数导定引南挥令纹示出派向控针]):? *"
)
_RUN_TOGETHER = re.compile(
    r"(?m)^([^\n\t指。,;:]{1,60})(?<![是系])指(?![标数导定引南挥令纹示出派向控针责明])([^\n\t]{2,})"
)
_LEAST_RUN = 3
_NUMBERING = re.compile(r"\s*(?:(?:\d{1,3}(?:\.\d+)*[\t、. ]|\(\w{1,3}\))\s*)?(?:.{0,8}所称的?)?")
_SHORT_HEADER = re.compile(
    r"(?:英文|中文|公司|单位|机构|企业)?(?:简称|缩写词?|缩略[语词]|略语|释义项)|(?i:abbreviations?)"
).fullmatch
_FULL_HEADERS = [
    re.compile(each).fullmatch
    for each in (
        "中文(?:全称|全名|名称?|含义|释义|解释|译名|对照)?",
        "(?:公司|单位|机构|企业)?(?:全称|全名)|释义(?:内容)?|含义",
        "(?:子?公司|单位|机构|企业)?名称|解释|说明",
        "英文(?:全称|全名|名称?)?",
    )
]
_HEADER_WORD = re.compile("简称|缩写|略[语词]|释义项")
_LIST_TITLE = re.compile(
    r"[\d.、 一二三四五六七八九十附录]*(?:主要|常用|中?英文|符号[和与及、]|术语[和与及、])*"
    r"(?:缩略[语词]|缩写词?)(?:对照|说明)?(?:表|列表|索引)?:?"
).fullmatch
_LIST_ROW = re.compile(r"\s*([A-Za-z\d][\w&/.-]{1,14}?)(?:\s*[:—]+\s*|\s+)(\S.*)")
_BEFORE_VERB = re.compile(r"[:\s]*[是系]?$")
_CELL = re.compile(r"[^\t\n]*")
_LINE = re.compile(r"(?m)^.*\S.*")
_FURTHER_NAMES = re.compile(r"\n(\S+)(?: (?!指)|\n)")
_TAB, _WIDE_SPACE = re.compile("\t"), re.compile(" {2,}")
_SPACE_BY_CHINESE = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")
_BETWEEN_NAMES = re.compile(
    rf"[、\n]|,(?! ?(?i:ltd|inc|llc|l\.?p)\b)|或者?|/(?=\s*[_{HAN}])|(?<=[_{HAN}])\s*/"
)
_LONGEST_NAMES = 200
_LONGEST_HEADER = 80

# The cell of short forms, and the cell of their meaning.
_Row = tuple[Span, Span]


class TableEntry(NamedTuple):
    full: Span
    short: Span
    # The row explains the term, or lists what it covers, and gives no full form.
    is_explanation: bool


def find_entries(key: str) -> Iterator[TableEntry]:
    for names, meaning in sorted(
        {*_rows_with_verb(key), *_rows_run_together(key), *_rows_under_headers(key)}
    ):
        shorts = _names(key, *names)
        if shorts and key[slice(*meaning)].strip():
            full, is_explanation = full_form_in(key, meaning, [key[slice(*each)] for each in shorts])
            yield from (TableEntry(full, short, is_explanation) for short in shorts)


def _rows_with_verb(key: str) -> Iterator[_Row]:
    """Yield rows such as 上交所 指 上海证券交易所."""
    meaning = (0, 0)
    for verb in _MEANS.finditer(key):
        floor = max(verb.start() - _LONGEST_NAMES, meaning[1])
        before = _BEFORE_VERB.sub("", key[floor : verb.start()], count=1)
        *lines, names = before.split("\n")
        if not names or (floor and not lines):
            continue
        # Text that was copied from a PDF has a line for each line of the cell.
        while "\t" not in names and lines and lines[-1].rstrip().endswith("、"):
            names = f"{lines.pop()}\n{names}"
        names, end = names.rpartition("\t")[2], floor + len(before)
        meaning = next(_CELL.finditer(key, verb.end())).span()
        if not _SHORT_HEADER(names.strip()):
            yield (end - len(names), end), meaning
            if names.endswith("、") and (further := _FURTHER_NAMES.match(key, meaning[1])):
                yield further.span(1), meaning


def _rows_run_together(key: str) -> Iterator[_Row]:
    """Find rows whose cells were stored with no gap, as in 上交所指上海证券交易所.

    One such line may be prose.
    """
    run: list[re.Match[str]] = []
    for row in (*_RUN_TOGETHER.finditer(key), None):
        if run and (row is None or row.start() > run[-1].end() + 1):
            if len(run) >= _LEAST_RUN:
                yield from ((each.span(1), each.span(2)) for each in run if not _MEANS.search(each[0]))
            run = []
        run += [row] if row else []


def _rows_under_headers(key: str) -> Iterator[_Row]:
    done = 0
    for word in _HEADER_WORD.finditer(key):
        if word.start() >= done:
            header = next(_LINE.finditer(key, key.rfind("\n", 0, word.start()) + 1))
            done = header.end()
            if len(header[0]) <= _LONGEST_HEADER:
                is_title = _LIST_TITLE(header[0].strip())
                for row in _listed_acronyms(key, done) if is_title else _table_rows(key, header):
                    done = max(row[0][1], row[1][1])
                    yield row


def _cells(key: str, line: re.Match[str]) -> list[Span]:
    """Return a line's cells, which tabs divide, or else spaces."""
    gap = _TAB if "\t" in line[0] else _WIDE_SPACE if "  " in line[0].strip() else _SPACE_BY_CHINESE
    return [unquoted(key, *each) for each in divided(line[0], gap, line.start())]


def _table_rows(key: str, header: re.Match[str]) -> Iterator[_Row]:
    """Yield the rows under a header that names a column of short forms and one of full forms."""

    def title(cell: Span) -> str:
        return key[slice(*cell)].replace(" ", "")

    titles = list(map(title, _cells(key, header)))
    shorts, *kinds = (
        [at for at, each in enumerate(titles) if fits(each)] for fits in (_SHORT_HEADER, *_FULL_HEADERS)
    )
    fulls = next(filter(None, kinds), None)
    if not shorts or not fulls or "指" in titles:
        return
    for line in _LINE.finditer(key, header.end()):
        cells = _cells(key, line)
        is_prose = line[0].endswith("。") and "\t" not in line[0]
        if is_prose or not max(shorts[0], fulls[0]) < len(cells) <= len(titles):
            return
        # A header that comes again, on the next page, begins a table of its own.
        if _SHORT_HEADER(title(cells[shorts[0]])):
            return
        # Two lists may stand side by side.
        for short, full in zip(shorts, fulls, strict=False):
            if max(short, full) < len(cells):
                yield cells[short], cells[full]


def _listed_acronyms(key: str, start: int) -> Iterator[_Row]:
    """Yield the lines that begin with an acronym, under a heading such as 缩略语 and any introduction."""
    for number, line in enumerate(_LINE.finditer(key, start)):
        row = _LIST_ROW.match(key, *line.span())
        if row and (is_acronym(row[1]) or (row[1].isascii() and row[1].istitle())):
            yield row.span(1), row.span(2)
        elif number or (_HEADER_WORD.search(line[0]) and "\t" in line[0]):
            return


def _names(key: str, start: int, end: int) -> list[Span]:
    """Return the short forms in a cell, as in 公司、本公司或青禾乳业 and 梯恩梯(TNT)."""
    if numbering := _NUMBERING.match(key, start, end):
        start = numbering.end()
    hidden = hide_enclosed(key[start:end])
    if re.search("[。;:!?]", hidden) or not re.search(r"[^\W\d]", key[start:end]):
        return []
    names = []
    for part in divided(hidden, _BETWEEN_NAMES, start):
        left, right = unquoted(key, *part)
        bracket = re.fullmatch(r"([^()]+)\(([^()]+)\)", key[left:right])
        if bracket and bool(has_chinese(bracket[1])) != bool(has_chinese(bracket[2])):
            names += [unquoted(key, left + bracket.start(at), left + bracket.end(at)) for at in (1, 2)]
        else:
            names.append((left, right))
    return [(left, right) for left, right in names if 0 < right - left <= MAX_SHORT_LENGTH]
