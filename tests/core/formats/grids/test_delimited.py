import pytest

from core.formats.grids.delimited import delimited_grid


@pytest.mark.parametrize(
    ("separator", "lines", "cells"),
    [
        (
            "\n",
            ['"北京,大学"', '"清华', '大学"', '人民"大学'],
            [["北京,大学"], ["清华\n大学"], ['人民"大学']],
        ),
        ('"', ['北京大学"北大'], [["北京大学", "北大"]]),
    ],
)
def test_separators_that_newer_pythons_refuse_in_csv(separator, lines, cells):
    assert [row.cells for row in delimited_grid(lambda: lines, lines, separator).rows()] == cells
