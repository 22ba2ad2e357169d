"""Which columns hold the terms and the answers. What the cells show outranks what a header calls them."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from core.chinese import has_chinese
from core.formats.answers import is_null_word
from core.formats.headers import (
    is_answer_name,
    is_foreign_answer_name,
    is_other_name,
    never_holds_answers,
    subject_of,
    term_name_strength,
)
from core.formats.term_lists.choices import Choices, Question
from core.formats.term_lists.cues import Evidence, evidence, is_prose
from core.i18n import _

_ROWS_TRIED, _COLUMNS_TRIED = 150, 14
# So many different pieces of as many terms are no cities or categories.
_MANY = 20
_MOST_OPTIONS = 6
_FLAGS = set("是否有无男女")


class Columns(NamedTuple):
    term: int = 0
    answers: tuple[int, ...] = ()
    # Unnamed columns after the answers, of which only the cells that shorten the term count.
    spare: tuple[int, ...] = ()
    # From 0, where only the lack of a rival speaks for them, to 3, where cells and header agree.
    certainty: int = 0
    question: Question | None = None


class _Support(NamedTuple):
    """How many different cells of one column shorten their own row's term, and no other term."""

    cells: int = 0
    scattered: int = 0
    share: float = 0


def find_columns(names: list[str], rows: list[list[str]], choices: Choices) -> Columns:
    """`names` is the header, all empty if there is none."""
    return _ColumnFinder(names, rows, choices).find()


class _ColumnFinder:
    def __init__(self, names: list[str], rows: list[list[str]], choices: Choices) -> None:
        self.names, self.choices = names, choices
        self.all_rows = rows
        # Answers may start far down.
        self.rows = sorted(rows, key=lambda cells: -min(sum(map(bool, cells)), len(names)))[:_ROWS_TRIED]
        self.values = [{cells[column] for cells in rows} - {""} for column in range(len(names))]
        self.named_answers = [column for column, name in enumerate(names) if is_answer_name(name)]
        chinese = [column for column in range(len(names)) if self.variety(column)]
        self.chinese = sorted(chinese, key=lambda column: (-self.strength(column), -self.variety(column)))[
            :_COLUMNS_TRIED
        ]
        self.support = cache(self._support)

    def strength(self, column: int) -> int:
        return term_name_strength(self.names[column])

    def variety(self, column: int) -> int:
        return sum(bool(has_chinese(each)) and not is_prose(each) for each in self.values[column])

    def _support(self, term: int, answer: int) -> _Support:
        if term == answer or never_holds_answers(self.names[answer]):
            return _Support()
        terms_of = defaultdict(set)
        for cells in self.rows:
            if cells[answer] and cells[term] and not is_null_word(cells[answer]):
                terms_of[cells[answer]].add(cells[term])
        found = [evidence(cell, min(terms)) for cell, terms in terms_of.items() if len(terms) == 1]
        # A shared answer (人流) counts where it is too scattered to be a city or a category.
        shared = (
            min(evidence(cell, each) for each in terms)
            for cell, terms in terms_of.items()
            if 1 < len(terms) < 4
        )
        found += [each for each in shared if each == Evidence.SCATTERED]
        count = sum(map(bool, found))
        return _Support(
            count, found.count(Evidence.SCATTERED), count / max(sum(map(len, terms_of.values())), 1)
        )

    def shows_answers(self, term: int, answer: int) -> bool:
        found = self.support(term, answer)
        if answer in self.named_answers:
            return found.cells > 0
        return found.share > (0.25 if found.scattered else 0.45) and (
            2 * found.scattered >= found.cells or not is_other_name(self.names[answer])
        )

    def is_sure(self, term: int, answer: int) -> bool:
        """Pieces alone leave doubt, unless the header calls them names or nothing else is in the table."""
        found = self.support(term, answer)
        is_bare_pair = not any(self.names) and len(self.chinese) == 2
        is_named = answer in self.named_answers or (
            self.strength(answer) > 0 and not subject_of(self.names[answer])
        )
        return is_named or is_bare_pair or 4 * found.scattered >= found.cells or found.cells >= _MANY

    def pairs(self) -> list[tuple[int, int]]:
        """The (term, answer) columns that the cells show, the best first."""
        terms = self.chinese if self.choices.term_column is None else [self.choices.term_column]
        if any(self.strength(term) == 2 for term in terms):
            # An example sentence contains the term, which could pass for its abbreviation.
            terms = [term for term in terms if not is_other_name(self.names[term])]
        answers = self.choices.answer_columns or {*self.chinese, *self.named_answers}
        found = [
            (term, answer) for term in terms for answer in sorted(answers) if self.shows_answers(term, answer)
        ]
        most = max((self.support(*pair).cells for pair in found), default=0)

        def merit(pair: tuple[int, int]) -> tuple[float, ...]:
            term, answer = pair
            count = self.support(*pair).cells
            is_short_form = any(
                other == term and self.support(full, other).cells >= count for full, other in found
            )
            is_close = count >= 0.7 * most
            named = answer in self.named_answers
            return (
                self.is_sure(*pair),
                not is_short_form,
                is_close,
                named,
                self.strength(term),
                count,
                self.variety(term),
            )

        return sorted(found, key=merit, reverse=True)

    def find(self) -> Columns:
        pairs = self.pairs()
        if pairs and self.is_sure(*pairs[0]):
            found, others = self.by_cells(pairs)
        else:
            found, others = self.by_names()
            others += [Columns(term, (answer,)) for term, answer in pairs]
        if self.choices.answer_columns is not None:
            found = found._replace(answers=self.choices.answer_columns, spare=())
            others = [
                each._replace(answers=found.answers) for each in others if each.term not in found.answers
            ]
        if self.choices.term_column is not None:
            others = [each for each in others if each.term == found.term]
        options = {
            self.describe(each): Choices(term_column=each.term, answer_columns=each.answers)
            for each in (found, *others)
        }
        if len(options) == 1 and not self.is_lone_answer_column():
            return found
        text = _(
            "It is unclear which columns hold the full forms and the abbreviations. "
            "Head them 全称 and 简称, or choose."
        )
        return found._replace(question=Question(text, dict(list(options.items())[:_MOST_OPTIONS])))

    def is_lone_answer_column(self) -> bool:
        return self.choices.term_column is None and self.named_answers == list(range(len(self.names)))

    def by_cells(self, pairs: list[tuple[int, int]]) -> tuple[Columns, list[Columns]]:
        term, first = pairs[0]
        named = [answer for each, answer in sorted(pairs) if each == term and answer in self.named_answers]
        named = [
            answer
            for answer in named
            if all(
                self.support(other, answer).cells <= self.support(term, answer).cells
                for other, _answer in pairs
            )
            or answer == first
        ]
        if named:
            # A further column of answers may hold only irregular ones, or none yet.
            subjects = {"", *(subject_of(self.names[each]) for each in (term, *named))}
            claimed = {term, *(answer for each, answer in pairs if each != term)}
            named += [
                each
                for each in self.named_answers
                if each not in claimed and subject_of(self.names[each]) in subjects
            ]
        answers = tuple(
            sorted(
                {*named}
                or {
                    min(
                        answer
                        for each, answer in pairs
                        if each == term
                        and (answer == first or not self.names[answer])
                        and self.is_sure(each, answer)
                    )
                }
            )
        )
        found = Columns(term, answers, self.spare_columns(term, answers), 2 + bool(named))
        taken = {term, *answers, *found.spare}
        rivals = [
            Columns(other, (answer,))
            for other, answer in pairs
            if other not in taken
            and self.is_sure(other, answer)
            and not self.shows_answers(term, other)
            and 2 * self.variety(other) > self.variety(term)
            and (
                answer not in taken
                or (
                    self.strength(other) >= self.strength(term)
                    and self.support(other, answer).cells >= 0.7 * self.support(term, first).cells
                    and not self.shows_answers(other, term)
                )
            )
        ]
        # The header may point elsewhere, at a column whose answers are still to come.
        for answer in self.named_answers:
            if answer not in taken:
                subject = subject_of(self.names[answer])
                owners = [
                    each
                    for each in self.chinese
                    if self.strength(each)
                    and each not in answers
                    and subject in ("", subject_of(self.names[each]))
                ]
                rivals += [
                    Columns(each, (answer,))
                    for each in owners
                    if each == term or 2 * self.variety(each) > self.variety(term)
                ]
        return found, rivals

    def spare_columns(self, term: int, answers: tuple[int, ...]) -> tuple[int, ...]:
        spare = []
        for column in range(answers[-1] + 1, len(self.names)):
            if (
                self.names[column]
                or column == term
                or any(cells[column] and not cells[column - 1] for cells in self.rows)
            ):
                break
            if self.support(term, column).cells:
                spare.append(column)
            elif any(self.shows_answers(column, other) for other in self.chinese if other > column):
                break
        return tuple(spare)

    def by_names(self) -> tuple[Columns, list[Columns]]:
        if self.choices.term_column is not None:
            terms = [self.choices.term_column]
        else:
            terms = self.likely_term_columns()
        found, *rivals = (
            Columns(term, self.named_answers_of(term), (), int(any(self.names))) for term in terms
        )
        if found.answers:
            if self.looks_swapped(found.term, found.answers[0]):
                rivals.append(Columns(found.answers[0], (found.term,)))
            elif self.strength(found.term):
                found = found._replace(certainty=2)
            return found, rivals
        if len(self.names) == 2 and is_foreign_answer_name(self.names[1 - found.term]):
            rivals.append(Columns(found.term, (1 - found.term,)))
        for column, values in enumerate(self.values):
            if (
                column == found.term
                or not values
                or is_other_name(self.names[column])
                or never_holds_answers(self.names[column])
            ):
                continue
            # Places are shortened to one character that their names need not hold: 上海, 沪.
            is_short = all(
                is_null_word(each) or (len(each) == 1 and bool(has_chinese(each))) for each in values
            )
            repeats = sum(
                bool(cells[column]) and not is_null_word(cells[column]) for cells in self.all_rows
            ) > 2 * len(values)
            if is_short and not repeats and not self.names[column] and not set(values) & (_FLAGS - {"无"}):
                return found._replace(answers=(column,)), [each for each in rivals if each.term != column]
            is_latin = all(each.isascii() and each.isalpha() and len(each) < 9 for each in values)
            is_hinted = self.support(found.term, column).cells or (
                any(map(is_null_word, values)) and not set(values) <= _FLAGS
            )
            could_be = is_hinted or (not self.names[column] and (is_latin or self.variety(column)))
            if column in self.named_answers or (could_be and not repeats):
                rivals.insert(0, Columns(found.term, (column,)))
        return found, rivals

    def likely_term_columns(self) -> list[int]:
        """All that the header and the cells leave about equally likely, the likeliest first."""
        taken = {*self.named_answers, *(self.choices.answer_columns or ())}
        free = [column for column in range(len(self.names)) if column not in taken]
        filled = [column for column in free if self.values[column]]
        subjects = {subject_of(self.names[each]) for each in self.named_answers} - {""}
        for fits in (
            lambda column: self.strength(column) and subject_of(self.names[column]) in subjects,
            lambda column: self.strength(column),
            lambda column: self.variety(column) and not is_other_name(self.names[column]),
            lambda column: self.variety(column),
            lambda column: any(map(str.isalpha, "".join(self.values[column]))),
        ):
            if found := list(filter(fits, filled)):
                most = max(len(self.values[column]) for column in found)
                found = [column for column in found if 2 * len(self.values[column]) > most]
                bare = [
                    each for each in found if self.strength(each) == 2 and not subject_of(self.names[each])
                ]
                if len({subject_of(self.names[each]) for each in found}) == 1 and not bare:
                    bare = [each for each in found if self.strength(each) == 2]
                # A column that keeps repeating itself is more like a category, whatever it is called.
                repeats = 3 * most <= 2 * sum(bool(cells[found[0]]) for cells in self.all_rows)
                varied = (
                    each
                    for each in filled
                    if self.variety(each) > 1.5 * most and not is_other_name(self.names[each])
                )
                return [*(each for each in varied if repeats), *(bare or found)]
        return filled[:1] or free[:1] or [0]

    def named_answers_of(self, term: int) -> tuple[int, ...]:
        """Those about the same thing as the terms; or about anything, if no other column is about that."""
        others = {
            subject_of(name)
            for column, name in enumerate(self.names)
            if column != term and self.strength(column)
        }
        others -= {"", subject_of(self.names[term])}
        return tuple(
            each for each in self.named_answers if each != term and subject_of(self.names[each]) not in others
        )

    def looks_swapped(self, term: int, answer: int) -> bool:
        pairs = [
            (cells[term], cells[answer]) for cells in self.rows if cells[term] and has_chinese(cells[answer])
        ]
        pairs = [(text, cell) for text, cell in pairs if len(cell) > 1 and not is_null_word(cell)]
        if not pairs or any(evidence(cell, text) for text, cell in pairs):
            return False
        return all(len(cell) > len(text) for text, cell in pairs)

    def describe(self, columns: Columns) -> str:
        def named(column: int) -> str:
            example = next((cells[column] for cells in self.rows if cells[column]), "")
            return f"{column + 1} ({': '.join(filter(None, (self.names[column][:12], example[:14])))})"

        if not columns.answers:
            return _("Full forms in column {term}, with no abbreviations").format(term=named(columns.term))
        return _("Full forms in column {term}, abbreviations in column {answers}").format(
            term=named(columns.term), answers=", ".join(map(named, columns.answers))
        )
