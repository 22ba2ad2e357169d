"""From words and their places on a PDF's pages to paragraphs, headings and table rows.

The order of drawing is trusted, since programs draw a cell or a paragraph whole. Places tell where each ends.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.chinese import HAN
from core.documents.document import search_key
from core.documents.readers.structure import HEADING, PAGE, row_text, starts_item
from core.documents.readers.wrapping import SENTENCE_ENDS, seam

# Distances are in heights of a line's characters.
_CELL_GAP, _NARROW_CELL_GAP, _WORD_GAP, _LINE_GAP = 1.1, 0.7, 0.15, 1.8
# A line that fills this share of its column ended because the column did.
_FULL_LINE = 0.8
_HEADING_SIZE = 1.2
# The middle cell of each row in a table of definitions.
_MEANS = ("指", "是指", "系指")
_UNSPACED = re.compile(rf"[{HAN}\d%）)][{HAN}\d-]").match
_SOFT_HYPHENS = ("\x02", "\ufffe", "\xad")
_PAGE_NUMBER = re.compile(
    r"[-—–\s]*(第\s*)?(\d-){0,2}\d{1,4}(\s*页)?([\s/,，]*共?\s*\d+\s*页?)?[-—–\s]*"
).fullmatch
_ITEM_NUMBER = re.compile(
    r"第.{1,6}[条條章节節]|[(（].{1,3}[)）]|.{1,3}[、.．]|\d+(\.\d+){1,3}\.|\W"
).fullmatch


@dataclass(slots=True)
class Piece:
    """Text on one line with no wide gap in it. `top` and `bottom` grow down the page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


Cell = list[Piece]
# A row of one cell is a line of prose.
Row = list[Cell]


def joined_words(words: Iterable[Piece]) -> list[Piece]:
    pieces: list[Piece] = []
    for word in words:
        if pieces and word.top < (last := pieces[-1]).bottom and word.bottom > last.top:
            size = max(last.bottom - last.top, word.bottom - word.top, 1)
            gap = (word.left - last.right) / size
            if gap > -1 and (gap < _WORD_GAP or _belong_together(last.text, word.text, gap)):
                is_spaced = gap >= _WORD_GAP and (seam(last.text, word.text) or _ITEM_NUMBER(last.text))
                last.text += " " + word.text if is_spaced else word.text
                last.right = word.right
                continue
        pieces.append(word)
    return pieces


def _belong_together(text: str, following: str, gap: float) -> bool:
    if text in _MEANS or following in _MEANS:
        return gap < 0.3
    is_spread = len(text) == len(following) == 1 and text != following and not (text + following).isascii()
    # Chinese words have no spaces between them, and nor have numbers, so less of a gap divides their cells.
    least = _NARROW_CELL_GAP if _UNSPACED(text[-1] + following[0]) else _CELL_GAP
    return gap < least or (gap < 2.5 and (is_spread or bool(_ITEM_NUMBER(text))))


def without_running_heads(pages: list[list[Piece]]) -> list[list[Piece]]:
    """Drop page numbers, headers and footers, which would stand inside a word that crosses pages."""

    def edge_lines(page: list[Piece]) -> Iterator[tuple[tuple[bool, str], list[Piece]]]:
        """Yield the two highest and two lowest lines, each with whether it is at the top, and its shape."""
        lines: list[list[Piece]] = []
        for piece in sorted(page, key=lambda each: each.top):
            if not lines or piece.middle > lines[-1][0].bottom:
                lines.append([])
            lines[-1].append(piece)
        for at, line in enumerate(lines):
            if not 2 <= at < len(lines) - 2:
                text = " ".join(each.text for each in sorted(line, key=lambda each: each.left))
                yield (2 * at < len(lines) - 1, re.sub(r"\d+", "0", text)), line

    edges = [list(edge_lines(page)) for page in pages]
    # Alternate pages of a book have different heads. Body text that happens to repeat must stay.
    repeats = Counter(shape for page in edges for shape in {shape for shape, _line in page})
    least = max(2, len(pages) * 2 // 5, min(len(pages), 3))
    running = {
        id(piece)
        for page in edges
        for shape, line in page
        if (repeats[shape] >= least and not shape[1].endswith("。")) or _PAGE_NUMBER(search_key(shape[1]))
        for piece in line
        if not any(each.text in _MEANS for each in line)
    }
    kept = [[piece for piece in page if id(piece) not in running] for page in pages]
    return kept if any(kept) else pages


def _columns(page: list[Piece]) -> Iterator[list[Piece]]:
    """Yield the page's stretches of text in reading order.

    Where two columns stand side by side, each is one.
    """
    left, right = min(each.left for each in page), max(each.right for each in page)
    width = right - left
    halves = [each for each in page if 0.38 * width < each.right - each.left < 0.52 * width]
    lefts = sorted(each.right for each in halves if each.left < left + 0.1 * width)
    rights = sorted(each.left for each in halves if each.left > left + 0.47 * width)
    if len(lefts) < 2 or not rights:
        yield page
        return
    gutter = (lefts[len(lefts) // 2] + rights[len(rights) // 2]) / 2
    across = sorted(each.middle for each in page if each.left < gutter < each.right)
    bands: dict[tuple[int, bool], list[Piece]] = {}
    for each in page:
        bands.setdefault((bisect_left(across, each.middle), each.left < gutter < each.right), []).append(each)
    plain: list[Piece] = []
    full = set(map(id, halves))
    for _place, band in sorted(bands.items()):
        sides = (
            [each for each in band if each.right <= gutter],
            [each for each in band if each.left >= gutter],
        )
        filled = [sum(len(each.text) for each in side if id(each) in full) for side in sides]
        if min(filled) and 2 * sum(filled) > sum(len(each.text) for each in band) and len(sides[0]) > 1:
            yield from filter(None, (plain, *sides))
            plain = []
        else:
            plain += band
    if plain:
        yield page if len(plain) == len(page) else plain


def _rows(pieces: list[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in pieces:
        row = rows[-1] if rows else None
        if row is None:
            rows.append([[piece]])
        elif piece.left >= row[-1][-1].right - 1 and piece.top < max(cell[-1].bottom for cell in row):
            row.append([piece])
        elif len(row) > 1 and _is_under(row[-1][-1], piece) and piece.left >= row[-2][-1].right - 1:
            row[-1].append(piece)
        else:
            rows.append([[piece]])
    whole: list[Row] = []
    for row in rows:
        while len(row) > 1 and whole and len(whole[-1]) == 1 and _is_in_first_cell(whole[-1][0][0], row):
            row[0].insert(0, whole.pop()[0][0])
        whole.append(row)
    return whole


def _is_under(above: Piece, piece: Piece) -> bool:
    is_next_line = above.middle < piece.top < above.bottom + _LINE_GAP * above.size
    return is_next_line and piece.left < above.right and piece.right > above.left


def _is_in_first_cell(line: Piece, row: Row) -> bool:
    """Say whether a line that was drawn just before a row's first cell is an earlier line of that cell."""
    if not _is_under(line, row[0][0]) or line.right > row[1][0].left:
        return False
    top, bottom = min(cell[0].top for cell in row[1:]), max(cell[-1].bottom for cell in row[1:])
    # A centred cell reaches as far above its neighbours as below them.
    is_centred = abs((top - line.top) - (row[0][-1].bottom - bottom)) < line.size / 2
    return line.bottom > top or line.text.endswith(("、", "/")) or (is_centred and not starts_item(line.text))


def _continues(row: Row, following: Row) -> bool:
    """Add to a row of definitions its further lines, if they were drawn apart or on the next page."""
    means = next((at for at, cell in enumerate(row) if cell[0].text in _MEANS), None)
    if not means or any(cell[0].text in _MEANS for cell in following) or starts_item(following[0][0].text):
        return False
    divider = row[means][0]
    before = [each for cell in following for each in cell if each.right < divider.left]
    after = [each for cell in following for each in cell if each.left > divider.right]
    if len(before) + len(after) < sum(map(len, following)):
        return False
    if after and abs(after[0].left - row[-1][0].left) > divider.size:
        return False
    if (
        not after
        and not row[means - 1][-1].text.endswith("、")
        and not _is_under(row[means - 1][-1], before[0])
    ):
        return False
    row[means - 1] += before
    row[-1] += after
    return True


def _cell_text(cell: Cell) -> str:
    text = cell[0].text
    for line, following in pairwise(cell):
        text += ("\n" if line.text.endswith(SENTENCE_ENDS) else _seam(line, following)) + following.text
    return text


def _seam(line: Piece, following: Piece) -> str:
    return (
        "" if line.text.endswith(_SOFT_HYPHENS) else seam(line.text.rstrip(PAGE), following.text.lstrip(PAGE))
    )


def pages_text(pages: list[list[Piece]]) -> str:
    """Return the text of all the pages, with the marks of `structure`."""
    sizes = Counter[int]()
    for page in pages:
        for each in page:
            sizes[round(each.size)] += len(each.text)
    heading_size = _HEADING_SIZE * sizes.most_common(1)[0][0]
    rows: list[Row] = []
    # The lines of prose that fill their column.
    full: set[int] = set()
    marks = ""
    for page in pages:
        marks += PAGE
        for column in _columns(page) if page else ():
            ends = sorted(each.right for each in column)
            left = min(each.left for each in column)
            least = left + _FULL_LINE * (ends[len(ends) * 9 // 10] - left)
            for row in _rows(column):
                first = row[0][0]
                if len(row) == 1 and first.right >= least and first.left < (left + least) / 2:
                    full.add(id(first))
                if not rows or not _continues(rows[-1], row):
                    rows.append(row)
                    first.text, marks = marks + first.text, ""
    texts = []
    previous: Piece | None = None
    for row in rows:
        line = row[0][0]
        if len(row) == 1 and previous and _runs_on(previous, line, id(previous) in full, heading_size):
            texts.append(_seam(previous, line) + line.text)
        elif len(row) == 1:
            is_heading = (
                line.size > heading_size
                and not line.text.endswith(("。", "，", "；"))
                and id(line) not in full
            )
            texts.append("\n" + HEADING * is_heading + line.text)
        else:
            texts.append("\n" + row_text([_cell_text(cell) for cell in row]))
        previous = line if len(row) == 1 else None
    return "".join(texts)[1:]


def _runs_on(line: Piece, following: Piece, is_full: bool, heading_size: float) -> bool:
    if line.text.endswith(SENTENCE_ENDS) or starts_item(following.text):
        return False
    if line.text.endswith(("，", "、", "（", "“", "《", *_SOFT_HYPHENS)):
        return True
    sizes = sorted((line.size, following.size))
    if following.top - line.bottom > _LINE_GAP * sizes[1] and not following.text.startswith(PAGE):
        return False
    is_other_size = sizes[0] <= heading_size < sizes[1] and sizes[1] > 1.35 * sizes[0]
    is_indented = following.top > line.top and 1.5 < (following.left - line.left) / max(sizes[0], 1) < 3
    return (
        is_full
        and not is_other_size
        and not (is_indented and not starts_item(line.text))
        and "...." not in line.text
    )
