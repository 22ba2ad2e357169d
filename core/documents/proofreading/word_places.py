"""Finding in a Word file's XML the places that are known in its text.

The reader joins, hides and reorders text. Rather than repeat its rules, this gives it a copy of the file
in which each text element begins with its own number, and sees where the numbers come out.
"""

import io
import re
from bisect import bisect
from collections.abc import Mapping
from copy import deepcopy
from itertools import accumulate
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from core.documents.readers.catalogue import is_invisible
from core.documents.readers.source import SourceFile
from core.documents.readers.structure import MARKS
from core.documents.readers.word import read_word
from core.errors import UserError
from core.i18n import _

# Noncharacters, like the readers' own marks.
_NUMBER = re.compile("\ufde0(\\d+)\ufde1")


def _is_ink(character: str) -> bool:
    return not (character.isspace() or character in MARKS or is_invisible(character))


def _ink(text: str) -> str:
    """Return the characters that reading keeps exactly. It may add or drop white space."""
    return "".join(filter(_is_ink, text))


def repacked(archive: ZipFile, changed: Mapping[str, Any]) -> bytes:
    """Return the package with these parts' XML replaced or added. Every other part keeps its bytes."""
    written = {
        name: etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
        for name, root in changed.items()
    }
    stream = io.BytesIO()
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys([*archive.namelist(), *written]):
            copy.writestr(name, written[name] if name in written else archive.read(name))
    return stream.getvalue()


class Places:
    """Maps positions in `text`, which was read from the archive, to the text elements of its `parts`."""

    def __init__(self, archive: ZipFile, parts: Mapping[str, Any], text: str) -> None:
        numbered = {name: deepcopy(root) for name, root in parts.items()}
        elements = [each for root in parts.values() for each in root.iter("{*}t")]
        for number, each in enumerate(each for root in numbered.values() for each in root.iter("{*}t")):
            if _ink(each.text or ""):
                each.text = f"\ufde0{number}\ufde1{each.text}"
        reading = read_word(SourceFile(".docx", repacked(archive, numbered)))
        pieces = _NUMBER.split(reading.text if reading else "")
        inks = list(map(_ink, pieces[::2]))
        if "".join(inks) != _ink(text):
            raise UserError(_("The file has changed since it was checked. Check it again."))
        self._elements = [elements[int(number)] for number in pieces[1::2]]
        self._starts = list(accumulate(map(len, inks)))[:-1]
        self._ink_before = [0, *accumulate(map(_is_ink, text))]

    def __bool__(self) -> bool:
        return bool(self._elements)

    def character_at(self, position: int) -> tuple[Any, int]:
        """Return the element and the index in it.

        Embedded text has none, and gets the last character before it.
        """
        count = self._ink_before[position]
        found = max(bisect(self._starts, count) - 1, 0)
        element = self._elements[found]
        indexes = [index for index, each in enumerate(element.text) if _is_ink(each)]
        return element, indexes[max(min(count - self._starts[found], len(indexes) - 1), 0)]
