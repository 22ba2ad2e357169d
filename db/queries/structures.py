"""Finding terms by their word structure."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sqlalchemy import select

from core.formats.pku import parse_words
from core.i18n import _
from core.progress import Progress, Reporter
from core.structures import structure_of
from core.terms import Form, Word
from db.history.terms import TERM_QUERY, Term, term_of
from db.learning.stored_models import load_project_segmenter
from db.store.project import Project
from db.store.schema import HAS_FIXED_WORDS, terms
from db.store.settings import read_settings
from db.store.sql import CHUNK, next_id

if TYPE_CHECKING:
    from core.segmentation.base import Segmenter


@dataclass
class _Index:
    """Term ids by structure, leaving aside boundaries that users set. A term's text never changes."""

    segmenter: int | None
    last_id: int = 0
    ids: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # A search that is being cancelled may still be adding to it.
    lock: Lock = field(default_factory=Lock)


# Segmenting every term takes seconds, so it is done once while a project is open.
_INDEXES: WeakKeyDictionary[Project, _Index] = WeakKeyDictionary()


def words_of_term(term: Term, segmenter: "Segmenter") -> Sequence[Word]:
    """A user's boundaries, else a corpus's own words, else the segmenter's, as the card shows them."""
    from core.models.tagging.batch import words_of

    return words_of(Form(term.text, term.known_words), segmenter)


def terms_with_structure(project: Project, fits: Callable[[str], object], report: Reporter) -> set[int]:
    chosen = read_settings(project).segmenter
    segmenter = load_project_segmenter(project, chosen)
    index = _INDEXES.get(project)
    if index is None or index.segmenter != chosen:
        index = _INDEXES[project] = _Index(chosen)
    query = select(terms.c.id, terms.c.text, terms.c.source_words).order_by(terms.c.id).limit(CHUNK)
    with index.lock:
        while True:
            with project.read() as connection:
                rows = connection.execute(query.where(terms.c.id > index.last_id)).all()
                end = next_id(connection, terms)
            if not rows:
                break
            report(Progress(_("Dividing the terms into words"), index.last_id / end))
            for term_id, text, source_words in rows:
                words = parse_words(source_words) if source_words else segmenter.cut(text)
                index.ids[structure_of(words)].append(term_id)
            index.last_id = rows[-1].id
        found = {each for structure, ids in index.ids.items() if fits(structure) for each in ids}
    with project.read() as connection:
        fixed = [term_of(row) for row in connection.execute(TERM_QUERY.where(HAS_FIXED_WORDS))]
    found -= {term.id for term in fixed}
    return found | {term.id for term in fixed if fits(structure_of(words_of_term(term, segmenter)))}
