"""The corpora of documents, and their model-labelled definitions."""

import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import ROOT
from core.documents.definitions.training import Labelled
from core.documents.readers.catalogue import read_document


@contextmanager
def unpacked(
    corpora: Path, names: Collection[str] | None = None, corpus: str = "documents"
) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(corpora / corpus / "documents.tar.xz", "r|xz") as archive:
            for member in archive:
                if member.isfile() and (names is None or member.name in names):
                    archive.extract(member, folder, filter="data")
        yield Path(folder)


class Scored(NamedTuple):
    text: str
    # Kind, full form and short form. The kinds are abbr, cover, and role for a local name.
    labels: list[tuple[str, str, str]]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(full_form, short) for _kind, full_form, short in self.labels]

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.text, self.pairs)


def labelled_documents(corpora: Path, corpus: str = "documents") -> dict[str, Scored]:
    """Return the labelled documents by their paths in the archive, which start with the name of their set.

    In `genres`, a document with no label defines nothing. In `documents` it was not looked at.
    """
    labels: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for line in (corpora / corpus / "definitions.tsv").read_text("utf-8").splitlines():
        name, kind, full_form, short = line.split("\t")
        labels[name] += [(kind, full_form, short)] * (kind != "none")
    with unpacked(corpora, labels if corpus == "documents" else None, corpus) as folder:
        paths = {
            path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()
        }
        return {
            name: Scored(read_document(path).text, labels[name])
            for name, path in paths.items()
            if not name.startswith("whole/")
        }


def written_sentences() -> list[Labelled]:
    """Return model-written sentences of contracts, rulings, news and papers. They are for training only."""
    lines = (ROOT / "build" / "definition_sentences.tsv").read_text("utf-8").splitlines()
    return [
        Labelled(sentence, [(full_form, short) for short in shorts])
        for sentence, full_form, *shorts in (line.split("\t") for line in lines)
    ]
