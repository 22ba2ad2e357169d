"""Translation memories in TMX."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from core.errors import UserError
from core.formats.decoding import OnProgress
from core.i18n import _
from core.segmentation.readers.pairs import SentencePair, checked_pair
from core.segmentation.readers.text import text_blocks
from core.segmentation.report import SkippedRow

_LANGUAGES = {"zh": "zh", "zho": "zh", "chi": "zh", "cmn": "zh", "en": "en", "eng": "en"}
# These hold the original document's formatting codes, not its text.
_CODES = frozenset({"bpt", "ept", "it", "ph", "ut"})


def tmx_pairs(path: Path, on_progress: OnProgress) -> Iterator[SentencePair | SkippedRow]:
    """Yield a TMX file's pairs, numbered by the lines on which their translation units begin."""
    reader = _Reader(path.name)
    try:
        # Decoded first, since expat itself cannot read GBK or Big5.
        for number, block in enumerate(text_blocks(path, on_progress)):
            reader.parser.Parse(block if number else block.lstrip())
            yield from reader.finished
            reader.finished.clear()
        reader.parser.Parse("", True)
        yield from reader.finished
    except expat.ExpatError as error:
        raise UserError(
            _("{name} is not valid TMX at line {line} ({reason}). Export it again.").format(
                name=path.name, line=error.lineno, reason=expat.ErrorString(error.code)
            )
        ) from error


class _Reader:
    def __init__(self, name: str) -> None:
        self.finished: list[SentencePair | SkippedRow] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text
        self.parser.EntityDeclHandler = self._refuse_entity
        self._name = name
        self._line = self._open_codes = 0
        self._language = ""
        self._sides: dict[str, str] = {}
        self._pieces: list[str] | None = None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.lower()
        if tag == "tu":
            self._line, self._sides = self.parser.CurrentLineNumber, {}
        elif tag == "tuv":
            code = attributes.get("xml:lang") or attributes.get("lang", "")
            self._language = _LANGUAGES.get(re.split("[-_]", code.strip().lower())[0], "")
        elif tag == "seg":
            self._pieces = []
        self._open_codes += tag in _CODES

    def _text(self, text: str) -> None:
        if self._pieces is not None and not self._open_codes:
            self._pieces.append(text)

    def _end(self, tag: str) -> None:
        tag = tag.lower()
        self._open_codes -= tag in _CODES
        if tag == "seg":
            if not self._sides.get(self._language):
                self._sides[self._language] = " ".join("".join(self._pieces or ()).split())
            self._pieces = None
        elif tag == "tu":
            chinese, english = self._sides.get("zh", ""), self._sides.get("en", "")
            self.finished.append(checked_pair(self._name, self._line, chinese, english))

    def _refuse_entity(self, *_declaration: object) -> None:
        raise UserError(
            _("{name} declares XML entities, which TMX does not allow. Export it again.").format(
                name=self._name
            )
        )
