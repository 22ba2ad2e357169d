"""What a table's cells show about which column abbreviates which."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from core.chinese import has_chinese
from core.formats.answers import is_null_word
from core.formats.headers import (
    is_answer_name,
    is_other_name,
    never_holds_answers,
    subject_of,
    term_name_strength,
)
from core.formats.term_lists.choices import Choices, Question
from core.formats.term_lists.cues import Evidence, evidence, is_prose

_ROWS_TRIED, _COLUMNS_TRIED = 150, 14
# So many different pieces of as many terms are no cities or categories.
_MANY = 20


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


class ColumnEvidence:
    """`names` is the header, all empty if there is none."""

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
