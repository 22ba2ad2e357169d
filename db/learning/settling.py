"""Reading who competes for each abbreviation, in a list whose abbreviations must be unique."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import select

from core.i18n import _
from core.progress import Progress, Reporter
from core.suggesting.labels import Labels
from core.terms import Answers, Form
from db.history.terms import IS_SHOWN, answers_of, fixed_words_of, scan
from db.store.project import Project
from db.store.schema import terms

if TYPE_CHECKING:
    from core.suggesting.claims import Bids, Claims
    from core.suggesting.suggester import Suggester


class Listing(NamedTuple):
    """The list's answers by term, and the terms that have no label."""

    labels: Mapping[str, Answers]
    unchecked: Mapping[str, Answers]
    waiting: list[Form]
    digest: str


class Bidding(NamedTuple):
    """The suggester as it was when its sources last learned, and the bids that it has made since."""

    suggester: "Suggester"
    bids: "Mapping[Form, Bids]"


def read_listing(project: Project) -> Listing:
    query = select(terms.c.text, terms.c.words, terms.c.answers, terms.c.unchecked).where(IS_SHOWN)
    # In order of text, so that the order of the list settles nothing.
    rows = sorted(tuple(row) for found in scan(project, query) for row in found)
    return Listing(
        {text: answers_of(label) for text, _words, label, _unchecked in rows if label != "[]"},
        {text: answers_of(unchecked) for text, _words, _label, unchecked in rows if unchecked != "[]"},
        [Form(text, fixed_words_of(words)) for text, words, label, _unchecked in rows if label == "[]"],
        hashlib.sha256("\0".join(map("\0".join, rows)).encode()).hexdigest(),
    )


def settle(
    suggester: "Suggester", listing: Listing, earlier: Bidding | None, report: Reporter
) -> "tuple[Claims, Bidding]":
    """Settle the abbreviations over the list.

    Bids leave the recent labels out, so the whole list is predicted only as often as the sources learn.
    """
    from core.models.bulk import predict_many
    from core.suggesting.claims import MOST_BIDS, Bids, Claims

    if not (
        earlier
        and earlier.suggester.sources is suggester.sources
        and earlier.suggester.rules == suggester.rules
    ):
        earlier = Bidding(replace(suggester.taught(Labels(suggester.labels.settled)), claims=None), {})
    bids = dict(earlier.bids)
    lacking = [form for form in listing.waiting if form not in bids]
    stage = _("Settling the abbreviations over the whole list")
    ranked = predict_many(
        earlier.suggester, lacking, MOST_BIDS + 1, lambda done: report(Progress(stage, done / len(lacking)))
    )
    bids.update(zip(lacking, map(Bids.of, ranked), strict=True))
    by_text = {form.text: bids[form] for form in listing.waiting}
    return Claims(suggester.rules, listing.labels, listing.unchecked, by_text), earlier._replace(bids=bids)
