"""Bytes as text. charset-normalizer names the encoding, and the text is then read a piece at a time."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import BinaryIO

from core.chinese import HAN
from core.errors import UserError
from core.i18n import _
from core.terms import trim

ENCODINGS = {
    "utf_8": "UTF-8",
    "gb18030": "GB18030 / GBK",
    "cp950": "Big5",
    "big5hkscs": "Big5-HKSCS",
    "utf_16": "UTF-16",
}
MAX_LINE_LENGTH = 1_000_000
_BLOCK_LENGTH = 1 << 15
_HEAD_LINES = 1000
_WORD = re.compile(r"[^\W\0-\x7f]{1,20}")
_READABLE = re.compile(f"[{HAN}\ufeff]|[A-Za-z]{{3}}").search
# In bytes. This is where charset-normalizer itself warns of too little to go on.
_TOO_SHORT = 32

# Told the share of the file that has been read.
OnProgress = Callable[[float], None]


def unwatched(share: float) -> None:
    """Ignore progress, for callers that show none."""


def _likeliest_texts(data: bytes) -> dict[str, str]:
    """Return the text in the encoding that charset-normalizer ranks first, and in any that tie with it."""
    import charset_normalizer

    # With no byte-order mark, UTF-16 shows by its zero bytes. Without them, any bytes would pass for it.
    names = [*ENCODINGS, "utf_16_le"] if b"\0" in data else [*ENCODINGS]
    # Wide chunks, or a web page's few lines of Chinese could lie between them.
    found = charset_normalizer.from_bytes(data, steps=128, chunk_size=4096, threshold=1, cp_isolation=names)
    fitting = {name: each for name in names for each in found if name in each.could_be_from_charset}
    terms = len(_WORD.findall(str(found[0]))) if found and len(data) < _TOO_SHORT else 0
    if "utf_8" in fitting:  # The library ranks Big5 above it for an English text with one α.
        # It tries nothing else after clean UTF-8, which 职业学校 in GBK is too.
        is_odd = terms and not _READABLE(text := str(fitting["utf_8"]))
        return {"gb18030": data.decode("gb18030", "replace"), "utf_8": text} if is_odd else {"utf_8": ""}
    # Its ranking is a guess for one term, and for two unless a reading is flawless.
    is_guess = len(data) < _TOO_SHORT / 2 or (terms in (1, 2) and all(each.chaos for each in found))
    return {name: str(each) for name, each in fitting.items() if is_guess or not found[0] < each}


class Text:
    """A text file. Each pass over it opens it again."""

    def __init__(self, open_bytes: Callable[[], BinaryIO], encoding: str | None = None) -> None:
        self._open = open_bytes
        with open_bytes() as stream:
            self.size = stream.seek(0, io.SEEK_END)
        # A few words as each likely encoding gives them, best first. There are several only in a tie.
        self.readings = {encoding: ""} if encoding else self._likely_readings()
        self.encoding = next(iter(self.readings))

    def _likely_readings(self) -> dict[str, str]:
        with self._open() as stream:
            data = stream.read()
        if not (texts := _likeliest_texts(data)):
            raise self._undecodable(ENCODINGS)
        # The two kinds of Big5 mostly give the same words, which is no tie.
        by_words: dict[str, str] = {}
        for name, text in texts.items():
            by_words.setdefault(words[0] if (words := _WORD.search(text)) else "", name)
        return {name: words for words, name in by_words.items()}

    def settled(self) -> "Text":
        """Return the text itself, for callers that cannot ask: a tie between encodings is then an error."""
        if len(self.readings) > 1:
            readings = " / ".join(f"{words} ({name})" for name, words in self.readings.items())
            message = _(
                "The file is too short to tell its encoding: it could say {readings}. Save it as UTF-8."
            )
            raise UserError(message.format(readings=readings))
        return self

    def _undecodable(self, encodings: Iterable[str]) -> UserError:
        """Make an error that names the first bad line, in the encoding with the fewest bad characters."""
        spoiled = {}
        for encoding in (each for each in encodings if each != "utf_16"):
            with io.TextIOWrapper(self._open(), encoding, "replace") as stream:
                spoiled[encoding] = [
                    at for at, line in enumerate(stream, 1) for _bad in range(line.count("\ufffd"))
                ]
        encoding = min(spoiled, key=lambda each: len(spoiled[each]), default="")
        if not spoiled.get(encoding):
            return UserError(_("This is not text in UTF-8, UTF-16, GB18030 or Big5. Save it again as UTF-8."))
        return UserError(
            _(
                "Line {line} is not valid {encoding}: the file is damaged, or mixes encodings. "
                "Choose another encoding, or save it again as UTF-8."
            ).format(line=spoiled[encoding][0], encoding=ENCODINGS.get(encoding, encoding))
        )

    def blocks(self, on_progress: OnProgress = unwatched) -> Iterator[str]:
        with self._open() as raw:
            try:
                stream = io.TextIOWrapper(raw, self.encoding)
                while block := stream.read(_BLOCK_LENGTH):
                    if block.count("\0") > 2 + len(block) // 1000:  # A stray one spoils only its row.
                        raise UserError(_("This is not a text file or a workbook. Save it as xlsx or CSV."))
                    on_progress(min(raw.tell() / max(self.size, 1), 1))
                    # Files that were joined have byte-order marks in the middle too.
                    yield block.replace("\ufeff", "").replace("\x1a", "")
            except UnicodeError as error:
                raise self._undecodable([self.encoding]) from error
            except LookupError as error:
                raise UserError(
                    _("“{value}” is not one of: {choices}.").format(
                        value=self.encoding, choices=", ".join(ENCODINGS)
                    )
                ) from error

    def lines(self, on_progress: OnProgress = unwatched) -> Iterator[str]:
        rest = ""
        for block in self.blocks(on_progress):
            *lines, rest = (rest + block).split("\n")
            yield from lines
            if len(rest) > MAX_LINE_LENGTH:
                raise UserError(
                    _(
                        "A line has over {limit:,} characters. Put one term or one sentence on each line."
                    ).format(limit=MAX_LINE_LENGTH)
                )
        if rest:
            yield rest

    @cached_property
    def start(self) -> str:
        return next(self.blocks(), "").lstrip()

    @cached_property
    def head(self) -> list[str]:
        """The first lines, blank ones included."""
        head: list[str] = []
        filled = 0
        for line in self.lines():
            head.append(line)
            filled += bool(line.strip())
            if filled == _HEAD_LINES:
                break
        return head

    def mostly(self, fits: Callable[[str], object]) -> bool:
        """Say whether half or more of the first lines fit, leaving out blank ones and comments."""
        lines = [line for line in self.head if trim(line) and not line.startswith("# ")]
        return 2 * sum(bool(fits(line)) for line in lines) >= len(lines) > 0
