"""Find and replace over answers. A label stays a label, and an unchecked answer stays unchecked."""

import re
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from core.chinese import folded
from core.errors import UserError
from core.i18n import _
from core.standing import FINISHED, Status, Subject, current, standing_of
from core.terms import Answers, checked_text, trim
from db.history.terms import TERM_QUERY, Term, scan, term_of, terms_in
from db.history.undo import Kind, new_step
from db.labelling.decisions import Decision, decide_in, judged_terms
from db.store.project import Project
from db.store.schema import terms

_REPLACEABLE = (terms.c.status + 0).in_([status.value for status in (*FINISHED, Status.UNCHECKED)])


class Where(StrEnum):
    ANYWHERE = "anywhere"
    START = "start"
    END = "end"
    WHOLE = "whole"


_PATTERNS = {Where.ANYWHERE: "{}", Where.START: r"\A{}", Where.END: r"{}\Z", Where.WHOLE: r"\A{}\Z"}


class Replacement(NamedTuple):
    term: Term
    after: Answers
    # Why the replacement cannot be made, or "" if it can.
    problem: str = ""

    @property
    def before(self) -> Answers:
        return self.term.answers or self.term.unchecked


def plan_replacements(
    project: Project, old: str, new: str, where: Where = Where.ANYWHERE, among: Collection[int] | None = None
) -> list[Replacement]:
    """Return what replacing would do. The text must match exactly, so that 臺 can be replaced by 台."""
    if not trim(old):
        raise UserError(_("Give the text to find."))
    pattern, new = re.compile(_PATTERNS[where].format(re.escape(trim(old)))), trim(new) and checked_text(new)
    may_match = terms.c.answer_search.contains(folded(checked_text(old)), autoescape=True)
    wanted = None if among is None else set(among)
    found = (
        term_of(row) for rows in scan(project, TERM_QUERY.where(_REPLACEABLE, may_match)) for row in rows
    )
    planned = (_replaced(term, pattern, new) for term in found if wanted is None or term.id in wanted)
    return [each for each in planned if each.after != each.before]


def _replaced(term: Term, pattern: re.Pattern[str], new: str) -> Replacement:
    before = term.answers or term.unchecked
    after = tuple(dict.fromkeys(each and trim(pattern.sub(lambda _found: new, each)) for each in before))
    if "" in after:
        return Replacement(term, after, _("Left as it is: nothing would remain."))
    if term.text in after:
        return Replacement(term, after, _("Left as it is: that would be the whole term."))
    try:
        return Replacement(term, tuple(each and checked_text(each) for each in after))
    except UserError as error:
        return Replacement(term, after, str(error))


def apply_replacements(project: Project, planned: Sequence[Replacement]) -> int:
    """Make the replacements as one undo step, and return how many. An answer that has changed since stays."""
    with new_step(project, Kind.REPLACE) as step:
        by_id = {each.term.id: each for each in planned if not each.problem}
        now = [
            term
            for term in terms_in(step.connection, list(by_id))
            if (term.status, term.answers or term.unchecked)
            == (by_id[term.id].term.status, by_id[term.id].before)
        ]
        labelled = []
        for row, found in judged_terms(step, [term.id for term in now]):
            after, standing, own = list(by_id[row.id].after), standing_of(found), step.own_labels(found)
            if standing.unchecked:
                step.judge(row.id, Subject.UNCHECKED, after, current(found, Subject.UNCHECKED))
            elif standing.in_bulk and all(vote in own for vote in standing.votes):
                step.judge(row.id, Subject.LABEL, after, own, in_bulk=True)
            else:
                labelled.append(Decision(row.id, tuple(after)))
        decide_in(step, labelled, overrule=True)
        step.retitle(kind=Kind.REPLACE.value, detail=now[0].text if len(now) == 1 else f"×{len(now)}")
    return len(now)
