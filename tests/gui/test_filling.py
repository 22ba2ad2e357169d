from core.standing import Status
from db.history.terms import status_counts
from gui.dashboard.page import DashboardPage
from tests.support import as_tsv, regular_labels


def test_filling_and_checking_a_sample_by_keyboard(user):
    user.start_with("全称\n" + "\n".join(list(regular_labels())[:80]))
    shown = []

    def lower_and_fill(dialog):
        user.press("End")
        shown.append(int(dialog.filled.text()))
        user.press("Home")
        shown.extend([int(dialog.filled.text()), dialog.wrong.text(), dialog.estimate.text()])
        user.press("Return")

    with user.dialogs(lower_and_fill):
        user.press("Ctrl+Shift+F")
    assert shown[0] < shown[1] == status_counts(user.project)[Status.UNCHECKED]
    assert shown[2] == "?" and "Too few labels" in shown[3]
    assert len(user.session.selection.term_ids) == 50
    user.press("N " + "Return " * 11)
    dashboard = user.window.project_view.show_page(DashboardPage)
    user.wait(dashboard.audit.isVisible)
    assert "11 of 12 filled answers were right" in dashboard.audit.text.text()
    user.click(dashboard.audit.check)
    assert len(user.session.selection.term_ids) == 38


def test_an_estimate_from_few_labels_is_shown_as_a_range(user):
    # The starter is right about some of these, so the labels leave much in doubt.
    mixed = {
        text: answer if at % 3 else text[:2] for at, (text, answer) in enumerate(regular_labels().items())
    }
    labelled, waiting = dict(list(mixed.items())[::2][:40]), list(mixed)[1::2][:40]
    user.start_with("\n".join([as_tsv(labelled), *(f"{text}\t" for text in waiting)]))
    shown = []

    def read(dialog):
        user.press("Home")
        shown.extend([dialog.wrong.text(), dialog.offer.price(0).expected])
        user.press("Escape")

    with user.dialogs(read):
        user.press("Ctrl+Shift+F")
    text, expected = shown
    assert text == f"{expected.fewest}–{expected.most}"
