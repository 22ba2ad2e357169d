"""Labelled terms that help with the one on the card."""

from sqlalchemy import bindparam, select

from core.chinese import folded
from db.history.terms import Term, terms_in
from db.store.project import Project
from db.store.schema import answers, terms

_NEARBY = 12
_NEIGHBOURS = [
    (column.name, select(answers.c.term_id, answers.c.folded).where(side).order_by(order).limit(_NEARBY))
    for column in (answers.c.folded, answers.c.ending)
    for side, order in ((column >= bindparam("key"), column), (column < bindparam("key"), column.desc()))
]
_OWN_KEY = select(terms.c.folded).where(terms.c.id == bindparam("term_id")).correlate(None).scalar_subquery()
_OWNERS = (
    select(terms.c.text)
    .join_from(answers, terms)
    .where(answers.c.abbreviation == bindparam("abbreviation"), answers.c.folded != _OWN_KEY)
    .limit(3)
)


def _pairs(text: str) -> set[str]:
    return {text[index : index + 2] for index in range(len(text) - 1)}


def similar_terms(project: Project, term: Term, count: int = 6) -> list[Term]:
    """Return the labelled terms that begin or end like this one and share the most character pairs.

    Its look-alikes are left out, here and in `other_owners`: they would give away a teammate's answer.
    """
    key = folded(term.text)
    keys = {"folded": key, "ending": key[::-1]}
    own = _pairs(key)
    with project.read() as connection:
        likeness = {
            term_id: len(own & theirs) / len(own | theirs)
            for name, query in _NEIGHBOURS
            for term_id, text in connection.execute(query, {"key": keys[name]})
            if text != key and own & (theirs := _pairs(text))
        }
        return terms_in(connection, sorted(likeness, key=lambda each: -likeness[each])[:count])


def other_owners(project: Project, abbreviation: str, term_id: int) -> list[str]:
    """Return the other terms that are labelled with this abbreviation."""
    with project.read() as connection:
        return list(connection.scalars(_OWNERS, {"abbreviation": abbreviation, "term_id": term_id}))
