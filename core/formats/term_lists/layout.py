"""Where a table's header, terms and answers stand, and the habits of its cells."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from core.formats.answers import is_null_word
from core.formats.grids.grid import Cell
from core.formats.headers import is_term_name
from core.formats.status_cells import is_unchecked_mark
from core.formats.term_lists.cues import Likeness, likeness


@dataclass(frozen=True)
class Layout:
    """Where a table's header, terms and answers stand.

    Projects store this as JSON beside an imported sheet, so a new field needs a default.
    """

    # Rows before `first_row` are titles and the header.
    first_row: int = 1
    header_row: int | None = None
    term_column: int = 0
    answer_columns: tuple[int, ...] = ()
    # Further columns, of which only the cells that shorten the term are answers.
    spare_columns: tuple[int, ...] = ()
    # Where the same columns stand several times side by side: the first column of each block, and its width.
    block_starts: tuple[int, ...] = ()
    block_width: int = 0
    # Texts that stand in for answers in this sheet.
    unclear_texts: tuple[str, ...] = ()
    # Whether the terms are numbered or bulleted in their own cells.
    has_list_markers: bool = False

    def parts(self, cells: list[Cell]) -> list[list[Cell]]:
        """Return the row once for each block, with that block's cells where the first block's stand."""
        first, *later = self.block_starts or (0,)
        padded = cells + [""] * (max(later, default=0) + self.block_width - len(cells)) if later else cells
        return [
            cells,
            *(
                padded[:first] + padded[start : start + self.block_width] + padded[first + self.block_width :]
                for start in later
            ),
        ]


def find_blocks(names: list[str]) -> tuple[tuple[int, ...], int]:
    """Return where a header such as 全称 简称 全称 简称 repeats itself, and the width of what repeats."""
    bare = [re.sub(r"[\d一二三]$", "", name) for name in names]
    repeated = next((name for name in bare if is_term_name(name) and bare.count(name) > 1), None)
    places = [column for column, name in enumerate(bare) if name == repeated]
    if len(widths := {later - earlier for earlier, later in pairwise(places)}) != 1:
        return (), 0
    # Columns that stand before the terms in every block belong to the block.
    width, first = widths.pop(), places[0]
    lead = sum(bare[at] == bare[at + width] != "" for at in range(max(first - width + 1, 0), first))
    return tuple(place - lead for place in places), width


def find_spare_columns(
    names: list[str], rows: list[list[str]], term: int, answers: tuple[int, ...]
) -> tuple[int, ...]:
    """Find the unnamed columns into which the answers run on, as in a list of aliases."""
    spare = []
    for at in range(answers[-1] + 1, len(names)) if answers else ():
        shown = [likeness(cells[at], cells[term]) for cells in rows]
        # A column that every row fills is more likely a city or a category.
        is_other = all(cells[at] for cells in rows) and 2 * shown.count(Likeness.SCATTERED) < len(rows)
        if names[at] or at == term or is_other or any(cells[at] and not cells[at - 1] for cells in rows):
            break
        spare += [at] * (any(shown) and not any(is_unchecked_mark(cells[at]) for cells in rows))
    return tuple(spare)


def find_unclear_texts(rows: list[list[str]], term: int, answers: tuple[int, ...]) -> tuple[str, ...]:
    """Find texts that are no answers: those beside several unrelated terms, and N among Latin symbols."""
    terms_of = defaultdict(set)
    for cells in rows:
        for column in answers:
            terms_of[cells[column]].add(cells[term])
    unclear = [
        cell
        for cell, terms in terms_of.items()
        if len(terms) > 2
        and len(cell) > 1
        and not (cell.isascii() or is_null_word(cell) or cell.startswith("["))
        and 2 * sum(bool(set(cell) & set(each)) for each in terms) < len(terms)
    ]
    has_symbols = any(re.fullmatch("[A-MO-Z][a-z]?|N[a-z]", cell) for cell in terms_of)
    is_symbol = "N" in terms_of and (has_symbols or any(len(each) == 1 for each in terms_of["N"]))
    return tuple(unclear + ["N"] * is_symbol)
