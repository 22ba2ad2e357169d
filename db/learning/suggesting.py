"""A project's one suggester, kept in step with its labels, rules, models, documents and stored replies."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import select

from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent
from core.rules import Rules
from core.suggesting.labels import Labels
from core.terms import Example, Split
from core.version import VERSION
from db.documents.library import documents_digest, has_documents, load_corpus
from db.learning import stored_models as store
from db.learning.latest_labels import labels_to_learn_from
from db.learning.preloading import preloaded_model
from db.learning.rebuilding import rebuild_active
from db.learning.replies import model_title, read_replies, replies_stamp
from db.learning.settling import Bidding, Listing, read_listing, settle
from db.learning.suggester_cache import read_cached, write_cached
from db.store.project import Project
from db.store.schema import models
from db.store.settings import settings_in

if TYPE_CHECKING:
    from core.documents.corpus import Corpus
    from core.suggesting.suggester import Suggester

_MOST_SETTLED_IN_A_HURRY = 3000


class Setup(NamedTuple):
    """All that the suggester is made from, apart from the labels and the replies, which change often."""

    starter: str
    active_model: int | None
    weights: str | None
    segmenter: int | None
    documents: str | None
    rules: Rules


class Suggesting(NamedTuple):
    """A project's suggester, and what it was made from."""

    suggester: "Suggester"
    setup: Setup
    # The active model or, if that could not be loaded, the one in its place, with a message that says so.
    model: store.ModelInfo | None
    problem: str
    corpus: "Corpus | None"
    # Those that came with an imported model.
    imported_labels: Sequence[Example]
    # Those of the models and the segmenter in use.
    checksums: Sequence[str]
    # The suggester before any label or reply, and the stamp of the replies that `suggester` has.
    untaught: "Suggester"
    replies: str | None = None
    bidding: Bidding | None = None


@dataclass
class _Kept:
    latest: Suggesting | None = None
    # The key of the suggester that is in the cache.
    cached: bytes = b""
    lock: threading.Lock = field(default_factory=threading.Lock)


_kept: WeakKeyDictionary[Project, _Kept] = WeakKeyDictionary()


def read_setup(project: Project) -> Setup:
    with project.read() as connection:
        settings = settings_in(connection)
        weights = connection.scalar(select(models.c.weights).where(models.c.id == settings.active_model))
        documents = documents_digest(connection)
    return Setup(
        settings.starter, settings.active_model, weights, settings.segmenter, documents, settings.rules
    )


def present_state(project: Project) -> str:
    """Return the state that the suggester would have now, without loading it."""
    setup = read_setup(project)
    return _state(setup, labels_to_learn_from(project), _read_stamp(project), _listing(project, setup))


def _listing(project: Project, setup: Setup) -> Listing | None:
    """Read the whole list, if every term's suggestion depends on it."""
    return read_listing(project) if setup.rules.unique else None


def _read_stamp(project: Project) -> str | None:
    with project.read() as connection:
        return replies_stamp(connection)


def _state(setup: Setup, labels: Labels, replies: str | None, listing: Listing | None) -> str:
    made_from = VERSION, setup, labels, replies, listing and listing.digest
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]


def up_to_date(project: Project, report: Reporter = silent, in_a_hurry: bool = False) -> Suggesting:
    """Return the project's suggester as things stand. Only what has changed is loaded or learned again.

    `in_a_hurry` leaves the documents' index, and settling a long list's unique abbreviations, to the
    next call.
    """
    kept = _kept.setdefault(project, _Kept())
    with kept.lock:
        setup, labels, latest = read_setup(project), labels_to_learn_from(project), kept.latest
        if latest is None or latest.setup._replace(rules=setup.rules) != setup:
            latest = _load(project, setup)
        if latest.corpus and not in_a_hurry:
            if kept.latest is None or kept.latest.corpus is not latest.corpus:
                report(Progress(_("Reading documents")))
            latest.corpus.build_index()
        if latest.replies != (stamp := _read_stamp(project)):
            latest = latest._replace(suggester=_with_replies(project, latest.untaught), replies=stamp)
        listing = _listing(project, setup)
        if in_a_hurry and listing and len(listing.waiting) > _MOST_SETTLED_IN_A_HURRY:
            listing = listing._replace(waiting=[], digest="unsettled " + listing.digest)
        if latest.suggester.state != (state := _state(setup, labels, stamp, listing)):
            latest = latest._replace(setup=setup)
            taught = _taught(project, kept, latest, labels.after(latest.imported_labels))
            claims, bidding = None, None
            if listing and taught.can_suggest:
                claims, bidding = settle(taught, listing, latest.bidding, report)
            suggester = replace(taught, state=state, claims=claims)
            latest = latest._replace(suggester=suggester, bidding=bidding)
        kept.latest = latest
        return latest


def _taught(project: Project, kept: _Kept, latest: Suggesting, labels: Labels) -> "Suggester":
    """Return the suggester with these labels, from the cache if a session ended with the same one."""
    suggester = latest.suggester
    if suggester.labels == Labels() != labels:
        key = _cache_key(latest, labels)
        if cached := read_cached(project, key, suggester, labels):
            suggester, kept.cached = cached, key
    if latest.corpus:
        to_learn = labels.for_combiner if suggester.labels != labels else []
        latest.corpus.postpone_index(each.form.text for each in to_learn)
    return replace(suggester.taught(labels), rules=latest.setup.rules)


def _cache_key(found: Suggesting, labels: Labels) -> bytes:
    made_from = VERSION, found.setup._replace(rules=Rules()), found.checksums, found.replies, labels
    return hashlib.sha256(repr(made_from).encode()).digest()


def cache_suggester(project: Project) -> None:
    """Keep what the suggester has learned so far, so that the next start need not teach it again."""
    kept = _kept.get(project)
    if not (kept and (latest := kept.latest)) or latest.suggester.labels == Labels():
        return
    if kept.cached != (key := _cache_key(latest, latest.suggester.labels)):
        write_cached(project, key, latest.suggester)
        kept.cached = key


def current_suggester(project: Project, report: Reporter = silent) -> "Suggester":
    """Return the suggester for work that cannot do without one. An outdated active model is rebuilt first."""
    if (found := up_to_date(project, report)).problem:
        rebuild_active(project, report)
        found = up_to_date(project, report)
    if not found.suggester.can_suggest:
        raise UserError(found.problem or _("This project has no model yet. Label a few terms first."))
    if found.problem:
        report(Progress(found.problem, is_notice=True))
    return found.suggester


def forget_suggester(project: Project) -> None:
    """Free the memory that a closed project's models take."""
    _kept.pop(project, None)


def _load(project: Project, setup: Setup) -> Suggesting:
    from core.suggesting.assembling import assemble

    corpus = load_corpus(project) if has_documents(project) else None
    with preloaded_model():
        info, model, problem = store.load_working_model(project)
        # An exported starter comes back as a model that was trained on nothing.
        if info and not info.trained_on:
            starter, trained = model, None
        else:
            starter, trained = store.starter_of(project, setup.starter), model
    segmenter = store.load_project_segmenter(project, setup.segmenter)
    suggester = assemble(starter, segmenter, trained, info.title if info else "", corpus)
    checksums = [each.artefact.checksum for each in (starter, trained, segmenter) if each]
    imported = _imported_labels(project, info)
    return Suggesting(suggester, setup, info, problem, corpus, imported, checksums, suggester)


def _with_replies(project: Project, untaught: "Suggester") -> "Suggester":
    from core.suggesting.assembling import with_replies

    return with_replies(untaught, {model_title(name): each for name, each in read_replies(project).items()})


def _imported_labels(project: Project, info: store.ModelInfo | None) -> list[Example]:
    from core.models.model_file import unpack_labels

    if not (info and info.recipe.labels):
        return []
    labels = unpack_labels(store.read_stored(project, info.recipe.labels))
    return [*labels[Split.DEV], *labels[Split.TRAIN]]
