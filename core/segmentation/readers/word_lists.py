"""Word lists and files of near-synonyms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.chinese import has_chinese
from core.errors import UserError
from core.formats.decoding import unwatched
from core.i18n import _
from core.segmentation.readers.tables import HEADER_ROWS, Cells, SampledGrid, cell_at, is_named, open_tables
from core.terms import trim

_SEPARATORS = ("\t", ",", ";", "|", "，", "；")
_BETWEEN_WORDS = re.compile(r'[\s,;|/=>:"，；、：“”]+')
_ASIDE = re.compile(r"[(（\[【][^)）\]】]*[)）\]】]")
_LIST_NUMBER = re.compile(r"^\d+[.)）]\s*(?=\D)")
_SYNSET = re.compile(r"(?:\w+-)?\d{8}-[a-z]", re.IGNORECASE)
# In the Tongyici Cilin, a code ending in # or @ heads words that are related but not synonyms.
_CILIN_NON_SYNONYMS = re.compile(r"[A-L][a-z]\d\d[A-Z]\d\d[#@]")


def chinese_words(cell: str) -> list[str]:
    """Return the Chinese words in a cell, without counts, tags, list numbers or remarks in brackets."""
    pieces = _BETWEEN_WORDS.split(_ASIDE.sub("", _LIST_NUMBER.sub("", cell)))
    return [trim(piece) for piece in pieces if has_chinese(piece)]


def read_words(paths: Iterable[Path]) -> set[str]:
    """Return every Chinese word in the files, or in the column of words if a header names one."""
    words: set[str] = set()
    for path in paths:
        found = [word for table in _tables(path) for word in _listed_words(table)]
        if not found:
            raise UserError(
                _("{name} holds no Chinese words. Put one word on each line.").format(name=path.name)
            )
        words.update(found)
    return words


def read_synonyms(path: Path) -> list[list[str]]:
    """Return groups of near-synonyms, from a group on each row or a wordnet's rows of synset and lemma."""
    groups: dict[object, list[str]] = defaultdict(list)
    for table in _tables(path):
        for number, cells in _entries(table):
            if synset := next(filter(_SYNSET.fullmatch, cells), None):
                if any(cell.lower().endswith("lemma") for cell in cells):
                    # The wordnet marks a particle that may follow, as in 美丽+的.
                    groups[synset.lower()] += chinese_words(
                        " ".join(cell.partition("+")[0] for cell in cells)
                    )
            elif not _CILIN_NON_SYNONYMS.match(cells[0]) and not _is_synonym_header(cells):
                groups[table.name, number] = chinese_words(" ".join(cells))
    found = [group for group in groups.values() if len(set(group)) > 1]
    if not found:
        raise UserError(
            _("{name} holds no near-synonyms. Put each group of Chinese words on one line.").format(
                name=path.name
            )
        )
    return found


def _is_synonym_header(cells: Cells) -> bool:
    return len(cells) > 1 and all(is_named(cell, "synonyms") for cell in cells if cell)


def _tables(path: Path) -> list[SampledGrid]:
    def merit(rows: list[Cells]) -> int:
        """Score the rows that have Chinese, and score them higher if they fall into several cells."""
        return sum(3 if len(cells) > 1 else 1 for cells in rows if any(map(has_chinese, cells)))

    return open_tables(path, merit, _SEPARATORS)


def _entries(table: SampledGrid) -> Iterator[tuple[int, Cells]]:
    return (row for row in table.rows(unwatched) if any(row[1]) and not row[1][0].startswith("#"))


def _listed_words(table: SampledGrid) -> Iterator[str]:
    header_number, column = _word_column(table)
    for number, cells in _entries(table):
        if number > header_number:
            for cell in cells if column is None else [cell_at(cells, column)]:
                yield from chinese_words(cell)


def _word_column(table: SampledGrid) -> tuple[int, int | None]:
    """Return the header's row number and the column of words, or (0, None) if there is no header."""
    for index, (number, cells) in enumerate(table.sample[:HEADER_ROWS]):
        column = next((at for at, cell in enumerate(cells) if is_named(cell, "words")), None)
        filled = sum(map(bool, cells))
        is_under_titles = all(sum(map(bool, above)) < filled for above in table.sample_cells[:index])
        if column is not None and is_under_titles and len(table.sample) > index + 1:
            return number, column if filled > 1 else None
    return 0, None
