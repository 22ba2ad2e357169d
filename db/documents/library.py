"""Adding, listing and removing documents. Each change is one undo step."""

import hashlib
import json
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Row, select

from core.chinese import folded
from core.documents.corpus import Corpus
from core.documents.document import Document, Layout, check_characters, title_of
from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent
from db.history.undo import Kind, Step, new_step
from db.store.project import Project
from db.store.schema import DROPPED, definitions, document_changes, document_texts, documents, steps
from db.store.sql import chunks, encode, insert_many, next_id

# The readers and the finder of definitions are slow to import, and most work needs neither.
if TYPE_CHECKING:
    from core.documents.definitions.finder import Definition
    from core.documents.readers.catalogue import Refusal
    from core.documents.readers.source import Columns

_DOCUMENTS_A_BATCH = 200
# The documents that an older release stored, with any hidden text in them.
SUSPECTS = (
    documents.select().where(documents.c.listed, documents.c.may_hold_hidden_text).order_by(documents.c.id)
)
_READ_BY_OLDER_RELEASE = (
    documents.select()
    .join(document_texts)
    .where(documents.c.listed, document_texts.c.layout.is_(None) | documents.c.may_hold_hidden_text)
)
_corpora: WeakKeyDictionary[Project, tuple[list[str], Corpus]] = WeakKeyDictionary()
_loading = threading.Lock()


class DocumentInfo(NamedTuple):
    id: int
    name: str
    characters: int
    pairs: int


@dataclass
class AddReport:
    added: int = 0
    characters: int = 0
    duplicates: int = 0
    pairs: int = 0
    # Files that were not read, and each part of an added file that was not.
    refused: list["Refusal"] = field(default_factory=list)

    def summary(self) -> str:
        return _(
            "Documents added: {added:,}. Already there: {duplicates:,}. Not read: {refused:,}. "
            "Pairs found: {pairs:,}."
        ).format(**vars(self) | {"refused": len(self.refused)})


def list_documents(project: Project) -> list[DocumentInfo]:
    from core.documents.definitions.local_names import is_local

    defined = select(definitions.c.document_id, definitions.c.full_form, definitions.c.abbreviation)
    query = select(documents.c.id, documents.c.name, documents.c.characters).where(documents.c.listed)
    with project.read() as connection:
        found = connection.execute(defined.where(~definitions.c.is_cover)).all()
        rows = connection.execute(query.order_by(documents.c.id)).all()
    pairs = Counter(id_ for id_, full_form, short in found if not is_local(full_form, short))
    return [DocumentInfo(id_, name, characters, pairs[id_]) for id_, name, characters in rows]


def has_documents(project: Project) -> bool:
    with project.read() as connection:
        return connection.scalar(select(documents.c.id).where(documents.c.listed).limit(1)) is not None


def documents_digest(connection: Connection) -> str | None:
    """Return a digest that changes whenever the documents do, or None if there are none."""
    digests = "".join(sorted(_listed_sizes(connection)))
    return hashlib.sha256(digests.encode()).hexdigest() if digests else None


def _listed_sizes(connection: Connection) -> dict[str, int]:
    query = select(documents.c.digest, documents.c.characters).where(documents.c.listed)
    return dict(connection.execute(query.order_by(documents.c.id)).all())


def add_documents(
    project: Project,
    paths: Sequence[Path],
    columns: "Columns | None" = None,
    report: Reporter = silent,
    encoding: str | None = None,
) -> AddReport:
    """Add documents to the project. All are read before any is written, so cancelling adds nothing."""
    from core.documents.definitions.finder import mine_document
    from core.documents.readers.catalogue import FOUND_COLUMNS, Refusal, read_documents

    outcome = AddReport()
    with project.read() as connection:
        present = _listed_sizes(connection)
        older = connection.execute(_READ_BY_OLDER_RELEASE).all()
    older_sizes, older_digests = (
        {each.name: each.characters for each in older},
        {each.digest for each in older},
    )
    total = sum(present.values())
    fresh: dict[str, Document] = {}
    renewed: dict[str, Document] = {}
    read_again: dict[str, Document] = {}
    for each in read_documents(paths, columns or FOUND_COLUMNS, report, encoding):
        if isinstance(each, Refusal):
            outcome.refused.append(each)
            continue
        digest = each.digest
        if each.name in older_sizes:
            read_again[each.name] = each
        if digest in older_digests:
            renewed[digest] = each
        if digest in present or digest in fresh:
            outcome.duplicates += 1
        else:
            check_characters(total := total + len(each.text) - older_sizes.pop(each.name, 0))
            fresh[digest] = each
    found: dict[str, list[Definition]] = {}
    for digest, each in (fresh | renewed).items():
        report(Progress(_("Looking for definitions"), len(found) / (len(fresh) + len(renewed))))
        found[digest], gaps = mine_document(each)
        outcome.refused += [Refusal(each.name, gap) for gap in gaps]
    report(Progress(_("Saving"), 1))
    _remove_outdated(project, read_again)
    with new_step(project, Kind.ADD_DOCUMENTS, _detail([each.name for each in fresh.values()])) as step:
        # Someone else may have added documents meanwhile.
        present = _listed_sizes(step.connection)
        added = {digest: each for digest, each in fresh.items() if digest not in present}
        outcome.added, outcome.duplicates = len(added), outcome.duplicates + len(fresh) - len(added)
        outcome.characters = sum(len(each.text) for each in added.values())
        outcome.pairs = len(
            {
                pair[:2]
                for digest in added
                for pair in found[digest]
                if not pair.is_cover and not pair.is_local
            }
        )
        check_characters(sum(present.values()) + outcome.characters)
        for digests in chunks(added, _DOCUMENTS_A_BATCH):
            _store(step, {digest: added[digest] for digest in digests}, found)
        _discard_unreachable(step.connection)
    if renewed:
        _renew(project, renewed, found)
        _corpora.pop(project, None)
    return outcome


def _is_outdated(old: Row[Any], document: Document) -> bool:
    """Say whether an older release's document is this file as that release read it, and no earlier version.

    Only of plain text can that be told, since it reads the same but for its line breaks.
    """
    if old.may_hold_hidden_text or old.name.lower().endswith(".pdf"):
        return True
    return "".join(old.text.split()) == "".join(document.text.split())


def _remove_outdated(project: Project, fresh: Mapping[str, Document]) -> None:
    """Remove an older release's documents whose files, which `fresh` holds by name, now read otherwise."""
    query = _READ_BY_OLDER_RELEASE.add_columns(document_texts.c.text)
    with project.read() as connection:
        outdated = [
            old.id
            for chunk in chunks(fresh, _DOCUMENTS_A_BATCH)
            for old in connection.execute(query.where(documents.c.name.in_(chunk)))
            if old.digest != fresh[old.name].digest and _is_outdated(old, fresh[old.name])
        ]
    if outdated:
        remove_documents(project, outdated)


def _renew(
    project: Project, renewed: Mapping[str, Document], found: Mapping[str, list["Definition"]]
) -> None:
    """Give an older release's documents, whose files were read again to the same text, what is found now."""
    with project.write() as connection:
        ids = {
            old.digest: old.id for old in connection.execute(_READ_BY_OLDER_RELEASE) if old.digest in renewed
        }
        delete_contents(connection, list(ids.values()))
        _store_contents(connection, ids, renewed, found)


def _detail(names: Sequence[str]) -> str:
    return title_of(names[0]) if len(names) == 1 else f"×{len(names)}"


def _store(step: Step, added: dict[str, Document], found: dict[str, list["Definition"]]) -> None:
    connection = step.connection
    query = select(documents.c.digest, documents.c.id).where(documents.c.digest.in_(added))
    ids = dict(connection.execute(query).all())
    for digest, id_ in ids.items():
        connection.execute(documents.update().where(documents.c.id == id_).values(name=added[digest].name))
    delete_contents(connection, list(ids.values()))
    unseen = (digest for digest in added if digest not in ids)
    new_ids = {digest: id_ for id_, digest in enumerate(unseen, next_id(connection, documents))}
    rows = [
        {
            "id": id_,
            "digest": digest,
            "name": added[digest].name,
            "characters": len(added[digest].text),
            "listed": False,
        }
        for digest, id_ in new_ids.items()
    ]
    insert_many(connection, documents, rows)
    ids |= new_ids
    _store_contents(connection, ids, added, found)
    _set_listed(step, list(ids.values()), True)


def _store_contents(
    connection: Connection,
    ids: Mapping[str, int],
    read: Mapping[str, Document],
    found: Mapping[str, list["Definition"]],
) -> None:
    """Store the text and the definitions of the documents that `ids` names by digest."""
    texts, pairs = [], []
    for digest, id_ in ids.items():
        each = read[digest]
        texts.append(
            {
                "document_id": id_,
                "text": each.text,
                "counts": encode(each.counts),
                "layout": encode(each.layout),
            }
        )
        pairs += [
            {
                "document_id": id_,
                "folded": folded(pair.full_form),
                "page": each.layout.page_at(pair.position),
                "heading": each.heading_at(pair.position) or None,
                **{name: value for name, value in pair._asdict().items() if name in definitions.c},
            }
            for pair in found[digest]
        ]
    insert_many(connection, document_texts, texts)
    insert_many(connection, definitions, pairs)
    for chunk in chunks(ids.values()):
        connection.execute(
            documents.update().where(documents.c.id.in_(chunk)).values(may_hold_hidden_text=False)
        )


def _set_listed(step: Step, ids: Sequence[int], listed: bool) -> None:
    for chunk in chunks(ids):
        step.connection.execute(documents.update().where(documents.c.id.in_(chunk)).values(listed=listed))
        changes = [{"step_id": step.id, "document_id": id_} for id_ in chunk]
        insert_many(step.connection, document_changes, changes)
        step.changed_anything = True


def delete_contents(connection: Connection, ids: Sequence[int]) -> None:
    for chunk in chunks(ids):
        for table in (definitions, document_texts):
            connection.execute(table.delete().where(table.c.document_id.in_(chunk)))


def _discard_unreachable(connection: Connection) -> None:
    """Delete the text of documents that no undo or redo can bring back."""
    reachable = select(document_changes.c.document_id).join(steps).where(steps.c.state != DROPPED)
    query = select(documents.c.id).where(~documents.c.listed, documents.c.id.not_in(reachable))
    delete_contents(connection, connection.scalars(query).all())


def remove_documents(project: Project, ids: Sequence[int]) -> int:
    wanted = set(ids)
    names = {each.id: each.name for each in list_documents(project) if each.id in wanted}
    with new_step(project, Kind.REMOVE_DOCUMENTS, _detail(list(names.values()))) as step:
        _set_listed(step, list(names), False)
    return len(names)


def documents_named(project: Project, names: Sequence[str]) -> list[int]:
    """Find documents by path, by a folder above them, by file name alone, or by number in the list."""
    listed = list_documents(project)
    ids = []
    for name in names:
        path = Path(name).absolute()
        found = [each.id for each in listed if each.name == name or Path(each.name).is_relative_to(path)]
        if not name or not found:
            found = [each.id for each in listed if name in (title_of(each.name), str(each.id))]
            if len(found) != 1:
                message = _("“{name}” names {count} documents. Give a path or a number from the list.")
                raise UserError(message.format(name=name, count=len(found)))
        ids += found
    return ids


def load_corpus(project: Project) -> Corpus:
    """Return the same object until the documents change, so its index is built once."""
    with _loading:
        with project.read() as connection:
            digests = list(_listed_sizes(connection))
        if project not in _corpora or _corpora[project][0] != digests:
            _corpora.pop(project, None)
            _corpora[project] = digests, Corpus(_read_documents(project, digests))
        return _corpora[project][1]


def _read_documents(project: Project, digests: list[str]) -> list[Document]:
    query = select(
        documents.c.name, document_texts.c.text, document_texts.c.counts, document_texts.c.layout
    ).join(document_texts)
    found = []
    # In batches, so that no read holds up a decision for long.
    for chunk in chunks(digests, _DOCUMENTS_A_BATCH):
        with project.read() as connection:
            rows = connection.execute(query.where(documents.c.digest.in_(chunk)).order_by(documents.c.id))
            found += [
                Document(name, text, tuple(json.loads(counts)), _layout(layout))
                for name, text, counts, layout in rows
            ]
    return found


def _layout(stored: str | None) -> Layout:
    pages, headings = json.loads(stored) if stored else ((), ())
    return Layout(tuple(map(tuple, pages)), tuple(headings))
