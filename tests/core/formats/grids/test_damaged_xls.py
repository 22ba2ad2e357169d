import pytest

from benchmarks.fuzz_tables import workbooks
from core.errors import UserError
from core.formats.hidden_cells import find_hidden_cells
from core.formats.term_lists.reading import TermFile

SHEET_START = b"\x09\x08\x10\x00\x00\x06\x10\x00"


def test_a_damaged_sheet_gets_a_plain_message():
    whole = workbooks()["a.xls"]
    assert whole.count(SHEET_START) == 1
    damaged = whole.replace(SHEET_START, SHEET_START[:-1] + b"\x2e")
    for read in (TermFile(damaged, "a.xls").read, lambda: find_hidden_cells(damaged, "表")):
        with pytest.raises(UserError, match="not a readable workbook"):
            read()
