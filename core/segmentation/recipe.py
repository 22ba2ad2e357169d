"""What the user chooses before segmented data is generated. Light enough to import at start-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

DATA = ("a", "b")
KINDS = ("crf", "lm")
MAX_LINES = 4


class ParallelCorpus(NamedTuple):
    """A source of parallel text: a table, TMX or PO file or, with `other_side`, two aligned files."""

    path: Path
    other_side: Path | None = None


@dataclass(frozen=True)
class Recipe:
    corpora: Sequence[ParallelCorpus]
    # "b" keeps every segmentation, and "a" those that the English sentence supports.
    data: str = "a"
    general_words: Sequence[Path] = ()
    professional_words: Sequence[Path] = ()
    glossaries: Sequence[Path] = ()
    synonyms: Sequence[Path] = ()
    tie_break: bool = False
    discover: bool = False
    use_cedict: bool = True
    # Write 北京大学 as 北京 大学. The user's own words and those marked as idioms stay whole.
    split_compounds: bool = False
    # A sentence whose segmentations stay tied is written once for each, up to this many times.
    max_lines: int = MAX_LINES

    @property
    def files(self) -> list[Path]:
        sides = [path for corpus in self.corpora for path in corpus if path]
        return [*sides, *self.general_words, *self.professional_words, *self.glossaries, *self.synonyms]
