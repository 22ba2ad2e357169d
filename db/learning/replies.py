"""What language models replied. Replies are a source of suggestions, and never labels.

A reply is stored only if the model cannot have seen its term's label, so every one can be scored.
"""

import json
import secrets
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from core.chinese import folded
from core.i18n import _
from core.terms import Answer
from db.history.terms import IS_SCORABLE
from db.store.project import Project
from db.store.schema import pasted_terms, replies, terms
from db.store.sql import chunks, insert_many, next_id, read_meta, write_meta


class ReplyScore(NamedTuple):
    model: str
    replies: int
    # The labelled terms that it answered, and how many of those it got right.
    checked: int
    right: int

    @property
    def title(self) -> str:
        return model_title(self.model)

    def describe(self) -> str:
        text = _("{name} has answered {replies:,} terms.")
        if self.checked:
            text = _(
                "{name} has answered {replies:,} terms. Right on {right:,} of the {checked:,} with labels."
            )
        return text.format(name=self.title, **self._asdict())


def model_title(model: str) -> str:
    return model or _("Chat assistant")


def replies_stamp(connection: Connection) -> str | None:
    """Return a mark that changes whenever the stored replies do."""
    return read_meta(connection, "replies")


def _restamp(connection: Connection) -> None:
    write_meta(connection, "replies", secrets.token_hex(8))


def store_replies(connection: Connection, model: str, answers: Mapping[str, Answer]) -> None:
    """Keep a model's answers, by their terms, in place of any that it gave before."""
    by_key = {folded(text): answer for text, answer in answers.items()}
    if not by_key:
        return
    rows = [
        {"id": number, "model": model, "folded": key, "abbreviation": answer}
        for number, (key, answer) in enumerate(by_key.items(), next_id(connection, replies))
    ]
    for keys in chunks(by_key):
        connection.execute(replies.delete().where(replies.c.model == model, replies.c.folded.in_(keys)))
    insert_many(connection, replies, rows)
    _restamp(connection)


def read_replies(project: Project) -> dict[str, dict[str, Answer]]:
    """Return each model's answers by the folded term. The model that was first asked comes first."""
    query = select(replies.c.model, replies.c.folded, replies.c.abbreviation).order_by(replies.c.id)
    found: dict[str, dict[str, Answer]] = {}
    with project.read() as connection:
        for model, key, answer in connection.execute(query):
            found.setdefault(model, {})[key] = answer
    return found


def forget_replies(project: Project, model: str) -> int:
    """Delete a model's replies, and return how many there were."""
    with project.write() as connection:
        _restamp(connection)
        return connection.execute(replies.delete().where(replies.c.model == model)).rowcount


def reply_scores(project: Project) -> list[ReplyScore]:
    """Count how many of each model's replies match the project's labels."""
    counts = select(replies.c.model, func.count()).group_by(replies.c.model).order_by(func.min(replies.c.id))
    labelled = select(replies.c.model, replies.c.abbreviation, terms.c.answers).where(
        IS_SCORABLE, replies.c.folded == terms.c.folded
    )
    outcomes: Counter[tuple[str, bool]] = Counter()
    with project.read() as connection:
        stored = connection.execute(counts).all()
        for model, answer, label in connection.execute(labelled) if stored else ():
            outcomes[model, folded(answer or "") in (folded(each or "") for each in json.loads(label))] += 1
    return [
        ReplyScore(model, count, outcomes[model, True] + outcomes[model, False], outcomes[model, True])
        for model, count in stored
    ]


def withhold_stray_replies(connection: Connection) -> None:
    """Delete from a copy the replies and pasted questions for terms that the copy does not have."""
    for table in (replies, pasted_terms):
        connection.execute(table.delete().where(table.c.folded.not_in(select(terms.c.folded))))
