"""The segmenter's files, opened by the one table reader, with each error naming its file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from core.errors import UserError
from core.files import OLD_OFFICE, ZIP, explain
from core.formats.decoding import OnProgress, Text, unwatched
from core.formats.grids.catalogue import open_source
from core.formats.grids.grid import Workbook
from core.i18n import _


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name into any error that the block raises, since one run reads several files."""
    try:
        yield
    except OSError as error:
        raise UserError(explain(error, path)) from error
    except UserError as error:
        raise UserError(_("{name}: {problem}").format(name=path.name, problem=error)) from error


def open_file(path: Path) -> Text | Workbook:
    with naming(path):
        if path.exists() and not path.is_file() and not path.is_dir():
            raise UserError(_("This is a pipe or a device. Save the text to a file first."))
        status = path.stat()
        return open_source(lambda: path.open("rb"), _encoding(path, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=64)
def _encoding(path: Path, size: int, modified: int) -> str | None:
    """Return a text file's encoding. It is cached, since detecting it reads the whole file."""
    source = None if is_workbook(path) else open_source(lambda: path.open("rb"))
    return source.settled().encoding if isinstance(source, Text) else None


def is_workbook(path: Path) -> bool:
    with naming(path), path.open("rb") if path.is_file() else io.BytesIO() as stream:
        return stream.read(4) in (ZIP, OLD_OFFICE)


def _open_text(path: Path) -> Text:
    if not isinstance(source := open_file(path), Text):
        raise UserError(_("{name} is a workbook. Save it as text in UTF-8.").format(name=path.name))
    return source


def text_blocks(path: Path, on_progress: OnProgress = unwatched) -> Iterator[str]:
    text = _open_text(path)
    with naming(path):
        yield from text.blocks(on_progress)


def text_lines(path: Path, on_progress: OnProgress = unwatched) -> Iterator[str]:
    text = _open_text(path)
    with naming(path):
        yield from text.lines(on_progress)
