"""The ways in which a text's lines might be cut into cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from core.chinese import has_chinese
from core.formats.answers import is_null_word
from core.formats.decoding import Text
from core.formats.grids.delimited import SEPARATOR_HINT, delimited_grid
from core.formats.grids.grid import Grid, GridRow, cell_text
from core.formats.term_lists.cues import Likeness, likeness
from core.formats.term_lists.sample import SAMPLE_ROWS
from core.i18n import _
from core.terms import trim

FIRM = ("\t", ",", ";", "，", "；", "|")
# These are common inside terms.
LOOSE = ("：", ":", " ", "、", "=", "→", "->", "——", "—", " - ", "简称", "（", "(")
_TYPED_PAIR = re.compile(r"(.+?)\s*(\t|[,;，；|：:=→\s]+|->|—+)\s*(.+)")
# These bring in an answer as prose does: 北京大学（北大）, 北京大学，简称北大.
_CUES = ("简称", "（", "(")
_CUED_PAIR = re.compile(
    r"(.+?)([,，]?[(（]?(?:以下)?[简簡][称稱][:：]?|[(（](?=.*[)）]$))[“\"]?([^()（）]+?)[”\"]?[)）]?"
)
_FILLED_CELLS = re.compile(f"[{''.join(FIRM)}][^{''.join(FIRM)}]").findall


def separator_titles() -> dict[str, str]:
    named = {"": _("none"), "\t": _("tab"), " ": _("space")}
    return named | {mark: mark for mark in (*FIRM[1:], "：", ":", "、", "=")}


def sample_cuts(text: Text, chosen: str | None) -> list[Grid]:
    """Return a sample of the lines, uncut and cut at each mark that it holds; or only at the chosen mark."""
    lines = text.head[: 2 * SAMPLE_ROWS]
    if chosen is None and lines and (hint := SEPARATOR_HINT.fullmatch(lines[0])):
        chosen = hint[1]
    if chosen is not None:
        return [cut(text.lines, text.head, chosen)]
    # Answers may start far down a list.
    usual = max((len(_FILLED_CELLS(line)) for line in lines[SAMPLE_ROWS:]), default=0)
    later = (line for line in islice(text.lines(), len(lines), None) if len(_FILLED_CELLS(line)) > usual)
    lines += islice(later, SAMPLE_ROWS)
    held = "".join(lines).replace("\u3000", " ").replace("\xa0", " ")
    # Cutting at white space would cut at tabs too, and lose the empty cells.
    is_tabbed = 2 * sum("\t" in line for line in lines) > sum(map(bool, lines))
    marks = ("", *FIRM) if is_tabbed else ("", *FIRM, *LOOSE)
    return [cut(lambda: lines, lines, mark) for mark in marks if mark in held]


def cut(lines: Callable[[], Iterable[str]], head: list[str], separator: str) -> Grid:
    grid = delimited_grid(lines, head, "\n" if separator in ("", *_CUES) else separator)

    def rows() -> Iterator[GridRow]:
        for row in grid.rows():
            pair = len(row.cells) == 1 and not row.aside and _typed_pair(cell_text(row.cells[0]), separator)
            yield row._replace(cells=list(pair)) if pair else row

    return Grid(rows if separator else grid.rows, separator)


def _typed_pair(line: str, separator: str) -> tuple[str, str] | None:
    """Split a line that lacks the separator in two, since typists change marks with their input method."""
    is_cued = separator in _CUES
    if len(line) > 200 or (line.isalnum() and not is_cued):
        return None
    found = (_CUED_PAIR if is_cued else _TYPED_PAIR).fullmatch(trim(line))
    if not found or not has_chinese(found[1]):
        return None
    term, mark, answer = found.groups()
    if is_cued:
        is_pair = len(mark) > 1 or bool(likeness(answer, term) or likeness(term, answer))
    else:
        needed = Likeness.PIECE if mark in FIRM or separator in LOOSE else Likeness.SCATTERED
        is_pair = likeness(answer, term) >= needed
    return (term, answer) if is_pair or is_null_word(answer) else None
