"""What a reader is given."""

import io
from dataclasses import dataclass
from functools import cached_property, partial

from core.formats.decoding import Text


@dataclass(frozen=True)
class Columns:
    """Which columns of a sheet to read, from 0. With no `text`, the reader finds both."""

    text: int | None = None
    counts: int | None = None


@dataclass(frozen=True)
class SourceFile:
    name: str
    data: bytes
    columns: Columns = Columns()
    # Of a text file. None leaves it to be detected.
    encoding: str | None = None

    def has_ending(self, *endings: str) -> bool:
        return self.name.lower().endswith(endings)

    @cached_property
    def text(self) -> Text:
        return Text(partial(io.BytesIO, self.data), self.encoding).settled()
