"""The document and page that define a pair, or that an example sentence is from."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from core.chinese import folded
from core.citations import Citation
from core.documents.document import title_of
from db.documents.examples import ExampleSentence, examples_in
from db.documents.library import load_corpus
from db.store.project import Project
from db.store.schema import definitions, documents
from db.store.sql import chunks

_DEFINITIONS = (
    select(definitions, documents.c.name, documents.c.digest)
    .join(documents)
    .where(documents.c.listed)
    .order_by(definitions.c.confidence.desc(), documents.c.id, definitions.c.position)
)


def cite_definitions(project: Project, pairs: Collection[tuple[str, str]]) -> dict[tuple[str, str], Citation]:
    """Find where each pair of a term and its abbreviation is defined, if anywhere.

    That is the place that it was accepted from, even with a correction, or else its surest definition.
    """
    texts = {text for text, _abbreviation in pairs}
    with project.read() as connection:
        kept = [each for each in examples_in(connection, texts) if each[:2] in pairs]
        by_pair: dict[tuple[str, str], Citation] = {}
        for chunk in chunks(set(map(folded, texts))):
            for row in connection.execute(_DEFINITIONS.where(definitions.c.folded.in_(chunk))):
                by_pair.setdefault(
                    (row.folded, folded(row.abbreviation)), Citation(title_of(row.name), row.page)
                )
        by_sentence = {
            (row.sentence, row.digest): Citation(title_of(row.name), row.page)
            for chunk in chunks({each.digest for each in kept})
            for row in connection.execute(_DEFINITIONS.where(documents.c.digest.in_(chunk)))
        }
    defined = {pair: by_pair.get((folded(pair[0]), folded(pair[1]))) for pair in pairs}
    defined |= {each[:2]: by_sentence[each[2:]] for each in kept if each[2:] in by_sentence}
    return {pair: citation for pair, citation in defined.items() if citation}


def cite_examples(project: Project, found: Sequence[ExampleSentence]) -> dict[ExampleSentence, Citation]:
    """Find where each sentence stands. One that came with a work package has no document here."""
    digests = {each.digest for each in found}
    by_digest = {
        digest: each for each in load_corpus(project).documents if (digest := each.digest) in digests
    }
    # A quoted row has spaces between its cells.
    texts = {digest: each.text.replace("\t", " ") for digest, each in by_digest.items()}
    cited = {}
    for each in found:
        if document := by_digest.get(each.digest):
            start = texts[each.digest].find(each.sentence)
            place = start + max(each.sentence.find(each.abbreviation), 0)
            cited[each] = Citation(document.title, document.layout.page_at(place) if start >= 0 else None)
    return cited
