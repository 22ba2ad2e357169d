"""Sharing unlabelled terms out as work packages: ordinary project files, one for each annotator."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from core.errors import UserError
from core.formats.grids.grid import cell_text
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import Judgement, Status, Subject, current
from core.terms import checked_name, fingerprint
from db.documents.examples import find_examples, keep_examples
from db.history.derived_state import insert_terms, judgement_of, text_columns
from db.history.terms import Term
from db.history.undo import Kind, Step
from db.known.glossaries import copy_glossaries
from db.learning import stored_models as store
from db.learning.rebuilding import rebuild_active
from db.lifecycle.new_store import new_store, stamp_new_project
from db.queries.own_columns import read_cells
from db.store.location import EXTENSION
from db.store.project import Project
from db.store.schema import ABSENT, DROPPED, judgements, steps, terms
from db.store.settings import change_settings_in, read_settings, refresh_wanted
from db.store.sql import chunks, insert_many
from db.team.assignments import packages_made_for, record_package, terms_that_are_out
from db.team.checks import choose_checks, gives_away, mixed_in, record_checks
from db.team.columns import keep_columns, team_columns


def share_out(texts: Sequence[str], people: int, overlap: float) -> list[list[int]]:
    """Indexes into `texts` for each person. `overlap` per cent of them go to everyone."""
    shuffled = sorted(range(len(texts)), key=lambda index: fingerprint("overlap " + texts[index]))
    shared = round(len(texts) * overlap / 100)
    return [sorted(shuffled[:shared] + shuffled[shared + person :: people]) for person in range(people)]


def make_packages(
    project: Project,
    folder: Path,
    annotators: Sequence[str],
    overlap: float = 10,
    report: Reporter = silent,
    checks: int = 0,
    limit: int | None = None,
) -> dict[Path, int]:
    """Share out up to `limit` terms that nobody has. Returns each file and its number of terms.

    Each person also gets `checks` terms whose labels are settled.
    """
    names = [checked_name(name) for name in annotators]
    paths = _new_paths(project, folder, names)
    if not 0 <= overlap <= 100:
        raise UserError(_("The overlap is a percentage from 0 to 100."))
    rows = _free_terms(project, limit)
    rebuild_active(project, report)
    shares = share_out([row.text for row in rows], len(names), overlap)
    if not all(shares):
        raise UserError(_("There are too few terms to give everyone some: {count:,}").format(count=len(rows)))
    chosen = choose_checks(project, names, checks)
    settled = {term.id: term for terms_of_one in chosen for term in terms_of_one}
    index_of = {term_id: index for index, term_id in enumerate(settled, len(rows))}
    rows += settled.values()
    texts = [row.text for row in rows]
    shares = [
        mixed_in(share, [index_of[term.id] for term in own], texts)
        for share, own in zip(shares, chosen, strict=True)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as on_failure:
        for done, (name, path, share) in enumerate(zip(names, paths, shares, strict=True)):
            report(Progress(_("Writing {name}").format(name=path.name), done / len(names)))
            _write_package(project, path, name, [rows[index] for index in share], settled)
            # A package that is not on record would have its terms handed out again.
            on_failure.callback(path.unlink)
        with project.write() as connection:
            for name, path, share in zip(names, paths, shares, strict=True):
                record_package(connection, name, path.name, (rows[index].id for index in share), set(settled))
            given = ((name, term.id) for name, own in zip(names, chosen, strict=True) for term in own)
            record_checks(connection, project.annotator, given)
            refresh_wanted(connection)
        on_failure.pop_all()
    return {path: len(share) for path, share in zip(paths, shares, strict=True)}


def _new_paths(project: Project, folder: Path, names: Sequence[str]) -> list[Path]:
    """A person's later packages are numbered."""
    stems = [re.sub(r'[\\/:*?"<>|]', "_", f"{project.title}-{name}") for name in names]
    if not names or len(set(map(str.casefold, stems))) < len(names):
        raise UserError(_("Give each annotator a different name."))
    with project.read() as connection:
        earlier = [packages_made_for(connection, name) for name in names]
    paths = [
        folder / (stem + f" ({count + 1})" * bool(count) + EXTENSION)
        for stem, count in zip(stems, earlier, strict=True)
    ]
    if taken := next((path for path in paths if path.exists()), None):
        raise UserError(_("{name} already exists. Choose another folder.").format(name=taken))
    return paths


def _free_terms(project: Project, limit: int | None) -> list[Any]:
    query = select(terms.c.id, terms.c.text, terms.c.split, terms.c.source_words)
    query = query.where(terms.c.status != Status.HIDDEN.value, ~terms.c.ruled, terms.c.votes == 0).order_by(
        terms.c.position
    )
    with project.read() as connection:
        unlabelled, out = connection.execute(query).all(), terms_that_are_out(connection)
    if not unlabelled:
        raise UserError(_("There are no unlabelled terms to share out."))
    if not (free := [row for row in unlabelled if row.id not in out]):
        raise UserError(
            _(
                "Every unlabelled term is with someone already. "
                "Merge their files, or take their unfinished terms back."
            )
        )
    return free[:limit]


def _write_package(
    project: Project, path: Path, annotator: str, rows: Sequence[Any], checks: Mapping[int, Term]
) -> None:
    """Nothing that may state a check's answer goes along: no note, glossary entry, sentence or cell."""
    by_text = {term.text: term for term in checks.values()}
    examples = [
        each
        for each in find_examples(project, [(row.text, ()) for row in rows])
        if not gives_away(each.sentence, by_text.get(each.term))
    ]
    with new_store(path) as package:
        stamp_new_project(package)
        _copy_setup(project, package, annotator)
        names = team_columns(project)
        _copy_terms(project, package, rows, checks, names)
        keep_examples(package, examples)
        copy_glossaries(project, package, (row.text for row in rows if row.id not in checks))
        if names:
            cells = read_cells(project, (row.id for row in rows), names)
            for term_id in cells.keys() & checks.keys():
                cells[term_id] = {
                    name: cell
                    for name, cell in cells[term_id].items()
                    if not gives_away(cell_text(cell), checks[term_id])
                }
            by_new_id = {new_id: (row.text, cells.get(row.id, {})) for new_id, row in enumerate(rows, 1)}
            keep_columns(package, path.stem, names, by_new_id)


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


def _copy_terms(
    project: Project,
    package: Connection,
    rows: Sequence[Any],
    checks: Collection[int],
    columns: Sequence[str],
) -> None:
    """Remarks keep their ids, so they are not doubled when they come back, and later ones replace them."""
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
        with project.read() as connection:
            for term_id, judgement, made_at in _remarks(connection, ids.keys() - checks, columns):
                step.append(ids[term_id], judgement, made_at=made_at)
        step.stale.update(ids.values())
        step.flush()


def _remarks(
    connection: Connection, term_ids: Collection[int], columns: Sequence[str]
) -> Iterator[tuple[int, Judgement, float]]:
    """Notes, word boundaries, and the edits that these columns now show; each with its term and time."""
    subjects = [Subject.NOTE.value, Subject.WORDS.value, Subject.CELL.value]
    query = judgements.select().where(
        judgements.c.term_id.in_(term_ids),
        (judgements.c.subject + "").in_(subjects),
        judgements.c.undo_count != ABSENT,
    )
    rows = connection.execute(query).mappings().all()
    found = [judgement_of([row[name] for name in Judgement._fields]) for row in rows]
    shown = {each.uid for each in current(found, Subject.CELL) if each.value[0] in columns}
    for row, each in zip(rows, found, strict=True):
        if each.uid in shown or (each.subject != Subject.CELL and each.stands):
            yield row["term_id"], each, row["made_at"]
