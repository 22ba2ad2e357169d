"""Example sentences: those that the project keeps, and those that its documents can give."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from core.documents.corpus import Corpus
from core.documents.examples import best_sentences, is_sentence
from core.terms import Answers
from db.documents.library import load_corpus
from db.store.project import Project
from db.store.schema import definitions, documents, examples
from db.store.sql import chunks, insert_many

REMOVED_DIGESTS = select(documents.c.digest).where(~documents.c.listed)
_KEPT = examples.select().where(
    examples.c.digest.not_in(REMOVED_DIGESTS), examples.c.term.in_(bindparam("texts", expanding=True))
)
# Up to this many terms, scanning the text for each is quicker than building its index.
_FEW_TERMS = 50


class ExampleSentence(NamedTuple):
    term: str
    # Empty if the sentence shows the term itself.
    abbreviation: str
    sentence: str
    # Of the document that it came from, so that it goes when that is removed.
    digest: str


def examples_in(connection: Connection, texts: Collection[str]) -> list[ExampleSentence]:
    return [
        ExampleSentence(*row)
        for chunk in chunks(texts)
        for row in connection.execute(_KEPT, {"texts": chunk})
    ]


def keep_examples(connection: Connection, given: Iterable[ExampleSentence]) -> int:
    """Store example sentences for the answers that have none, and return how many were stored."""
    removed = set(connection.scalars(REMOVED_DIGESTS))
    usable = {each[:2]: each for each in given if each.digest not in removed}
    texts = {term for term, _abbreviation in usable}
    for each in examples_in(connection, texts):
        usable.pop(each[:2], None)
    for chunk in chunks({term for term, _abbreviation in usable}):
        connection.execute(
            examples.delete().where(examples.c.term.in_(chunk), examples.c.digest.in_(REMOVED_DIGESTS))
        )
    insert_many(connection, examples, [each._asdict() for each in usable.values()])
    return len(usable)


def find_examples(
    project: Project, wanted: Sequence[tuple[str, Answers]], passed_over: Collection[str] = ()
) -> list[ExampleSentence]:
    """Find a sentence for each abbreviation, or for the term itself if it has none.

    A sentence that is kept comes first, then one that defines the pair, then the best use.
    A table's row or a heading is no sentence.
    None comes from the documents whose digests are `passed_over`.
    """
    texts = {text for text, _answers in wanted}
    defining = select(
        definitions.c.full_form, definitions.c.abbreviation, definitions.c.sentence, documents.c.digest
    )
    defining = defining.join(documents).where(documents.c.listed).order_by(definitions.c.confidence)
    with project.read() as connection:
        stated = [
            ExampleSentence(*row)
            for chunk in chunks(texts)
            for row in connection.execute(defining.where(definitions.c.full_form.in_(chunk)))
        ]
        kept = examples_in(connection, texts)
    stated = [each for each in stated if each.digest not in passed_over]
    kept = [each for each in kept if each.digest not in passed_over]
    known = {each[:2]: each for each in sorted(stated + kept, key=lambda each: is_sentence(each.sentence))}
    known = {(each.term, ""): each._replace(abbreviation="") for each in stated} | known
    corpus = load_corpus(project)
    if passed_over:
        corpus = Corpus([each for each in corpus.documents if each.digest not in passed_over])
    if len(wanted) > _FEW_TERMS:
        corpus.build_index()
    digest_of = cache(lambda number: corpus.documents[number].digest)
    # A log of queries has no sentences, so its lines will do. So will whatever came without its document.
    prose = cache(lambda: {each.digest for each in corpus.documents if each.has_prose})

    def will_do(example: ExampleSentence) -> bool:
        return is_sentence(example.sentence) or example.digest not in prose()

    def uses(text: str, abbreviation: str) -> Iterator[ExampleSentence]:
        for each in best_sentences(corpus, text, abbreviation) if corpus.documents else ():
            # In a document without the term, a name that is defined here may be another's.
            if (text, abbreviation) not in known or each.document in corpus.document_at(corpus.find(text)):
                yield ExampleSentence(text, abbreviation, each.sentence, digest_of(each.document))

    found: list[ExampleSentence] = []
    for text, answers in wanted:
        for abbreviation in list(filter(None, answers)) or [""]:
            first = [known[text, abbreviation]] if (text, abbreviation) in known else []
            found += islice(filter(will_do, chain(first, uses(text, abbreviation))), 1)
    return found
