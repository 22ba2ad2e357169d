"""Finding terms by their word structure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sqlalchemy import bindparam, select

from core.formats.pku import parse_words
from core.i18n import _
from core.progress import Progress, Reporter
from core.structures import StructureQuery, structure_of
from core.terms import Form, Word
from db.history.terms import TERM_QUERY, Term, term_of
from db.learning.stored_models import load_project_segmenter
from db.store.project import Project
from db.store.schema import HAS_FIXED_WORDS, terms
from db.store.settings import read_settings
from db.store.sql import next_id, plain_rows

if TYPE_CHECKING:
    from core.segmentation.base import Segmenter

_BATCH = 10_000
_TEXTS = select(terms.c.id, terms.c.length, terms.c.text, terms.c.source_words).where(
    terms.c.id > bindparam("start"),
    terms.c.id <= bindparam("last"),
    terms.c.length.between(bindparam("shortest"), bindparam("longest")),
)


@dataclass
class _Index:
    """Term ids by structure, leaving aside boundaries that users set. A term's text never changes."""

    segmenter: int | None
    # By length: the last term that has been divided into words.
    last_ids: dict[int, int] = field(default_factory=dict)
    ids: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # A search that is being cancelled may still be adding to it.
    lock: Lock = field(default_factory=Lock)


# Segmenting every term takes seconds, so each is done when a search first needs it, and is remembered.
_INDEXES: WeakKeyDictionary[Project, _Index] = WeakKeyDictionary()


def words_of_term(term: Term, segmenter: "Segmenter") -> Sequence[Word]:
    """Cut a term into words by the user's boundaries, or else a corpus's, or else the segmenter's."""
    from core.models.tagging.batch import words_of

    return words_of(Form(term.text, term.known_words), segmenter)


def terms_with_structure(project: Project, wanted: StructureQuery, report: Reporter) -> set[int]:
    chosen = read_settings(project).segmenter
    segmenter = load_project_segmenter(project, chosen)
    index = _INDEXES.get(project)
    if index is None or index.segmenter != chosen:
        index = _INDEXES[project] = _Index(chosen)
    with index.lock:
        _extend(index, project, wanted.lengths, segmenter, report)
        found = {each for structure, ids in index.ids.items() if wanted.fits(structure) for each in ids}
    with project.read() as connection:
        fixed = [term_of(row) for row in connection.execute(TERM_QUERY.where(HAS_FIXED_WORDS))]
    found -= {term.id for term in fixed}
    return found | {term.id for term in fixed if wanted.fits(structure_of(words_of_term(term, segmenter)))}


def _extend(
    index: _Index, project: Project, lengths: range, segmenter: "Segmenter", report: Reporter
) -> None:
    """Add the terms of these lengths that the index lacks."""
    with project.read() as connection:
        end = next_id(connection, terms)
    for start in range(min((index.last_ids.get(each, 0) for each in lengths), default=end), end - 1, _BATCH):
        report(Progress(_("Dividing the terms into words"), start / end))
        last = min(start + _BATCH, end - 1)
        with project.read() as connection:
            rows = plain_rows(
                connection, _TEXTS, start=start, last=last, shortest=lengths[0], longest=lengths[-1]
            )
        for term_id, length, text, source_words in rows:
            if term_id > index.last_ids.get(length, 0):
                words = parse_words(source_words) if source_words else segmenter.cut(text)
                index.ids[structure_of(words)].append(term_id)
        index.last_ids |= {each: max(last, index.last_ids.get(each, 0)) for each in lengths}
