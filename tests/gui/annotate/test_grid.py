from datetime import timedelta

from core.rules import Rules
from core.standing import Status
from db.history.terms import history, scorable_terms, status_counts
from db.queries.activity import read_activity
from db.queries.browse import find_terms
from db.store.settings import change_rules
from gui.filtering.filter_bar import FilterBar
from tests.support import answers, as_tsv, brand_labels, fill_with, ids, regular_labels, term

BRANDS = brand_labels()
TEXTS = list(BRANDS)


def open_grid(user, texts=TEXTS, **settings):
    user.start_with("\n".join(["全称", *texts]), **settings)
    user.press("R")
    return user.page.grid_face.view


def labelled(user):
    return {text: given for text, given in answers(user.project).items() if given}


def test_enter_saves_just_the_rows_that_were_on_screen_as_one_step(user):
    view = open_grid(user)
    fitting = view.capacity
    user.press("End Down Down")
    shown = {row.text: (row.answer,) for row in view.rows}
    user.press("Return")
    assert (list(shown), labelled(user)) == (TEXTS[: fitting + 2], shown)
    assert len(scorable_terms(user.project)) == read_activity(user.project).assisted.decisions == len(shown)
    assert history(user.project, term(user.project, TEXTS[3]).id)[0].suggested == list(shown[TEXTS[3]])
    assert view.rows[0].text == TEXTS[fitting + 2]
    user.press("Ctrl+Z")
    assert (labelled(user), view.rows[0].text) == ({}, TEXTS[0])
    user.press("Ctrl+Y")
    assert (labelled(user), view.rows[0].text) == (shown, TEXTS[fitting + 2])


def test_every_kind_of_correction_by_keyboard(user):
    view = open_grid(user, TEXTS[:7])
    second = view.rows[0].options[0]
    user.press(f"{second.key} X 1 3 Return N L T")
    user.type("沪、申")
    user.press("Return X 2 3 Down")
    expected = [(second.text,), (TEXTS[1][0:3:2],), (None,), (), ("沪", "申"), (TEXTS[5][1:3],), ()]
    assert list(answers(user.project).values()) == expected
    assert status_counts(user.project)[Status.DEFERRED] == 1
    user.press("Ctrl+Z")
    assert (answers(user.project)[TEXTS[5]], view.current) == ((), 5)
    user.press("R")
    assert user.on_card == TEXTS[5]


def test_corrections_teach_the_rows_to_come_and_change_none_in_sight(user):
    view = open_grid(user, retrain_after=50)
    before = [row.answer for row in view.rows]
    user.press("X 1 3 Return " * 6)
    user.wait(lambda: not user.context.learning.busy and user.page.grid_face.newer.isVisible())
    assert [row.answer for row in view.rows[6:]] == before[6:]
    user.press("S")
    assert [row.answer for row in view.rows[6:]] == [row.text[0:3:2] for row in view.rows[6:]] != before[6:]
    user.press("End Down")
    assert view.rows[-1].answer == TEXTS[len(before)][0:3:2]


def test_a_blind_row_shows_nothing_and_is_never_confirmed(user):
    view = open_grid(user, ["首席财务官", "北京大学"], blind_share=100)
    assert [(row.answer, row.options, row.detail) for row in view.rows] == [("…", [], "")] * 2
    user.press("Return A")
    assert (labelled(user), user.page.error.isVisible()) == ({}, False)
    user.press("1 3 Return Return")
    assert (labelled(user), [row.text for row in view.rows]) == ({"首席财务官": ("首财",)}, ["北京大学"])


def test_unchecked_answers_are_shown_and_become_labels_that_score(user):
    view = open_grid(user, TEXTS[:3])
    fill_with(user.project, {text: text[1:4] for text in TEXTS[:3]})
    user.settle()
    user.page.queue_bar.open_unchecked()
    user.wait(lambda: user.page.grid.confirmable)
    assert [(row.answer, row.detail) for row in view.rows] == [(text[1:4], "50%") for text in TEXTS[:3]]
    user.press("Return")
    assert [each.answers for each in scorable_terms(user.project)] == [(text[1:4],) for text in TEXTS[:3]]


def test_the_last_decisions_are_one_key_away_and_say_which_rule_they_break(user):
    user.start_with("\n".join(["全称", *TEXTS[:5]]))
    change_rules(user.project, Rules(longest=2))
    user.press("X 1 2 3")
    assert "more than 2" in user.page.view.warning.text()
    user.press("Return N")
    first, second, _third = user.page.recent.buttons
    user.wait(lambda: first.term == TEXTS[1])
    assert (second.term, "more than 2" in second.warning) == (TEXTS[0], True)
    user.press("F3 3 Return")
    assert (answers(user.project)[TEXTS[0]], user.on_card) == ((TEXTS[0][:2],), TEXTS[2])
    user.press("R F3 X 1 2 3")
    view = user.page.grid_face.view
    assert (view.rows[view.current].text, "more than 2" in view.rows[0].warning) == (TEXTS[1], True)
    bar = FilterBar(user.project)
    user.pick(bar.status, timedelta(hours=1))
    assert find_terms(user.project, bar.wanted) == ids(user.project, TEXTS[0], TEXTS[1])


def test_the_grid_opens_again_where_it_was_left(user):
    open_grid(user)
    user.press("Return N")
    coming = user.page.grid_face.view.rows[1].text
    user.launch(user.project.location)
    view = user.page.grid_face.view
    user.wait(view.isVisible)
    assert (view.rows[0].text, len(view.on_screen)) == (coming, view.capacity)


def test_likely_mistakes_are_found_in_the_background_and_shown_with_similar_labels(user):
    user.start_with(as_tsv(regular_labels() | {"南京农业大学": "京业学", "深圳大学": ""}), "none")
    user.press("Q")
    assert user.on_card == "深圳大学"
    user.wait(user.page.queue_bar.show_found.isVisible)
    user.press("Q")
    [row] = user.page.grid_face.view.rows
    assert (row.text, row.answer) == ("南京农业大学", "京业学")
    assert "says 南农大" in row.remark and "北京农业大学 → 北农大" in row.remark
    user.press("X 1 3 5 Return")
    assert answers(user.project)["南京农业大学"] == ("南农大",)


def test_a_doubted_label_that_is_kept_is_not_offered_again(user):
    user.start_with(as_tsv(regular_labels() | {"南京农业大学": "京业学", "深圳大学": ""}), "none")
    user.press("Q")
    user.wait(user.page.queue_bar.show_found.isVisible)
    notices = []
    user.context.noticed.connect(lambda text, _is_problem: notices.append(text))
    user.press("Q Return Q")
    user.wait(lambda: notices or user.page.queue_bar.show_found.isVisible())
    assert "No label looks like a slip" in "".join(notices)


def test_a_rows_letter_goes_to_the_next_row_that_shows_it(user):
    view = open_grid(user)
    assert view.capacity > 9
    visited = []
    for key in (view.row_key(3), view.row_key(3), view.row_key(9), view.row_key(0)):
        user.press(key)
        visited.append(view.current)
    assert visited == [3, 8, 9, 10 if view.capacity > 10 else 0]
    user.press("End")
    user.press(view.row_key(2))
    second = view.rows[2].options[0]
    user.press(second.key)
    assert labelled(user) == {TEXTS[2]: (second.text,)}
