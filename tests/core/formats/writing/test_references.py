import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.formula.translate import Translator

from core.formats.writing.references import column_letters, moved_formula

CELLS = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "$"]),
    st.integers(0, 800).map(column_letters),
    st.sampled_from(["", "$"]),
    st.integers(1, 99),
)
OPERANDS = (
    CELLS | st.builds("SUM(表!{}:{})".format, CELLS, CELLS) | st.sampled_from(['"A1"', "LOG10(2)", "1E5"])
)


@given(st.lists(OPERANDS, min_size=1, max_size=4).map("&".join), st.integers(0, 30), st.integers(0, 30))
def test_ordinary_formulas_move_as_in_openpyxl(formula, down, across):
    expected = Translator("=" + formula, "A1").translate_formula(row_delta=down, col_delta=across)
    assert moved_formula(formula, down, across) == expected[1:]


@pytest.mark.parametrize(
    ("formula", "moved"),
    [
        ('IFERROR(Sheet2!#REF!&A2,"说""A2""")', 'IFERROR(Sheet2!#REF!&B4,"说""A2""")'),
        ("'Q1 ''A1'''!A1+[1]S1!$A1", "'Q1 ''A1'''!B3+[1]S1!$A3"),
        ("表1[[#This Row],[A1']]]&A1", "表1[[#This Row],[A1']]]&B3"),
        ("VLOOKUP(A2,对照!A:$C,2,0)+SUM(1:$9)", "VLOOKUP(B4,对照!B:$C,2,0)+SUM(3:$9)"),
        ("税率A1+ZZZ1+A1_2+_xlfn.DAYS360(A1,1.5E3)", "税率A1+ZZZ1+A1_2+_xlfn.DAYS360(B3,1.5E3)"),
    ],
)
def test_nothing_but_references_moves(formula, moved):
    assert moved_formula(formula, 2, 1) == moved
