"""The corpus of laws and articles, and its model-labelled definitions."""

import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.common import ROOT
from core.documents.definitions.training import Labelled
from core.documents.readers.catalogue import read_document


@contextmanager
def unpacked(corpora: Path, names: Collection[str] | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(corpora / "documents" / "documents.tar.xz", "r|xz") as archive:
            for member in archive:
                if member.isfile() and (names is None or member.name in names):
                    archive.extract(member, folder, filter="data")
        yield Path(folder)


def labelled_documents(corpora: Path) -> dict[str, Labelled]:
    """By their paths in the archive, which start with laws/ or wikipedia/."""
    pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for line in (corpora / "documents" / "definitions.tsv").read_text("utf-8").splitlines():
        name, kind, full_form, short = line.split("\t")
        pairs[name] += [(full_form, short)] * (kind != "none")
    with unpacked(corpora, pairs) as folder:
        return {name: Labelled(read_document(folder / name).text, found) for name, found in pairs.items()}


def written_sentences() -> list[Labelled]:
    """Contracts, news and papers, which the corpus lacks. They only ever train."""
    lines = (ROOT / "build" / "definition_sentences.tsv").read_text("utf-8").splitlines()
    return [
        Labelled(sentence, [(full_form, short) for short in shorts])
        for sentence, full_form, *shorts in (line.split("\t") for line in lines)
    ]
