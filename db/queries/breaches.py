"""Which answers break the list's rules. Labels and unchecked answers both count; nothing is changed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from core.chinese import folded
from core.i18n import _
from core.rules import Breach, Rules
from core.terms import Answers
from db.history.terms import ABBREVIATION_STATUSES, MAY_HAVE_ABBREVIATION, answers_of, scan
from db.store.project import Project
from db.store.schema import terms
from db.store.settings import read_settings, settings_in
from db.store.sql import chunks

# `+ 0` keeps a scan by id off the status index.
_MAY_HAVE_ABBREVIATION_IN_SCAN = (terms.c.status + 0).in_(ABBREVIATION_STATUSES)


class FlaggedTerm(NamedTuple):
    id: int
    text: str
    is_unchecked: bool
    breaches: list[Breach]


def breaches_of(project: Project, given: Mapping[str, Answers]) -> dict[str, list[Breach]]:
    """Return the rules that each term's answers break, whether or not they are saved yet."""
    with project.read() as connection:
        rules = settings_in(connection).rules
        keys = {folded(each) for own in given.values() for each in own if each} if rules.unique else set()
        holders = _holders_in(connection, keys)
    for text, own in given.items():
        for key in _keys(own):
            holders[key].append(text)
    found = {text: _breaches(rules, text, own, holders) for text, own in given.items() if rules}
    return {text: breaches for text, breaches in found.items() if breaches}


def flagged_terms(project: Project, rules: Rules | None = None) -> list[FlaggedTerm]:
    """Return the terms whose answers break the project's rules, or these, in the list's order."""
    rules = read_settings(project).rules if rules is None else rules
    if not rules:
        return []
    query = select(terms.c.position, terms.c.id, terms.c.text, terms.c.answers, terms.c.unchecked)
    rows = [
        (term_id, text, label == "[]", answers_of(label) or answers_of(unchecked))
        for _position, term_id, text, label, unchecked in sorted(
            tuple(row) for rows in scan(project, query.where(_MAY_HAVE_ABBREVIATION_IN_SCAN)) for row in rows
        )
    ]
    holders = defaultdict(list)
    for _id, text, _is_unchecked, own in rows:
        for key in _keys(own):
            holders[key].append(text)
    return [
        FlaggedTerm(term_id, text, is_unchecked, breaches)
        for term_id, text, is_unchecked, own in rows
        if (breaches := _breaches(rules, text, own, holders))
    ]


def export_remarks(project: Project, term_ids: Collection[int] | None = None) -> list[str]:
    """Return what an export's report says about these terms, or all, if any of them break a rule."""
    flagged = flagged_among(project, term_ids)
    return [summary_of(flagged)] if flagged else []


def flagged_among(project: Project, term_ids: Collection[int] | None) -> list[FlaggedTerm]:
    flagged = flagged_terms(project)
    if term_ids is None or not flagged:
        return flagged
    wanted = set(term_ids)
    return [each for each in flagged if each.id in wanted]


def count_line(flagged: Sequence[FlaggedTerm]) -> str:
    return _("Terms whose answers break the list's rules: {count:,}").format(count=len(flagged))


def summary_of(flagged: Sequence[FlaggedTerm], most_shown: int = 5) -> str:
    lines = [count_line(flagged)]
    lines += [f"  {each.text}: {each.breaches[0].text}" for each in flagged[:most_shown]]
    return "\n".join(lines + ["  …"] * (len(flagged) > most_shown))


def _keys(own: Answers) -> set[str]:
    return {folded(each) for each in own if each}


def _breaches(rules: Rules, text: str, own: Answers, holders: Mapping[str, Sequence[str]]) -> list[Breach]:
    on_term, found = rules.on(text), list[Breach]()
    for answer in filter(None, own):
        found += on_term.breaches(answer)
        # A few names are enough, and thousands of terms may share an answer.
        sharing = holders[folded(answer)][:10] if rules.unique else ()
        if others := [each for each in dict.fromkeys(sharing) if each != text]:
            found.append(Breach.of_sharing(answer, others))
    return found


def _holders_in(connection: Connection, keys: set[str]) -> dict[str, list[str]]:
    """Return the terms whose labels or unchecked answers fold to each key."""
    holders = defaultdict(list)
    query = (
        select(terms.c.answer_search, terms.c.text)
        .where(MAY_HAVE_ABBREVIATION)
        .order_by(terms.c.position + 0)
    )
    for chunk in chunks(keys):
        # `answer_search` has each answer on a line, and few terms have more than one.
        may_hold = terms.c.answer_search.in_(chunk) | terms.c.answer_search.contains("\n")
        for lines, text in connection.execute(query.where(may_hold)):
            for key in keys.intersection(lines.split("\n")):
                holders[key].append(text)
    return holders
