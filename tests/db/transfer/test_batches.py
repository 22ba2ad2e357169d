"""Imports that span several batches, and the statements that write many rows at once."""

from sqlalchemy import select

from core.formats.term_lists.reading import read_term_list
from db.history.cells import update_cells
from db.history.derived_state import update_derived_state
from db.history.undo import redo, undo
from db.queries.browse import Filter, find_terms
from db.store.schema import answers, cells, terms, totals, voters
from db.transfer.importing import import_table


def stored(connection):
    return [
        sorted(map(repr, connection.execute(select(each))))
        for each in (terms, cells, answers, voters, totals)
    ]


def test_an_import_stores_what_deriving_again_would(project, write, monkeypatch):
    monkeypatch.setattr("db.transfer.importing._BATCH", 70)
    monkeypatch.setattr("db.store.sql._MOST_PARAMETERS", 200)
    given = ["", "", "", "长大", "无", "长大、沙大", "待定", "星城"]
    rows = [f"长沙第{at % 170}大学,{given[at % 8]},{['高校', '', at][at % 3]}" for at in range(200)]
    report = import_table(project, read_term_list(write("\n".join(["全称,简称,类别", *rows]), "a.csv")))
    assert (report.added, report.duplicates) == (170, 30)
    with project.write() as connection:
        imported = stored(connection)
        update_derived_state(connection, range(1, 171))
        update_cells(connection, range(1, 171))
        assert stored(connection) == imported
    undo(project)
    assert find_terms(project, Filter()) == []
    redo(project)
    with project.read() as connection:
        assert stored(connection) == imported
    assert find_terms(project, Filter(descending=True)) == list(range(170, 0, -1))


def test_searches_follow_the_terms_that_are_added(project, write):
    import_table(project, read_term_list(write("全称\n北京大学\n环境影响评价\n")))
    searches = Filter("2+2"), Filter("daxue"), Filter("学$", regex=True)
    assert [find_terms(project, each) for each in searches] == [[1]] * 3
    import_table(project, read_term_list(write("全称\n南京大学\n城市轨道交通\n", "b.txt")))
    assert [find_terms(project, each) for each in searches] == [[1, 3]] * 3
    found = [find_terms(project, Filter(query)) for query in ("2+2+2", "*+*", "2+2", "*+2+*", "9+99")]
    assert found == [[2, 4], [1, 3], [1, 3], [2, 4], []]
