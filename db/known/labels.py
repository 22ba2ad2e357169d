"""The project's labels as known answers, for the same term or one that looks like it."""

from collections.abc import Collection, Iterator

from sqlalchemy import bindparam, select

from core.i18n import _
from core.known.answers import Statement
from core.standing import Standing
from db.history.terms import standings_in, terms_in
from db.known.lookup import Lookup
from db.store.schema import answers

_LABELLED = (
    select(answers.c.term_id)
    .where(answers.c.folded.in_(bindparam("keys", expanding=True)))
    .distinct()
    .order_by(answers.c.term_id)
)


def label_statements(lookup: Lookup) -> Iterator[Statement]:
    found = lookup.connection.scalars(_LABELLED, {"keys": lookup.keys})
    term_ids = [each for each in found if each not in lookup.shown_terms]
    if lookup.annotator is not None:
        standings = standings_in(lookup.connection, term_ids)
        term_ids = [each for each in term_ids if _may_see(lookup.annotator, standings[each])]
    for term in terms_in(lookup.connection, term_ids):
        source = _("Label of {term}").format(term=term.text)
        yield from (Statement(term.text, answer, "project", source) for answer in term.answers)


def _may_see(annotator: Collection[str], standing: Standing) -> bool:
    """Say whether the label is the annotator's own decision or import."""
    return any(each.annotator in annotator for each in standing.rulings or standing.votes)
