"""The step from format 1, which release 0.1.0 wrote, to format 2."""

from sqlalchemy import Connection, inspect, select
from sqlalchemy.schema import CreateColumn

from core.chinese import ordinary
from core.i18n import _, in_any_language
from core.pinyin import sort_key
from db.history.cells import update_cells
from db.history.derived_state import text_columns, update_derived_state
from db.history.undo import Kind
from db.store.schema import judgements, metadata, models, sheets, steps, suggestions, terms
from db.transfer.sheets import name_own_columns, sheets_in


def to_format_2(connection: Connection) -> None:
    connection.exec_driver_sql("ALTER TABLE judgements RENAME COLUMN flips TO undo_count")
    connection.exec_driver_sql("ALTER TABLE terms DROP COLUMN pinyin_search")
    connection.exec_driver_sql("DROP INDEX IF EXISTS terms_in_order")  # It returns with one more column.
    _add_tables_and_columns(connection)
    connection.exec_driver_sql(
        "INSERT INTO imported_rows (sheet_id, number, part, term_id, cells) "
        "SELECT sheet_id, number, 0, term_id, cells FROM sheet_rows"
    )
    connection.exec_driver_sql("DROP TABLE sheet_rows")
    connection.execute(models.update().values(weights=models.c.checksum))
    _credit_imports_to_their_files(connection)
    _refresh_search_keys(connection)
    update_derived_state(connection, connection.scalars(select(terms.c.id).where(terms.c.note != "")).all())
    _derive_cells(connection)


def _add_tables_and_columns(connection: Connection) -> None:
    metadata.create_all(connection)
    for table in metadata.sorted_tables:
        present = {column["name"] for column in inspect(connection).get_columns(table.name)}
        for column in table.columns:
            if column.name not in present:
                definition = CreateColumn(column).compile(dialect=connection.dialect)
                connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD COLUMN {definition}")
        for index in table.indexes:
            index.create(connection, checkfirst=True)


def _credit_imports_to_their_files(connection: Connection) -> None:
    """Format 1 credited a file's answers to whoever imported it."""
    of_file = (steps.c.kind == Kind.IMPORT.value) & steps.c.detail.not_in(in_any_language(_("Pasted text")))
    for step in connection.execute(select(steps).where(of_file)).all():
        imported = (judgements.c.step_id == step.id) & (judgements.c.annotator == step.owner)
        connection.execute(judgements.update().where(imported).values(source=step.detail))
        update_derived_state(
            connection, connection.scalars(select(judgements.c.term_id).where(imported)).all()
        )


def _refresh_search_keys(connection: Connection) -> None:
    """Format 1 did not read radicals, or full-width letters in pinyin, as the ordinary characters.

    It also sorted every character that has a simplified form as that form reads: 乾 as 干.
    """
    rows = connection.execute(select(terms.c.id, terms.c.text, terms.c.answers, terms.c.pinyin)).all()
    stale = [
        row
        for row in rows
        if ordinary(text := row.text + row.answers) != text or sort_key(row.text) != row.pinyin
    ]
    for term_id, text, *_rest in stale:
        columns = text_columns(term_id, text, None)
        keys = {name: columns[name] for name in ("folded", "ending", "pinyin")}
        connection.execute(terms.update().where(terms.c.id == term_id).values(keys))
        connection.execute(suggestions.delete().where(suggestions.c.term_id == term_id))
    update_derived_state(connection, [row.id for row in stale])


def _derive_cells(connection: Connection) -> None:
    for sheet in sheets_in(connection):
        named = name_own_columns(sheet.header, sheet.layout)
        connection.execute(sheets.update().where(sheets.c.id == sheet.id).values(own_columns=named))
    update_cells(connection, connection.scalars(select(terms.c.id)).all())
