"""The step to format 3, which release 0.3.0 wrote. Released, so never to be changed."""

import json

from sqlalchemy import Connection, inspect, text

from db.lifecycle.formats.script import run_script

# Format 2 read hidden text in every kind of document that can hold any.
_DOCUMENTS = """
ALTER TABLE documents ADD COLUMN may_hold_hidden_text BOOLEAN DEFAULT {false} NOT NULL;
UPDATE documents SET may_hold_hidden_text = {true}
WHERE lower(name) NOT LIKE '%.txt' AND lower(name) NOT LIKE '%.text' AND lower(name) NOT LIKE '%.log'
    AND lower(name) NOT LIKE '%.csv' AND lower(name) NOT LIKE '%.tsv' AND lower(name) NOT LIKE '%.pdf';
ALTER TABLE document_texts ADD COLUMN layout {text};
ALTER TABLE definitions ADD COLUMN page INTEGER;
ALTER TABLE definitions ADD COLUMN heading {text};
"""

_GLOSSARIES = """
ALTER TABLE glossaries ADD COLUMN attached BOOLEAN DEFAULT {true} NOT NULL;
ALTER TABLE glossaries ADD COLUMN added_at {double};
CREATE TABLE glossary_changes (
    step_id INTEGER NOT NULL REFERENCES steps (id), glossary_id INTEGER NOT NULL REFERENCES glossaries (id),
    attached BOOLEAN NOT NULL, PRIMARY KEY (step_id, glossary_id)
);
"""

_REPLIES = """
CREATE TABLE replies (
    id INTEGER NOT NULL PRIMARY KEY, model {text} NOT NULL, folded {text} NOT NULL, abbreviation {text}
);
CREATE UNIQUE INDEX replies_by_term ON replies (folded, model);
CREATE TABLE pasted_terms (
    annotator {text} NOT NULL, folded {text} NOT NULL, role {text} NOT NULL, PRIMARY KEY (annotator, folded)
);
"""

# Format 2 kept a step for a join that changed nothing.
_DROP_EMPTY_STEPS = """
UPDATE steps SET state = 'dropped'
WHERE kind = 'join' AND NOT EXISTS (SELECT 1 FROM judgements WHERE judgements.step_id = steps.id);
"""

# Format 2 kept predictions by model. They are made again when they are needed.
_SUGGESTIONS = """
DROP TABLE suggestions;
CREATE TABLE suggestions (
    role INTEGER NOT NULL, term_id INTEGER NOT NULL REFERENCES terms (id), abbreviation {text},
    folded {text} NOT NULL, pinyin {text} NOT NULL, pattern {text} NOT NULL, confidence {double} NOT NULL,
    wanted BOOLEAN NOT NULL, state {text} NOT NULL, PRIMARY KEY (role, term_id)
) {without_rowid};
CREATE INDEX ix_suggestions_term_id ON suggestions (term_id);
CREATE INDEX suggestions_by_confidence ON suggestions (role, wanted, confidence, term_id);
DELETE FROM meta WHERE name = 'predicted_with_documents';
"""

# Earlier formats stored a suggestion that was accepted in bulk as a label that took no time.
_UNCHECKED = """
ALTER TABLE terms ADD COLUMN unchecked {text} DEFAULT '[]' NOT NULL;
ALTER TABLE terms ADD COLUMN probability {double};
ALTER TABLE terms ADD COLUMN in_bulk BOOLEAN DEFAULT {false} NOT NULL;
CREATE INDEX terms_in_bulk ON terms (id) WHERE in_bulk;
ALTER TABLE judgements ADD COLUMN probability {double};
ALTER TABLE judgements ADD COLUMN in_bulk BOOLEAN DEFAULT {false} NOT NULL;
UPDATE judgements SET in_bulk = {true} WHERE subject = 'label' AND seconds IS NULL
    AND value = '[' || suggestion || ']';
"""


def to_format_3(connection: Connection) -> None:
    run_script(connection, _REPLIES)
    _let_glossaries_share_a_name(connection)
    run_script(connection, _DOCUMENTS + _GLOSSARIES + _DROP_EMPTY_STEPS + _SUGGESTIONS + _UNCHECKED)
    _mark_sheets_that_may_hide_cells(connection)


def _mark_sheets_that_may_hide_cells(connection: Connection) -> None:
    """Note that nobody knows what a workbook's sheet hid, unless the workbook itself is stored."""
    for sheet_id, stored in connection.execute(
        text("SELECT id, layout FROM sheets WHERE workbook IS NULL")
    ).all():
        if (layout := json.loads(stored))["tab"] is not None:
            marked = {"id": sheet_id, "layout": json.dumps(layout | {"hidden": None}, ensure_ascii=False)}
            connection.execute(text("UPDATE sheets SET layout = :layout WHERE id = :id"), marked)


def _let_glossaries_share_a_name(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        [unique] = inspect(connection).get_unique_constraints("glossaries")
        run_script(connection, f'ALTER TABLE glossaries DROP CONSTRAINT "{unique["name"]}"')
        return
    # SQLite drops a constraint only with its table.
    script = """
    CREATE TABLE rebuilt (id INTEGER NOT NULL PRIMARY KEY, name {text} NOT NULL);
    INSERT INTO rebuilt SELECT id, name FROM glossaries;
    DROP TABLE glossaries;
    ALTER TABLE rebuilt RENAME TO glossaries;
    """
    run_script(connection, script)
