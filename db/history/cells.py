"""Each term's cells in the user's own columns: what the imported files say, unless it was edited here."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import BindParameter, Connection, Select, bindparam, func, select

from core.cells import CellKeys, decode_all, encode_cell, keys_of_cells, typed_cell
from core.formats.grids.grid import Cell
from core.standing import Judgement, Subject, current
from db.history.derived_state import canonical_ids, judgement_of
from db.store.schema import ABSENT, DONE, cells, imported_rows, judgements, sheets, steps, terms
from db.store.sql import chunks, insert_columns, named_columns, plain_rows

Cells = dict[str, Cell]
CellsByColumn = dict[str, dict[int, Cell]]
# By sheet id: the position and the name of each of the user's own columns.
OwnColumns = dict[int, list[tuple[int, str]]]
# A sheet's id, a term's id, and the cells of a row.
ImportedRow = tuple[int, int, Sequence[Cell]]

_IDS: BindParameter[Any] = bindparam("ids", expanding=True)
_CELLS = select(cells.c.term_id, cells.c.value).where(
    cells.c.name == bindparam("name"), cells.c.term_id.in_(_IDS)
)
_DELETE_CELLS = cells.delete().where(
    cells.c.name.in_(bindparam("names", expanding=True)), cells.c.term_id.in_(_IDS)
)
_IMPORTED_ROWS = select(
    imported_rows.c.sheet_id, imported_rows.c.number, imported_rows.c.term_id, imported_rows.c.cells
).where(imported_rows.c.term_id.in_(_IDS))
_ANY_EDIT = select(judgements.c.id).where(judgements.c.subject == Subject.CELL.value).limit(1)
_TYPOS = select(terms.c.id, terms.c.corrected_to).where(terms.c.corrected_to.in_(_IDS))


def _sheet_columns(connection: Connection) -> OwnColumns:
    query = select(sheets.c.id, sheets.c.own_columns).join(steps).where(steps.c.state == DONE)
    return {id_: json.loads(columns) for id_, columns in connection.execute(query.order_by(sheets.c.id))}


def column_names_in(connection: Connection) -> list[str]:
    """Return the imported columns in the order of their files, then those that were added here."""
    names = [name for columns in _sheet_columns(connection).values() for _at, name in columns]
    last = ""
    # One look-up in the index for each name, where DISTINCT would read every cell.
    while last := connection.scalar(select(func.min(cells.c.name)).where(cells.c.name > last)) or "":
        names.append(last)
    return list(dict.fromkeys(names))


def cells_in(
    connection: Connection, term_ids: Iterable[int], names: Iterable[str] | None = None
) -> dict[int, Cells]:
    """Return the cells that are not blank, by term, in the order of `names` or of all the columns."""
    found: dict[int, Cells] = {}
    names = column_names_in(connection) if names is None else list(names)
    for chunk in chunks(term_ids if names else ()):
        for name in names:
            rows = plain_rows(connection, _CELLS, name=name, ids=chunk)
            for (term_id, _stored), cell in zip(rows, decode_all(row[1] for row in rows), strict=True):
                found.setdefault(term_id, {})[name] = cell
    return found


def column_order(name: str, descending: bool) -> list[Select[Any]]:
    """Return ordered queries for the terms with a number in a column, and then for those with text."""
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
    """Map each of the terms, and each typo that was corrected into one, to the term that it counts for."""
    return {each: each for each in term_ids} | dict(plain_rows(connection, _TYPOS, ids=list(term_ids)))


def _has_edits(connection: Connection) -> bool:
    return connection.scalar(_ANY_EDIT) is not None


def edited_cells_in(connection: Connection, term_ids: Collection[int]) -> dict[int, Cells]:
    """Return the cells that were edited in the project, by term.

    A cell that was edited differently in two copies shows both values, until someone edits it again.
    """
    if not _has_edits(connection):
        return {}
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


def _cells_of_rows(rows: Iterable[ImportedRow], columns: OwnColumns) -> CellsByColumn:
    """Pick each term's own cells from imported rows. Where rows differ, the last one that is given counts."""
    found: CellsByColumn = defaultdict(dict)
    for sheet_id, term_id, row in rows:
        for at, name in columns.get(sheet_id, ()):
            if at < len(row) and row[at] != "":
                found[name][term_id] = row[at]
    return found


def _imported_rows(connection: Connection, term_ids: Collection[int]) -> Iterator[ImportedRow]:
    """Return the terms' imported rows, with the first row of the latest file last."""
    owners = _spellings(connection, term_ids)
    rows = plain_rows(connection, _IMPORTED_ROWS, ids=list(owners))
    rows.sort(key=lambda row: (row[0], -row[1]))
    decoded = decode_all(row[3] for row in rows)
    return ((row[0], owners[row[2]], each) for row, each in zip(rows, decoded, strict=True))


def _insert_cells(connection: Connection, found: CellsByColumn) -> None:
    for name, column in found.items():
        term_ids = sorted(column)
        values = [column[each] for each in term_ids]
        keyed = zip(term_ids, map(encode_cell, values), keys_of_cells(values), strict=True)
        filled = [(term_id, name, value, *keys) for term_id, value, keys in keyed if keys.folded]
        insert_columns(
            connection, cells, named_columns(("term_id", "name", "value", *CellKeys._fields), filled)
        )


def add_first_cells(connection: Connection, rows: Sequence[ImportedRow], columns: OwnColumns) -> None:
    """Derive the cells of new terms from their rows, which are given in the file's order."""
    _insert_cells(connection, _cells_of_rows(reversed(rows), columns))


def update_cells(connection: Connection, term_ids: Iterable[int]) -> None:
    """Derive these terms' cells again."""
    columns = _sheet_columns(connection)
    names = column_names_in(connection)
    if not (names or _has_edits(connection)):
        return
    canonical = canonical_ids(connection, term_ids)
    for chunk in chunks(sorted({*canonical, *canonical.values()})):
        connection.execute(_DELETE_CELLS, {"names": names, "ids": chunk})
        owners = [each for each in chunk if canonical.get(each, each) == each]
        found = _cells_of_rows(_imported_rows(connection, owners) if any(columns.values()) else (), columns)
        for term_id, edited in edited_cells_in(connection, owners).items():
            for name, cell in edited.items():
                found[name][term_id] = cell
        _insert_cells(connection, found)


def terms_of_sheets(connection: Connection, step_id: int) -> set[int]:
    """Return the terms in the files that a step imported."""
    query = select(imported_rows.c.term_id).join(sheets).where(sheets.c.step_id == step_id)
    return set(connection.scalars(query.where(imported_rows.c.term_id.is_not(None))))
