from core.rules import Rules
from core.terms import Form
from db.store.settings import change_rules, read_settings
from gui.rules.offer import RuleOffer
from tests.support import answers

SHEET = "北京大学,北大\n东北大学,北大\n清华大学,清华大\n南京大学,\n"


def test_setting_rules_and_correcting_what_breaks_them(user):
    user.start_with(SHEET, "none")

    def set_rules(dialog):
        user.press("2 Tab Space")
        user.wait(lambda: not dialog.busy)
        assert dialog.table.cell(2, 1).text() == "清华大 has more than 2 characters."
        user.click(dialog.correct)

    with user.dialogs(set_rules):
        user.press("Ctrl+Shift+R")
    assert read_settings(user.project).rules == Rules(2, True)
    assert (len(user.session.selection.term_ids), user.session.card.term.text) == (3, "北京大学")

    change_rules(user.project, Rules(2))
    with user.dialogs(lambda dialog: dialog.ok.click(), "Return"):
        user.press("Ctrl+E")
    assert user.session.card.term.text == "清华大学"
    user.press("Ctrl+2")
    user.settle()
    user.press("Return Down Down")
    user.settle()
    assert user.page.detail.breaches.text() == "清华大 has more than 2 characters."


def test_replacing_waits_for_its_preview(user):
    user.start_with(SHEET, "none")
    before = answers(user.project)

    def replace_at_end(dialog):
        user.type("大")
        user.press("Tab")
        user.type("学")
        assert not dialog.ok.isEnabled()
        user.wait(lambda: not dialog.busy)
        assert [dialog.table.cell(2, at).text() for at in range(3)] == ["清华大学", "清华大", "清华学"]
        user.press("Return")

    with user.dialogs(replace_at_end):
        user.press("Ctrl+H")
    assert list(answers(user.project).values()) == [("北学",), ("北学",), ("清华学",), ()]
    user.context.undo()
    assert answers(user.project) == before


def test_an_offered_rule_is_added_or_declined_for_good(user):
    user.start_with(
        "".join(f"{a}{b}综合医院,{a}{b}医院\n" for a in "东南西北中华" for b in "和兴达隆盛"), "none"
    )
    offer = RuleOffer(user.context)

    def next_title():
        offer.refresh()
        user.settle()
        return offer.offer and offer.title.text()

    assert next_title() == "At most 4 characters"
    offer.decline.click()
    assert next_title() == "Always keep the ending 医院"
    offer.add.click()
    assert (next_title(), read_settings(user.project).rules) == (None, Rules(kept_endings=("医院",)))
    offer.deleteLater()


def test_a_rule_is_offered_only_while_there_is_a_term_to_label(user):
    labels = "".join(f"{a}{b}综合医院,{a}{b}医院\n" for a in "东南西北中华" for b in "和兴达隆盛")
    user.start_with(f"{labels}北京大学,\n", "none")
    offer = user.page.sidebar.offer
    offer.refresh()
    user.wait(offer.isVisible)
    user.press("N")
    assert offer.offer and not offer.isVisible()


def test_the_very_next_card_avoids_an_abbreviation_just_taken(user):
    user.start_with("宏达电子股份有限公司,\n宏达化工股份有限公司,\n", rules=Rules(unique=True))
    [[wanted]] = user.session.suggester.predict([Form("宏达化工股份有限公司")], 1)
    user.session.save((wanted.abbreviation,))
    user.session.advance()
    assert wanted.abbreviation not in [each.abbreviation for each in user.session.card.candidates]
