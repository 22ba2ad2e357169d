"""The definitions in the project's documents as known answers."""

from collections.abc import Iterator

from core.documents.document import title_of
from core.known.answers import Statement
from db.documents.review import trusted_pairs
from db.known.lookup import Lookup


def document_statements(lookup: Lookup) -> Iterator[Statement]:
    for each in trusted_pairs(lookup.connection, lookup.keys):
        yield Statement(each.full_form, each.abbreviation, "document", title_of(each.document))
