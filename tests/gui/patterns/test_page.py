from tests.gui.support import click_cell, shown


def test_a_bar_opens_its_rows(browsing):
    browsing.press("Ctrl+4")
    browsing.settle()
    patterns = browsing.page
    patterns.word.setText("大学")
    assert patterns.shortenings.chart.data()[1:] == [["大", 100, 1, 1]]
    assert patterns.tag_patterns.chart.has_data  # It opens on a length that the list has.
    patterns.length.setValue(4)
    click_cell(patterns.tag_patterns, 0, 1)
    assert shown(browsing) == ["北京大学"]
    browsing.press("Ctrl+4")
    browsing.pick(patterns.source, True)
    browsing.settle()
    assert patterns.fixed[-1].chart.data()[1] == ["Entries", 7]
    assert patterns.fixed[-1].chart.note.startswith("Model predictions")


def test_patterns_start_from_a_word_of_the_project(user):
    user.start_with("全称,简称\n货运调度,货调\n电力调度,电调\n")
    user.press("Ctrl+4")
    user.settle()
    assert user.page.shortenings.chart.data()[1:] == [["调", 100, 2, 2]]
