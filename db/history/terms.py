"""Reading terms."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from core.formats import pku
from core.people import shown_names
from core.standing import FINISHED, Standing, Status, Subject, standing_of
from core.terms import Answer, Answers, Example, Form, Split, Word
from db.history.derived_state import canonical_ids, terms_with_judgements
from db.store.project import Project
from db.store.schema import ABSENT, judgements, terms, totals, voters
from db.store.sql import CHUNK, chunks, plain_rows

IS_FINISHED = terms.c.status.in_([status.value for status in FINISHED])
# The statuses in which a term can have an abbreviation: as its label, or as an unchecked answer.
ABBREVIATION_STATUSES = [Status.ABBREVIATED.value, Status.UNCHECKED.value]
MAY_HAVE_ABBREVIATION = terms.c.status.in_(ABBREVIATION_STATUSES)
# Labels that may score a model, or a person.
IS_SCORABLE = IS_FINISHED & ~terms.c.in_bulk
# `+ 0` keeps SQLite off the status index, which would narrow nothing down.
IS_SHOWN = terms.c.status + 0 != Status.HIDDEN.value
_COLUMNS = (
    "id",
    "text",
    "status",
    "answers",
    "decided_by",
    "split",
    "note",
    "dissent",
    "words",
    "tags",
    "source_words",
    "wanted",
    "signed_note",
    "probability",
    "in_bulk",
    "unchecked",
)
TERM_QUERY = select(*(terms.c[name] for name in _COLUMNS))
_BY_ID = TERM_QUERY.where(terms.c.id.in_(bindparam("ids", expanding=True)))
_STATUSES = {status.value: status for status in Status}
_TOTALS = totals.select().where(totals.c.status != Status.HIDDEN.value).order_by(totals.c.status)


# Not frozen, which would make it five times as slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Term:
    """A term as it stands now, with what its judgements add up to."""

    id: int
    text: str
    status: Status
    # Its label. An unchecked answer is never here.
    answers: Answers
    decided_by: str
    split: str
    note: str
    dissent: bool
    # The annotator's own taggings of the answers, where they are known.
    tags: tuple[str, ...]
    # Boundaries that a user fixed, and those that came with a corpus.
    fixed_words: tuple[Word, ...] | None
    source_words: str | None
    # Whether it still needs an answer from someone.
    wanted: bool
    # The note, with the author after each part.
    signed_note: str
    # Of its unchecked answer, if that is known.
    probability: float | None = None
    # Its label is a suggestion that was accepted in bulk, so it scores no model.
    in_bulk: bool = False
    unchecked: Answers = ()

    @property
    def form(self) -> Form:
        return Form(self.text, self.fixed_words)

    @property
    def example(self) -> Example:
        return Example(self.form, self.answers, self.tags)

    @property
    def known_words(self) -> tuple[Word, ...] | None:
        return self.fixed_words or (pku.parse_words(self.source_words) if self.source_words else None)


class HistoryEntry(NamedTuple):
    made_at: float
    # The person, or the file that it was imported from.
    decided_by: str
    subject: Subject
    value: Any
    undone: bool
    # The suggestion that was on screen, as a list of one.
    suggested: list[Answer]
    reason: str


def term_of(row: Sequence[Any]) -> Term:
    """Build a term from a row that begins with the columns of TERM_QUERY."""
    id_, text, status, answers, decided_by, split, note, dissent, words, tags = row[:10]
    source_words, wanted, signed_note, probability, in_bulk, unchecked = row[10:16]
    return Term(
        id_,
        text,
        _STATUSES[status],
        answers_of(answers),
        decided_by,
        split,
        note,
        bool(dissent),
        tuple(tags.split()),
        fixed_words_of(words),
        source_words,
        bool(wanted),
        signed_note,
        probability,
        bool(in_bulk),
        answers_of(unchecked),
    )


def fixed_words_of(stored: str) -> tuple[Word, ...] | None:
    return None if stored == "[]" else tuple(map(Word, json.loads(stored)))


def answers_of(stored: str) -> Answers:
    return () if stored == "[]" else tuple(json.loads(stored))


def terms_in(connection: Connection, term_ids: Sequence[int]) -> list[Term]:
    """Return the terms with these ids, in the same order."""
    found = {
        row[0]: term_of(row)
        for chunk in chunks(term_ids)
        for row in plain_rows(connection, _BY_ID, ids=chunk)
    }
    return [found[term_id] for term_id in term_ids if term_id in found]


def read_terms(project: Project, term_ids: Sequence[int]) -> list[Term]:
    with project.read() as connection:
        return terms_in(connection, term_ids)


def scan(project: Project, query: Any) -> Iterator[Sequence[Any]]:
    """Run a query over terms in batches by id, so that no read holds up a decision for long."""
    last = 0
    while True:
        with project.read() as connection:
            window = query.where(terms.c.id > last, terms.c.id <= last + CHUNK).order_by(terms.c.id)
            rows = connection.execute(window).all()
            if not rows and connection.scalar(select(terms.c.id).where(terms.c.id > last).limit(1)) is None:
                return
        if rows:
            yield rows
        last += CHUNK


def finished_terms(project: Project, split: Split | None = None) -> list[Term]:
    # `+ 0` keeps SQLite on the id range rather than on the status index.
    query = TERM_QUERY.where((terms.c.status + 0).in_([status.value for status in FINISHED]))
    if split:
        query = query.where(terms.c.split == split.value)
    return [term_of(row) for rows in scan(project, query) for row in rows]


def scorable_terms(project: Project, split: Split | None = None) -> list[Term]:
    """Return the labelled terms that may score a model: all but suggestions that were accepted in bulk."""
    return [term for term in finished_terms(project, split) if not term.in_bulk]


def status_counts(project: Project) -> dict[Status, int]:
    with project.read() as connection:
        return {Status(status): count for status, count in connection.execute(_TOTALS)}


def standings_in(connection: Connection, term_ids: Sequence[int]) -> dict[int, Standing]:
    return {
        row.id: standing_of(found)
        for chunk in chunks(term_ids)
        for row, _listed, found in terms_with_judgements(connection, chunk)
    }


def locate(project: Project, term_id: int) -> tuple[Term, Standing] | None:
    """Return the term that an id now stands for, after any corrections; None if it has left the project."""
    with project.read() as connection:
        found = terms_in(connection, [term_id])
        if found and found[0].status == Status.HIDDEN:  # As a typo is.
            found = terms_in(connection, list(canonical_ids(connection, [term_id]).values()))
        if not found or found[0].status == Status.HIDDEN:
            return None
        return found[0], standings_in(connection, [found[0].id])[found[0].id]


def history(project: Project, term_id: int) -> list[HistoryEntry]:
    """Return every judgement on a term and on its typos, newest first."""
    with project.read() as connection:
        spellings = [term_id, *connection.scalars(select(terms.c.id).where(terms.c.corrected_to == term_id))]
        query = judgements.select().where(
            judgements.c.term_id.in_(spellings), judgements.c.undo_count != ABSENT, ~judgements.c.withheld
        )
        rows = connection.execute(query.order_by(judgements.c.id.desc())).all()
        names = shown_names(row.annotator for row in rows)
        return [
            HistoryEntry(
                row.made_at,
                row.source or names[row.annotator],
                Subject(row.subject),
                json.loads(row.value),
                bool(row.undo_count % 2),
                [] if row.suggestion is None or row.blind else [json.loads(row.suggestion)],
                row.reason,
            )
            for row in rows
        ]


def annotators(project: Project) -> dict[str, str]:
    """Return the name to show for each annotator's key."""
    with project.read() as connection:
        return shown_names(connection.scalars(select(voters.c.annotator).distinct()))
