"""Reading the user's own columns."""

from collections.abc import Iterable

from sqlalchemy import func, select

from core.cells import decode_cells
from core.formats.grids.grid import cell_text
from db.history.cells import Cells, cells_in, column_names_in
from db.history.terms import IS_SHOWN
from db.store.project import Project
from db.store.schema import cells, terms


def column_names(project: Project) -> list[str]:
    with project.read() as connection:
        return column_names_in(connection)


def read_cells(
    project: Project, term_ids: Iterable[int], names: Iterable[str] | None = None
) -> dict[int, Cells]:
    with project.read() as connection:
        return cells_in(connection, term_ids, names)


def describe_cells(project: Project, term_id: int, names: Iterable[str] | None = None) -> str:
    """Return what the user's own columns say beside a term, a column to a line."""
    found = read_cells(project, [term_id], names).get(term_id, {})
    return "\n".join(f"{name}: {cell_text(cell)[:200]}" for name, cell in list(found.items())[:12])


def commonest_values(project: Project, name: str, count: int = 100) -> list[str]:
    query = (
        select(func.min(cells.c.value))
        .join_from(cells, terms, terms.c.id == cells.c.term_id)
        .where(cells.c.name == name, IS_SHOWN)
    )
    query = query.group_by(cells.c.folded).order_by(func.count().desc(), cells.c.folded).limit(count)
    with project.read() as connection:
        return [cell_text(decode_cells(value)) for value in connection.scalars(query)]
