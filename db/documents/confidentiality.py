"""What of the documents goes into a copy, and what comes back in a merge."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select, true

from core.i18n import _
from core.standing import Status
from db.documents.examples import REMOVED_DIGESTS, Example, find_examples, keep_examples
from db.documents.library import delete_contents, has_documents
from db.history.terms import IS_SHOWN, TERM_QUERY, scan, term_of
from db.history.undo import DOCUMENT_KINDS, Kind, Step
from db.store.project import Project
from db.store.schema import DROPPED, document_changes, documents, examples, steps, terms, verdicts
from db.store.sql import insert_many


class Evidence(NamedTuple):
    """All that a merge takes from another project's documents."""

    examples: Sequence[Example] = ()
    # By pair: whether it was accepted.
    verdicts: Sequence[tuple[str, bool]] = ()


def sharing_notice(project: Project) -> str:
    """What to say before making a package or a copy for someone else; empty if it would carry no sentence."""
    with project.read() as connection:
        kept = connection.scalar(
            select(examples.c.term).where(examples.c.digest.not_in(REMOVED_DIGESTS)).limit(1)
        )
    if kept is None and not has_documents(project):
        return ""
    return _(
        "The documents stay here. What you send carries only example sentences from them: "
        "one for each of its terms or answers."
    )


def withhold_documents(copy: Project, keep_listed: bool) -> None:
    """Removed documents always go. Unless `keep_listed`, the rest leave only their terms' sentences."""
    shown = (
        []
        if keep_listed
        else [term_of(row) for rows in scan(copy, TERM_QUERY.where(IS_SHOWN)) for row in rows]
    )
    carried = find_examples(copy, [(term.text, term.answers) for term in shown]) if shown else []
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


def evidence_in(connection: Connection) -> Evidence:
    """Raises ValueError if the other project's rows are not what they should be."""
    sentences = connection.execute(examples.select().where(examples.c.digest.not_in(REMOVED_DIGESTS))).all()
    judged = connection.execute(select(verdicts.c.pair, verdicts.c.accepted).where(verdicts.c.stands)).all()
    texts = [*(cell for row in sentences for cell in row), *(row.pair for row in judged)]
    if not all(isinstance(text, str) and "\0" not in text for text in texts):
        raise ValueError
    return Evidence([Example(*row) for row in sentences], [(row.pair, row.accepted) for row in judged])


def merge_evidence(step: Step, evidence: Evidence) -> None:
    """Verdicts form a set that only grows. Accepted pairs are labels, and merge as labels do."""
    connection = step.connection
    standing = connection.execute(select(verdicts.c.pair, verdicts.c.accepted).where(verdicts.c.stands))
    new = set(evidence.verdicts) - {(row.pair, row.accepted) for row in standing}
    rows = [
        {"step_id": step.id, "pair": pair, "accepted": accepted, "stands": True} for pair, accepted in new
    ]
    insert_many(connection, verdicts, rows)
    step.changed_anything |= bool(keep_examples(connection, evidence.examples) or rows)
