"""Merging other projects in.

Judgements form a set that only grows, and of two copies of one, the more often undone and redone wins.
So the result is the same in any order, any number of times, and whatever the clocks say.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.standing import Judgement, Status
from db.documents.confidentiality import merge_evidence
from db.history.derived_state import insert_terms, text_columns
from db.history.terms import MAY_HAVE_ABBREVIATION
from db.history.undo import Kind, Step, new_step
from db.store.project import Project
from db.store.schema import ABSENT, judgements, merge_changes, terms
from db.store.settings import settings_in
from db.store.sql import chunks, encode, insert_many, next_id
from db.team.incoming import Incoming


@dataclass
class MergeReport:
    terms: int = 0
    judgements: int = 0
    # Judgements that were undone or redone in the other copy.
    changed: int = 0
    conflicts: int = 0
    dissents: int = 0
    # Terms that share an abbreviation, if the list's rules forbid that. A package knows only its own answers.
    duplicates: int = 0

    def summary(self) -> str:
        counts = _(
            "New terms: {terms:,}\nNew decisions: {judgements:,}\nDecisions undone or redone: {changed:,}\n"
            "Terms in conflict afterwards: {conflicts:,}\nRulings with new dissent: {dissents:,}"
        ).format(**vars(self))
        shared = _("Terms that share an abbreviation, against the list's rules: {count:,}")
        return f"{counts}\n{shared.format(count=self.duplicates)}" if self.duplicates else counts


def merge(
    project: Project, sources: Sequence[Incoming], preview: bool = False, report: Reporter = silent
) -> MergeReport:
    """Merge other projects in, as one undo step. A preview gives the same report, and changes nothing."""
    outcome = MergeReport()
    with new_step(project, Kind.MERGE, ", ".join(source.title for source in sources)) as step:
        connection = step.connection
        shown_before = _count(connection, terms.c.status != Status.HIDDEN.value)
        changes: dict[int, dict[str, int]] = {}
        for done, source in enumerate(sources):
            report(Progress(_("Merging {name}").format(name=source.title), done / len(sources)))
            _merge_judgements(step, source, _merge_terms(step, source), changes)
            merge_evidence(step, source.evidence)
        insert_many(connection, merge_changes, list(changes.values()))
        step.flush(corrections=True)
        outcome.terms = max(_count(connection, terms.c.status != Status.HIDDEN.value) - shown_before, 0)
        outcome.judgements = sum(change["before"] == ABSENT for change in changes.values())
        outcome.changed = len(changes) - outcome.judgements
        outcome.conflicts = _count(connection, terms.c.status == Status.CONFLICT.value)
        outcome.dissents = _count(connection, terms.c.dissent)
        outcome.duplicates = _count_duplicates(connection) if settings_in(connection).rules.unique else 0
        report(Progress(_("Saving"), 1))
        step.changed_anything &= not preview
    return outcome


def _count(connection: Connection, condition: Any) -> int:
    return connection.execute(select(func.count()).select_from(terms).where(condition)).scalar_one()


def _count_duplicates(connection: Connection) -> int:
    """Count the terms with a label or an unchecked answer that another term has too."""
    # `answer_search` has each folded answer on a line.
    stored = connection.scalars(select(terms.c.answer_search).where(MAY_HAVE_ABBREVIATION))
    answers_by_term = [set(lines.split("\n")) - {""} for lines in stored]
    holders = Counter(chain.from_iterable(answers_by_term))
    return sum(any(holders[answer] > 1 for answer in own) for own in answers_by_term)


def _merge_terms(step: Step, source: Incoming) -> dict[str, int]:
    connection = step.connection
    ids: dict[str, int] = {}
    for rows in chunks(source.terms):
        query = select(terms.c.text, terms.c.id, terms.c.listed).where(
            terms.c.text.in_([row.text for row in rows])
        )
        known = {row.text: row for row in connection.execute(query)}
        fresh = [
            text_columns(term_id, row.text, step.id if row.listed else None, row.listed)
            | {"split": row.split, "source_words": row.source_words}
            for term_id, row in enumerate(
                (row for row in rows if row.text not in known), next_id(connection, terms)
            )
        ]
        insert_terms(connection, fresh)
        relisted = [
            known[row.text].id
            for row in rows
            if row.listed and row.text in known and not known[row.text].listed
        ]
        step.relist(relisted)
        step.stale.update(row["id"] for row in fresh)
        ids |= {text: row.id for text, row in known.items()} | {row["text"]: row["id"] for row in fresh}
    return ids


def _merge_judgements(
    step: Step, source: Incoming, term_ids: dict[str, int], changes: dict[int, dict[str, int]]
) -> None:
    connection = step.connection
    columns = select(
        *(judgements.c[name] for name in ("uid", "id", "term_id", "value", "undo_count", "withheld"))
    )
    for chunk in chunks(source.judgements):
        uids = [judgement.uid for _text, judgement, _context in chunk]
        known = {row.uid: row for row in connection.execute(columns.where(judgements.c.uid.in_(uids)))}
        raised = []
        for text, judgement, context in chunk:
            own = known.get(judgement.uid)
            if own is None:
                judgement_id, before = step.append(term_ids[text], judgement, **context), ABSENT
            else:
                if not context["withheld"]:
                    _check_or_restore(step, own, term_ids[text], judgement, context, source.title)
                if own.undo_count >= judgement.undo_count:
                    continue
                judgement_id, before = own.id, own.undo_count
                raised.append({"judgement": own.id, "undo_count": judgement.undo_count})
                step.stale.add(own.term_id)
            change = changes.setdefault(
                judgement_id, {"step_id": step.id, "judgement_id": judgement_id, "before": before}
            )
            change["after"] = judgement.undo_count
            step.stale.add(term_ids[text])
        step.write_judgements()
        if raised:
            connection.execute(judgements.update().where(judgements.c.id == bindparam("judgement")), raised)


def _check_or_restore(
    step: Step, own: Any, term_id: int, judgement: Judgement, context: dict[str, Any], title: str
) -> None:
    """Check that two copies of a judgement agree. If ours was withheld, fill it in from the other."""
    if own.withheld:
        said = {
            "value": encode(judgement.value),
            "tags": " ".join(judgement.tags),
            "source": judgement.source,
            "in_bulk": judgement.in_bulk,
        }
        step.connection.execute(
            judgements.update().where(judgements.c.id == own.id).values(term_id=term_id, **said, **context)
        )
        step.stale.add(term_id)
    elif own.term_id != term_id or json.loads(own.value) != judgement.value:
        raise UserError(
            _("{name} holds a decision that was altered outside Jiancheng, so nothing was merged.").format(
                name=title
            )
        )
