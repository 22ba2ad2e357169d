from db.history.terms import history
from db.known.glossaries import list_glossaries
from tests.support import answers, term, texts


def test_enter_or_one_key_saves_a_known_answer_and_the_model_is_still_judged(user):
    user.start_with("首席财务官\n人力资源\n首席技术官\n")
    guess = user.session.card.candidates[0].abbreviation
    view = user.page.view
    assert (view.answer.text(), view.answers.shown[0].source) == ("CFO", "Model-labelled list")
    assert "not saved" in view.remark.text()
    user.press("Return J 1 3 Return")
    assert list(answers(user.project).values()) == [("CFO",), ("HR",), ("首技",)]
    assert history(user.project, term(user.project, "首席财务官").id)[0].suggested == [guess]


def test_a_blind_card_shows_none(user):
    user.start_with("首席财务官\n", blind_share=100)
    user.press("G")
    assert (user.page.view.answers.shown, user.page.view.answer.text()) == ([], "…")
    assert answers(user.project) == {"首席财务官": ()}


def test_a_row_of_the_grid_opens_on_its_known_answer(user):
    user.start_with("首席财务官\n北京大学\n")
    user.press("R")
    assert "Model-labelled list" in user.page.grid_face.view.rows[0].remark
    user.press("Return")
    assert answers(user.project) == {"首席财务官": ("CFO",), "北京大学": ("北大",)}


def test_an_attached_glossary_reaches_the_open_card_try_and_browse(user, write):
    from gui.browse.page import BrowsePage
    from gui.transfer.glossaries import GlossariesDialog
    from gui.trial.page import TryPage

    user.start_with("甲乙丙丁\n")
    dialog = GlossariesDialog(user.window, user.context)
    with user.dialogs(write("全称,简称\n甲乙丙丁,JD\n戊己庚辛,WX\n", "ours.csv"), lambda each: each.accept()):
        dialog.attach.click()
    assert (user.page.view.answer.text(), texts(user.project)) == ("JD", ["甲乙丙丁"])
    user.window.project_view.show_page(TryPage).input.setPlainText("戊己庚辛")
    user.settle()
    assert user.page.table.cell(0, 1).text() == "WX · ours.csv"
    detail = user.window.project_view.show_page(BrowsePage).detail
    detail.present(term(user.project, "甲乙丙丁"), None)
    assert detail.known.text() == "JD · ours.csv"
    dialog.detach.click()
    assert list_glossaries(user.project) == []
