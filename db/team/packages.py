"""Sharing unlabelled terms out as work packages: ordinary project files, one for each annotator."""

import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from core.addresses import refuse_address
from core.chinese import folded
from core.errors import UserError
from core.files import replacing
from core.formats.grids.grid import cell_text
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import Judgement, Status, Subject, current
from core.terms import checked_name, fingerprint
from db.documents.confidentiality import sentences_to_share
from db.documents.examples import keep_examples
from db.documents.library import list_documents
from db.history.cells import Cells
from db.history.derived_state import insert_terms, judgement_of, text_columns
from db.history.terms import Term
from db.history.undo import Kind, Step
from db.known.glossaries import copy_glossaries, glossary_statements
from db.known.lookup import Lookup
from db.learning import stored_models as store
from db.learning.rebuilding import rebuild_active
from db.lifecycle.contents import Contents, suspect_titles
from db.lifecycle.hidden_columns import Hidden, find_hidden, visible_cells
from db.lifecycle.new_store import new_store, stamp_new_project
from db.store.location import EXTENSION
from db.store.project import Project
from db.store.schema import ABSENT, DROPPED, IS_NOTED, judgements, steps, terms
from db.store.settings import change_settings_in, read_settings, refresh_wanted
from db.store.sql import chunks, insert_many
from db.team.assignments import count_packages, packages_made_for, record_package, terms_that_are_out
from db.team.checks import choose_checks, gives_away, mixed_in, record_checks
from db.team.columns import keep_columns, team_columns

# Per cent of the terms.
DEFAULT_OVERLAP = 10


def share_out(texts: Sequence[str], people: int, overlap: float) -> list[list[int]]:
    """Divide `texts` among people, as lists of indexes. `overlap` per cent of them go to everyone."""
    shuffled = sorted(range(len(texts)), key=lambda index: fingerprint("overlap " + texts[index]))
    shared = round(len(texts) * overlap / 100)
    return [sorted(shuffled[:shared] + shuffled[shared + person :: people]) for person in range(people)]


class Overtaken(UserError):
    def __init__(self) -> None:
        super().__init__(_("Someone has just handed out other work packages. Make these again."))


@dataclass(frozen=True)
class Package:
    annotator: str
    file_name: str
    rows: list[Any]
    check_ids: list[int]


@dataclass(frozen=True)
class Plan:
    """Who is to get which terms. Nothing is written or on record yet."""

    packages: list[Package]
    checks: dict[int, Term]
    # By term, in the columns that `contents` names.
    cells: dict[int, Cells]
    contents: Contents
    # How many packages were on record. With one more, some of these terms may be out.
    packages_before: int


def make_packages(
    project: Project,
    folder: Path,
    annotators: Sequence[str],
    overlap: float = DEFAULT_OVERLAP,
    report: Reporter = silent,
    announce: Callable[[Contents], None] = lambda _contents: None,
    **choices: Any,
) -> dict[Path, int]:
    """Plan packages and hand them out. `choices` are the keyword arguments of `plan_packages`.

    If another split gets there first, start again with the terms that it left.
    """
    while True:
        plan = plan_packages(project, annotators, overlap, report, **choices)
        announce(plan.contents)
        with suppress(Overtaken):
            return hand_out(project, plan, folder, report)


def plan_packages(
    project: Project,
    annotators: Sequence[str],
    overlap: float = DEFAULT_OVERLAP,
    report: Reporter = silent,
    *,
    checks: int = 0,
    limit: int | None = None,
    with_sentences: bool = True,
    columns: Sequence[str] | None = None,
) -> Plan:
    """Share out up to `limit` terms that nobody has. Each person also gets `checks` settled terms.

    `columns` are carried in place of those that the project has chosen for the team.
    Nothing that may state a check's answer goes along: no note, glossary entry, sentence or cell.
    """
    with project.read() as connection:
        packages_before = count_packages(connection)
    names = [checked_name(name) for name in annotators]
    file_names = _file_names(project, names)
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
    contents, cells = _carried(project, rows, settled, team_columns(project, columns), with_sentences)
    rows += settled.values()
    texts = [row.text for row in rows]
    packages = []
    for name, file_name, share, own in zip(names, file_names, shares, chosen, strict=True):
        order = mixed_in(share, [index_of[term.id] for term in own], texts)
        packages.append(Package(name, file_name, [rows[index] for index in order], [term.id for term in own]))
    return Plan(packages, settled, cells, contents, packages_before)


def hand_out(project: Project, plan: Plan, folder: Path, report: Reporter = silent) -> dict[Path, int]:
    """Write the packages and record who has what. Returns each file and its number of terms.

    They are made elsewhere, so that nobody waits meanwhile. Then one transaction checks that the plan
    still holds, records them and puts them in the folder.
    """
    paths = [folder / each.file_name for each in plan.packages]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ExitStack() as on_failure:
        for done, package in enumerate(plan.packages):
            report(Progress(_("Writing {name}").format(name=package.file_name), done / len(paths)))
            _write_package(project, plan, package, Path(scratch, package.file_name))
        with project.write() as connection:
            if count_packages(connection) != plan.packages_before:
                raise Overtaken
            if taken := next((path for path in paths if path.exists()), None):
                raise UserError(_("{name} already exists. Choose another folder.").format(name=taken))
            for each in plan.packages:
                term_ids = (row.id for row in each.rows)
                record_package(connection, each.annotator, each.file_name, term_ids, set(plan.checks))
            given = ((each.annotator, term_id) for each in plan.packages for term_id in each.check_ids)
            record_checks(connection, project.annotator, given)
            refresh_wanted(connection)
            for path in paths:
                with replacing(path) as temporary:
                    shutil.copyfile(Path(scratch, path.name), temporary)
                # A package that is not on record would have its terms handed out again.
                on_failure.callback(path.unlink)
        on_failure.pop_all()
    return {path: len(each.rows) for path, each in zip(paths, plan.packages, strict=True)}


def _file_names(project: Project, names: Sequence[str]) -> list[str]:
    """Name each person's package. Their later ones are numbered."""
    for name in names:
        refuse_address(name)
    stems = [re.sub(r'[\\/:*?"<>|]', "_", f"{project.title}-{name}") for name in names]
    if not names or len(set(map(str.casefold, stems))) < len(names):
        raise UserError(_("Give each annotator a different name."))
    with project.read() as connection:
        earlier = [packages_made_for(connection, name) for name in names]
    return [
        stem + f" ({count + 1})" * bool(count) + EXTENSION for stem, count in zip(stems, earlier, strict=True)
    ]


def _free_terms(project: Project, limit: int | None) -> list[Any]:
    query = select(terms.c.id, terms.c.text, terms.c.split, terms.c.source_words)
    query = query.where(terms.c.status != Status.HIDDEN.value, ~terms.c.ruled, terms.c.votes == 0)
    # Terms with no answer at all need a person most.
    query = query.order_by(terms.c.status == Status.UNCHECKED.value, terms.c.position)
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


def _carried(
    project: Project,
    rows: Sequence[Any],
    checks: Mapping[int, Term],
    chosen: Sequence[str],
    with_sentences: bool,
) -> tuple[Contents, dict[int, Cells]]:
    """Choose the sentences and cells that go with these terms and checks, and describe all that goes."""
    every_row = [*rows, *checks.values()]
    by_text = {term.text: term for term in checks.values()}
    sentences = sentences_to_share(project, [(row.text, ()) for row in every_row]) if with_sentences else []
    with project.read() as connection:
        # The user chose these columns by name, so only one that is known to be hidden stays behind.
        hidden = find_hidden(connection, suspects_too=False) if chosen else Hidden([], [])
        columns = [name for name in chosen if name not in hidden.names]
        cells = visible_cells(connection, hidden, (row.id for row in every_row), columns)
        noted = set(connection.scalars(select(terms.c.id).where(IS_NOTED)))
        glossaries = {
            each.source: None
            for keys in chunks(folded(row.text) for row in rows)
            for each in glossary_statements(Lookup(connection, keys))
        }
    for term_id in cells.keys() & checks.keys():
        cells[term_id] = {
            name: cell
            for name, cell in cells[term_id].items()
            if not gives_away(cell_text(cell), checks[term_id])
        }
    contents = Contents(
        terms=len(every_row),
        notes=sum(row.id in noted for row in rows),
        columns=columns,
        glossaries=list(glossaries),
        models=len(_models_to_carry(project)),
        has_guidelines=bool(read_settings(project).guidelines),
        has_rules=bool(read_settings(project).rules),
        sentences=[each for each in sentences if not gives_away(each.sentence, by_text.get(each.term))],
        documents=len(list_documents(project)),
        suspect_documents=suspect_titles(project),
        hidden_columns=[name for name in hidden.titles if name in chosen],
        hidden_rows=hidden.row_count if columns else 0,
    )
    return contents, cells


def _write_package(project: Project, plan: Plan, planned: Package, path: Path) -> None:
    rows, columns = planned.rows, plan.contents.columns
    texts = {row.text for row in rows}
    with new_store(path) as package:
        stamp_new_project(package)
        _copy_setup(project, package, planned.annotator)
        _copy_terms(project, package, rows, plan.checks, columns)
        keep_examples(package, (each for each in plan.contents.sentences if each.term in texts))
        copy_glossaries(project, package, (row.text for row in rows if row.id not in plan.checks))
        if columns:
            by_new_id = {new_id: (row.text, plan.cells.get(row.id, {})) for new_id, row in enumerate(rows, 1)}
            keep_columns(package, path.stem, columns, by_new_id)


def _models_to_carry(project: Project) -> list[store.ModelInfo]:
    settings = read_settings(project)
    return [
        info
        for info in store.list_models(project)
        if info.id == settings.active_model or (info.is_starter and info.starter == settings.starter)
    ]


def _copy_setup(project: Project, package: Connection, annotator: str) -> None:
    settings = read_settings(project)
    active = None
    for info in _models_to_carry(project):
        model_id = store.add_model(
            package,
            store.load_model(project, info).artefact.packed(),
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
        retrain_after=settings.retrain_after,
        blind_share=settings.blind_share,
        guidelines=settings.guidelines,
        rules=settings.rules,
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
    """Copy terms into a package. Their remarks keep their ids, so that a merge does not double them."""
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
    """Yield notes, word boundaries, unchecked answers and these columns' edits, with term and time."""
    subjects = [Subject.NOTE.value, Subject.WORDS.value, Subject.UNCHECKED.value, Subject.CELL.value]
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
