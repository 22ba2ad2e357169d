"""What an import did with each row."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from core.formats.term_lists.table import Row, describe_row
from core.i18n import _
from core.terms import Answers


class ReportedRow(NamedTuple):
    row: int
    text: str
    reason: str

    def describe(self) -> str:
        return describe_row(*self)


class Difference(NamedTuple):
    """A term that the project and the file answer differently."""

    term_id: int
    term: str
    mine: Answers
    theirs: Answers
    # The taggings of either side.
    tags: tuple[str, ...] = ()


@dataclass
class ImportReport:
    """The outcome of an import, in which rows = added + duplicates + rejected.

    Titles, headers and comments are `skipped`, and not counted.
    """

    rows: int = 0
    added: int = 0
    rejected: list[ReportedRow] = field(default_factory=list)
    skipped: list[ReportedRow] = field(default_factory=list)
    # Rows whose term came in, but whose answer did not.
    unclear: list[ReportedRow] = field(default_factory=list)
    # Terms that were already there: how many gained an answer, and those that have a different one.
    answered: int = 0
    differences: list[Difference] = field(default_factory=list)
    # Of the duplicates: rows that give a term another answer than the file's earlier rows did.
    further_answers: int = 0
    # Terms that were given an answer which the file marks as unchecked.
    unchecked: int = 0
    # Terms that someone had removed, and that stay so.
    removed: set[int] = field(default_factory=set)
    # Whom the file's answers are credited to: the file itself, or a named person.
    source: str = ""
    annotator: str | None = None

    @property
    def duplicates(self) -> int:
        return self.rows - self.added - len(self.rejected)

    @property
    def listed_rows(self) -> list[ReportedRow]:
        return sorted(self.skipped + self.rejected + self.unclear)

    def count(self, rows: Iterable[Row]) -> None:
        """Count the rows, and list those that give no term or no clear answer."""
        for row in rows:
            self.rows += not row.aside
            if row.aside or row.problem or row.unclear:
                listed = self.skipped if row.aside else self.rejected if row.problem else self.unclear
                listed.append(ReportedRow(row.number, row.text, row.outcome))

    def summary(self) -> str:
        totals = _("Rows: {rows:,}. Added: {added:,}. Duplicates: {duplicates:,}. Rejected: {rejected:,}.")
        counts = {
            _("Rows that give a term a further answer: {count:,}"): self.further_answers,
            _("Terms that were removed earlier, and stay out until restored in Browse: {count:,}"): len(
                self.removed
            ),
            _("Titles, headers and remarks: {count:,}"): len(self.skipped),
            _("Unclear answers, left for you to decide: {count:,}"): len(self.unclear),
            _("Existing terms that gained an answer: {count:,}"): self.answered,
            _("Unchecked answers, which stay unchecked: {count:,}"): self.unchecked,
            _("Terms that the file answers differently: {count:,}"): len(self.differences),
        }
        first = totals.format(
            rows=self.rows,
            added=self.added,
            duplicates=self.duplicates - self.further_answers,
            rejected=len(self.rejected),
        )
        return "\n".join([first, *(line.format(count=count) for line, count in counts.items() if count)])
