"""Imported files, kept cell for cell."""

import datetime
import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, select

from core.formats.export import status_header
from core.formats.grid import Cell, cell_text
from core.formats.headers import WORDS_FIELD
from core.formats.table import Row, Table
from core.i18n import _, in_any_language
from db.history.undo import DONE, Step
from db.store.project import Project
from db.store.schema import imported_rows, sheets, steps, terms
from db.store.sql import encode, insert_many, next_id

_TIME_TYPES: dict[str, Any] = {
    kind.__name__: kind for kind in (datetime.date, datetime.datetime, datetime.time)
}
_encode_cells = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=lambda cell: {type(cell).__name__: cell.isoformat()}
).encode
decode_cells = json.JSONDecoder(
    object_hook=lambda cell: next(_TIME_TYPES[kind].fromisoformat(text) for kind, text in cell.items())
).decode


@dataclass(frozen=True)
class Sheet:
    id: int
    name: str
    tab: str | None
    header: list[str]
    header_row: int | None
    first_row: int
    term_column: int
    answer_columns: list[int]

    @cached_property
    def status_columns(self) -> list[int | None]:
        """If the sheet was exported from here: where each column of `status_header` is."""
        return [
            next((at for at, name in enumerate(self.header) if name in spellings), None)
            for spellings in map(in_any_language, status_header(predictions=True))
        ]

    @cached_property
    def other_columns(self) -> dict[int, str]:
        """By position, under names that differ from one another."""
        names: dict[int, str] = {}
        status, _note, *predicted = self.status_columns
        passed_over = {self.term_column, *self.answer_columns, status, *predicted}
        reserved = (_("Full form"), _("Abbreviation"), _("Decided by"), *status_header(predictions=False))
        for column, name in enumerate(self.header):
            if column not in passed_over and name != WORDS_FIELD:
                name = name or _("Column {number}").format(number=column + 1)
                names[column] = f"{name} ({column + 1})" if name in (*names.values(), *reserved) else name
        return names


def keep_sheet(step: Step, table: Table) -> int | None:
    """None if this very sheet is kept already."""
    described = {"tab": table.sheet, "header": table.header} | asdict(table.layout)
    del described["ambiguous"]
    layout = encode(described)
    same = (sheets.c.digest == table.digest) & (sheets.c.layout == layout) & (steps.c.state == DONE)
    if not table.sample or step.connection.scalar(select(sheets.c.id).join(steps).where(same)):
        return None
    sheet_id = next_id(step.connection, sheets)
    row = {"id": sheet_id, "step_id": step.id, "name": table.name, "digest": table.digest, "layout": layout}
    insert_many(step.connection, sheets, [row])
    keep_rows(step, sheet_id, [Row(above.number, above.cells) for above in table.rows_above()], {})
    step.changed_anything = True
    return sheet_id


def keep_rows(step: Step, sheet_id: int, rows: Sequence[Row], term_ids: dict[str, int]) -> None:
    kept = [
        {
            "sheet_id": sheet_id,
            "number": row.number,
            "part": 0,
            "term_id": term_ids.get(row.term),
            "cells": _encode_cells(row.cells),
        }
        for row in rows
    ]
    insert_many(step.connection, imported_rows, kept)


def list_sheets(project: Project) -> list[Sheet]:
    query = select(sheets.c.id, sheets.c.name, sheets.c.layout).join(steps).where(steps.c.state == DONE)
    with project.read() as connection:
        return [
            Sheet(id_, name, **json.loads(layout))
            for id_, name, layout in connection.execute(query.order_by(sheets.c.id))
        ]


def other_columns_of(
    connection: Connection, kept: Sequence[Sheet], term_ids: Collection[int]
) -> dict[int, dict[str, Cell]]:
    """Each term's other cells. Where files differ, the latest import's value is given."""
    columns = {sheet.id: names for sheet in kept if (names := sheet.other_columns)}
    found: dict[int, dict[str, Cell]] = {}
    if columns:
        typos = select(terms.c.id, terms.c.corrected_to).where(terms.c.corrected_to.in_(term_ids))
        canonical = {each: each for each in term_ids} | dict(connection.execute(typos).all())
        rows = connection.execute(imported_rows.select().where(imported_rows.c.term_id.in_(canonical)))
        for row in sorted(rows, key=lambda row: (row.sheet_id, -row.number)):
            names = columns.get(row.sheet_id, {})
            cells = {
                names[at]: cell
                for at, cell in enumerate(decode_cells(row.cells))
                if at in names and cell != ""
            }
            found.setdefault(canonical[row.term_id], {}).update(cells)
    return found


def sheet_cells(project: Project, kept: Sequence[Sheet], term_id: int) -> str:
    """What the user's own sheet says beside a term, a column to a line."""
    if not any(sheet.other_columns for sheet in kept):
        return ""
    with project.read() as connection:
        cells = other_columns_of(connection, kept, [term_id]).get(term_id, {})
    return "\n".join(f"{name}: {cell_text(cell)[:200]}" for name, cell in list(cells.items())[:12])
