"""What a source of known answers is asked."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection


class Lookup(NamedTuple):
    connection: Connection
    # The terms, folded.
    keys: Sequence[str]
    # On a card: the annotator's keys, since they may see no teammate's answer. Elsewhere None.
    annotator: Collection[str] | None = None
    # Terms whose own labels are left out, because they are shown as labels.
    shown_terms: Collection[int] = ()
