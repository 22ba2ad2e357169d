import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.standing import Status
from db.labelling.queues import Order
from db.learning.stored_models import list_models
from db.lifecycle.opening import open_project
from db.queries.activity import read_activity
from tests.support import answers, as_tsv, label, regular_labels, term, texts

TERMS = "北京大学\n大学生运动会\n上海\n𠮷野家餐饮\n北方大学\n"


@pytest.fixture
def annotator(user):
    user.start_with(TERMS)
    user.pick(user.page.queue_bar.choice, Order.IMPORTED)
    return user


def test_one_key_takes_a_listed_candidate(annotator):
    annotator.press("L")
    second = annotator.session.card.candidates[1].abbreviation
    annotator.press("B")
    assert (answers(annotator.project)["大学生运动会"], annotator.on_card) == ((second,), "上海")


def test_several_answers_an_irregular_one_and_a_rare_character(annotator):
    annotator.press("L X 1 4 + 1 4 6 Return T")
    annotator.type("沪、申")
    annotator.press("Return X Right Space Left Left Space")
    assert annotator.page.view.tiles.tags == "PSSPS"
    annotator.press("Return")
    assert list(answers(annotator.project).values()) == [(), ("大运", "大运会"), ("沪", "申"), ("𠮷餐",), ()]
    assert term(annotator.project, "北京大学").status == Status.DEFERRED


def test_a_click_toggles_a_tile_and_leaves_the_keys_working(annotator):
    tiles = annotator.page.view.tiles
    QTest.mouseClick(tiles, Qt.MouseButton.LeftButton, pos=tiles.places(tiles.width())[1].center().toPoint())
    annotator.press("Return")
    assert answers(annotator.project)["北京大学"] == ("北京大",)


@pytest.mark.parametrize(
    ("keys", "advice"), [("X Return", "Keep at least one"), ("2 4 Return", "whole term")]
)
def test_an_impossible_tagging_is_not_saved(annotator, keys, advice):
    annotator.press(keys)
    assert advice in annotator.page.error.text()
    assert (annotator.on_card, answers(annotator.project)["北京大学"]) == ("北京大学", ())


def test_going_back_shows_the_label_and_then_returns(annotator):
    annotator.press("Return N Backspace Backspace")
    assert annotator.page.view.remark.text() == "Saved label: 北大"
    annotator.press("X 2 3 Return Return")
    assert annotator.on_card == "上海"
    assert list(answers(annotator.project).values())[:2] == [("京大",), (None,)]
    annotator.press("Ctrl+Z")
    assert (annotator.on_card, annotator.page.view.answer.text()) == ("北京大学", "北大")
    annotator.press("Ctrl+Y")
    assert (annotator.on_card, answers(annotator.project)["北京大学"]) == ("上海", ("京大",))


def test_input_methods(annotator):
    assert not QApplication.focusWidget().testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    QApplication.sendEvent(
        QApplication.focusWidget(), QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, "２")
    )
    assert annotator.page.view.tiles.tags == "PPPS"
    annotator.press("T")
    annotator.type("北")
    annotator.type("da", composing=True)
    annotator.press("Return 1")
    assert (annotator.on_card, annotator.page.view.tiles.tags) == ("北京大学", "PPPS")
    assert answers(annotator.project)["北京大学"] == ()


def test_a_key_held_down_decides_once(annotator):
    for repeated in (False, True, True):
        event = QKeyEvent(
            QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", repeated
        )
        QApplication.sendEvent(QApplication.focusWidget(), event)
    assert annotator.on_card == "大学生运动会"


def test_a_note_a_typo_and_word_boundaries(annotator):
    for key, text in (("M", "<b>常用</b>"), ("F", "北京小学"), ("/", "北 京小 学")):
        annotator.press(f"{key} Ctrl+A")
        annotator.type(text)
        annotator.press("Return")
    assert [word.text for word in annotator.page.view.tiles.words] == ["北", "京小", "学"]
    assert annotator.page.view.note.text() == "<b>常用</b> — me"
    assert annotator.page.view.note.textFormat() == Qt.TextFormat.PlainText
    annotator.press("Ctrl+Z Ctrl+Z")
    assert annotator.on_card == "北京大学"
    assert set(answers(annotator.project).values()) == {()}


def test_beside_the_card(annotator):
    annotator.press("Return L L L X 1 3 W")
    assert annotator.page.view.warning.text() == "北大 already stands for 北京大学"
    annotator.settle()
    assert annotator.page.sidebar.similar.pairs[0] == ("北京大学", "北大")
    assert "<td>" in annotator.page.sidebar.reasons.text()
    annotator.press("Return Return")
    assert (annotator.page.queue_bar.choice.currentText(), annotator.on_card) == (
        "Deferred terms",
        "大学生运动会",
    )


def test_a_failed_save_is_shown_and_keeps_the_card(user, monkeypatch):
    monkeypatch.setattr("gui.shell.window.PATIENCE_SECONDS", 0.05)
    user.start_with("北京大学", "none")
    user.settle()
    user.press("X 2 3")
    with open_project(user.project.location) as other, other.write():
        user.press("Return")
    assert user.page.error.text().startswith("Not saved. Another window")
    assert (user.page.error.isVisible(), user.page.view.answer.text()) == (True, "京大")
    user.press("Return")
    assert (answers(user.project), user.page.error.isVisible()) == ({"北京大学": ("京大",)}, False)


def test_reopening_resumes_at_the_same_card(annotator):
    annotator.press("Return N Backspace")
    annotator.launch(annotator.project.location)
    assert annotator.on_card == "大学生运动会"
    annotator.press("Backspace")
    assert annotator.on_card == "北京大学"


def test_typed_and_pasted_terms(annotator):
    def type_two(_dialog):
        annotator.type("南京大学\n北京大学\n")
        annotator.press("Ctrl+Return")

    with annotator.dialogs(type_two):
        annotator.press("I")
    QApplication.clipboard().setText("编号\t全称\t简称\n1\t复旦大学\t复旦\n")
    with annotator.dialogs("Return"):
        annotator.press("Ctrl+V")
    assert list(answers(annotator.project).items())[5:] == [("南京大学", ()), ("复旦大学", ("复旦",))]


def test_a_blind_card_gives_nothing_away(user):
    user.start_with("北京大学", blind_share=100)
    user.press("W A Down")
    view = user.page.view
    assert (view.tiles.tags, view.tiles.confidences, view.answers.shown) == ("SSSS", [], [])
    user.press("1 3 Return")
    assert (read_activity(user.project).blind.rate, read_activity(user.project).assisted.decisions) == (
        100,
        0,
    )


def test_other_peoples_votes_stay_out_of_sight(user):
    user.start_with("北京大学", "none", votes_needed=2)
    with open_project(user.project.location, "other") as other:
        label(other, "北京大学", "京大")
    user.launch(user.project.location)
    assert (user.on_card, user.page.view.answer.text()) == ("北京大学", "北大")
    assert [each.source for each in user.session.card.known] == ["CC-CEDICT"]


@pytest.mark.parametrize("ending", ["cancel", "kill", "quit"])
def test_training_that_ends_early_loses_nothing(user, children, ending):
    user.start_with(as_tsv(regular_labels()), "none", kind="blstm")
    location = user.project.location
    user.settle()
    user.press("Ctrl+R")
    user.wait(children)
    if ending == "quit":
        user.quit()
    else:
        user.click(user.window.project_view.status.cancel) if ending == "cancel" else children()[0].kill()
        user.settle()
        said = user.window.project_view.status.message + user.window.project_view.problem.text()
        assert ("cancelled" if ending == "cancel" else "stopped unexpectedly") in said
    with open_project(location) as project:
        assert (children(), list_models(project), len(texts(project))) == ([], [], 256)


def test_retraining_with_no_labels_says_so(annotator):
    annotator.press("Ctrl+R")
    annotator.settle()
    assert "no labels" in annotator.window.project_view.problem.text()
    annotator.press("Return")
    assert annotator.session.card.candidates


def test_a_card_that_someone_else_has_answered_gives_way(annotator):
    with open_project(annotator.project.location, "other") as other:
        label(other, "北京大学", "京大")
    annotator.context.housekeeping.look_for_changes()
    annotator.settle()
    assert (annotator.on_card, annotator.page.sidebar.done.text()) == ("大学生运动会", "1 of 5 labelled")


@pytest.mark.parametrize("next_keys", ["N", "Ctrl+Z"])
def test_correcting_a_term_into_another_says_so_until_the_next_step(annotator, next_keys):
    annotator.press("F Ctrl+A")
    annotator.type("北方大学")
    annotator.press("Return")
    banner = annotator.window.project_view.problem
    assert "the two are now one" in banner.text() and banner.isVisible()
    annotator.press(next_keys)
    assert not banner.isVisible()


def test_escape_brings_the_keys_back(annotator):
    annotator.press("Tab")
    assert "Press Esc" in annotator.page.view.remark.text()
    annotator.press("Escape 2")
    assert annotator.page.view.remark.text() == "Your answer; Enter saves it"


def test_the_sheets_other_columns_stand_beside_the_card(user):
    user.start_with("编号,全称,备注\n001,北京大学,待核实\n", "none")
    assert user.page.sidebar.sheet.text.text() == "编号: 001\n备注: 待核实"


def test_undoing_an_import_stops_the_training_on_it(user):
    user.start_with(as_tsv(regular_labels()), "none", retrain_after=50)
    user.wait(lambda: user.context.trainer.training)
    user.press("Ctrl+Z")
    user.settle()
    assert (list_models(user.project), user.window.project_view.problem.text()) == ([], "")


def test_the_tags_that_i_set_are_the_tags_that_are_kept(user):
    user.start_with("立法委员会委员\n北京大学\n", "none")
    user.press("1 6 Return Backspace")
    assert (user.page.view.tiles.tags, term(user.project, "立法委员会委员").tags) == ("PSSSSPS", ("PSSSSPS",))
    user.press("6 3 Return")  # The same answer, tagged anew.
    assert term(user.project, "立法委员会委员").tags == ("PSPSSSS",)


def test_i_adds_terms_on_an_empty_queue(user):
    user.start_with("", "none")

    def add_one(dialog):
        dialog.text.setPlainText("甲乙丙丁")
        dialog.accept()

    with user.dialogs(add_one):
        user.press("I")
    assert user.on_card == "甲乙丙丁"


def test_a_label_with_null_and_an_answer_shows_the_answers_tiles(annotator):
    label(annotator.project, "北方大学", None, "北方")
    annotator.session.visit(term(annotator.project, "北方大学").id)
    assert annotator.session.card.tags == "PPSS"


def test_a_finished_work_package_says_which_file_to_send_back(user):
    user.start_with("北京大学\n", "none", assigned_to="a")
    user.press("W")
    assert user.page.sidebar.why.isVisible()
    user.press("N")
    assert user.page.empty.title.text() == "Your work package is finished"
    assert user.page.empty.text.text().endswith("work.jiancheng")
    assert not user.page.sidebar.why.isVisible()
