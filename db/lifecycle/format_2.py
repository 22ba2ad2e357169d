"""The step from format 1, which release 0.1.0 wrote, to format 2."""

from sqlalchemy import Connection, inspect, select
from sqlalchemy.schema import CreateColumn

from core.chinese import ordinary
from core.i18n import _, in_any_language
from db.history.derived_state import text_columns, update_derived_state
from db.history.undo import Kind
from db.store.schema import judgements, metadata, models, steps, suggestions, terms


def to_format_2(connection: Connection) -> None:
    connection.exec_driver_sql("ALTER TABLE judgements RENAME COLUMN flips TO undo_count")
    _add_tables_and_columns(connection)
    connection.exec_driver_sql(
        "INSERT INTO imported_rows (sheet_id, number, part, term_id, cells) "
        "SELECT sheet_id, number, 0, term_id, cells FROM sheet_rows"
    )
    connection.exec_driver_sql("DROP TABLE sheet_rows")
    connection.execute(models.update().values(weights=models.c.checksum))
    _credit_imports_to_their_files(connection)
    _refresh_search_keys(connection)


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
    """Format 1 did not read radicals, or full-width letters in pinyin, as the ordinary characters."""
    rows = connection.execute(select(terms.c.id, terms.c.text, terms.c.answers)).all()
    stale = [row for row in rows if ordinary(text := row.text + row.answers) != text]
    for term_id, text, _answers in stale:
        columns = text_columns(term_id, text, None)
        keys = {name: columns[name] for name in ("folded", "ending", "pinyin", "pinyin_search")}
        connection.execute(terms.update().where(terms.c.id == term_id).values(keys))
        connection.execute(suggestions.delete().where(suggestions.c.term_id == term_id))
    update_derived_state(connection, [row.id for row in stale])
