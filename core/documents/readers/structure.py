"""How readers mark pages, headings and rows in their text, and how the marks become a Layout."""

import re
from collections.abc import Sequence

from core.documents.document import Document, Layout

# Unicode keeps these for a program's own use. They travel with the text while it is cleaned and joined.
PAGE, NO_PAGE, HEADING = "\ufdd0", "\ufdd1", "\ufdd2"
MARKS = PAGE + NO_PAGE + HEADING
# A table with a longer cell of several paragraphs only arranges the page.
_LONGEST_CELL = 400
_NUMBER = r"[\d一二三四五六七八九十百零]+"
_MARK = re.compile(f"[{MARKS}]")
_NUMBERED_HEADING = re.compile(
    rf"\n(?:第{_NUMBER}(?:[编編章节節]|部分)|[一二三四五六七八九十]+、)[^\n\t，。；：….]{{1,40}}(?<!\d)(?=\n)"
)
starts_item = re.compile(
    rf"[{MARKS}]*(?:第{_NUMBER}[条條章节節](?:\s|$)|[(（]{_NUMBER}[)）]|{_NUMBER}[、.．]\D|[•●■◆])"
).match


def row_text(cells: Sequence[str]) -> str:
    """Return a table's row as one line. Each cell is given with line breaks between its paragraphs."""
    cells = [cell.strip() for cell in cells]
    if len(cells) == 1 or any("\n" in cell and (len(cell) > _LONGEST_CELL or "\t" in cell) for cell in cells):
        return "\n".join(filter(None, cells))
    row = "\t".join(" ".join(filter(None, re.split("[\n\t]", cell))) for cell in cells)
    return row.replace(HEADING, "").rstrip("\t")


def laid_out(document: Document) -> Document:
    """Take the marks out of a reader's text, and note where they stood."""
    text, number = document.text, 0
    pages: dict[int, int] = {}
    headings = set()
    if any(mark in text for mark in MARKS):
        for earlier, mark in enumerate(_MARK.finditer(text)):
            if mark[0] == HEADING:
                headings.add(mark.start() - earlier)
            else:
                number += mark[0] == PAGE
                pages[mark.start() - earlier] = number if mark[0] == PAGE else 0
        text = text.replace(PAGE, "").replace(NO_PAGE, "").replace(HEADING, "")
    headings.update(found.start() for found in _NUMBERED_HEADING.finditer(f"\n{text}\n"))
    starts = (at for at in sorted(headings) if text[at - 1 : at] in ("", "\n") and text[at : at + 1].strip())
    return document._replace(text=text, layout=Layout(tuple(pages.items()), tuple(starts)))
