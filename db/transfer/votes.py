"""Exporting every vote, for analysis elsewhere."""

import datetime
import json
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import select

from core.formats.writing.votes import Vote, write_votes
from core.i18n import _
from core.people import shown_names
from core.progress import Progress, Reporter, silent
from core.standing import LATER, Judgement, Standing, Status
from db.history.terms import standings_in
from db.store.project import Project
from db.store.schema import judgements, terms
from db.store.sql import CHUNK, chunks
from db.transfer.exporting import output_of


def export_votes(project: Project, path: Path, force: bool = False, report: Reporter = silent) -> int:
    """Write the votes and rulings to a file, and return how many there were."""
    return write_votes(output_of(project, path, force), _votes(project, report))


def _votes(project: Project, report: Reporter) -> Iterator[Vote]:
    judged = terms.c.status.not_in([Status.UNLABELLED.value, Status.HIDDEN.value])
    with project.read() as connection:
        rows = connection.execute(
            select(terms.c.id, terms.c.text).where(judged).order_by(terms.c.position)
        ).all()
        names = shown_names(connection.scalars(select(judgements.c.annotator).distinct()))
    for done, chunk in enumerate(chunks(rows)):
        report(Progress(_("Exporting"), done * CHUNK / len(rows)))
        with project.read() as connection:
            standings = standings_in(connection, [row.id for row in chunk])
            uids = (
                each.uid for standing in standings.values() for each in standing.labels + standing.rulings
            )
            stored = {
                row.uid: row
                for some in chunks(uids)
                for row in connection.execute(judgements.select().where(judgements.c.uid.in_(some)))
            }
        for term_id, text in chunk:
            standing = standings[term_id]
            for each in standing.labels + standing.rulings:
                row = stored[each.uid]
                notes = (
                    note.value
                    for note in standing.notes
                    if (note.annotator, note.source) == (each.annotator, each.source)
                )
                yield Vote(
                    text,
                    each.source or names.get(each.annotator, each.annotator),
                    _kind(each, standing),
                    each.answers,
                    standing.answers,
                    () if row.suggestion is None else (json.loads(row.suggestion),),
                    each.blind,
                    None if row.seconds is None else round(row.seconds, 2),
                    datetime.datetime.fromtimestamp(int(row.made_at), datetime.UTC).isoformat(),
                    row.reason,
                    "\n".join(notes),
                )


def _kind(judgement: Judgement, standing: Standing) -> str:
    if judgement in standing.rulings:
        return "ruling"
    if judgement.value == LATER:
        return "deferral"
    return "check" if judgement.annotator in standing.checked else "vote"
