import os

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import read_term_list
from core.formats.writing import export
from core.formats.writing.records import Export, Record
from core.i18n import set_language
from core.outputs import Output
from core.standing import Status
from core.terms import trim

TEXT = st.text("北京大学𠮷無n NA=+-@'\",;、/|<b>&%\\[]0", min_size=1, max_size=8).map(trim).filter(bool)
ANSWERS = st.lists(st.none() | TEXT, max_size=3, unique=True).map(tuple)
MIXED = [
    Record("北京大学", ("北大",), Status.ABBREVIATED),
    Record("上海", ("沪",), Status.ABBREVIATED),
    Record("办公自动化", (None,), Status.NULL),
    Record("城市轨道交通"),
]


def write_terms(path, records, predictions=False, force=False):
    return export.write_terms(Output(path, force), Export(records, predictions=predictions))


def read_back(path):
    # JSON has no byte-order mark, and a line of random characters is too little to tell an encoding by.
    table = read_term_list(path, Choices(encoding="utf_8" if path.suffix == ".jsonl" else None))
    return [(row.term, row.answers) for row in table.good_rows()]


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "jsonl"])
@given(
    labels=st.dictionaries(TEXT, ANSWERS, min_size=1, max_size=6), language=st.sampled_from(["en", "zh_CN"])
)
def test_round_trip(tmp_path, extension, labels, language):
    set_language(language)
    write_terms(
        path := tmp_path / f"out.{extension}", [Record(text, given) for text, given in labels.items()]
    )
    assert read_back(path) == list(labels.items())


def test_formulas_stay_text(tmp_path):
    records = [Record("=1+1", ("@A",), note="=cmd()")]
    write_terms(tmp_path / "a.xlsx", records)
    cells = next(openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows(min_row=2))
    assert (cells[0].value, {cell.data_type for cell in cells if cell.value}) == ("=1+1", {"s"})
    write_terms(tmp_path / "a.csv", records)
    data = (tmp_path / "a.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert b"\r\n'=1+1,'@A," in data
    assert data.endswith(b",'=cmd(),\r\n")


@pytest.mark.parametrize(
    ("name", "text", "left_out"),
    [
        (
            "a.conll",
            "北\tP\n京\tS\n大\tP\n学\tS\n\n" + "".join(f"{c}\tN\n" for c in "办公自动化") + "\n",
            {"irregular answers", "unlabelled terms"},
        ),
        ("a.synonyms", "北京大学, 北大\n上海, 沪\n", {"terms with no abbreviation", "unlabelled terms"}),
    ],
)
def test_a_format_says_what_it_cannot_hold(tmp_path, name, text, left_out):
    report = write_terms(tmp_path / name, MIXED)
    assert (tmp_path / name).read_text("utf-8") == text
    assert report.left_out == dict.fromkeys(left_out, 1)
    assert "cannot hold" in report.summary()


def test_the_pku_format_reads_back(tmp_path):
    assert write_terms(tmp_path / "a.txt", MIXED).left_out == {"unlabelled terms": 1}
    assert read_back(tmp_path / "a.txt") == [(each.text, each.answers) for each in MIXED[:3]]


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_predictions_never_come_back_as_labels(tmp_path, extension):
    write_terms(
        path := tmp_path / f"a.{extension}", [Record("北京大学", prediction=("北大", 0.9))], predictions=True
    )
    assert read_back(path) == [("北京大学", ())]


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_a_failed_export_leaves_the_old_file_whole(tmp_path, extension):
    def failing():
        yield MIXED[0]
        raise OSError(28, "No space left on device")

    (path := tmp_path / f"a.{extension}").write_text("old")
    with pytest.raises(UserError, match="disk is full"):
        write_terms(path, failing(), force=True)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(path.name, "old")]


def test_a_file_that_excel_has_locked(tmp_path, monkeypatch):
    def locked(*_paths):
        raise PermissionError(13, "Access is denied")

    (path := tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr("time.sleep", lambda _seconds: None)
    monkeypatch.setattr("os.replace", locked)  # As Windows does; Linux has no such locks.
    with pytest.raises(UserError, match="locked or read-only"):
        write_terms(path, MIXED, force=True)
    assert path.read_text() == "old"


def test_an_export_never_replaces_a_pipe_or_a_device(tmp_path):
    os.mkfifo(path := tmp_path / "a.csv")
    with pytest.raises(UserError, match="folder or a device"):
        write_terms(path, MIXED)
    assert path.is_fifo()
