import csv

from db.documents.library import add_documents
from gui.documents import review_tab
from tests.support import answers

FIRST = "环境影响评价（以下简称环评）须公开。\n\f青禾环境监测中心（以下简称青禾中心）负责监测。"
SECOND = "白沙港务管理局（以下简称白沙局）成立。环境影响评价（以下简称环评）另行规定。"


def start(user, write):
    user.start_with("北京大学\n", "none")
    add_documents(user.project, [write(FIRST, "first.txt"), write(SECOND, "second.txt")])
    user.press("Ctrl+8")
    user.page.show_review()
    user.settle()
    return user.page.review


def shown(review):
    return {each.abbreviation for each in review.proposals}


def labelled(user):
    return {term: given for term, given in answers(user.project).items() if given}


def test_a_search_narrows_the_rows_and_names_the_page(user, write):
    review = start(user, write)
    user.press("/")
    user.type("監測 青禾")
    assert shown(review) == {"青禾中心"} and review.source.text() == "first.txt, page 2"
    user.press("Return")
    assert not labelled(user)
    user.press("Return")
    user.settle()
    assert labelled(user) == {"青禾环境监测中心": ("青禾中心",)}
    assert review.empty.title.text() == "Nothing here matches"
    user.press("Return")
    assert shown(review) == {"环评", "白沙局"}


def test_home_and_end_go_to_the_first_and_last_pair(user, write):
    review = start(user, write)
    user.press("End")
    assert review.current == review.proposals[2]
    user.press("Shift+Home")
    assert review.selected == review.proposals


def test_a_document_shows_its_own_definition_of_a_shared_pair(user, write):
    review = start(user, write)
    user.press("/ Tab")
    user.type("SEC")
    user.press("Return")
    assert shown(review) == {"环评", "白沙局"}
    assert {each.document[-10:] for each in review.proposals} == {"second.txt"}
    user.press("Ctrl+A X")
    user.settle()
    user.press("Return")
    assert shown(review) == {"青禾中心"} and not labelled(user)


def test_selected_rows_are_accepted_and_undone_together(user, write):
    review = start(user, write)
    user.press("Shift+Down")
    chosen = {each.full_form: (each.abbreviation,) for each in review.selected}
    review.refresh()
    user.settle()
    user.press("Return")
    assert labelled(user) == chosen and len(chosen) == 2 and len(review.proposals) == 1
    user.press("Ctrl+Z")
    user.settle()
    assert not labelled(user) and len(review.proposals) == 3


def test_more_rows_than_a_screen_holds_need_a_yes(user, write, monkeypatch):
    monkeypatch.setattr(review_tab, "_SCREENFUL", 2)
    start(user, write)
    with user.dialogs("Return"):
        user.press("Ctrl+A Return")
    assert not labelled(user)
    with user.dialogs(lambda dialog: dialog.accept()):
        user.press("Return")
    assert len(labelled(user)) == 3


def test_a_typed_correction_is_accepted_and_keeps_its_source(user, write, tmp_path):
    review = start(user, write)
    review.filters.search.setText("青禾")

    def correct(dialog):
        dialog.abbreviation.clear()
        dialog.accept()
        assert dialog.error.isVisible()
        dialog.full_form.setText("青禾市环境监测中心")
        dialog.abbreviation.setText("青禾监测")
        dialog.accept()

    with user.dialogs(correct):
        user.press("E")
    user.settle()
    assert labelled(user) == {"青禾市环境监测中心": ("青禾监测",)} and not review.proposals

    def export(dialog):
        user.pick(dialog.format, "csv")
        dialog.sources.setChecked(True)
        dialog.accept()

    with user.dialogs(export, tmp_path / "out.csv"):
        user.context.navigation.export.emit()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Defined in"] for row in rows] == ["", "first.txt, page 2"]
