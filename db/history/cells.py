"""Each term's cells in the user's own columns: what the imported files say, unless it was edited here."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Connection, Select, bindparam, func, select

from core.cells import cell_keys, decode_cells, encode_cells, typed_cell
from core.formats.grids.grid import Cell
from core.standing import Judgement, Subject, current
from db.history.derived_state import canonical_ids, judgement_of
from db.store.schema import ABSENT, DONE, cells, imported_rows, judgements, sheets, steps, terms
from db.store.sql import chunks, insert_many

Cells = dict[str, Cell]
_CELLS = select(cells.c.term_id, cells.c.name, cells.c.value).where(
    cells.c.name.in_(bindparam("names", expanding=True)),
    cells.c.term_id.in_(bindparam("ids", expanding=True)),
)


def _sheet_columns(connection: Connection) -> dict[int, list[tuple[int, str]]]:
    query = select(sheets.c.id, sheets.c.own_columns).join(steps).where(steps.c.state == DONE)
    return {id_: json.loads(columns) for id_, columns in connection.execute(query.order_by(sheets.c.id))}


def column_names_in(connection: Connection) -> list[str]:
    """The imported columns in the order of their files, then those that were added here."""
    names = [name for columns in _sheet_columns(connection).values() for _at, name in columns]
    last = ""
    # One look-up in the index for each name, where DISTINCT would read every cell.
    while last := connection.scalar(select(func.min(cells.c.name)).where(cells.c.name > last)) or "":
        names.append(last)
    return list(dict.fromkeys(names))


def cells_in(
    connection: Connection, term_ids: Iterable[int], names: Iterable[str] | None = None
) -> dict[int, Cells]:
    """The cells that are not blank, by term, in the order of `names` or of all the columns."""
    found: dict[int, Cells] = {}
    order = {name: at for at, name in enumerate(column_names_in(connection) if names is None else names)}
    for chunk in chunks(term_ids if order else ()):
        rows = connection.execute(_CELLS, {"names": list(order), "ids": chunk}).all()
        for term_id, name, value in sorted(rows, key=lambda row: order[row[1]]):
            found.setdefault(term_id, {})[name] = decode_cells(value)
    return found


def column_order(name: str, descending: bool) -> list[Select[Any]]:
    """Queries for the ids of the terms with a number in a column, then of those with text, each in order."""
    query = select(cells.c.term_id).where(cells.c.name == name)
    number, text = (key.desc() if descending else key for key in (cells.c.number, cells.c.sort_key))
    return [
        # The key of a number is empty, but naming it lets the index do the sorting.
        query.where(cells.c.number.is_not(None)).order_by(number, cells.c.sort_key, cells.c.term_id),
        query.where(cells.c.number.is_(None)).order_by(text, cells.c.term_id),
    ]


def edits_of(found: Iterable[Judgement], name: str) -> list[Judgement]:
    return [each for each in current(found, Subject.CELL) if each.value[0] == name]


def _spellings(connection: Connection, term_ids: Collection[int]) -> dict[int, int]:
    """Each of the terms, and each typo that was corrected into one, with the term that it counts for."""
    typos = select(terms.c.id, terms.c.corrected_to).where(terms.c.corrected_to.in_(term_ids))
    return {each: each for each in term_ids} | dict(connection.execute(typos).all())


def edited_cells_in(connection: Connection, term_ids: Collection[int]) -> dict[int, Cells]:
    """A cell that was edited differently in two copies shows both values, until someone edits it again."""
    owners = _spellings(connection, term_ids)
    query = select(judgements.c.term_id, *(judgements.c[name] for name in Judgement._fields)).where(
        # `|| ''` keeps the look-up on the terms.
        judgements.c.subject + "" == Subject.CELL.value,
        judgements.c.term_id.in_(owners),
        judgements.c.undo_count != ABSENT,
    )
    found = defaultdict(list)
    for term_id, *columns in connection.execute(query):
        found[owners[term_id]].append(judgement_of(columns))
    edited: dict[int, Cells] = defaultdict(dict)
    for term_id, edits in found.items():
        values = defaultdict(set)
        for name, text in (each.value for each in current(edits, Subject.CELL)):
            values[name].add(text)
        for name, texts in values.items():
            edited[term_id][name] = typed_cell(" | ".join(sorted(texts - {""})))
    return edited


def _imported_cells(
    connection: Connection, term_ids: Collection[int], columns: dict[int, list[tuple[int, str]]]
) -> dict[int, Cells]:
    """Where rows differ, the latest file's first row counts."""
    owners = _spellings(connection, term_ids)
    found: dict[int, Cells] = defaultdict(dict)
    rows = connection.execute(imported_rows.select().where(imported_rows.c.term_id.in_(owners))).all()
    for sheet_id, _number, _part, term_id, stored in sorted(rows, key=lambda row: (row[0], -row[1])):
        row = decode_cells(stored)
        for at, name in columns.get(sheet_id, ()):
            if at < len(row) and row[at] != "":
                found[owners[term_id]][name] = row[at]
    return found


def update_cells(connection: Connection, term_ids: Iterable[int]) -> None:
    """Derive these terms' cells again."""
    columns = _sheet_columns(connection)
    names = column_names_in(connection)
    is_edit = judgements.c.subject == Subject.CELL.value
    has_edits = connection.scalar(select(judgements.c.id).where(is_edit).limit(1))
    if not (names or has_edits):
        return
    canonical = canonical_ids(connection, term_ids)
    for chunk in chunks(sorted({*canonical, *canonical.values()})):
        connection.execute(cells.delete().where(cells.c.name.in_(names), cells.c.term_id.in_(chunk)))
        owners = [each for each in chunk if canonical.get(each, each) == each]
        found = _imported_cells(connection, owners, columns)
        for term_id, edited in edited_cells_in(connection, owners).items() if has_edits else ():
            found[term_id] |= edited
        rows = [
            {"name": name, "term_id": term_id, "value": encode_cells(cell), **keys._asdict()}
            for term_id, row in found.items()
            for name, cell in row.items()
            if (keys := cell_keys(cell)).folded
        ]
        insert_many(connection, cells, rows)


def terms_of_sheets(connection: Connection, step_id: int) -> set[int]:
    """The terms in the files that a step imported."""
    query = select(imported_rows.c.term_id).join(sheets).where(sheets.c.step_id == step_id)
    return set(connection.scalars(query.where(imported_rows.c.term_id.is_not(None))))
