"""The paragraphs, headings and rows in one part of a Word file."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from core.documents.readers.structure import HEADING, PAGE, row_text
from core.documents.readers.word_hiding import attribute

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "lastRenderedPageBreak": PAGE}
_TEXT_TAGS = ("{*}t", *(f"{{*}}{mark}" for mark in _MARKS))
_OUTLINE_LEVEL = re.compile(rb'outlineLvl \w+:val="[0-8]"|name \w+:val="(?:[Hh]eading \d|Title)"')
_STYLE_ID = re.compile(rb'styleId="([^"]*)"')


def heading_styles(styles: bytes) -> set[str]:
    """Return the ids of the styles that make headings, found without parsing all the styles."""
    starts = (styles.rfind(b"styleId=", 0, found.start()) for found in _OUTLINE_LEVEL.finditer(styles))
    names = (_STYLE_ID.match(styles, start) for start in starts if start >= 0)
    return {name[1].decode(errors="replace") for name in names if name}


class Blocks:
    """A walk over a Word file's body, which yields its text and an element for each embedded file.

    `running_on` holds the paragraphs whose own mark is deleted or hidden.
    """

    def __init__(self, part: Any, running_on: set[Any], heading_styles: Collection[str] = ()) -> None:
        self._part, self._running_on = part, running_on
        # A text box has paragraphs of its own, which follow the one that holds it.
        self._holders = {
            outer for box in part.iter("{*}txbxContent", "{*}txBody") for outer in box.iterancestors("{*}p")
        }
        self._headings = {
            mark.getparent().getparent()
            for mark in part.iter("{*}pStyle", "{*}outlineLvl")
            if attribute(mark, "val")
            in (heading_styles if mark.tag.endswith("pStyle") else tuple("012345678"))
        }
        # A row that holds a table or a file only arranges the page, and is read paragraph by paragraph.
        self._frames = {
            row for each in part.iter("{*}tbl", "{*}altChunk") for row in each.iterancestors("{*}tr")
        }

    def __iter__(self) -> Iterator[Any]:
        return self._within(self._part)

    def _within(self, parent: Any) -> Iterator[Any]:
        is_line_open = False
        in_row: set[Any] = set()
        for element in parent.iter("{*}p", "{*}tr", "{*}altChunk"):
            if (not len(element) and not is_line_open and not element.attrib) or element in in_row:
                continue
            if element.tag.endswith("altChunk"):
                yield element
            elif element.tag.endswith("}tr"):
                if element not in self._frames:
                    in_row = set(element.iter("{*}p"))
                    yield self._row(element)
            elif (text := self._text(element)) or is_line_open:
                text = HEADING + text if element in self._headings else text
                following = element.getnext() if element in self._running_on else None
                is_line_open = following is not None and not following.tag.endswith(("}tbl", "}sectPr"))
                yield text if is_line_open or text == PAGE else text + "\n"

    def _text(self, paragraph: Any) -> str:
        found = paragraph.iter(_TEXT_TAGS)
        if paragraph in self._holders:
            found = (each for each in found if next(each.iterancestors("{*}p")) is paragraph)
        return "".join([each.text or _MARKS.get(each.tag.rpartition("}")[2], "") for each in found])

    def _row(self, row: Any) -> str:
        cells = ["".join(self._within(cell)) for cell in row.iter("{*}tc")]
        # Word marks one page break in each cell that it divides.
        paged = max(cells, key=lambda cell: cell.count(PAGE), default="")
        if PAGE in paged:
            kept = cells.index(paged)
            cells = [cell if at == kept else cell.replace(PAGE, "") for at, cell in enumerate(cells)]
        text = row_text(cells)
        return text and text + "\n"
