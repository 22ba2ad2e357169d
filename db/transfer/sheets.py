"""Imported files, kept cell for cell."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, exists, select

from core.cells import decode_cells, encode_cells, tidy_name
from core.formats.export_columns import WORDS_FIELD, proven_own_columns, reserved_names, unused_name
from core.formats.grids.grid import Cell, Guarded
from core.formats.hidden_cells import find_hidden_cells
from core.formats.term_lists.layout import Layout
from core.formats.term_lists.reading import TermList
from core.formats.term_lists.table import Row
from core.i18n import _, in_any_language
from db.history.cells import add_first_cells, update_cells
from db.history.undo import Step
from db.store.project import Project
from db.store.schema import DONE, imported_rows, sheets, steps, terms
from db.store.sql import Columns, encode, insert_columns, insert_many, next_id

# Leaves room for the number that tells namesakes apart.
_LONGEST_HEADER = 190


@dataclass(frozen=True)
class Sheet:
    id: int
    name: str
    tab: str | None
    header: list[str]
    layout: Layout
    # The names of the user's own columns, by position.
    own_columns: dict[int, str]
    # For delimited text: by column, the rows whose cell had an apostrophe that the import took off.
    apostrophes: dict[int, list[int]] | None = None


def name_own_columns(header: Sequence[str], layout: Layout, rows: Iterable[Sequence[Cell]]) -> str:
    """Name the columns that hold neither terms nor answers, each unlike the others, for `sheets.own_columns`.

    `rows` are the rows under the header. They tell an export's status column from the user's namesake.
    """
    names: dict[int, str] = {}
    added = proven_own_columns(header, rows)
    # Who decided is not imported as such, so it is kept as a column.
    exported = {column for key, column in added.items() if key != "decided_by"}
    later_blocks = (
        range(layout.block_starts[1], layout.block_starts[-1] + layout.block_width)
        if layout.block_starts
        else ()
    )
    passed_over = {layout.term_column, *layout.answer_columns, *later_blocks, *exported}
    reserved = reserved_names()
    if "decided_by" in added:
        reserved |= in_any_language(_("Decided by"))
    for column, name in enumerate(header):
        if column not in passed_over and name != WORDS_FIELD:
            name = tidy_name(name)[:_LONGEST_HEADER].rstrip() or _("Column {number}").format(
                number=column + 1
            )
            names[column] = unused_name(name, {*names.values(), *reserved}, column)
    return encode(list(names.items()))


def stored_body(connection: Connection, sheet: Sheet) -> Iterator[list[Cell]]:
    """Yield the cells of each row under a kept sheet's header."""
    query = select(imported_rows.c.cells).where(
        imported_rows.c.sheet_id == sheet.id, imported_rows.c.number >= sheet.layout.first_row
    )
    yield from map(decode_cells, connection.scalars(query))


def keep_sheet(step: Step, table: TermList) -> Sheet | None:
    """Store a table's description and return it, or None if this very sheet is kept already."""
    # Terms that stood side by side come back in a row each, which the workbook has no room for.
    workbook = None if table.choices.every_cell else table.file.xlsx
    described = {"tab": table.sheet, "header": table.header} | asdict(table.layout)
    # A stored workbook tells for itself what it hides.
    if not workbook and any(hidden := find_hidden_cells(table.file.data, table.sheet)):
        described["hidden"] = hidden
    is_spreadsheet_text = table.name.lower().endswith((".csv", ".tsv")) or table.grid.separator == "\t"
    if is_spreadsheet_text and not (table.sheet or table.file.is_pasted or table.choices.every_cell):
        described["apostrophes"] = list(_find_apostrophes(table).items())
    layout = encode(described)
    same = (sheets.c.digest == table.file.digest) & (sheets.c.layout == layout) & (steps.c.state == DONE)
    if workbook:
        same &= sheets.c.workbook.is_not(None)
    if not table.header or step.connection.scalar(select(sheets.c.id).join(steps).where(same)):
        return None
    sheet_id = next_id(step.connection, sheets)
    row = {"id": sheet_id, "step_id": step.id, "name": table.name, "digest": table.file.digest}
    body = (each.cells for each in table.grid.rows() if each.number >= table.layout.first_row)
    row["own_columns"] = name_own_columns(table.header, table.layout, body)
    insert_many(step.connection, sheets, [row | {"layout": layout, "workbook": workbook}])
    step.changed_anything = True
    return sheets_in(step.connection, sheets.c.id == sheet_id)[0]


def _find_apostrophes(table: TermList) -> dict[int, list[int]]:
    found = defaultdict(list)
    for row in table.grid.rows() if b"'" in table.file.data else ():
        for column, cell in enumerate(row.cells):
            if isinstance(cell, Guarded):
                found[column].append(row.number)
    return found


def keep_rows(
    step: Step, sheet: Sheet, rows: Sequence[Row], term_ids: dict[str, int], first_new_id: int
) -> None:
    """Store some of a sheet's rows, and derive their terms' cells. Terms from `first_new_id` on are new."""
    markup = _("Markup")
    rows = [row for row in rows if row.aside != markup]
    ids = [term_ids.get(row.term) for row in rows]
    columns: Columns = {
        "number": [row.number for row in rows],
        "sheet_id": [sheet.id] * len(rows),
        "part": [row.part for row in rows],
        "term_id": ids,
        "cells": [encode_cells(row.cells) for row in rows],
    }
    insert_columns(step.connection, imported_rows, columns)
    new = [
        (sheet.id, id_, row.cells) for id_, row in zip(ids, rows, strict=True) if id_ and id_ >= first_new_id
    ]
    add_first_cells(step.connection, new, {sheet.id: list(sheet.own_columns.items())})
    if known := [id_ for id_ in term_ids.values() if id_ < first_new_id]:
        update_cells(step.connection, known)


def list_sheets(project: Project) -> list[Sheet]:
    with project.read() as connection:
        return sheets_in(connection, steps.c.state == DONE)


def workbook_of_every_term(project: Project) -> Sheet | None:
    """Return the newest workbook's newest sheet, if giving that workbook back would leave no term out."""
    with project.read() as connection:
        if not (found := sheets_in(connection, steps.c.state == DONE, sheets.c.workbook.is_not(None))):
            return None
        digest = select(sheets.c.digest).where(sheets.c.id == found[-1].id).scalar_subquery().correlate(None)
        tabs = select(sheets.c.id).join(steps).where(sheets.c.digest == digest, steps.c.state == DONE)
        # `+ 0` keeps the look-up on the term.
        in_tabs = exists().where(
            imported_rows.c.term_id == terms.c.id, (imported_rows.c.sheet_id + 0).in_(tabs)
        )
        return (
            None
            if connection.scalar(select(terms.c.id).where(terms.c.listed, ~in_tabs).limit(1))
            else found[-1]
        )


def sheets_in(connection: Connection, *conditions: Any) -> list[Sheet]:
    query = select(sheets.c.id, sheets.c.name, sheets.c.layout, sheets.c.own_columns).join(steps)
    return [_sheet_of(*row) for row in connection.execute(query.where(*conditions).order_by(sheets.c.id))]


def _sheet_of(sheet_id: int, name: str, layout: str, columns: str) -> Sheet:
    stored = json.loads(layout)
    tab, header = stored.pop("tab"), stored.pop("header")
    stored.pop("hidden", None)
    apostrophes = dict(stored.pop("apostrophes")) if "apostrophes" in stored else None
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()
    }
    return Sheet(sheet_id, name, tab, header, Layout(**fields), dict(json.loads(columns)), apostrophes)


def imported_files(project: Project) -> frozenset[str]:
    """Return the names, in lower case, and the digests of all that were ever imported."""
    with project.read() as connection:
        rows = connection.execute(select(sheets.c.name, sheets.c.digest))
        return frozenset(each.casefold() for row in rows for each in row)
