from PySide6.QtGui import QTextDocument

from core.documents.corpus import Corpus
from core.documents.document import Document
from db.documents.library import add_documents
from db.learning.predictions import suggestions_in
from db.team.packages import make_packages
from gui.common.reasons import show_candidates
from gui.documents.page import DocumentsPage
from gui.project.card_evidence import DocumentEvidence
from gui.trial.page import TOP, TryPage
from tests.document_files import NOTICE, NOTICE_TERM

TERMS = f"{NOTICE_TERM}\n北京大学\n"


def start(user, write, text=NOTICE, starter="general", **settings):
    user.start_with(TERMS, starter, **settings)
    user.session.visit(1)
    add_documents(user.project, [write(text)])
    user.settle()
    return user.page.sidebar.evidence


def shown(panel):
    """Each sentence as it reads on screen."""
    sentences = []
    for each in panel.sentences:
        if each.isVisible():
            document = QTextDocument()
            document.setHtml(each.text())
            sentences.append(document.toPlainText())
    return sentences


def stored_prediction(user):
    with user.project.read() as connection:
        return suggestions_in(connection, [1])[1].abbreviation


def test_a_fragment_is_not_credited_with_the_uses_of_a_longer_form():
    text = "市疾病预防控制中心成立。" + "请联系疾控中心。" * 5 + "疾控要加强。" * 2
    evidence = DocumentEvidence(Corpus([Document("a.txt", text)]), "市疾病预防控制中心")
    assert [evidence.count(each) for each in ("疾控中心", "疾控中", "疾控")] == [5, 0, 2]


def test_the_card_follows_the_documents_as_they_come_and_go(user, write):
    panel = start(user, write)
    first = user.page.view.answers.shown[0]
    assert (first.caption, first.count) == ("回收站点", 4) and stored_prediction(user) == "回收站点"
    assert len(shown(panel)) == 3 and all(">回收站点</b>" in each.text() for each in panel.sentences)
    user.press("W")
    assert "your documents use it" in user.session.card.explain()[1][0].text
    user.press("Ctrl+Z")
    user.settle()
    assert first.caption != "回收站点" and first.count is None and not panel.isVisible()
    assert stored_prediction(user) == first.caption
    user.press("U")
    assert user.on_card == NOTICE_TERM


def test_try_agrees_with_the_card(user, write):
    start(user, write)
    page = user.window.project_view.show_page(TryPage)
    page.input.setPlainText(NOTICE_TERM)
    user.settle()
    assert page.table.cell(0, 1).text() == show_candidates(user.session.card.candidates[:TOP])


def test_one_key_opens_the_concordance(user, write):
    start(user, write)
    user.press("U")
    assert isinstance(user.page, DocumentsPage) and user.page.concordance.search.text() == "回收站点"


def test_a_term_in_no_document_is_said_to_be(user, write):
    panel = start(user, write)
    user.press("Return")
    user.settle()
    assert user.on_card == "北京大学" and {each.count for each in user.page.view.answers.shown} == {None}
    assert panel.summary.text() == "This term is in no document." and shown(panel) == []


def test_sentences_stay_text_and_need_no_model(user, write):
    sentence = f"<i>{NOTICE_TERM}</i>&amp;"
    assert shown(start(user, write, sentence, "none")) == [sentence]


def test_a_blind_card_shows_no_evidence(user, write):
    panel = start(user, write, blind_share=100)
    assert user.session.corpus and user.session.card.blind and not panel.isVisible()


def test_a_work_package_shows_the_sentence_that_it_carries(user, write, tmp_path):
    start(user, write)
    [package] = make_packages(user.project, tmp_path, ["甲"], overlap=0)
    user.launch(package)
    user.session.visit(1)
    user.page.present()
    panel = user.page.sidebar.evidence
    assert shown(panel) == [NOTICE.splitlines()[0]] and not panel.concordance.isVisible()
    assert user.page.view.answers.shown[0].count is None
