"""Termbases in TBX, as of 2008 (`martif`) or 2019 (`tbx`)."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from core.chinese import has_chinese
from core.errors import UserError
from core.formats.answers import shortens
from core.formats.decoding import Text
from core.formats.export_columns import ANSWERS_FIELD, TERM_FIELD
from core.formats.grids.grid import Cell, Grid, GridRow, check_file_size, check_size, users_field
from core.i18n import _
from core.standing import Status
from core.terms import trim

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

# How Jiancheng's own files say who wrote them, that a term is NULL, and which column a note holds.
OWN_SOURCE, NULL_NOTE, COLUMN_MARK = "Exported from Jiancheng", "NULL: no abbreviation", ": "
UNCHECKED_NOTE = "Unchecked: filled in by a model"
_ROOT = re.compile(r"<(martif|tbx)[\s>]")
_CHINESE = re.compile(r"(zh|zho|chi|cmn|yue)(?![a-z])|chinese", re.IGNORECASE)
_SHORT_TYPES = frozenset({"abbreviation", "acronym", "initialism", "shortform", "clippedterm"})
_STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus", "status")
_DISCOURAGED = re.compile("deprecated|superseded|notrecommended|obsolete|forbidden")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tbx(text: Text, name: str) -> Grid | None:
    if not (name.endswith(".tbx") or (text.start.startswith("<") and _ROOT.search(text.start[:2000]))):
        return None
    check_file_size(text.size)
    is_own = f"<p>{OWN_SOURCE}</p>" in text.start
    found: list[tuple[GridRow, dict[str, str]]] = []
    names: dict[str, None] = {}
    unchecked: set[int] = set()
    for entry in _entries(text):
        columns = _columns(entry) if is_own else {}
        names |= dict.fromkeys(columns)
        first = len(found)
        found += [(row, columns) for row in _rows(entry)]
        if UNCHECKED_NOTE in map(_text, entry.iterfind("{*}langSet/{*}note")):
            unchecked.update(range(first, len(found)))
        check_size(len(found), len(names))
    if not found:
        raise UserError(_("This TBX file holds no entries."))

    def rows() -> Iterator[GridRow]:
        yield GridRow(
            0, [TERM_FIELD, ANSWERS_FIELD, "note", *map(users_field, names), *["status"] * bool(unchecked)]
        )
        for index, (row, columns) in enumerate(found):
            status = [Status.UNCHECKED.name.lower()] * (index in unchecked)
            yield row._replace(cells=[*row.cells, *(columns.get(each, "") for each in names), *status])

    return Grid(rows, has_field_names=True)


def _entries(text: Text) -> Iterator["Element"]:
    from lxml import etree

    parser = etree.XMLPullParser(
        ("end",), tag=("{*}termEntry", "{*}conceptEntry"), resolve_entities=False, encoding="utf-8"
    )
    try:
        for number, block in enumerate(text.blocks()):
            parser.feed((block if number else block.lstrip()).encode())
            for _event, entry in parser.read_events():
                if next(entry.iter(etree.Entity), None) is not None:
                    raise UserError(_("This TBX file uses XML entities of its own. Export it without them."))
                yield entry
                entry.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise UserError(_("The file is not valid TBX: {reason}").format(reason=error.msg)) from error


def _text(element: "Element | None") -> str:
    return "" if element is None else trim("".join(map(str, element.itertext())))


def _columns(entry: "Element") -> dict[str, str]:
    parts = (_text(note).partition(COLUMN_MARK) for note in entry.iterfind("{*}note"))
    return {name: value for name, mark, value in parts if mark}


def _rows(entry: "Element") -> Iterator[GridRow]:
    """Give one row for each Chinese full form. A term with no stated type is short if it shortens another."""
    number = entry.sourceline or 1
    languages = [
        each for each in entry.iter("{*}langSet", "{*}langSec") if _CHINESE.match(each.get(_LANGUAGE, ""))
    ]
    if not any(_text(each.find(".//{*}term")) for each in languages):
        terms = " ".join(map(_text, entry.iter("{*}term")))
        yield GridRow(number, [terms or "–"], _("This entry has no Chinese term."))
    for language in languages:
        groups = {
            _text(each.find(".//{*}term")): each for each in language.iter("{*}tig", "{*}ntig", "{*}termSec")
        }
        groups.pop("", None)
        check_size(1, len(groups))
        current = [
            term for term, group in groups.items() if not _DISCOURAGED.match(_stated(group, *_STATUSES))
        ]
        if groups and not current:
            yield GridRow(number, [" ".join(groups)], _("This entry's terms are all deprecated."))
        types = {term: _stated(groups[term], "termType") for term in current}
        short = [
            term
            for term, kind in types.items()
            if kind in _SHORT_TYPES or (not kind and any(shortens(term, other) for other in types))
        ]
        full_forms = [term for term in types if term not in short]
        is_null = NULL_NOTE in map(_text, language.iterfind("{*}note"))
        if short and not full_forms:
            yield GridRow(number, [" ".join(short)], _("This entry has abbreviations but no full form."))
        for term in full_forms:
            # Among synonyms, an abbreviation belongs to those that it shortens, or else to the first.
            answers: list[str | None] = [each for each in short if term in _owners(each, full_forms)]
            notes = "\n".join(map(_text, groups[term].iter("{*}note")))
            cells: list[Cell] = [term, json.dumps(answers + [None] * is_null, ensure_ascii=False), notes]
            yield GridRow(number, cells)


def _owners(abbreviation: str, full_forms: list[str]) -> list[str]:
    shortened = [each for each in full_forms if shortens(abbreviation, each)]
    return shortened or sorted(full_forms, key=lambda each: not has_chinese(each))[:1]


def _stated(group: "Element", *categories: str) -> str:
    """Return a term's value for one of these data categories, which are attributes or tags, by dialect."""
    stated = (
        each
        for each in group.iter("{*}*")
        if each.get("type", str(each.tag).rpartition("}")[2]) in categories
    )
    return _text(next(stated, None)).replace(" ", "").lower()
