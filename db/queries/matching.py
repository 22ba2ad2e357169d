"""Narrowing a search down, in SQL where that can say it and otherwise by sets of term ids."""

import json
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Select, Text, func, or_, select

from core.chinese import folded
from core.errors import UserError
from core.expressions import Expression
from core.i18n import _
from core.pinyin_search import PinyinSearch, pinyin_letters
from core.progress import Reporter
from core.standing import Status
from core.structures import parse_structure
from core.terms import trim
from db.history.cells import column_names_in
from db.history.terms import MAY_HAVE_ABBREVIATION
from db.queries.conditions import OPPOSITES, Condition, Field, Operator, answer_count_test, cell_test
from db.queries.structures import terms_with_structure
from db.store.project import Project
from db.store.schema import IS_NOTED, answers, cells, terms
from db.store.sql import next_id, plain_rows

LONGEST_QUERY = 500
_MOST_WORDS = 20
_NEVER_IN_FOLDED_TEXT = "A"
# A search runs at each key that is typed, so it keeps what it can. See `Matcher._kept`.
_KEPT: WeakKeyDictionary[Project, dict[str, tuple[int, Any]]] = WeakKeyDictionary()
Made = TypeVar("Made")


def ids_of_query(connection: Connection, query: Select[Any]) -> list[int]:
    """Return the ids that a query selects, in order. One long text is fetched faster than many rows."""
    listed = connection.scalar(select(func.aggregate_strings(query.subquery().c[0].cast(Text), ",")))
    return json.loads(f"[{listed or ''}]")


def checked_query(text: str) -> str:
    if len(text) > LONGEST_QUERY:
        raise UserError(_("A search holds {limit:,} characters at most.").format(limit=LONGEST_QUERY))
    # Databases take neither NUL nor half of a surrogate pair.
    return trim(text).replace("\x00", "").encode(errors="replace").decode()


class Matcher:
    """Gathers a search's conditions.

    A term is found if it meets `where`, is among `only` where that is set, and is not among `excluded`.
    """

    def __init__(self, project: Project, report: Reporter, only: Iterable[int] | None = None) -> None:
        self.project, self.report = project, report
        self.where: list[Any] = []
        self.only = None if only is None else set(only)
        self.excluded: set[int] = set()

    def add_words(self, text: str, in_notes: bool) -> None:
        """Require each word in the term or its label, as characters or pinyin, or as the term's structure."""
        words = set(folded(text).split())
        if len(words) > _MOST_WORDS:
            raise UserError(_("A search holds {limit} words at most.").format(limit=_MOST_WORDS))
        notes = self._texts(Field.NOTE) if words and in_notes else ([], [])
        for word in words:
            also = {term_id for term_id, note in zip(*notes, strict=True) if word in note}
            if letters := pinyin_letters(word):
                also |= self._spelled(letters)
            if letters == word:
                self._keep(also)  # Latin letters read as themselves, so these include the plain matches.
                continue
            if "+" in word and (structure := parse_structure(word)):
                also |= terms_with_structure(self.project, structure, self.report)
            columns = (terms.c.folded, terms.c.answer_search)
            contains = or_(*(column.contains(word, autoescape=True) for column in columns))
            if also:
                self._keep(also.union(self._ids_of(select(terms.c.id).where(contains))))
            else:
                self.where.append(contains)

    def add_expression(self, pattern: str, in_notes: bool) -> None:
        fields = (Field.TERM, Field.LABEL, Field.NOTE)[: 2 + in_notes]
        self._keep({each for field in fields for each in self._matching(field, pattern)})

    def add_condition(self, condition: Condition) -> None:
        field, value = condition.field, checked_query(condition.value)
        operator = OPPOSITES.get(condition.operator, condition.operator)
        wanted = condition.operator not in OPPOSITES
        if not value and operator == Operator.IS:
            operator, wanted = Operator.CONTAINS, not wanted  # Whatever is not blank contains nothing.
        if field == Field.ANSWER_COUNT:
            self._meet(answer_count_test(operator, value) if value else terms.c.answers != "[]", wanted)
        elif field == Field.STRUCTURE:
            if not (structure := parse_structure(value)):
                raise UserError(_("Write a word structure as lengths or parts of speech: 2+2, n+v."))
            self._keep(terms_with_structure(self.project, structure, self.report), wanted)
        elif operator == Operator.MATCHES:
            self._keep(self._matching(field, value))
        elif field in (Field.TERM, Field.LABEL, Field.NOTE):
            key, whole = folded(value), operator == Operator.IS
            pairs = zip(*self._texts(field), strict=True)
            self._keep(
                {term_id for term_id, text in pairs if (key == text if whole else key in text)}, wanted
            )
        else:
            query = select(cells.c.term_id).where(self._in(field), cell_test(operator, value))
            self._keep(self._ids_of(query), wanted)

    def _meet(self, condition: Any, wanted: bool) -> None:
        self.where.append(condition if wanted else ~condition)

    def _keep(self, term_ids: Iterable[int], wanted: bool = True) -> None:
        if not wanted:
            self.excluded.update(term_ids)
        else:
            self.only = set(term_ids) if self.only is None else self.only.intersection(term_ids)

    def _ids_of(self, query: Select[Any]) -> list[int]:
        with self.project.read() as connection:
            return ids_of_query(connection, query)

    def _in(self, field: Field | str) -> Any:
        if isinstance(field, str):
            return cells.c.name == field
        with self.project.read() as connection:
            return cells.c.name.in_(column_names_in(connection))

    def _joined(self, term_id: Any, text: Any, *where: Any, separator: str = "\n") -> tuple[list[int], str]:
        """Return term ids, and their texts joined by the separator. That is faster than a row for each."""
        query = select(
            func.aggregate_strings(term_id.cast(Text), ","), func.aggregate_strings(text, separator)
        )
        with self.project.read() as connection:
            ids, texts = connection.execute(query.where(text.is_not(None), *where)).one()
        return json.loads(f"[{ids or ''}]"), texts or ""

    def _kept(self, name: str, make: Callable[[], Made]) -> Made:
        """Return what `make` derives from the terms' own text. It is made again only when terms are added."""
        with self.project.read() as connection:
            end = next_id(connection, terms)
        kept = _KEPT.setdefault(self.project, {})
        if name not in kept or kept[name][0] != end:
            kept[name] = end, make()
        return kept[name][1]

    def _folded_texts(self, term_id: Any, text: Any, *where: Any) -> tuple[list[int], list[str]]:
        ids, texts = self._joined(term_id, text, *where, separator=_NEVER_IN_FOLDED_TEXT)
        return ids, texts.split(_NEVER_IN_FOLDED_TEXT) if ids else []

    def _texts(self, field: Field | str) -> tuple[list[int], list[str]]:
        """Return each folded text that is not blank, and its term's id. Each answer is a text of its own."""
        if field == Field.TERM:
            return self._kept("folded", lambda: self._folded_texts(terms.c.id, terms.c.folded))
        if field == Field.LABEL:
            ids, texts = self._folded_texts(
                terms.c.id, terms.c.answer_search, MAY_HAVE_ABBREVIATION, terms.c.answer_search != ""
            )
            for at in [at for at, text in enumerate(texts) if "\n" in text]:
                texts[at], *others = texts[at].split("\n")
                ids += [ids[at]] * len(others)
                texts += others
            return ids, texts
        if field == Field.NOTE:
            with self.project.read() as connection:
                rows = plain_rows(connection, select(terms.c.id, terms.c.note).where(IS_NOTED))
            return [term_id for term_id, _note in rows], [folded(note) for _id, note in rows]
        return self._folded_texts(cells.c.term_id, cells.c.folded, self._in(field))

    def _matching(self, field: Field | str, pattern: str) -> list[int]:
        expression = Expression(pattern)
        ids, texts = self._texts(field)
        if isinstance(field, Field) and field != Field.ANY_COLUMN:
            return list(compress(ids, expression.matches(texts, self.report)))
        # A column's values repeat.
        values = list(set(texts))
        found = set(compress(values, expression.matches(values, self.report)))
        return list(compress(ids, map(found.__contains__, texts)))

    def _pinyin_of_terms(self) -> tuple[list[int], PinyinSearch]:
        # As typed, since folding loses readings: 乾 becomes 干.
        ids, lines = self._joined(terms.c.id, terms.c.text)
        return ids, PinyinSearch(lines)

    @cached_property
    def _pinyin_of_answers(self) -> tuple[list[int], PinyinSearch]:
        ids, lines = self._joined(answers.c.term_id, answers.c.abbreviation)
        with self.project.read() as connection:
            query = select(terms.c.id, terms.c.unchecked).where(terms.c.status == Status.UNCHECKED.value)
            rows = plain_rows(connection, query)
        filled = zip(rows, json.loads(f"[{','.join(stored for _id, stored in rows)}]"), strict=True)
        unchecked = [(row[0], each) for row, own in filled for each in own if each]
        every_line = [*[lines] * bool(ids), *(each for _id, each in unchecked)]
        return [*ids, *(term_id for term_id, _each in unchecked)], PinyinSearch("\n".join(every_line))

    def _spelled(self, letters: str) -> set[int]:
        """Return the terms whose text or answer the letters spell in pinyin."""
        found: set[int] = set()
        for ids, search in (self._kept("pinyin", self._pinyin_of_terms), self._pinyin_of_answers):
            found.update(map(ids.__getitem__, search.lines_spelling(letters)))
        return found
