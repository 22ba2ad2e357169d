"""Tables in Markdown. The text around them is no part of the table."""

import re
from collections.abc import Iterator

from core.formats.decoding import Text
from core.formats.grids.grid import Cell, Grid, GridRow
from core.i18n import _

_RULE = re.compile(r"(?=.*\|)\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*")
_BAR = re.compile(r"(?<!\\)\|")
_INLINE = re.compile(r"(\*\*|__|`)(.+?)\1|\[(.+?)\]\(\S*\)")


def read_markdown(text: Text, name: str) -> Grid | None:
    if not any(len(line) < 2000 and _RULE.fullmatch(line) for line in text.head):
        return None

    def rows() -> Iterator[GridRow]:
        for number, line in enumerate(text.lines(), 1):
            if "|" not in line:
                yield GridRow(number, [line], aside=_("Text outside the table"))
            elif not line.strip("|:- \t"):
                yield GridRow(number, [line], aside=_("Markup"))
            else:
                yield GridRow(number, _cells(line))

    return Grid(rows)


def _cells(line: str) -> list[Cell]:
    cells = _BAR.split(re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
    bare = (_INLINE.sub(lambda found: found[2] or found[3], cell) for cell in cells)
    return [re.sub(r"<br\s*/?>", "\n", cell).replace("\\|", "|").strip() for cell in bare]
