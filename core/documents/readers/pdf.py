"""PDF files that have a text layer. Their lines are joined into paragraphs again."""

import re
from collections import Counter
from contextlib import closing
from itertools import pairwise

from core.chinese import HAN, ordinary
from core.documents.document import Document, check_characters, search_key
from core.documents.readers.source import Source
from core.errors import UserError
from core.i18n import _

ENDINGS = (".pdf",)
# A line this long, as a share of the longest usual ones, ended because the page did.
_FULL_LINE = 0.75
_PAGE_NUMBER = re.compile(r"[-—–\s]*(第\s*)?\d{1,4}(\s*页)?([\s/,，]*共?\s*\d+\s*页?)?[-—–\s]*").fullmatch
_NEW_ITEM = re.compile(
    r"第[\d一二三四五六七八九十百零]+[条章节]\s|\([\d一二三四五六七八九十]+\)|[\d一二三四五六七八九十]+[、.]\D|[•●■]"
).match
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}，。、；：（）“”《》]) (?=[{HAN}，。、；：（）“”《》])")
_RADICAL = re.compile("[\u2e80-\u2fdf]")
# PDFium's marks for a hyphen that only breaks a word.
_SOFT_HYPHEN = re.compile("[\x02\xad\ufffe](\r\n)?")


def read_pdf(source: Source) -> Document | None:
    if not source.data.startswith(b"%PDF") and not source.has_ending(*ENDINGS):
        return None
    pages = _without_running_heads([_lines(text) for text in _page_texts(source.data)])
    lines = [line for page in pages for line in page]
    if not any(character.isalpha() for line in lines for character in line):
        raise UserError(
            _("The PDF is scanned, and has no text layer. Run text recognition (OCR) on it first.")
        )
    return Document(source.name, _SPACE_IN_CHINESE.sub("", _paragraphs(lines)))


def _page_texts(data: bytes) -> list[str]:
    import pypdfium2

    texts, length = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            for page in pdf:
                with closing(page):
                    texts.append(page.get_textpage().get_text_range())
                check_characters(length := length + len(texts[-1]))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UserError(_("The file has a password. Save a copy without one.")) from error
        raise UserError(_("The PDF is damaged. Download it or save it again.")) from error
    return texts


def _lines(text: str) -> list[str]:
    text = _RADICAL.sub(lambda found: ordinary(found[0]), _SOFT_HYPHEN.sub("", text))
    return [line.strip() for line in text.splitlines() if line.strip()]


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Page numbers, headers and footers would stand in the middle of a word that crosses pages."""

    def edge_lines(page: list[str]) -> dict[int, tuple[bool, str]]:
        """By their place: whether each is at the top, and its shape."""
        places = [at for at in range(len(page)) if not 2 <= at < len(page) - 2]
        return {at: (2 * at < len(page) - 1, re.sub(r"\d+", "0", page[at])) for at in places}

    edges = [edge_lines(page) for page in pages]
    # Alternate pages of a book have different heads. Body text that happens to repeat must stay.
    repeats = Counter(each for page in edges for each in set(page.values()))
    least = max(2, len(pages) * 2 // 5, min(len(pages), 3))

    def is_running(line: str, edge: tuple[bool, str]) -> bool:
        return (repeats[edge] >= least and not line.endswith("。")) or bool(_PAGE_NUMBER(search_key(line)))

    kept = [
        [line for at, line in enumerate(page) if at not in edge or not is_running(line, edge[at])]
        for page, edge in zip(pages, edges, strict=True)
    ]
    return kept if any(kept) else pages


def _paragraphs(lines: list[str]) -> str:
    import rjieba

    def width(line: str) -> int:
        return 2 * len(line) - len(line.encode("ascii", "ignore"))

    full = _FULL_LINE * sorted(map(width, lines))[len(lines) * 4 // 5]
    pieces = [lines[0]]
    for line, following in pairwise(lines):
        seam = search_key(line[-1] + following[0])
        is_unfinished = width(line) >= full or seam[0] in ",、(“《" or rjieba.has_word(seam)
        if line[-1] in "。！？" or _NEW_ITEM(search_key(following[:12])) or not is_unfinished:
            pieces.append("\n")
        elif (line[-1] + following[0]).isascii() and line[-1] != "-":
            pieces.append(" ")
        pieces.append(following)
    return "".join(pieces)
