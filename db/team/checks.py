"""Terms with settled labels, mixed into work packages to check each person.

A package holds them as unlabelled terms like the rest. Only the project that made it knows which they are.
"""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from core.chinese import folded
from core.errors import UserError
from core.formats.answers import is_null_word
from core.i18n import _
from core.known.bundled import bundled_statements
from core.standing import Subject
from core.terms import fingerprint
from db.history.terms import Term, scorable_terms
from db.history.undo import Kind, Step
from db.learning.stored_models import load_working_model
from db.store.project import Project
from db.store.schema import DROPPED, steps
from db.store.sql import insert_many, next_id
from db.team.assignments import terms_met_by


def choose_checks(project: Project, annotators: Sequence[str], count: int) -> list[list[Term]]:
    """Choose labelled terms to check each person with. All get the same, but for any they have met."""
    if not count:
        return [[] for _name in annotators]
    settled = [term for term in scorable_terms(project) if not term.dissent]
    # The model travels in the package, and would give away the answers that it learnt.
    if model := load_working_model(project)[1]:
        seen = model.has_seen([term.text for term in settled])
        settled = [term for term, was_seen in zip(settled, seen, strict=True) if not was_seen]
    # A card that shows a built-in answer tests little, so such terms are the last resort.
    built_in = {
        folded(each.full_form) for each in bundled_statements([folded(term.text) for term in settled])
    }
    settled.sort(key=lambda term: (folded(term.text) in built_in, fingerprint("check " + term.text)))
    chosen = []
    for name in annotators:
        with project.read() as connection:
            met = terms_met_by(connection, name)
        chosen.append([term for term in settled if term.id not in met][:count])
        if len(chosen[-1]) < count:
            raise UserError(
                _(
                    "Labelled terms that are new both to {name} and to the model: {count:,}. "
                    "Ask for fewer checks, or label more terms."
                ).format(name=name, count=len(chosen[-1]))
            )
    return chosen


def mixed_in(share: Sequence[int], checks: Sequence[int], texts: Sequence[str]) -> list[int]:
    """Spread checks evenly through a share, at random places. Both are indexes into `texts`."""
    places: dict[int, float] = {index: at for at, index in enumerate(share)}
    for stretch, index in enumerate(checks):
        offset = fingerprint("place " + texts[index]) % 1000 / 1000
        places[index] = (stretch + offset) * len(share) / len(checks) - 0.5
    return sorted(places, key=places.__getitem__)


def gives_away(text: str, check: Term | None) -> bool:
    """Say whether a text holds a check's answer, anywhere but inside the term itself."""
    if check is None:
        return False
    rest = folded(text).replace(folded(check.text), "")
    return any(is_null_word(rest) if answer is None else folded(answer) in rest for answer in check.answers)


def record_checks(connection: Connection, lead: str, checks: Iterable[tuple[str, int]]) -> None:
    """Record which person got which term as a check. This cannot be undone, since the packages are out."""
    if pairs := list(checks):
        step = Step(connection, next_id(connection, steps), lead)
        row = {"id": step.id, "owner": lead, "kind": Kind.MERGE.value, "detail": "", "state": DROPPED}
        insert_many(connection, steps, [row])
        for annotator, term_id in pairs:
            step.judge(term_id, Subject.CHECK, annotator)
            step.stale.add(term_id)
        step.flush()
