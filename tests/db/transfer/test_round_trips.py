import pytest

from core.errors import UserError
from core.formats.term_lists.reading import TermFile
from core.formats.writing.spreadsheet import write_sheet
from core.i18n import set_language
from core.models.tagging.training_data import labels_of
from db.labelling.decisions import Decision, decide, defer, set_note
from db.lifecycle.opening import create_project
from db.queries.patterns import label_entries
from db.transfer.exporting import export_terms
from tests.support import add, add_file, label, merge_in, term, terms

TAGGED = "立法委员会委员"


@pytest.fixture
def varied(file_project):
    add(
        file_project,
        "全称,简称,类别\n上海,沪,地名\n办公自动化,无,\n北京师范大学,北师大、北师,学校\n开户银行全称,,\n"
        f"{TAGGED},,\n高速铁路,,\n",
    )
    decide(file_project, [Decision(term(file_project, TAGGED).id, ("立委",), tags=("PSSSSPS",))])
    set_note(file_project, term(file_project, "上海").id, '第一行\n"第二行",\t完')
    defer(file_project, [term(file_project, "高速铁路").id])
    return file_project


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize(
    ("name", "fields", "count"),
    [
        *((f"a.{each}", ("answers", "status", "note"), 6) for each in ("csv", "tsv", "xlsx")),
        ("a.jsonl", ("answers", "status", "note", "split"), 6),
        ("a.txt", ("answers",), 4),
        ("a.conll", ("answers",), 3),
        ("a.synonyms", ("answers",), 3),
        ("a.tbx", ("answers", "note"), 6),
    ],
)
def test_every_export_comes_back_as_it_went_out(varied, tmp_path, language, name, fields, count):
    set_language(language)
    export_terms(varied, tmp_path / name)
    with create_project(tmp_path / "back", "none") as back:
        report = add_file(back, tmp_path / name)
        assert (report.added, report.rejected, report.unclear) == (count, [], [])
        for each in terms(back):
            assert [getattr(each, field) for field in fields] == [
                getattr(term(varied, each.text), field) for field in fields
            ]
        assert term(back, TAGGED).tags == (() if name in ("a.txt", "a.synonyms", "a.tbx") else ("PSSSSPS",))


def test_own_tags_reach_patterns_training_and_merges(varied, tmp_path):
    with create_project(tmp_path / "other", "none", "second") as other:
        add(other, TAGGED)
        label(other, TAGGED, "立委")
        assert merge_in(other, varied).conflicts == 0
        assert [each.tags for each in label_entries(other) if each.text == TAGGED] == ["PSSSSPS"]
        example = term(other, TAGGED).example
        assert labels_of([example]) != labels_of([example._replace(tags=())])


def test_a_charts_data_is_refused_by_name(tmp_path):
    write_sheet(tmp_path / "a.csv", "csv", [["Last word", "Share", "Count", "Out of"], ["大学", 5.0, 1, 20]])
    with pytest.raises(UserError, match="Jiancheng chart"):
        TermFile((tmp_path / "a.csv").read_bytes(), "a.csv").read().rows()


def test_own_columns_come_back_from_tbx(varied, tmp_path):
    export_terms(varied, tmp_path / "a.tbx")
    with create_project(tmp_path / "back", "none") as back:
        add_file(back, tmp_path / "a.tbx")
        export_terms(back, tmp_path / "b.tbx")
    assert "<note>类别: 学校</note>" in (tmp_path / "b.tbx").read_text("utf-8")
    assert (tmp_path / "b.tbx").read_bytes() == (tmp_path / "a.tbx").read_bytes()
