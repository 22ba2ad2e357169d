import pytest

from db.history.terms import scorable_terms
from tests.support import FIVE_CSV, answers, fill_with, term


@pytest.fixture
def browsing(user):
    user.start_with(FIVE_CSV + "贵阳音乐大学,\n贵阳美术大学,\n", "none")
    fill_with(user.project, {"城市轨道交通": "城轨", "贵阳音乐大学": "贵音大"})
    fill_with(user.project, {"贵阳美术大学": "阳术"}, 0.1)
    user.notices = []
    user.context.noticed.connect(lambda text, _is_problem: user.notices.append(text))
    user.press("Ctrl+2")
    user.settle()
    return user


def choose(user, title):
    next(action for action in user.page.menu.actions() if action.text().startswith(title)).trigger()


@pytest.mark.parametrize(
    ("title", "notice", "answer"),
    [
        ("Mark as NULL", "Marked as NULL: 7 · Labels replaced: 3", (None,)),
        ("Clear labels", "Terms cleared: 7 · Labels among them: 4", ()),
    ],
)
def test_overwriting_labels_asks_first_and_reports(browsing, title, notice, answer):
    before = answers(browsing.project)
    browsing.press("Return Ctrl+A")
    with browsing.dialogs("Return"):
        choose(browsing, title)
    assert answers(browsing.project) == before
    with browsing.dialogs(lambda dialog: dialog.ok.click()):
        choose(browsing, title)
    assert (set(answers(browsing.project).values()), browsing.notices) == ({answer}, [notice])


def test_confirming_in_browse(browsing):
    table = browsing.page.terms
    assert table.data(table.index(4, table.position_of("label"))) == "? 城轨"
    browsing.press("Return Down Down Down Down Ctrl+Return")
    browsing.settle()
    assert table.data(table.index(4, table.position_of("label"))) == "城轨"
    with browsing.dialogs(lambda dialog: dialog.ok.click()):
        browsing.press("Ctrl+A Ctrl+Return")
    assert browsing.notices[-1] == "Answers confirmed: 2 · With no unchecked answer: 5"
    assert (all(answers(browsing.project).values()), len(scorable_terms(browsing.project))) == (True, 5)


def test_checking_on_cards_starts_with_the_least_sure(browsing):
    browsing.press("Ctrl+1")
    browsing.settle()
    browsing.pick(browsing.page.queue_bar.choice, "unchecked")
    assert (browsing.on_card, browsing.session.card.answers) == ("贵阳美术大学", ("阳术",))
    browsing.press("N Return")
    assert term(browsing.project, "贵阳美术大学").answers == (None,)
    assert term(browsing.project, "城市轨道交通").answers == ("城轨",)
    assert browsing.on_card == "贵阳音乐大学"
