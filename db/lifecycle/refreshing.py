"""Deriving again, with the present code, all that an upgraded project does not store at first hand."""

import json

from sqlalchemy import Connection, func, select

from core.formats.export_columns import unused_name
from core.i18n import _
from core.progress import Progress, Reporter
from core.standing import Status
from db.history.cells import update_cells
from db.history.derived_state import SearchKeys, search_keys, update_derived_state
from db.store.schema import sheets, terms, totals
from db.store.sql import chunks, encode, insert_many, named_columns, update_columns
from db.transfer.sheets import name_own_columns, sheets_in, stored_body


def refresh_derived_data(connection: Connection, report: Reporter) -> None:
    """Derive every status and search key again. It runs once, after the last step of an upgrade."""
    _count_totals(connection)
    _add_missing_own_columns(connection)
    term_ids = connection.scalars(select(terms.c.id).order_by(terms.c.id)).all()
    for chunk in chunks(term_ids):
        report(Progress(_("Upgrading the project"), chunk[0] / term_ids[-1]))
        _refresh_search_keys(connection, chunk)
        update_derived_state(connection, chunk)
        update_cells(connection, chunk)


def _count_totals(connection: Connection) -> None:
    counts = dict(connection.execute(select(terms.c.status, func.count()).group_by(terms.c.status)).all())
    connection.execute(totals.delete())
    insert_many(connection, totals, [{"status": each.value, "terms": counts.get(each, 0)} for each in Status])


def _add_missing_own_columns(connection: Connection) -> None:
    """Give each sheet the columns that an older release passed over. Edits go by name, so names stay."""
    for sheet in sheets_in(connection):
        names = dict(sheet.own_columns)
        found = name_own_columns(sheet.header, sheet.layout, stored_body(connection, sheet))
        for column, name in json.loads(found):
            names.setdefault(column, unused_name(name, set(names.values()), column))
        named = encode(sorted(names.items()))
        connection.execute(sheets.update().where(sheets.c.id == sheet.id).values(own_columns=named))


def _refresh_search_keys(connection: Connection, term_ids: list[int]) -> None:
    query = select(terms.c.id, terms.c.text, *(terms.c[name] for name in SearchKeys._fields))
    rows = connection.execute(query.where(terms.c.id.in_(term_ids))).all()
    fresh = search_keys([row.text for row in rows])
    stale = {row.id: keys for row, keys in zip(rows, fresh, strict=True) if row[2:] != keys}
    update_columns(connection, terms, list(stale), named_columns(SearchKeys._fields, list(stale.values())))
