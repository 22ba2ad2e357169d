"""Sharing unlabelled terms out as work packages: ordinary project files, one for each annotator."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select, true

from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import Judgement, Subject
from core.terms import checked_name, fingerprint
from db.documents.examples import find_examples, keep_examples
from db.history.derived_state import insert_terms, judgement_of, text_columns
from db.history.undo import Kind, Step
from db.known.glossaries import copy_glossaries
from db.learning import stored_models as store
from db.learning.rebuilding import rebuild_active
from db.lifecycle.new_store import new_store, stamp_new_project
from db.store.location import EXTENSION
from db.store.project import Project
from db.store.schema import DROPPED, judgements, steps, terms
from db.store.settings import change_settings_in, read_settings
from db.store.sql import chunks, insert_many


def share_out(texts: Sequence[str], people: int, overlap: float) -> list[list[int]]:
    """Indexes into `texts` for each person. `overlap` per cent of them go to everyone."""
    shuffled = sorted(range(len(texts)), key=lambda index: fingerprint("overlap " + texts[index]))
    shared = round(len(texts) * overlap / 100)
    return [sorted(shuffled[:shared] + shuffled[shared + person :: people]) for person in range(people)]


def make_packages(
    project: Project, folder: Path, annotators: Sequence[str], overlap: float = 10, report: Reporter = silent
) -> dict[Path, int]:
    """Returns each file and its number of terms."""
    names = [checked_name(name) for name in annotators]
    paths = [folder / (re.sub(r'[\\/:*?"<>|]', "_", f"{project.title}-{name}") + EXTENSION) for name in names]
    if not names or len({path.name.casefold() for path in paths}) < len(names):
        raise UserError(_("Give each annotator a different name."))
    if not 0 <= overlap <= 100:
        raise UserError(_("The overlap is a percentage from 0 to 100."))
    if taken := next((path for path in paths if path.exists()), None):
        raise UserError(_("{name} already exists. Choose another folder.").format(name=taken))
    query = select(terms.c.id, terms.c.text, terms.c.split, terms.c.source_words)
    with project.read() as connection:
        rows = connection.execute(
            query.where(terms.c.wanted == true(), terms.c.votes == 0).order_by(terms.c.position)
        ).all()
    if not rows:
        raise UserError(_("There are no unlabelled terms to share out."))
    rebuild_active(project, report)
    folder.mkdir(parents=True, exist_ok=True)
    shares = share_out([row.text for row in rows], len(names), overlap)
    examples = {each.term: each for each in find_examples(project, [(row.text, ()) for row in rows])}
    for done, (name, path, share) in enumerate(zip(names, paths, shares, strict=True)):
        report(Progress(_("Writing {name}").format(name=path.name), done / len(names)))
        with new_store(path) as connection:
            stamp_new_project(connection)
            _copy_setup(project, connection, name)
            _copy_terms(project, connection, [rows[index] for index in share])
            keep_examples(connection, filter(None, (examples.get(rows[index].text) for index in share)))
            copy_glossaries(project, connection, (rows[index].text for index in share))
    return {path: len(share) for path, share in zip(paths, shares, strict=True)}


def _copy_setup(project: Project, package: Connection, annotator: str) -> None:
    settings = read_settings(project)
    active = None
    for info in store.list_models(project):
        if info.id == settings.active_model or (info.is_starter and info.starter == settings.starter):
            artefact = store.load_model(project, info).artefact
            model_id = store.add_model(
                package,
                artefact,
                info.kind,
                info.starter,
                is_starter=info.is_starter,
                segmenter=info.segmenter,
                trained_on=info.trained_on,
            )
            active = model_id if info.id == settings.active_model else active
    change_settings_in(
        package,
        starter=settings.starter,
        kind=settings.kind,
        # A package lacks the lead's labels, so retraining there would give a poorer model.
        retrain_after=0
        if any(not info.is_starter for info in store.models_in(package))
        else settings.retrain_after,
        blind_share=settings.blind_share,
        guidelines=settings.guidelines,
        assigned_to=annotator,
        active_model=active,
    )


def _copy_terms(project: Project, package: Connection, rows: Sequence[Any]) -> None:
    """Notes and word boundaries go along under their own ids, so they are not doubled when they come back."""
    insert_many(
        package, steps, [{"id": 1, "owner": "", "kind": Kind.MERGE.value, "detail": "", "state": DROPPED}]
    )
    step = Step(package, 1, "")
    first_id = 1
    for chunk in chunks(rows):
        ids = {row.id: new_id for new_id, row in enumerate(chunk, first_id)}
        first_id += len(chunk)
        copies = [
            text_columns(ids[row.id], row.text, None) | {"split": row.split, "source_words": row.source_words}
            for row in chunk
        ]
        insert_terms(package, copies)
        remarks = (judgements.c.subject + "").in_([Subject.NOTE.value, Subject.WORDS.value])
        query = judgements.select().where(
            judgements.c.term_id.in_(ids), remarks, judgements.c.undo_count % 2 == 0
        )
        with project.read() as connection:
            for row in connection.execute(query).mappings():
                judgement = judgement_of([row[name] for name in Judgement._fields])
                step.append(ids[row["term_id"]], judgement, made_at=row["made_at"])
        step.stale.update(ids.values())
        step.flush()
