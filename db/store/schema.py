"""The tables. Each change to them needs its SQL in the newest step of `db.lifecycle.formats`."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    event,
    false,
    text,
    true,
)

APPLICATION = "jiancheng"
VERSION = 3
# The `undo_count` of a judgement whose merge was undone: it is as if it had never arrived.
ABSENT = -1
# The states of a step. One that is dropped can no longer be undone or redone.
DONE, UNDONE, DROPPED = "done", "undone", "dropped"

metadata = MetaData()
# Code-point order on a server too, so that both kinds of project sort alike.
_Text = Text().with_variant(Text(collation="C"), "postgresql")


def _required(name: str, kind: Any = _Text, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _id() -> Column[Any]:
    # Writers take turns and number rows themselves, so a project copies without sequences.
    return Column("id", Integer, primary_key=True, autoincrement=False)


def _link(name: str, table: str, nullable: bool = False, **options: Any) -> Column[Any]:
    return Column(name, Integer, ForeignKey(f"{table}.id"), nullable=nullable, **options)


def _partial_index(name: str, column: str, condition: str) -> Index:
    index = Index(name, column, sqlite_where=text(condition))

    # Naming postgresql_where above would import that dialect at every start.
    @event.listens_for(index, "before_create")
    def add_condition(_index: Index, connection: Connection, **_options: Any) -> None:
        index.dialect_options[connection.dialect.name]["where"] = text(condition)

    return index


# A partial index serves only the queries that spell its condition out.
IS_NOTED, HAS_FIXED_WORDS, IS_IN_BULK = text("note != ''"), text("words != '[]'"), text("in_bulk")

# JSON values by name: the format version, the project's settings, bookmarks.
meta = Table("meta", metadata, _required("name", primary_key=True), _required("value"))

# One user action, and so one undo step.
steps = Table(
    "steps",
    metadata,
    _id(),
    _required("owner"),
    _required("kind"),
    _required("detail"),
    _required("state"),
    Index("steps_by_owner", "owner", "state", "id"),
)

# A term's identity is its text; `id` never leaves the project.
terms = Table(
    "terms",
    metadata,
    _id(),
    _required("text", unique=True),
    _required("position", Integer),
    _required("split"),
    Column("source_words", _Text),
    _required("listed", Boolean),
    _link("step_id", "steps", nullable=True, index=True),
    # From the text alone.
    _required("length", Integer),
    _required("folded"),
    _required("ending"),
    _required("pinyin"),
    # From the judgements, by `derived_state`.
    Column("corrected_to", Integer),
    _required("status", Integer),
    _required("answers"),
    _required("answer_search"),
    _required("answer_pinyin"),
    _required("pattern"),
    _required("decided_by"),
    _required("votes", Integer),
    _required("ruled", Boolean),
    _required("dissent", Boolean),
    _required("wanted", Boolean),
    _required("note"),
    _required("signed_note", server_default=""),
    _required("words"),
    _required("tags", server_default=""),
    # Hidden because someone removed it, and so able to be restored.
    _required("removed", Boolean, server_default=false()),
    # JSON: the answers of a term whose status is unchecked. `answers` holds labels alone.
    _required("unchecked", server_default="[]"),
    Column("probability", Double),
    _required("in_bulk", Boolean, server_default=false()),
    # With the status, listing every term never reads the table itself.
    Index("terms_in_order", "position", "id", "status"),
    Index("terms_by_status", "status", "position", "id"),
    Index("terms_wanted", "wanted", "position", "id"),
    Index("terms_wanted_by_ending", "wanted", "ending"),
    _partial_index("terms_corrected", "corrected_to", "corrected_to IS NOT NULL"),
    _partial_index("terms_with_notes", "id", IS_NOTED.text),
    _partial_index("terms_with_words", "id", HAS_FIXED_WORDS.text),
    _partial_index("terms_in_bulk", "id", IS_IN_BULK.text),
)

# Appended, never deleted; only `undo_count` changes, unless it is withheld. See core.standing.Judgement.
judgements = Table(
    "judgements",
    metadata,
    _id(),
    _required("uid", unique=True),
    _link("term_id", "terms", index=True),
    _link("step_id", "steps", index=True),
    _required("annotator"),
    _required("subject", index=True),
    _required("value"),
    _required("replaces"),
    _required("undo_count", Integer),
    _required("blind", Boolean),
    # The annotator's own taggings, with spaces between.
    _required("tags", server_default=""),
    # The name of the file that it was imported from.
    _required("source", server_default=""),
    # Why a ruling went as it did.
    _required("reason", server_default=""),
    # In a copy for someone else: it is undone, and what it said is left out.
    _required("withheld", Boolean, server_default=false()),
    # The model's first candidate, as JSON, and that model's checksum.
    Column("suggestion", _Text),
    Column("model", _Text),
    Column("seconds", Double),
    _required("made_at", Double),
    Column("probability", Double),
    _required("in_bulk", Boolean, server_default=false()),
)

merge_changes = Table(
    "merge_changes",
    metadata,
    _link("step_id", "steps", primary_key=True),
    _link("judgement_id", "judgements", primary_key=True),
    _required("before", Integer),
    _required("after", Integer),
)

# Kept by `derived_state`, so that no card needs a scan: who has labelled what, answers by text, and totals.
voters = Table(
    "voters", metadata, _link("term_id", "terms", primary_key=True), _required("annotator", primary_key=True)
)
answers = Table(
    "answers",
    metadata,
    _link("term_id", "terms", index=True),
    Column("abbreviation", _Text, index=True),
    _required("folded", index=True),
    _required("ending", index=True),
)
totals = Table(
    "totals",
    metadata,
    _required("status", Integer, primary_key=True, autoincrement=False),
    _required("terms", Integer),
)

# Imported files, cell for cell, so that users can have their own sheet back.
sheets = Table(
    "sheets",
    metadata,
    _id(),
    _link("step_id", "steps"),
    _required("name"),
    _required("digest"),
    _required("layout"),
    # An xlsx file's own bytes, so that it can come back with its formatting.
    Column("workbook", LargeBinary),
    # JSON: the position and the name of each column that holds neither terms nor answers.
    _required("own_columns", server_default="[]"),
)
imported_rows = Table(
    "imported_rows",
    metadata,
    _link("sheet_id", "sheets", primary_key=True),
    _required("number", Integer, primary_key=True),
    # Counts from 0 where one row holds several terms.
    _required("part", Integer, primary_key=True),
    _link("term_id", "terms", nullable=True, index=True),
    _required("cells"),
)
# The user's own columns, derived by `db.history.cells`. A blank cell has no row. See core.cells.CellKeys.
cells = Table(
    "cells",
    metadata,
    _required("name", primary_key=True),
    # No foreign key: checking it would read every cell for each term that is deleted.
    _required("term_id", Integer, primary_key=True),
    _required("value"),
    _required("folded"),
    Column("number", Double),
    _required("sort_key"),
    sqlite_with_rowid=False,
)
Index("cells_in_order", cells.c.name, cells.c.number.desc(), cells.c.sort_key, cells.c.term_id)

# Lists of answers, which add no terms. One that was detached or replaced stays, so that it can be restored.
glossaries = Table(
    "glossaries",
    metadata,
    _id(),
    _required("name"),
    _required("attached", Boolean, server_default=true()),
    Column("added_at", Double),
)
glossary_changes = Table(
    "glossary_changes",
    metadata,
    _link("step_id", "steps", primary_key=True),
    _link("glossary_id", "glossaries", primary_key=True),
    # What the step made of it.
    _required("attached", Boolean),
)
glossary_entries = Table(
    "glossary_entries",
    metadata,
    _link("glossary_id", "glossaries", primary_key=True),
    _required("number", Integer, primary_key=True),
    _required("folded", index=True),
    _required("full_form"),
    Column("abbreviation", _Text),
)

# A removed document stays, unlisted, for Undo. Its digest then keeps its sentences out of every copy.
documents = Table(
    "documents",
    metadata,
    _id(),
    _required("digest", unique=True),
    _required("name"),
    _required("characters", Integer),
    _required("listed", Boolean),
    # Stored by a release that read hidden text too. Its sentences stay out of copies until it is added again.
    _required("may_hold_hidden_text", Boolean, server_default=false()),
)
document_texts = Table(
    "document_texts",
    metadata,
    _link("document_id", "documents", primary_key=True),
    _required("text"),
    # JSON: a query log's count for each line.
    _required("counts"),
    # JSON: core.documents.document.Layout. NULL if an older release read the file.
    Column("layout", _Text),
)
document_changes = Table(
    "document_changes",
    metadata,
    _link("step_id", "steps", primary_key=True),
    _link("document_id", "documents", primary_key=True),
)
# What the documents define. Never a label. See core.documents.definitions.finder.Definition.
definitions = Table(
    "definitions",
    metadata,
    _link("document_id", "documents", index=True),
    _required("folded", index=True),
    _required("full_form", index=True),
    _required("abbreviation"),
    _required("sentence"),
    _required("offset", Integer),
    _required("position", Integer),
    _required("confidence", Double),
    _required("is_cover", Boolean),
    # NULL if the document has no pages, or no heading above the definition.
    Column("page", Integer),
    Column("heading", _Text),
)
# Proposals that someone accepted or rejected, by a hash of their text.
verdicts = Table(
    "verdicts",
    metadata,
    _link("step_id", "steps", index=True),
    _required("pair", index=True),
    _required("accepted", Boolean),
    _required("stands", Boolean),
)
# See db.documents.examples.Example.
examples = Table(
    "examples",
    metadata,
    _required("term", primary_key=True),
    _required("abbreviation", primary_key=True),
    _required("sentence"),
    _required("digest"),
)

blobs = Table("blobs", metadata, _required("checksum", primary_key=True), _required("data", LargeBinary))
models = Table(
    "models",
    metadata,
    _id(),
    _required("checksum"),
    _required("kind"),
    _required("starter"),
    _required("is_starter", Boolean),
    _required("segmenter"),
    _required("made_at", Double),
    _required("trained_on", Integer),
    _required("last_judgement", Integer),
    _required("scores"),
    _required("losses"),
    # The checksum of the weights that serve for it now, if any are kept. `checksum` names the first ones.
    Column("weights", _Text),
    # JSON: what it takes to train the model again.
    _required("recipe", server_default="{}"),
)
segmenters = Table("segmenters", metadata, _id(), _required("checksum"), _required("name"))

# The first candidate for each term, of the suggester and of the compared model. Never a label.
SUGGESTER, COMPARED = 0, 1
suggestions = Table(
    "suggestions",
    metadata,
    _required("role", Integer, primary_key=True, autoincrement=False),
    _link("term_id", "terms", primary_key=True, index=True),
    Column("abbreviation", _Text),
    _required("folded"),
    _required("pinyin"),
    _required("pattern"),
    _required("confidence", Double),
    _required("wanted", Boolean),
    # What made it. It is made again when that has changed and it is needed.
    _required("state"),
    Index("suggestions_by_confidence", "role", "wanted", "confidence", "term_id"),
    sqlite_with_rowid=False,
)

# What language models answered, by the folded term. Never a label. See db.learning.replies.
replies = Table(
    "replies",
    metadata,
    _id(),
    _required("model"),
    _required("folded"),
    Column("abbreviation", _Text),
    Index("replies_by_term", "folded", "model", unique=True),
)
# What each annotator has copied for a chat assistant: the examples, and the terms that await an answer.
ASKED, ASKED_EARLIER, EXAMPLE = "asked", "asked earlier", "example"
pasted_terms = Table(
    "pasted_terms",
    metadata,
    _required("annotator", primary_key=True),
    _required("folded", primary_key=True),
    _required("role"),
)

# The work packages that were made here, and their terms. They do not merge.
packages = Table(
    "packages", metadata, _id(), _required("annotator"), _required("name"), _required("made_at", Double)
)
assignments = Table(
    "assignments",
    metadata,
    _link("term_id", "terms", primary_key=True),
    _link("package_id", "packages", primary_key=True),
    _required("is_check", Boolean),
    _required("taken_back", Boolean),
)

# On a server: who has which term on screen.
leases = Table(
    "leases",
    metadata,
    _link("term_id", "terms", primary_key=True),
    _required("annotator", primary_key=True),
    _required("expires", Double),
)
