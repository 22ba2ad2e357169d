"""Text files, a piece at a time, so that their size does not matter."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from core.errors import UserError
from core.files import detect_encoding, explain
from core.i18n import _

MAX_LINE_LENGTH = 1_000_000
_SAMPLE_BYTES = 1 << 18
_BLOCK_LENGTH = 1 << 15

# Told the share of the file that has been read.
OnProgress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress callback for callers that show none."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Several files go into one run, so each error says which it is about."""
    try:
        yield
    except OSError as error:
        raise UserError(explain(error, path)) from error
    except UserError as error:
        raise UserError(_("{name}: {problem}").format(name=path.name, problem=error)) from error


def first_bytes(path: Path, count: int) -> bytes:
    with naming(path):
        if path.exists() and not path.is_file() and not path.is_dir():
            raise UserError(_("This is a pipe or a device. Save the text to a file first."))
        with path.open("rb") as stream:
            return stream.read(count)


def _open(path: Path, sample: bytes) -> TextIO:
    if len(sample) == _SAMPLE_BYTES:
        # Half a character would rule out the true encoding. These places lie between characters in each.
        between = (at for at in range(len(sample) - 2, 0, -2) if sample[at] in b"\0\n\r <")
        sample = sample[: next(between, None)]
    return path.open(encoding=detect_encoding(sample))


def text_blocks(path: Path, on_progress: OnProgress = unwatched) -> Iterator[str]:
    sample = first_bytes(path, _SAMPLE_BYTES)
    with naming(path), _open(path, sample) as stream:
        size = path.stat().st_size
        try:
            while block := stream.read(_BLOCK_LENGTH):
                if "\0" in block:
                    raise UserError(_("This is not a text file. Save it as text in UTF-8."))
                on_progress(min(os.lseek(stream.fileno(), 0, os.SEEK_CUR) / max(size, 1), 1))
                # Files that were joined have byte-order marks in the middle too.
                yield block.replace("\ufeff", "").replace("\x1a", "")
        except UnicodeError as error:
            raise UserError(_("The file is damaged, or mixes encodings. Save it again as UTF-8.")) from error


def text_lines(path: Path, on_progress: OnProgress = unwatched) -> Iterator[str]:
    rest = ""
    for block in text_blocks(path, on_progress):
        *lines, rest = (rest + block).split("\n")
        yield from lines
        if len(rest) > MAX_LINE_LENGTH:
            raise UserError(
                _("{name} has a line of over {limit:,} characters. Put one sentence on each line.").format(
                    name=path.name, limit=MAX_LINE_LENGTH
                )
            )
    if rest:
        yield rest
