"""What annotators did: their votes, their pace, and how they treated suggestions."""

import datetime
import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, select

from core.analysis.agreement import Votes
from core.analysis.scope import WHOLE_PROJECT, Scope
from core.people import shown_names
from core.percentages import percent
from core.standing import Status, Subject
from core.terms import Answer
from db.history.terms import scan, standings_in, status_counts
from db.store.project import Project
from db.store.schema import judgements, terms
from db.store.sql import chunks


@dataclass
class Tally:
    """Decisions, and how many of them were exactly the model's first candidate."""

    decisions: int = 0
    as_suggested: int = 0

    @property
    def rate(self) -> float | None:
        return percent(self.as_suggested, self.decisions)

    def add(self, as_suggested: bool) -> None:
        self.decisions += 1
        self.as_suggested += as_suggested


@dataclass
class Period:
    start: datetime.datetime
    decisions_so_far: int
    assisted: Tally
    median_seconds: float | None


@dataclass
class Activity:
    assisted: Tally = field(default_factory=Tally)
    blind: Tally = field(default_factory=Tally)
    # Runs of consecutive decisions, oldest first.
    periods: list[Period] = field(default_factory=list)
    # For each card, oldest first: whether the model's first candidate is among the answers.
    outcomes: list[bool] = field(default_factory=list)


def status_counts_of(project: Project, scope: Scope) -> dict[Status, int]:
    counts = status_counts(project)
    if scope.term_ids is None:
        return counts
    query = select(terms.c.id, terms.c.status)
    found = Counter(status for rows in scan(project, query) for term_id, status in rows if term_id in scope)
    return {status: found[status] for status in counts}


def _outcomes(rows: Sequence[Row[Any]], replaced: set[str]) -> list[bool]:
    """Say for each term whether its first card's suggestion is among its latest answers.

    A later model may have learnt the term, so later cards are no test.
    Suggestions accepted a page at a time took no time of their own, and are no test.
    """
    suggested: dict[tuple[int, str], Answer] = {}
    answers = {}
    for row in rows:
        if row.suggestion is not None and row.seconds is not None:
            suggested.setdefault((row.term_id, row.annotator), json.loads(row.suggestion))
        if row.uid not in replaced and isinstance(value := json.loads(row.value), list) and value:
            answers[row.term_id, row.annotator] = value
    return [guess in answers[card] for card, guess in suggested.items() if card in answers]


def read_activity(project: Project, scope: Scope = WHOLE_PROJECT) -> Activity:
    """Sum up the labels that were given on a card and are neither undone nor replaced."""
    on_card = judgements.c.suggestion.is_not(None) | judgements.c.seconds.is_not(None)
    standing = (judgements.c.subject == Subject.LABEL.value) & (judgements.c.undo_count % 2 == 0)
    with project.read() as connection:
        rows = connection.execute(
            judgements.select()
            .where(on_card | (judgements.c.replaces != "[]"), standing)
            .order_by(judgements.c.made_at)
        ).all()
        replacing = connection.scalars(
            select(judgements.c.replaces).where(standing, judgements.c.replaces != "[]")
        )
        replaced = {uid for uids in replacing for uid in json.loads(uids)}
    rows = [row for row in rows if row.term_id in scope and not row.in_bulk]
    activity, so_far = Activity(outcomes=_outcomes(rows, replaced)), 0
    rows = [row for row in rows if row.uid not in replaced and (row.suggestion, row.seconds) != (None, None)]
    for run in chunks(rows, max(10, len(rows) // 30)):
        tally = Tally()
        for row in run:
            if row.suggestion is not None:
                as_suggested = json.loads(row.value) == [json.loads(row.suggestion)]
                for counted in [activity.blind] if row.blind else [activity.assisted, tally]:
                    counted.add(as_suggested)
        seconds = [row.seconds for row in run if row.seconds is not None]
        start = datetime.datetime.fromtimestamp(run[0].made_at, datetime.UTC).astimezone()
        so_far += len(run)
        activity.periods.append(Period(start, so_far, tally, statistics.median(seconds) if seconds else None))
    return activity


def shared_votes(project: Project, scope: Scope = WHOLE_PROJECT) -> Votes:
    """Return each person's answer to the terms that several answered. Rulings do not count."""
    votes: Votes = []
    with project.read() as connection:
        ids = connection.scalars(select(terms.c.id).where(terms.c.votes > 1).order_by(terms.c.text)).all()
    for chunk in chunks(each for each in ids if each in scope):
        with project.read() as connection:
            for standing in standings_in(connection, chunk).values():
                by_person: dict[str, frozenset[str | None]] = defaultdict(frozenset)
                for vote in standing.votes:
                    by_person[vote.annotator] |= frozenset(vote.answers)
                votes.append(dict(by_person))
    names = shown_names(key for by_person in votes for key in by_person)
    return [{names[key]: answer for key, answer in by_person.items()} for by_person in votes]
