"""The report on generating segmented text. Its lists are capped, so it is small for any corpus."""

from dataclasses import dataclass, field
from enum import StrEnum

from core.i18n import _

MAX_SKIPPED_LISTED = 1000
MAX_SPANS_LISTED = 2000
MAX_ALTERNATIVES_LISTED = 8


class Decider(StrEnum):
    ENGLISH = "english"
    PROFESSIONAL_LEXICON = "professional_lexicon"
    TIE_BREAK = "tie_break"
    UNDECIDED = "undecided"

    @property
    def label(self) -> str:
        return {
            Decider.ENGLISH: _("The English sentence"),
            Decider.PROFESSIONAL_LEXICON: _("A professional word"),
            Decider.TIE_BREAK: _("Word counts"),
            Decider.UNDECIDED: _("Undecided"),
        }[self]


@dataclass(frozen=True)
class SkippedRow:
    file: str
    row: int
    reason: str

    def describe(self) -> str:
        return _("{file}, row {row}: {reason}").format(file=self.file, row=self.row, reason=self.reason)


@dataclass(frozen=True)
class Clue:
    """An English phrase that supports a word. It may translate `through`, a near-synonym or a part."""

    word: str
    english: str
    through: str = ""


@dataclass(frozen=True)
class CompetingSpan:
    """A stretch, `chinese[start:end]`, that can be cut in several ways. Each way is a list of words."""

    file: str
    row: int
    chinese: str
    english: str
    start: int
    end: int
    alternatives: list[list[str]]
    # One of the alternatives, or several if the span stayed undecided.
    kept: list[list[str]]
    decider: Decider
    clues: list[Clue]

    @property
    def english_word(self) -> str:
        """The English that decided the span; empty if something else did."""
        return ", ".join(dict.fromkeys(clue.english for clue in self.clues))


@dataclass
class GenerationReport:
    pairs: int = 0
    lines: int = 0
    words: int = 0
    # Every competing span, counted by what decided it.
    decided: dict[Decider, int] = field(default_factory=lambda: dict.fromkeys(Decider, 0))
    skipped_count: int = 0
    skipped: list[SkippedRow] = field(default_factory=list)
    # Each discovered word with its count, commonest first.
    discovered: dict[str, int] = field(default_factory=dict)
    # The first occurrences of spans, one for each way in which the same characters were decided.
    spans: list[CompetingSpan] = field(default_factory=list)

    @property
    def competing(self) -> int:
        return sum(self.decided.values())

    def skip(self, row: SkippedRow) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MAX_SKIPPED_LISTED:
            self.skipped.append(row)

    def summary(self) -> str:
        return _(
            "Sentence pairs: {pairs:,}. Lines written: {lines:,}. Rows skipped: {skipped:,}. "
            "Competing spans: {competing:,}, of which the English decided {english:,}. "
            "Words discovered: {discovered:,}."
        ).format(
            pairs=self.pairs,
            lines=self.lines,
            skipped=self.skipped_count,
            competing=self.competing,
            english=self.decided[Decider.ENGLISH],
            discovered=len(self.discovered),
        )
