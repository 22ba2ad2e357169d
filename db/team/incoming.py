"""Reading and checking another project before it is merged in. The other is never changed."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import select

from core.cells import tidy_name
from core.errors import UserError
from core.formats import pku
from core.people import checked_annotator
from core.standing import LATER, Judgement, Subject
from core.terms import Split, checked_text
from db.documents.confidentiality import DocumentFindings, evidence_in
from db.history.derived_state import judgement_of
from db.lifecycle.checking import require_sound
from db.lifecycle.format_version import stored_version
from db.lifecycle.migrations import migrate
from db.lifecycle.sharing import scratch_copy
from db.store import schema
from db.store.engine import DamagedProject
from db.store.project import Project
from db.store.schema import ABSENT, judgements, terms

_CONTEXT = ("suggestion", "model", "seconds", "made_at", "withheld", "reason")


@dataclass
class Incoming:
    """All that is taken from another project, checked."""

    title: str
    terms: Sequence[Any]
    judgements: list[tuple[str, Judgement, dict[str, Any]]]
    evidence: DocumentFindings


def read_incoming(location: str | Path) -> Incoming:
    with _unchanged(location) as other:
        require_sound(other)
        with other.read() as connection:
            query = select(terms.c.id, terms.c.text, terms.c.split, terms.c.source_words, terms.c.listed)
            rows = connection.execute(query.order_by(terms.c.position, terms.c.id)).all()
            judged = (
                connection.execute(
                    judgements.select().where(judgements.c.undo_count != ABSENT).order_by(judgements.c.id)
                )
                .mappings()
                .all()
            )
        try:
            texts = {row.id: row.text for row in rows}
            found = [
                (
                    texts[row["term_id"]],
                    judgement_of([row[name] for name in Judgement._fields]),
                    _checked_context(row),
                )
                for row in judged
            ]
            needed = {text for text, _judgement, _context in found}
            needed |= {
                each.value
                for _text, each, _context in found
                if each.subject == Subject.SPELLING and each.value
            }
            rows = [row for row in rows if row.listed or row.text in needed]
            sound = all(map(_is_sound_term, rows)) and all(_is_sound(each) for _text, each, _context in found)
            if sound and needed <= set(texts.values()):
                with other.read() as connection:
                    return Incoming(other.title, rows, found, evidence_in(connection))
        except (ValueError, TypeError, KeyError, AttributeError, UserError):
            pass
        raise DamagedProject(str(location))


@contextmanager
def _unchanged(location: str | Path) -> Iterator[Project]:
    """Open someone else's project for reading. An older one is upgraded in a temporary copy."""
    with Project(str(location)) as other:
        if stored_version(other) == schema.VERSION:
            yield other
            return
        with scratch_copy(other) as copy:
            migrate(copy)
            copy.title = other.title
            yield copy


def _checked_context(row: Any) -> dict[str, Any]:
    if row["suggestion"] is not None and not isinstance(json.loads(row["suggestion"]), str | None):
        raise ValueError
    if not isinstance(row["reason"], str) or "\0" in row["reason"]:
        raise ValueError
    return {name: row[name] for name in _CONTEXT} | {"made_at": float(row["made_at"])}


def _is_sound_term(row: Any) -> bool:
    words_fit = (
        row.source_words is None or "".join(w.text for w in pku.parse_words(row.source_words)) == row.text
    )
    return checked_text(row.text) == row.text and row.split in set(Split) and words_fit


def _is_sound(judgement: Judgement) -> bool:
    value = judgement.value
    match Subject(judgement.subject):
        case Subject.NOTE | Subject.SPELLING | Subject.REMOVAL | Subject.CHECK:
            fits = isinstance(value, str)
        case Subject.CELL:
            is_pair = isinstance(value, list) and [type(each) for each in value] == [str, str]
            fits = (is_pair and tidy_name(value[0]) == value[0] != "") or (
                value == [] and not judgement.stands
            )
        case Subject.WORDS:
            fits = isinstance(value, list) and all(word and isinstance(word, str) for word in value)
        case subject:
            answers = isinstance(value, list) and all(each is None or checked_text(each) for each in value)
            fits = answers or (subject == Subject.LABEL and value == LATER)
    names = (judgement.uid, checked_annotator(judgement.annotator), judgement.source, *judgement.replaces)
    fits = fits and (judgement.probability is None or 0 <= judgement.probability <= 1)
    return fits and judgement.undo_count >= 0 and all(isinstance(name, str) for name in names)
