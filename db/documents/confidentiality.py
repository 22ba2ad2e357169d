"""What of the documents goes into a copy, and what comes back in a merge."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select, true

from core.standing import Status
from core.terms import Answers
from db.documents.examples import REMOVED_DIGESTS, ExampleSentence, find_examples, keep_examples
from db.documents.library import SUSPECTS, delete_contents, has_documents
from db.history.terms import IS_SHOWN, TERM_QUERY, scan, term_of
from db.history.undo import DOCUMENT_KINDS, Kind, Step
from db.store.project import Project
from db.store.schema import DROPPED, document_changes, documents, examples, steps, terms, verdicts
from db.store.sql import insert_many


class DocumentFindings(NamedTuple):
    """All that a merge takes from another project's documents."""

    examples: Sequence[ExampleSentence] = ()
    # By pair: whether it was accepted.
    verdicts: Sequence[tuple[str, bool]] = ()


def suspect_documents(project: Project) -> dict[str, str]:
    """Return the names, by digest, of documents that an older release stored with any hidden text."""
    with project.read() as connection:
        return {each.digest: each.name for each in connection.execute(SUSPECTS)}


def sentences_to_share(
    project: Project, wanted: Sequence[tuple[str, Answers]] | None = None
) -> list[ExampleSentence]:
    """Find the example sentences that may go to someone else, for these terms or else for all."""
    with project.read() as connection:
        has_kept = connection.scalar(select(examples.c.term).limit(1)) is not None
    if not has_kept and not has_documents(project):
        return []
    if wanted is None:
        shown = (term_of(row) for rows in scan(project, TERM_QUERY.where(IS_SHOWN)) for row in rows)
        wanted = [(term.text, term.answers) for term in shown]
    return find_examples(project, wanted, suspect_documents(project))


def withhold_documents(copy: Project, keep_listed: bool, carried: Sequence[ExampleSentence]) -> None:
    """Delete removed documents from a copy and, unless `keep_listed`, all but the `carried` sentences."""
    going = ~documents.c.listed if keep_listed else true()
    with copy.write() as connection:
        own_terms = select(terms.c.text).where(terms.c.status != Status.HIDDEN.value)
        unwanted = examples.c.digest.in_(REMOVED_DIGESTS) | examples.c.term.not_in(own_terms)
        connection.execute(examples.delete().where(unwanted if keep_listed else true()))
        keep_examples(connection, carried)
        connection.execute(document_changes.delete())
        delete_contents(connection, connection.scalars(select(documents.c.id).where(going)).all())
        connection.execute(documents.delete().where(going))
        if not keep_listed:
            # A short phrase could be guessed from its hash.
            connection.execute(verdicts.delete())
        names_them = steps.c.kind.in_([kind.value for kind in (*DOCUMENT_KINDS, Kind.REJECT)])
        connection.execute(steps.update().where(names_them).values(state=DROPPED, detail=""))


def evidence_in(connection: Connection) -> DocumentFindings:
    """Read what another project's documents have shown. Malformed rows raise ValueError."""
    sentences = connection.execute(examples.select().where(examples.c.digest.not_in(REMOVED_DIGESTS))).all()
    judged = connection.execute(select(verdicts.c.pair, verdicts.c.accepted).where(verdicts.c.stands)).all()
    texts = [*(cell for row in sentences for cell in row), *(row.pair for row in judged)]
    if not all(isinstance(text, str) and "\0" not in text for text in texts):
        raise ValueError
    return DocumentFindings(
        [ExampleSentence(*row) for row in sentences], [(row.pair, row.accepted) for row in judged]
    )


def merge_evidence(step: Step, evidence: DocumentFindings) -> None:
    """Add another project's sentences and verdicts to this one.

    Verdicts form a set that only grows. Accepted pairs are labels, and merge as labels do.
    """
    connection = step.connection
    standing = connection.execute(select(verdicts.c.pair, verdicts.c.accepted).where(verdicts.c.stands))
    new = set(evidence.verdicts) - {(row.pair, row.accepted) for row in standing}
    rows = [
        {"step_id": step.id, "pair": pair, "accepted": accepted, "stands": True} for pair, accepted in new
    ]
    insert_many(connection, verdicts, rows)
    step.changed_anything |= bool(keep_examples(connection, evidence.examples) or rows)
