from core.formats.term_lists.reading import read_term_list
from db.documents.library import add_documents
from db.documents.review import accept, waiting_pairs
from db.transfer.exporting import EVERYTHING, export_terms
from db.transfer.importing import import_table
from db.transfer.synonyms import abbreviations_of


def test_local_names_stay_out_of_a_synonym_file(project, write, tmp_path):
    text = "青禾乳业股份有限公司（以下简称“股份公司”）与远帆物流集团有限公司（以下简称“甲方”）签订合同。"
    add_documents(project, [write(text, "合同.txt")])
    accept(project, waiting_pairs(project, local=True))
    typed = "全称,简称\n白沙港务有限公司,公司、白沙港务\n学院和学校,院校\n"
    import_table(project, read_term_list(write(typed, "a.csv")))
    report = export_terms(project, path := tmp_path / "a.synonyms")
    assert path.read_text("utf-8") == "白沙港务有限公司, 白沙港务\n学院和学校, 院校\n"
    assert "left out: 3 (股份公司、甲方、公司)" in report.summary()
    assert abbreviations_of(project, EVERYTHING) == {"白沙港务有限公司": ["白沙港务"], "学院和学校": ["院校"]}
