"""Conditions on one field of a term, or on one of the user's own columns."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from operator import eq, ge, gt, le, lt
from typing import Any, NamedTuple

from sqlalchemy import func, select

from core.cells import cell_keys
from core.errors import UserError
from core.i18n import _
from db.store.schema import answers, cells, terms


class Field(Enum):
    TERM = auto()
    LABEL = auto()
    NOTE = auto()
    ANSWER_COUNT = auto()
    STRUCTURE = auto()
    ANY_COLUMN = auto()

    @property
    def title(self) -> str:
        return {
            Field.TERM: _("Full form"),
            Field.LABEL: _("Label"),
            Field.NOTE: _("Note"),
            Field.ANSWER_COUNT: _("Number of answers"),
            Field.STRUCTURE: _("Word structure"),
            Field.ANY_COLUMN: _("Any of my columns"),
        }[self]


class Operator(Enum):
    """How a condition compares.

    The values are the signs of `search --where`, with the longer of two that begin alike first.
    """

    IS_NOT = "!="
    LACKS = "!~"
    AT_LEAST = ">="
    AT_MOST = "<="
    MATCHES = "~~"
    IS = "="
    CONTAINS = "~"
    ABOVE = ">"
    BELOW = "<"

    @property
    def title(self) -> str:
        return {
            Operator.IS: "=",
            Operator.IS_NOT: "≠",
            Operator.AT_LEAST: "≥",
            Operator.AT_MOST: "≤",
            Operator.CONTAINS: _("contains"),
            Operator.LACKS: _("does not contain"),
            Operator.MATCHES: _("matches the expression"),
        }.get(self, self.value)


OPPOSITES = {Operator.IS_NOT: Operator.IS, Operator.LACKS: Operator.CONTAINS}
_COMPARISONS = {
    Operator.IS: eq,
    Operator.ABOVE: gt,
    Operator.AT_LEAST: ge,
    Operator.BELOW: lt,
    Operator.AT_MOST: le,
}
_SIGN = re.compile("|".join(re.escape(each.value) for each in Operator))


class Condition(NamedTuple):
    # A string names one of the user's own columns.
    field: Field | str
    operator: Operator
    # With IS and IS_NOT, an empty value means a blank.
    value: str = ""

    @property
    def title(self) -> str:
        name = self.field.title if isinstance(self.field, Field) else self.field
        return f"{name} {self.operator.title} {self.value or _('(blank)')}"


SEVERAL_ANSWERS = Condition(Field.ANSWER_COUNT, Operator.AT_LEAST, "2")
HAS_NOTE = Condition(Field.NOTE, Operator.IS_NOT)


def operators_for(field: Field | str) -> list[Operator]:
    texts = [Operator.CONTAINS, Operator.LACKS, Operator.MATCHES]
    equal, ordered = (
        [Operator.IS, Operator.IS_NOT],
        [Operator.ABOVE, Operator.AT_LEAST, Operator.BELOW, Operator.AT_MOST],
    )
    if isinstance(field, str):
        return equal + ordered + texts
    return {Field.ANSWER_COUNT: equal + ordered, Field.STRUCTURE: equal}.get(field, texts + equal)


def known_column(name: str, names: Sequence[str]) -> str:
    if name in names:
        return name
    message = _("The project has no column “{name}”. Its columns are: {names}")
    raise UserError(message.format(name=name, names=", ".join(names) or "–"))


def parse_condition(text: str, names: Sequence[str]) -> Condition:
    """Read a condition such as 类别=高校 or 月搜索量>=1000. A column's name may hold signs itself."""
    plain = text.translate(str.maketrans("＝＞＜！～", "=><!~"))
    splits = [(text[: sign.start()].strip(), sign) for sign in _SIGN.finditer(plain)]
    if not splits:
        raise UserError(_("Write a condition as COLUMN=VALUE, such as 类别=高校 or 年份>=2020."))
    name, sign = next((each for each in reversed(splits) if each[0] in names), splits[0])
    return Condition(known_column(name, names), Operator(sign[0]), text[sign.end() :].strip())


def cell_test(operator: Operator, value: str) -> Any:
    """Return the SQL that compares a cell with a value: as numbers if it is one, and else as text."""
    keys = cell_keys(value)
    if operator == Operator.CONTAINS:
        return cells.c.folded.contains(keys.folded, autoescape=True)
    compare = _COMPARISONS[operator]
    return (
        compare(cells.c.folded, keys.folded) if keys.number is None else compare(cells.c.number, keys.number)
    )


def answer_count_test(operator: Operator, value: str) -> Any:
    if (wanted := cell_keys(value).number) is None:
        raise UserError(_("Give the number of answers as a number, such as 2."))
    compare = _COMPARISONS[operator]
    counted = select(answers.c.term_id).group_by(answers.c.term_id).having(compare(func.count(), wanted))
    has_so_many = terms.c.id.in_(counted)
    return has_so_many | (terms.c.answers == "[]") if compare(0, wanted) else has_so_many
