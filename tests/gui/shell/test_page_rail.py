from gui.team.page import TeamPage


def test_four_pages_lead_and_every_key_still_opens_its_page(user):
    user.start_with("北京大学\n", "none")
    rail = user.window.project_view.rail

    def in_sight():
        return [
            each.text() for each in sorted(rail.entries.values(), key=lambda at: at.y()) if each.isVisible()
        ]

    main = ["Annotate", "Browse", "Documents", "Dashboard"]
    assert in_sight() == main
    user.press("Ctrl+3")
    assert (in_sight(), type(user.page).__name__) == ([*main, "Try"], "TryPage")
    user.click(rail.more)
    assert in_sight() == [*main, "Try", "Patterns", "Segmenter", "Team"]
    user.click(rail.entries[6])
    assert isinstance(user.page, TeamPage)
    rail.entries[0].click()
    user.press("N")
    assert user.on_card is None


def test_arrows_move_through_the_pages_and_enter_goes_into_one(user):
    user.start_with("北京大学\n", "none")
    user.window.project_view.rail.entries[0].setFocus()
    user.press("Down Down Up Return")
    assert user.page.filters.search.hasFocus()
