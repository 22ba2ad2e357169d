"""Keeping the list in order: removing terms, joining look-alikes, and editing the user's own columns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import select

from core.cells import tidy_name
from core.errors import UserError
from core.formats.export_columns import reserved_names
from core.formats.grids.grid import cell_text
from core.i18n import _
from core.look_alikes import has_oddities, look_alike_key
from core.standing import Subject, current, is_removed
from core.terms import storable, trim
from db.history.cells import cells_in, edits_of, update_cells
from db.history.derived_state import canonical_ids, own_judgements
from db.history.terms import IS_SHOWN, Term, read_terms, scan
from db.history.undo import Kind, new_step
from db.labelling.decisions import MAX_NOTE_LENGTH, judged_terms
from db.store.project import Project
from db.store.schema import terms
from db.store.sql import chunks


def set_cells(project: Project, term_ids: Sequence[int], name: str, text: str) -> None:
    """Give terms a value in one of the user's own columns, which is added if it is new."""
    name, text = tidy_name(name), trim(storable(text))
    if not name or name in reserved_names():
        raise UserError(_("Give the column a name of your own, such as Category."))
    if len(text) > MAX_NOTE_LENGTH:
        raise UserError(_("A cell holds {limit:,} characters at most.").format(limit=MAX_NOTE_LENGTH))
    with new_step(project, Kind.EDIT) as step:
        targets = judged_terms(step, term_ids)
        shown = cells_in(step.connection, [term.id for term, _found in targets], [name])
        for term, found in targets:
            if cell_text(shown.get(term.id, {}).get(name, "")) != text:
                step.judge(term.id, Subject.CELL, [name, text], edits_of(found, name))
        step.write_judgements()
        update_cells(step.connection, term_ids)


def ids_of(project: Project, texts: Sequence[str]) -> list[int]:
    """Return the ids of the terms with exactly these spellings, removed ones included."""
    texts = list(map(trim, texts))
    query = select(terms.c.text, terms.c.id).where(IS_SHOWN | terms.c.removed)
    with project.read() as connection:
        ids = {
            text: term_id
            for chunk in chunks(texts)
            for text, term_id in connection.execute(query.where(terms.c.text.in_(chunk)))
        }
    if missing := [text for text in texts if text not in ids]:
        message = _(
            "The project has no term {terms}, so nothing was changed. Search shows how terms are spelled."
        )
        raise UserError(message.format(terms="、".join(missing[:10])))
    return [ids[text] for text in texts]


def remove_terms(project: Project, term_ids: Sequence[int]) -> int:
    """Remove terms, and return how many. They keep their labels and history, in case they are restored."""
    return _set_removed(project, term_ids, True)


def restore_terms(project: Project, term_ids: Sequence[int]) -> int:
    return _set_removed(project, term_ids, False)


def _set_removed(project: Project, term_ids: Sequence[int], removed: bool) -> int:
    changed = 0
    with new_step(project, Kind.REMOVE if removed else Kind.RESTORE) as step:
        for term, found in judged_terms(step, term_ids):
            if is_removed(term.text, found) != removed:
                step.judge(
                    term.id, Subject.REMOVAL, term.text if removed else "", current(found, Subject.REMOVAL)
                )
                changed += 1
    return changed


def look_alikes(project: Project) -> list[list[Term]]:
    """Return the groups of terms that differ only in how they are written, the best spelling first."""
    by_key = defaultdict(list)
    for rows in scan(project, select(terms.c.id, terms.c.folded).where(IS_SHOWN)):
        for term_id, key in rows:
            by_key[look_alike_key(key)].append(term_id)
    groups = [ids for ids in by_key.values() if len(ids) > 1]
    found = {term.id: term for term in read_terms(project, [each for ids in groups for each in ids])}
    return [
        sorted((found[each] for each in ids), key=lambda term: (has_oddities(term.text), not term.answers))
        for ids in groups
    ]


def join_terms(project: Project, groups: Mapping[int, Sequence[int]]) -> None:
    """Merge each group's terms into the term that is its key, which gains their labels, notes and cells."""
    with new_step(project, Kind.JOIN) as step:
        connection = step.connection
        final = canonical_ids(
            connection, [each for kept, others in groups.items() for each in (kept, *others)]
        )
        texts = {term.id: term.text for term, _found in judged_terms(step, list(groups))}
        for kept, others in groups.items():
            for other in {final[each] for each in others} - {final[kept]}:
                replaced = current(own_judgements(connection, other), Subject.SPELLING)
                step.judge(other, Subject.SPELLING, texts[final[kept]], replaced)
        step.flush(corrections=True)
