"""Synonym files for Solr and Elasticsearch: `北京大学, 北大` or `华科, 华中大 => 华中科技大学`."""

import json
import re
from collections.abc import Iterator

from core.chinese import has_chinese
from core.formats.answers import shortens
from core.formats.decoding import Text
from core.formats.export_columns import ANSWERS_FIELD, TERM_FIELD
from core.formats.grids.grid import Grid, GridRow
from core.i18n import _
from core.standing import Status
from core.terms import trim

_MEMBER = re.compile(r"(?:\\.|(?!=>)[^,\\])+")
_ARROW = re.compile(r"(?<!\\)=>")
MOST_MEMBERS = 100
# Heads an export in which irregular answers could be taken for full forms.
LAYOUT_COMMENT = "# Jiancheng: an arrow leads from an abbreviation. Other rules begin with the full form."
UNCHECKED_COMMENT = "# Unchecked: a model filled in the rules below."


def read_synonym_rules(text: Text, name: str) -> Grid | None:
    is_own = any(line.split() == LAYOUT_COMMENT.split() for line in text.head[:20])
    is_named = name.endswith((".synonyms", "synonyms.txt", "synonym.txt"))
    if not (is_own or is_named or text.mostly(_ARROW.search)):
        return None

    marked = (number for number, line in enumerate(text.lines(), 1) if trim(line) == UNCHECKED_COMMENT)
    unchecked_from = next(marked, 0)

    def rows() -> Iterator[GridRow]:
        yield GridRow(0, [TERM_FIELD, ANSWERS_FIELD, *["status"] * bool(unchecked_from)])
        for number, line in enumerate(text.lines(), 1):
            if line.lstrip().startswith("#"):
                yield GridRow(number, [line], aside=_("Comment"))
            elif entries := entries_of(line, is_own):
                status = [Status.UNCHECKED.name.lower()] * (0 < unchecked_from < number)
                for full_form, answers in entries.items():
                    yield GridRow(number, [full_form, json.dumps(answers, ensure_ascii=False), *status])
            else:
                yield GridRow(number, [line], _("This line is not a synonym rule."))

    return Grid(rows, has_field_names=True)


def entries_of(line: str, is_own: bool = False) -> dict[str, list[str]]:
    """Return a rule's full forms with their abbreviations; empty if the line is no rule."""
    # What stands right of an arrow comes first, as it is the form that the others lead to.
    sides = _ARROW.split(line)[::-1]
    escaped = [trim(each) for side in sides for each in _MEMBER.findall(side)]
    members = list(dict.fromkeys(re.sub(r"\\(.)", r"\1", each) for each in escaped if each))
    if not 0 < len(members) <= MOST_MEMBERS:
        return {}
    # An export repeats the abbreviation after the arrow. Other arrows were added by someone else.
    if is_own and (len(sides) == 1 or escaped[0] == trim(sides[1])):
        full_forms = members[1:] if len(sides) > 1 else members[:1]
    else:
        full_forms = _likely_full_forms(members, is_one_way=len(sides) > 1)
    return {full_form: [each for each in members if each not in full_forms] for full_form in full_forms}


def _likely_full_forms(members: list[str], is_one_way: bool) -> list[str]:
    """Return the members that others shorten, and that shorten nothing themselves."""
    short = {each for each in members if any(shortens(each, other) for other in members)}
    rest = [each for each in members if each not in short]
    full_forms = [each for each in rest if any(shortens(other, each) for other in short)]
    if not full_forms or (not is_one_way and members[0] in full_forms):
        chinese = [each for each in rest if has_chinese(each) and len(each) > 1] or members
        return full_forms[:1] or [max(chinese, key=len) if is_one_way else chinese[0]]
    return full_forms
