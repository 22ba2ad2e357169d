"""What an export takes, what it reports, and what a format must provide."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.citations import Citation
from core.formats.grids.grid import Cell
from core.i18n import _
from core.standing import Status
from core.tags import tags_of
from core.terms import Answer, Answers, Word


@dataclass(slots=True)
class Record:
    """All that an export may say of one term."""

    text: str
    # The label or, if the status says so, the unchecked answer.
    answers: Answers = ()
    status: Status = Status.UNLABELLED
    decided_by: str = ""
    note: str = ""
    split: str = ""
    words: tuple[Word, ...] | None = None
    # The annotator's own taggings.
    tags: tuple[str, ...] = ()
    # Each annotator's answers, for a term in conflict.
    disputed: dict[str, Answers] = field(default_factory=dict)
    other_columns: dict[str, Cell] = field(default_factory=dict)
    prediction: tuple[Answer, float] | None = None
    # A sentence from the documents, by abbreviation.
    examples: dict[str, str] = field(default_factory=dict)
    # Where that sentence stands, and where the pair is defined, by abbreviation.
    example_sources: dict[str, Citation] = field(default_factory=dict)
    sources: dict[str, Citation] = field(default_factory=dict)
    # Of an unchecked answer, if it is known.
    probability: float | None = None
    # The label is a suggestion that was accepted in bulk.
    in_bulk: bool = False

    @property
    def is_unchecked(self) -> bool:
        return self.status == Status.UNCHECKED

    @property
    def taggings(self) -> list[str]:
        """The P/S/N tags of each answer that is not irregular."""
        return list(filter(None, (tags_of(self.text, answer, self.tags) for answer in self.answers)))


@dataclass
class ExportReport:
    # How many terms were written, with an answer and without one. NULL is an answer.
    written: int = 0
    answered: int = 0
    blank: int = 0
    conflicts: int = 0
    # Of those with an answer.
    unchecked: int = 0
    # What a random sample has shown about the project's unchecked answers. See core.analysis.audit.Measured.
    sample: dict[str, int] | None = None
    # How many terms the format could not hold whole, for each reason.
    left_out: dict[str, int] = field(default_factory=dict)
    # For the user's own sheet: its name, how many answer cells changed, and anything else to say.
    sheet: str | None = None
    changed: int | None = None
    remarks: list[str] = field(default_factory=list)
    # For synonyms: the abbreviations that lead to several terms, with those terms.
    shared: dict[str, list[str]] = field(default_factory=dict)

    def leave_out(self, reason: str) -> None:
        self.left_out[reason] = self.left_out.get(reason, 0) + 1

    def count(self, record: Record) -> None:
        self.written += 1
        if record.answers:
            self.answered += 1
            self.unchecked += record.is_unchecked
        else:
            self.blank += 1
            self.conflicts += record.status == Status.CONFLICT

    def summary(self) -> str:
        counts = _("Answers written: {answered:,} of {total:,}. Still blank: {blank:,}")
        lines = [
            counts.format(answered=self.answered, total=self.written, blank=self.blank)
            if self.blank or self.changed is not None
            else _("Terms written: {count:,}").format(count=self.written)
        ]
        if self.unchecked:
            lines.append(_("Unchecked answers, marked as such: {count:,}").format(count=self.unchecked))
        if self.sheet:
            lines.append(_("Your sheet: {name}").format(name=self.sheet))
        if self.changed is not None:
            lines.append(_("Answer cells changed: {count:,}").format(count=self.changed))
        if self.conflicts:
            lines.append(_("In conflict, and so with no answer: {count:,}").format(count=self.conflicts))
        for reason, count in self.left_out.items():
            lines.append(
                _("This format cannot hold {reason}. Left out: {count:,}").format(reason=reason, count=count)
            )
        return "\n".join(lines + self.remarks)


@dataclass(frozen=True)
class SynonymChoices:
    # Whether abbreviations find their full forms, and not the other way round.
    one_way: bool = False
    # Pairs of a full form and one of its answers.
    omitted: frozenset[tuple[str, str]] = frozenset()


@dataclass
class Export:
    records: Iterable[Record]
    # The names of the user's own columns.
    other_columns: Sequence[str] = ()
    predictions: bool = False
    synonyms: SynonymChoices = field(default_factory=SynonymChoices)
    report: ExportReport = field(default_factory=ExportReport)
    examples: bool = False
    sources: bool = False
    # For synonyms: whether an answer means its term only inside one document.
    is_local: Callable[[str, str], bool] = lambda _term, _answer: False

    def write_lines(self, path: Path, lines_of: Callable[[Record, ExportReport], str]) -> None:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            for record in self.records:
                if text := lines_of(record, self.report):
                    file.write(text)
                    self.report.count(record)


@dataclass(frozen=True)
class Format:
    title: Callable[[], str]
    # The first is the usual one.
    endings: tuple[str, ...]
    write: Callable[[Path, Export], None]
    holds_predictions: bool = False
    needs_words: bool = False


def usable_answers(record: Record, report: ExportReport) -> Answers:
    if not record.answers:
        report.leave_out(
            _("terms in conflict") if record.status == Status.CONFLICT else _("unlabelled terms")
        )
    return record.answers
