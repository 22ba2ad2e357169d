"""Bytes as text, a piece at a time, so that a file's size does not matter."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import BinaryIO

from core.chinese import HAN, has_chinese
from core.errors import UserError
from core.i18n import _
from core.terms import trim

ENCODINGS = {"utf_8": "UTF-8", "gb18030": "GB18030 / GBK", "cp950": "Big5", "utf_16": "UTF-16"}
MAX_LINE_LENGTH = 1_000_000
_SAMPLE_BYTES = 1 << 18
_BLOCK_LENGTH = 1 << 15
_HEAD_LINES = 1000
# Readings that charset-normalizer scores this close to its best are equally likely. Its chaos is a mean over
# the characters, so that margin is shared among them.
_CHAOS_MARGIN, _COHERENCE_MARGIN = 0.45, 0.02
_READABLE = re.compile(f"[{HAN}]|[A-Za-z]{{3}}").search

# Told the share of the file that has been read.
OnProgress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress callback for callers that show none."""


class Text:
    """A text file. Each pass over it opens it again."""

    def __init__(self, open_bytes: Callable[[], BinaryIO], encoding: str | None = None) -> None:
        self._open = open_bytes
        with open_bytes() as stream:
            self.size = stream.seek(0, io.SEEK_END)
        # By encoding, best first. There are several only if the file is too short to tell.
        self.readings = {encoding: ""} if encoding else self._likely_readings()
        self.encoding = next(iter(self.readings))

    def _likely_readings(self) -> dict[str, str]:
        import charset_normalizer

        found = charset_normalizer.from_bytes(
            self._sample(), cp_isolation=[*ENCODINGS, "utf_16_le"], threshold=1
        )
        if (best := found.best()) is None:
            raise self._undecodable(ENCODINGS)
        margin = _CHAOS_MARGIN / max(len(best.raw) - len(str(best)), 1)
        close = [
            each
            for each in found
            if each.chaos < best.chaos + margin and each.coherence >= best.coherence - _COHERENCE_MARGIN
        ]
        # Other encodings' bytes can pass for UTF-8 (职业学校 in GBK), but never as Chinese or as English.
        sure = [each for each in close if each.encoding == "utf_8" and _READABLE(str(each))]
        likely = {
            each.encoding: str(each) for each in sure or close if each in sure or has_chinese(str(each))
        }
        if (
            not likely
            and not _READABLE(str(best))
            and any(map(str.isalpha, str(best)))
            and not str(best).isascii()
        ):
            likely = {"gb18030": best.raw.decode("gb18030", "replace"), best.encoding: str(best)}
        return {
            name: trim(text[:40]).partition("\n")[0].strip()
            for name, text in (likely or {best.encoding: ""}).items()
        }

    def _sample(self) -> bytes:
        """The start, and then the lines that are not plain ASCII, which looks the same in most encodings."""
        sample = bytearray()
        with self._open() as stream:
            for line in iter(partial(stream.readline, _SAMPLE_BYTES), b""):
                if len(sample) < 200 or not line.isascii() or b"\0" in line:
                    sample += line
                if len(sample) >= _SAMPLE_BYTES:
                    # Half a character would rule out the true encoding. These places lie between characters.
                    between = (at for at in range(_SAMPLE_BYTES - 2, 0, -2) if sample[at] in b'\0\n\r <"')
                    return bytes(sample[: next(between, None)])
        return bytes(sample)

    def _undecodable(self, encodings: Iterable[str]) -> UserError:
        """Names the first bad line, in the encoding that has the fewest."""
        spoiled = {}
        for encoding in set(encodings) - {"utf_16"}:
            with io.TextIOWrapper(self._open(), encoding, "replace") as stream:
                lines = iter(partial(stream.readline, MAX_LINE_LENGTH), "")
                spoiled[encoding] = [number for number, line in enumerate(lines, 1) if "\ufffd" in line]
        encoding = min(sorted(spoiled), key=lambda each: len(spoiled[each]), default="")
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
        """Whether half or more of the first lines fit, leaving out blank ones and comments."""
        lines = [line for line in self.head if trim(line) and not line.startswith("# ")]
        return 2 * sum(bool(fits(line)) for line in lines) >= len(lines) > 0
