"""Which reader a document needs. A new format is one module and one line in READERS."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from core.documents.document import MAX_FILES, Document
from core.documents.readers import markdown, pdf, sheet, web_page, word
from core.documents.readers.plain_text import read_plain_text, read_prose
from core.documents.readers.source import Columns, SourceFile
from core.documents.readers.structure import laid_out
from core.errors import UserError
from core.files import DATABASE, ZIP, explain
from core.formats.grids.grid import check_file_size
from core.i18n import _
from core.progress import Progress, Reporter, silent

# Each gives None if the format is not its own. The endings are those looked for in a folder.
READERS: dict[Callable[[SourceFile], Document | None], tuple[str, ...]] = {
    pdf.read_pdf: pdf.ENDINGS,
    word.read_word: word.ENDINGS,
    web_page.read_web_page: web_page.ENDINGS,
    markdown.read_markdown: markdown.ENDINGS,
    sheet.read_sheet: sheet.ENDINGS,
    read_prose: (".txt", ".text", ".log"),
}
ENDINGS = tuple(ending for endings in READERS.values() for ending in endings)
FOUND_COLUMNS = Columns()

# Invisible marks would hide a word from a search, and a database refuses NUL and lone surrogates.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b-\u200f\u202a-\u202e\u2060\ud800-\udfff\ufeff]")
is_invisible = _INVISIBLE.match
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")


class Refusal(NamedTuple):
    document: str
    reason: str


def open_file(path: Path, columns: Columns = FOUND_COLUMNS, encoding: str | None = None) -> SourceFile:
    if path.exists() and not path.is_file():
        raise UserError(_("{path} is a folder or a device. Give the name of a file.").format(path=path))
    check_file_size(path.stat().st_size)
    source = SourceFile(_name_of(path), path.read_bytes(), columns, encoding)
    if source.data.startswith(DATABASE):
        raise UserError(_("This is a project or a database, not a document."))
    # The parts of a zip file have encodings of their own.
    return replace(source, encoding=None) if source.data.startswith(ZIP) else source


def read_document(path: Path, columns: Columns = FOUND_COLUMNS, encoding: str | None = None) -> Document:
    source = open_file(path, columns, encoding)
    document = next(filter(None, (read(source) for read in READERS)))
    text = _LINE_BREAK.sub("\n", _INVISIBLE.sub("", document.text))
    document = laid_out(document._replace(text=text))
    if not document.text.strip():
        raise UserError(" ".join([_("The file has no text."), *document.gaps]))
    return document


def read_as_written(path: Path, encoding: str | None = None) -> Document:
    """Read a text file with its markup, so that positions are the file's own. Other files give their text."""
    source = open_file(path, encoding=encoding)
    if source.has_ending(*pdf.ENDINGS, *word.ENDINGS, *web_page.ENDINGS, ".xlsx", ".xls", ".ods"):
        return read_document(path, encoding=encoding)
    return read_plain_text(source)


def read_documents(
    paths: Iterable[Path],
    columns: Columns = FOUND_COLUMNS,
    report: Reporter = silent,
    encoding: str | None = None,
) -> Iterator[Document | Refusal]:
    """Read files, and all that is under folders. One that cannot be read is named, and the rest go on."""
    files: list[Path | Refusal] = []
    for path in paths:
        for each in _files_under(path) if path.is_dir() else [path]:
            files.append(each)
            if len(files) > MAX_FILES:
                raise UserError(
                    _("There are more than {limit:,} files. Choose a smaller folder.").format(limit=MAX_FILES)
                )
    stage = _("Reading documents")
    for done, file in enumerate(files):
        report(Progress(stage, done / len(files)))
        yield file if isinstance(file, Refusal) else _read_or_refuse(file, columns, encoding)


def _read_or_refuse(path: Path, columns: Columns, encoding: str | None) -> Document | Refusal:
    try:
        return read_document(path, columns, encoding)
    except UserError as error:
        return Refusal(_name_of(path), str(error))
    except OSError as error:
        return Refusal(_name_of(path), explain(error, _name_of(path)))


def _files_under(folder: Path) -> Iterator[Path | Refusal]:
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        # Office marks an open file with a twin whose name starts with ~$.
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))):
            is_known = path.name.lower().endswith(ENDINGS)
            yield path if is_known else Refusal(_name_of(path), _("This kind of file is not read."))
    yield from (Refusal(_name_of(Path(error.filename)), explain(error)) for error in closed)


def _name_of(path: Path) -> str:
    return str(path).encode(errors="replace").decode()
