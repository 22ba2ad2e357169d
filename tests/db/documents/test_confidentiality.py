import pytest

from db.documents.library import add_documents, documents_named, list_documents, remove_documents
from db.documents.review import accept, accept_corrected, reject, waiting_pairs
from db.history.undo import undo
from db.lifecycle.checking import check_project
from db.lifecycle.contents import copy_contents
from db.lifecycle.opening import open_project
from db.lifecycle.sharing import save_copy
from db.store.schema import documents
from db.team.packages import make_packages
from db.transfer.exporting import export_terms
from tests.document_files import LAW
from tests.support import add, answers, merge_in

SECRET = (
    "并购密谈定在周五。星河集团的住房公积金（以下简称公积金）欠缴三亿。远帆物流集团（以下简称远帆）是买家。"
)


def pair(project, abbreviation):
    return next(each for each in waiting_pairs(project) if each.abbreviation == abbreviation)


def held(path, *phrases):
    data = path.read_bytes()
    return [each for each in phrases if each.encode() in data]


@pytest.fixture
def informed(project, write):
    add(project, "环境影响评价\n住房公积金\n")
    add_documents(project, [write(LAW, "办法.txt")])
    add_documents(project, [write(SECRET, "绝密.txt")])
    return project


def test_a_copy_carries_only_the_sentences_of_its_own_terms(informed, tmp_path):
    reject(informed, [pair(informed, "远帆")])
    save_copy(informed, tmp_path / "copy")
    phrases = "新建项目", "欠缴三亿", "并购密谈", "不得开工", "远帆", "绝密", "办法.txt"
    assert held(tmp_path / "copy", *phrases) == ["新建项目", "欠缴三亿"]
    with open_project(tmp_path / "copy", "lead") as copy:
        assert list_documents(copy) == [] and check_project(copy) == []


def test_each_package_has_its_own_sentences(informed, tmp_path):
    packages = make_packages(informed, tmp_path, ["甲", "乙"], overlap=0)
    found = [held(path, "新建项目", "欠缴三亿", "并购密谈", "绝密") for path in packages]
    assert sorted(found) == [["新建项目"], ["欠缴三亿"]]


@pytest.mark.parametrize("with_documents", [False, True])
def test_nothing_of_a_removed_document_is_in_a_copy_even_after_a_merge(informed, tmp_path, with_documents):
    [package] = make_packages(informed, tmp_path, ["甲"])
    accept_corrected(informed, pair(informed, "公积金"), "住房公积金", "公积金")
    remove_documents(informed, documents_named(informed, ["绝密.txt"]))
    merge_in(informed, package)
    save_copy(informed, tmp_path / "copy", with_documents=with_documents)
    add(informed, "新建项目\n星河集团\n")
    for path in (tmp_path / "copy", *make_packages(informed, tmp_path, ["乙"])):
        assert held(path, "应当开展", "欠缴三亿", "并购密谈", "远帆", "绝密") == ["应当开展"]
    assert bool(held(tmp_path / "copy", "不得开工")) == with_documents


def test_verdicts_merge_and_the_merge_can_be_undone(informed, tmp_path):
    save_copy(informed, tmp_path / "copy", with_documents=True)
    with open_project(tmp_path / "copy", "other") as copy:
        accept(copy, [pair(copy, "环评")])
        reject(copy, [pair(copy, "远帆")])
    before = waiting_pairs(informed)
    merge_in(informed, tmp_path / "copy")
    assert answers(informed)["环境影响评价"] == ("环评",)
    assert {each.abbreviation for each in {*before} - {*waiting_pairs(informed)}} == {"环评", "远帆"}
    undo(informed)
    assert waiting_pairs(informed) == before


def test_sentences_are_listed_first_and_can_be_left_out(informed, tmp_path):
    accept_corrected(informed, pair(informed, "公积金"), "住房公积金", "公积金")
    contents = copy_contents(informed)
    assert "Example sentences from documents: 2" in contents.held()
    save_copy(informed, tmp_path / "with", sentences=contents.sentences)
    assert len(held(tmp_path / "with", *(each.sentence for each in contents.sentences))) == 2
    save_copy(informed, tmp_path / "copy", sentences=())
    for path in (tmp_path / "copy", *make_packages(informed, tmp_path, ["甲"], with_sentences=False)):
        assert held(path, "新建项目", "欠缴三亿") == []


def test_documents_that_an_older_release_read_give_no_sentence_until_added_again(project, write, tmp_path):
    add(project, "环境影响评价\n住房公积金\n")
    page = "<p>环境影响评价（以下简称环评）<span{}>底价三百万，</span>应当公开。"
    paths = [write(page.format(""), "甲.html"), write(SECRET, "乙.md")]
    add_documents(project, paths)
    accept_corrected(project, pair(project, "环评"), "环境影响评价", "环评")
    with project.write() as connection:
        connection.execute(documents.update().values(may_hold_hidden_text=True))
    write(page.format(" hidden"), "甲.html")

    assert "甲.html, 乙.md" in copy_contents(project).withheld()[-1]
    save_copy(project, tmp_path / "before")
    for path in (tmp_path / "before", *make_packages(project, tmp_path, ["甲"])):
        assert held(path, "底价", "应当公开", "欠缴三亿") == []
    export_terms(project, exported := tmp_path / "terms.csv", examples=True)
    assert "底价" not in exported.read_text("utf-8")

    add_documents(project, paths)
    assert (len(list_documents(project)), copy_contents(project).suspect_documents) == (2, [])
    save_copy(project, tmp_path / "after", with_documents=True)
    save_copy(project, tmp_path / "sentences")
    for path in (tmp_path / "after", tmp_path / "sentences"):
        assert held(path, "底价", "应当公开", "欠缴三亿") == ["应当公开", "欠缴三亿"]
