from PySide6.QtWidgets import QApplication

from core.preferences import home
from db.asking.pasting import take_reply
from db.learning.replies import read_replies
from gui.browse.page import BrowsePage
from gui.dashboard.page import DashboardPage
from tests.chat_server import asked_in, holds_open, refuses, reply_to, streams
from tests.support import answers, regular_labels

REPLIES = {"重症看护病区": "ICU", "南方工业大学": "南工大", "东海渔业协会": "渔会"}
TERMS = "\n".join(REPLIES)


def marks(user):
    return [each.caption for each in user.page.view.answers.shown if each.isVisible() and each.given_by]


def test_copy_and_paste_by_keyboard_puts_the_answers_on_the_cards(user):
    def paste(dialog):
        user.press("Return")
        question = QApplication.clipboard().text()
        assert question == dialog.question.toPlainText() and asked_in(question) == list(REPLIES)
        user.press("Return")
        assert "That is the question" in dialog.error.text()
        QApplication.clipboard().setText(reply_to(question, REPLIES.get))
        user.press("Return")
        assert dialog.outcome.text() == "Terms answered: 3."
        user.press("Escape")

    user.start_with(TERMS)
    with user.dialogs(paste):
        user.press("Ctrl+L")
    user.settle()
    view = user.page.view
    assert (view.answer.text(), marks(user)) == ("ICU", ["ICU"])
    assert view.remark.text() == "Suggested by Chat assistant; not saved yet"
    user.press("W Down")
    assert view.answer.text() == view.answers.shown[1].caption
    user.press("Up Return")
    assert view.remark.text() == "Chat assistant and the offline model agree; not saved yet"
    assert answers(user.project)["重症看护病区"] == ("ICU",)
    user.window.project_view.show_page(BrowsePage)
    user.settle()
    user.window.project_view.show_page(DashboardPage)
    user.press("Right")
    user.wait(user.page.replies.isVisible)
    assert user.page.replies.text() == "Chat assistant has answered 3 terms. Right on 1 of the 1 with labels."


def test_a_blind_card_shows_none_of_it(user):
    user.start_with(TERMS, starter="none", blind_share=100)
    take_reply(user.project, "", "重症看护病区 → ICU")
    user.context.learning.show_replies_on_open_card()
    user.wait(lambda: user.session.card.suggester)
    assert (user.page.view.answer.text(), marks(user), user.session.card.opinions_for("ICU")) == ("…", [], [])


def test_a_server_is_tested_then_asked_in_the_background_until_cancelled(user, chat):
    shown = []

    def start(dialog):
        dialog.routes.setCurrentIndex(1)
        dialog.server.address.setText(chat.address)
        dialog.server.key.setText("sk-secret")
        user.click(dialog.server.test)
        assert dialog.server.model_name == "large"
        user.wait(lambda: chat.address in dialog.summary.text())
        shown.append(dialog.question.toPlainText())
        assert not chat.questions
        user.click(dialog.ok)

    user.start_with("\n".join(list(regular_labels())[:30]), starter="none")
    chat.script = [streams(), holds_open(), refuses(402)]
    with user.dialogs(start):
        user.press("Ctrl+L")
    user.wait(lambda: len(chat.questions) == 2 and user.session.suggester)
    assert chat.questions[:1] == shown
    user.press("L")
    assert marks(user) == ["大学"]
    status = user.window.project_view.status
    user.click(status.cancel)
    user.settle()
    assert status.message.startswith("Terms answered: 20.") and len(read_replies(user.project)["large"]) == 20
    with user.dialogs(lambda dialog: user.click(dialog.ok)):
        user.press("Ctrl+L")
    user.settle()
    assert "no balance" in user.window.project_view.problem.text()
    assert chat.headers[-1]["Authorization"] == "Bearer sk-secret"
    assert not any(b"sk-secret" in each.read_bytes() for each in home().rglob("*") if each.is_file())
