"""What annotators did: their votes, their pace, and how they treated suggestions."""

import datetime
import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select

from core.analysis.agreement import Votes
from core.people import shown_names
from core.percentages import percent
from core.standing import Subject
from db.history.terms import standings_in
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


def read_activity(project: Project) -> Activity:
    """Over labels given on a card that are neither undone nor replaced."""
    on_card = judgements.c.suggestion.is_not(None) | judgements.c.seconds.is_not(None)
    standing = (judgements.c.subject == Subject.LABEL.value) & (judgements.c.undo_count % 2 == 0)
    with project.read() as connection:
        rows = connection.execute(
            judgements.select().where(on_card, standing).order_by(judgements.c.made_at)
        ).all()
        replacing = connection.scalars(
            select(judgements.c.replaces).where(standing, judgements.c.replaces != "[]")
        )
        replaced = {uid for uids in replacing for uid in json.loads(uids)}
    rows = [row for row in rows if row.uid not in replaced]
    activity, so_far = Activity(), 0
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


def shared_votes(project: Project) -> Votes:
    """For each term that several people answered, each one's answer. Rulings do not count."""
    votes: Votes = []
    with project.read() as connection:
        ids = connection.scalars(select(terms.c.id).where(terms.c.votes > 1).order_by(terms.c.text)).all()
    for chunk in chunks(ids):
        with project.read() as connection:
            for standing in standings_in(connection, chunk).values():
                by_person: dict[str, frozenset[str | None]] = defaultdict(frozenset)
                for vote in standing.votes:
                    by_person[vote.annotator] |= frozenset(vote.answers)
                votes.append(dict(by_person))
    names = shown_names(key for by_person in votes for key in by_person)
    return [{names[key]: answer for key, answer in by_person.items()} for by_person in votes]
