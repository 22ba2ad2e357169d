"""What an annotator does to terms. Each function is one transaction and one undo step."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, select

from core.errors import UserError
from core.i18n import _
from core.people import own_keys
from core.standing import LATER, Judgement, Subject, current, standing_of
from core.terms import Answer, Answers, checked_text, trim
from db.history.derived_state import (
    canonical_ids,
    insert_terms,
    own_judgements,
    terms_with_judgements,
    text_columns,
)
from db.history.undo import Kind, Step, new_step
from db.store.project import Project
from db.store.schema import suggestions, terms
from db.store.sql import chunks, encode, next_id

MAX_NOTE_LENGTH = 5000


@dataclass(frozen=True)
class Shown:
    """The first candidate for a card, and the state of the suggester. On a blind card it was withheld."""

    suggestion: Answer
    model: str
    blind: bool = False


@dataclass(frozen=True)
class Decision:
    term_id: int
    answers: Answers = ()
    shown: Shown | None = None
    seconds: float | None = None
    # The tiles as the annotator set them.
    tags: tuple[str, ...] = ()
    # For a ruling: why.
    reason: str = ""


def decide(project: Project, decisions: Sequence[Decision], overrule: bool = False) -> None:
    """Label terms. `overrule` is for someone who saw other people's labels: their answer is a ruling."""
    if not all(decision.answers for decision in decisions):
        raise UserError(_("Give an abbreviation, or NULL if there is none."))
    with new_step(project, Kind.LABEL) as step:
        decide_in(step, decisions, overrule)


def decide_in(step: Step, decisions: Sequence[Decision], overrule: bool) -> None:
    for decision, term_id, found in _targets(step, decisions):
        standing = standing_of(found)
        answers = list(
            dict.fromkeys(None if each is None else checked_text(each) for each in decision.answers)
        )
        context = _context(decision)
        others = any(vote.annotator not in own_keys(step.annotator) for vote in standing.votes)
        if overrule and (others or standing.rulings):
            weighed = [*current(found, Subject.RULING), *standing.votes]
            step.judge(term_id, Subject.RULING, answers, weighed, decision.tags, **context)
            step.retitle(kind=Kind.RULE.value)
        else:
            step.judge(term_id, Subject.LABEL, answers, step.own_labels(found), decision.tags, **context)


def mark_null(project: Project, term_ids: Sequence[int]) -> None:
    decide(project, [Decision(term_id, (None,)) for term_id in term_ids], overrule=True)


def defer(project: Project, term_ids: Sequence[int]) -> int:
    """Put terms off, and return how many. One with this annotator's or an unchecked answer keeps it."""
    deferred = 0
    with new_step(project, Kind.DEFER) as step:
        for _decision, term_id, found in _targets(step, [Decision(each) for each in term_ids]):
            own = step.own_labels(found)
            if any(label.value for label in own) or standing_of(found).unchecked:
                step.stale.discard(term_id)
            else:
                step.judge(term_id, Subject.LABEL, LATER, own)
                deferred += 1
    return deferred


def clear_labels(project: Project, term_ids: Sequence[int]) -> int:
    """Make terms unlabelled again, whoever answered them, and return how many. Their history stays."""
    cleared = 0
    with new_step(project, Kind.CLEAR) as step:
        for _decision, term_id, found in _targets(step, [Decision(each) for each in term_ids]):
            valued = [
                each
                for subject in (Subject.LABEL, Subject.RULING, Subject.UNCHECKED)
                for each in current(found, subject)
                if each.value
            ]
            for subject in sorted({each.subject for each in valued}):
                step.judge(
                    term_id, Subject(subject), [], [each for each in valued if each.subject == subject]
                )
            if not valued:
                step.stale.discard(term_id)
            cleared += bool(valued)
    return cleared


def _checked_note(note: str) -> str:
    note = trim(note).replace("\x00", "")
    if len(note) > MAX_NOTE_LENGTH:
        raise UserError(_("A note holds {limit:,} characters at most.").format(limit=MAX_NOTE_LENGTH))
    return note


def set_note(project: Project, term_id: int, note: str) -> None:
    """Set a term's whole note. What others wrote stays theirs, as long as it is still in there."""
    note = _checked_note(note)
    with new_step(project, Kind.NOTE) as step:
        [(_decision, term_id, found)] = _targets(step, [Decision(term_id)])
        replaced = []
        for each in current(found, Subject.NOTE):
            is_own = each.annotator in own_keys(step.annotator) and not each.source
            whole = re.search(rf"(?:^|\s){re.escape(each.value)}(?!\S)", note)
            if each.value and whole and not is_own:
                note = trim(note[: whole.start()] + note[whole.end() :])
            else:
                replaced.append(each)
        step.judge(term_id, Subject.NOTE, note, replaced)


def correct_term(project: Project, term_id: int, text: str, words: Sequence[str] = ()) -> int:
    """Fix a term's spelling, its word boundaries, or both. Returns its id, which a new spelling changes."""
    text = checked_text(text)
    if words and "".join(words) != text:
        raise UserError(_("The words must spell the term."))
    with new_step(project, Kind.CORRECT) as step:
        [(_decision, term_id, _found)] = _targets(step, [Decision(term_id)])
        term_id = _respell(step, term_id, text)
        step.flush(corrections=True)
        [(row, _listed, found)] = terms_with_judgements(step.connection, [term_id])
        if row.removed:  # Or the corrected term would vanish into its removed namesake.
            step.judge(term_id, Subject.REMOVAL, "", current(found, Subject.REMOVAL))
            step.stale.add(term_id)
        if words or standing_of(found).words:
            step.judge(term_id, Subject.WORDS, list(words), current(found, Subject.WORDS))
            step.stale.add(term_id)
            step.connection.execute(suggestions.delete().where(suggestions.c.term_id == term_id))
    return term_id


def _respell(step: Step, old_id: int, text: str) -> int:
    connection = step.connection
    old = connection.execute(terms.select().where(terms.c.id == old_id)).one()
    if old.text == text:
        step.stale.discard(old_id)
        return old_id
    new = connection.execute(select(terms.c.id, terms.c.corrected_to).where(terms.c.text == text)).first()
    new_id = new.id if new else next_id(connection, terms)
    if new is None:
        # It is the same term, so it keeps its place in the list and in the split.
        row = text_columns(new_id, text, None, listed=False) | {"position": old.position, "split": old.split}
        insert_terms(connection, [row])
    # If the new spelling was itself taken for a typo, that is withdrawn.
    for each in (old_id, new_id) if new and new.corrected_to else (old_id,):
        step.judge(each, Subject.SPELLING, text, current(own_judgements(connection, each), Subject.SPELLING))
    return new_id


def judged_terms(step: Step, term_ids: Collection[int]) -> list[tuple[Row[Any], list[Judgement]]]:
    """Return a step's terms, after any corrections, with their judgements, and name the step after them."""
    connection = step.connection
    canonical = canonical_ids(connection, term_ids)
    if len(canonical) < len(set(term_ids)):
        raise UserError(_("That term is no longer in the project. Reopen the project."))
    targets = dict.fromkeys(canonical[each] for each in term_ids)
    found = [each for chunk in chunks(targets) for each in terms_with_judgements(connection, chunk)]
    step.retitle(detail=found[0][0].text if len(found) == 1 else f"×{len(found)}")
    step.stale.update(targets)
    return [(row, judgements) for row, _listed, judgements in found]


def _targets(step: Step, decisions: Sequence[Decision]) -> list[tuple[Decision, int, list[Judgement]]]:
    """Return each decision with the term that it falls on, and that term's judgements."""
    term_ids = [decision.term_id for decision in decisions]
    found, canonical = judged_terms(step, term_ids), canonical_ids(step.connection, term_ids)
    by_id = {canonical[decision.term_id]: decision for decision in decisions}
    return [(by_id[row.id], row.id, judgements) for row, judgements in found]


def _context(decision: Decision) -> dict[str, Any]:
    context: dict[str, Any] = {"seconds": decision.seconds, "reason": _checked_note(decision.reason)}
    if shown := decision.shown:
        context |= {"suggestion": encode(shown.suggestion), "model": shown.model, "blind": shown.blind}
    return context
