"""PDF files that have a text layer: where their words stand, and which pages are only pictures."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

from core.chinese import ordinary
from core.documents.document import Document, check_characters
from core.documents.readers.pdf_layout import Piece, joined_words, pages_text, without_running_heads
from core.documents.readers.source import SourceFile
from core.errors import UserError
from core.i18n import _

ENDINGS = (".pdf",)
# A scan may carry this much text: a scanner's mark, a header, a page number.
_MOST_ON_A_SCAN = 80
# So many shapes, with no text, are letters that were turned into outlines.
_OUTLINES = 200
_RADICAL = re.compile("[\u2e80-\u2fdf]")
# PDFium's marks for a hyphen that only breaks a word end one here, since the rest is on the next line.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
# Latin words with single spaces between them are measured together.
_PHRASE = re.compile(rf"{_WORD.pattern}(?:(?<=[a-z,]) (?=[a-z]){_WORD.pattern})*")


def read_pdf(source: SourceFile) -> Document | None:
    if not source.data.startswith(b"%PDF") and not source.has_ending(*ENDINGS):
        return None
    pages, pictures = _read_pages(source.data)
    if len(pictures) == len(pages) or not any(
        map(str.isalpha, (c for page in pages for each in page for c in each.text))
    ):
        message = _(
            "The PDF is scanned, with no text layer. Pages: {count:,}. Run text recognition (OCR) on it."
        )
        raise UserError(message.format(count=len(pages)))
    message = _("Scanned or picture pages not read: {count:,} ({pages}). Run text recognition (OCR) on them.")
    gaps = (message.format(count=len(pictures), pages=_ranges(pictures)),) if pictures else ()
    text = _RADICAL.sub(lambda found: ordinary(found[0]), pages_text(without_running_heads(pages)))
    # PDFium may count a rare character as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return Document(source.name, text.replace("\ufffe", ""), gaps=gaps)


def _ranges(numbers: list[int]) -> str:
    runs = (
        [number for _at, number in run]
        for _key, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])
    )
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _read_pages(data: bytes) -> tuple[list[list[Piece]], list[int]]:
    """Return the text on each page, and the numbers of the pages that are pictures."""
    import pypdfium2

    pages: list[list[Piece]] = []
    pictures, length = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            for page in pdf:
                with closing(page):
                    text_page = page.get_textpage()
                    check_characters(length := length + text_page.count_chars())
                    pages.append(joined_words(_words(text_page)))
                    if sum(len(each.text) for each in pages[-1]) <= _MOST_ON_A_SCAN and _is_picture(page):
                        pictures.append(len(pages))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UserError(_("The file has a password. Save a copy without one.")) from error
        raise UserError(_("The PDF is damaged. Download it or save it again.")) from error
    return pages, pictures


def _is_picture(page: Any) -> bool:
    from pypdfium2 import raw

    width, height = page.get_size()
    covered = shapes = 0.0
    for each in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        if each.type == raw.FPDF_PAGEOBJ_PATH:
            shapes += 1
        else:
            # An image inside a form is measured in the form's own units, so the form stands in for it.
            while each.container is not None:
                each = each.container
            left, bottom, right, top = each.get_bounds()
            covered += (right - left) * (top - bottom)
    return covered > width * height / 3 or (shapes > _OUTLINES and not page.get_textpage().count_chars())


def _words(text_page: Any) -> Iterator[Piece]:
    """Yield a page's words with their boxes, in the order they are drawn.

    PDFium puts a space at each gap, so only words' ends are measured.
    """
    from pypdfium2 import raw

    handle, count = text_page.raw, text_page.count_chars()
    text = text_page.get_text_range()
    if len(text) != count:
        text = "".join([chr(min(raw.FPDFText_GetUnicode(handle, at), 0x10FFFF)) for at in range(count)])
    angles = sorted(raw.FPDFText_GetCharAngle(handle, count * at // 8) for at in range(1, 8))
    turns = round(max(angles[3], 0) / (math.pi / 2)) % 4
    first, last, measure = raw.FS_RECTF(), raw.FS_RECTF(), raw.FPDFText_GetLooseCharBox
    to_first, to_last = ctypes.byref(first), ctypes.byref(last)
    for word in _PHRASE.finditer(text):
        start, end = word.span()
        measure(handle, start, to_first)
        other = first
        if end - start > 1:
            measure(handle, end - 1, to_last)
            other = last
        if not turns:
            box = first.left, -first.top, other.right, -first.bottom
        elif turns == 1:
            box = -first.top, -first.right, -other.bottom, -first.left
        elif turns == 2:
            box = -first.right, first.bottom, -other.left, first.top
        else:
            box = first.bottom, first.left, other.top, first.right
        yield Piece(word[0], *box)
