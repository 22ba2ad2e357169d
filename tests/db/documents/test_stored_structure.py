from core.documents.concordance import Concordance, LineOrder
from db.documents.library import add_documents, list_documents, load_corpus
from db.documents.review import waiting_pairs
from db.known.sources import known_for_texts
from db.store.schema import definitions, document_texts
from tests.document_files import LAW, pdf_bytes

PAGES = [["封面。"], ["一、总则", "新建项目应当开展环境影响评价（以下简称环评）。"]]


def as_an_older_release_stored_them(project):
    with project.write() as connection:
        connection.execute(document_texts.update().values(layout=None))
        connection.execute(definitions.update().values(page=None, heading=None))


def test_a_definition_keeps_its_page_and_heading(project, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_bytes(PAGES))
    add_documents(project, [tmp_path / "a.pdf"])
    assert [(each.page, each.heading) for each in waiting_pairs(project)] == [(2, "一、总则")]
    assert [each.page for each in load_corpus(project).documents[0].blocks()] == [1, 2, 2]


def test_a_local_name_is_no_pair_and_no_known_answer(project, write):
    assert add_documents(project, [write(LAW)]).pairs == 1
    assert "条例" not in [each.abbreviation for each in waiting_pairs(project)]
    assert [each.abbreviation for each in waiting_pairs(project, local=True)] == ["条例"]
    title, term = known_for_texts(project, ["青禾市政务服务条例", "环境影响评价"])
    assert [[each.kind for each in known].count("document") for known in (title, term)] == [0, 1]


def test_an_older_document_is_renewed_by_adding_it_again(project, tmp_path):
    path = tmp_path / "a.pdf"
    path.write_bytes(pdf_bytes(PAGES))
    add_documents(project, [path])
    as_an_older_release_stored_them(project)
    assert [each.page for each in waiting_pairs(project)] == [None]
    assert add_documents(project, [path]).duplicates == 1
    assert [each.page for each in waiting_pairs(project)] == [2]
    assert load_corpus(project).documents[0].layout.pages


def test_an_older_text_is_replaced_only_if_its_words_are_the_same(project, write):
    add_documents(project, [write("甲。乙。", "same.txt"), write("丙。", "edited.txt")])
    as_an_older_release_stored_them(project)
    add_documents(project, [write("甲。\n乙。", "same.txt"), write("丙丁。", "edited.txt")])
    assert sorted(each.characters for each in list_documents(project)) == [2, 3, 5]


def test_a_quoted_row_has_no_tab_to_break_a_table(project, write):
    add_documents(project, [write("上交所\t指\t上海证券交易所")])
    assert waiting_pairs(project)[0].sentence == "上交所 指 上海证券交易所"
    [line] = Concordance(load_corpus(project), "指", LineOrder("document"))
    assert line[1:4] == ("上交所 ", "指", " 上海证券交易所")
