"""A copy that may be given to someone else."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from sqlalchemy import Connection, case, false, select

from core.progress import Reporter, silent
from core.standing import Status, Subject
from db.documents.confidentiality import sentences_to_share, withhold_documents
from db.documents.examples import ExampleSentence
from db.history.derived_state import insert_terms, text_columns
from db.history.undo import Kind
from db.known.glossaries import withhold_detached_glossaries, withhold_glossaries
from db.learning.replies import withhold_stray_replies
from db.learning.stored_models import models_in
from db.lifecycle.copying import copy_project, snapshot
from db.lifecycle.hidden_columns import withhold_hidden_cells
from db.lifecycle.new_store import refuse_existing
from db.store.engine import DamagedProject
from db.store.location import is_server
from db.store.project import Project
from db.store.schema import (
    DONE,
    DROPPED,
    assignments,
    blobs,
    cells,
    imported_rows,
    judgements,
    leases,
    models,
    sheets,
    steps,
    suggestions,
    terms,
    totals,
)
from db.store.soundness import has_zeroed_rows
from db.store.sql import encode, next_id

# The hidden term that withheld judgements belong to once their own term has gone.
_NO_TERM = "∅"


@contextmanager
def scratch_copy(project: Project, report: Reporter = silent) -> Iterator[Project]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        snapshot(project, Path(folder, "copy"), report)
        with Project(str(Path(folder, "copy"))) as copy:
            try:
                yield copy
            except DamagedProject:
                # Name the user's file, and not a temporary one.
                raise DamagedProject(project.location) from None


def save_copy(
    project: Project,
    target: str | Path,
    whole: bool = False,
    report: Reporter = silent,
    with_documents: bool = False,
    sentences: Sequence[ExampleSentence] | None = None,
) -> None:
    """Write a snapshot. Unless it is `whole`, it leaves out the documents and what the user cannot see.

    `sentences` are the example sentences to carry, as `copy_contents` listed them. None finds them afresh.
    """
    refuse_existing(target)
    with scratch_copy(project, report) as copy:
        if whole:
            # Copying the rows rebuilds damaged indexes, but must not pass damaged rows off as sound.
            with copy.read() as connection:
                if has_zeroed_rows(connection):
                    raise DamagedProject(project.location)
        else:
            with copy.write() as connection:
                withhold_hidden_cells(connection)
                _withhold_unseen(connection)
                _withhold_imported_labels(connection)
                withhold_stray_replies(connection)
                # On a server the project goes on, and will look up terms that it does not have yet.
                if is_server(str(target)):
                    withhold_detached_glossaries(connection)
                else:
                    withhold_glossaries(connection)
            if sentences is None:
                sentences = [] if with_documents else sentences_to_share(copy)
            withhold_documents(copy, with_documents, sentences)
        copy_project(copy, target, report)


def _withhold_imported_labels(connection: Connection) -> None:
    """Delete the terms and labels that came with model files. The models still work without them."""
    for info in models_in(connection):
        if info.recipe.labels:
            connection.execute(blobs.delete().where(blobs.c.checksum == info.recipe.labels))
            recipe = encode(asdict(replace(info.recipe, labels=None)))
            connection.execute(models.update().where(models.c.id == info.id).values(recipe=recipe))


def _withhold_unseen(connection: Connection) -> None:
    """Delete imported workbooks' own bytes, and everything that undone imports brought."""
    connection.execute(sheets.update().values(workbook=None))
    undone_steps = select(steps.c.id).where(steps.c.state != DONE)
    undone_sheets = select(sheets.c.id).where(sheets.c.step_id.in_(undone_steps))
    connection.execute(imported_rows.delete().where(imported_rows.c.sheet_id.in_(undone_sheets)))
    connection.execute(sheets.delete().where(sheets.c.step_id.in_(undone_steps)))
    connection.execute(steps.update().where(steps.c.state != DONE).values(state=DROPPED, detail=""))

    is_gone = (terms.c.status == Status.HIDDEN.value) & terms.c.corrected_to.is_(None)
    is_gone &= (terms.c.listed == false()) & (terms.c.removed == false())
    gone = select(terms.c.id).where(is_gone, terms.c.text != _NO_TERM)
    imports = select(steps.c.id).where(steps.c.kind == Kind.IMPORT.value)
    is_undone = judgements.c.undo_count % 2 != 0
    is_imported = judgements.c.step_id.in_(imports) | (judgements.c.source != "")
    may_quote_import = judgements.c.subject.in_([Subject.SPELLING.value, Subject.CELL.value])
    # Their ids and counts stay, so that a merge undoes them in the copies that still have them.
    holds_text = judgements.c.subject.in_(
        [Subject.NOTE.value, Subject.SPELLING.value, Subject.REMOVAL.value, Subject.CHECK.value]
    )
    connection.execute(
        judgements.update()
        .where(is_undone, is_imported | may_quote_import | judgements.c.term_id.in_(gone))
        .values(
            withheld=True,
            value=case((holds_text, '""'), else_="[]"),
            source="",
            tags="",
            reason="",
            suggestion=None,
        )
    )
    if connection.scalar(select(judgements.c.id).where(judgements.c.term_id.in_(gone)).limit(1)):
        connection.execute(
            judgements.update().where(judgements.c.term_id.in_(gone)).values(term_id=_no_term(connection))
        )
    for table in (cells, suggestions, leases, assignments):
        connection.execute(table.delete().where(table.c.term_id.in_(gone)))
    connection.execute(imported_rows.update().where(imported_rows.c.term_id.in_(gone)).values(term_id=None))
    removed = connection.execute(terms.delete().where(terms.c.id.in_(gone))).rowcount
    connection.execute(
        totals.update().where(totals.c.status == Status.HIDDEN.value).values(terms=totals.c.terms - removed)
    )


def _no_term(connection: Connection) -> int:
    if (term_id := connection.scalar(select(terms.c.id).where(terms.c.text == _NO_TERM))) is None:
        term_id = next_id(connection, terms)
        insert_terms(connection, [text_columns(term_id, _NO_TERM, None, listed=False)])
    return term_id
