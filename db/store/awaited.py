"""Terms that are out in a work package. No queue offers them, or they would be labelled twice."""

from sqlalchemy import ColumnElement, exists

from db.store.schema import assignments, packages, terms, voters

_typos = terms.alias("typos")
_has_come_back = (
    exists()
    .where(voters.c.term_id == terms.c.id, voters.c.annotator == packages.c.annotator)
    .correlate(terms, packages)
)


def _awaited(*assigned: ColumnElement[bool]) -> ColumnElement[bool]:
    is_open = (assignments.c.package_id == packages.c.id) & ~assignments.c.taken_back
    return exists().where(*assigned, is_open, ~_has_come_back).correlate(terms)


# Someone was given the term, under this spelling or an earlier one, and has not answered or deferred it.
TERM_IS_AWAITED = _awaited(assignments.c.term_id == terms.c.id) | _awaited(
    _typos.c.corrected_to == terms.c.id, assignments.c.term_id == _typos.c.id
)
