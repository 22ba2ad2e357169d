from gui.lookup.review import Review
from tests.support import add, answers, label

FIRMS = "全称\n星河电子股份有限公司\n星河电机股份有限公司\n远岑纺织股份有限公司\n青禾科技有限公司\n"


def test_a_sheet_is_reviewed_by_keyboard_and_confirmed_matches_become_labels(user, tmp_path):
    user.start_with(FIRMS)
    (tmp_path / "short.csv").write_text("简称\n远岑\n饕餮\n星河电\n", "utf-8")
    taken = []

    def review(dialog):
        user._expected[:0] = [tmp_path / "short.csv"]
        dialog.choose_short_forms()
        assert [row.answer for row in dialog.grid.rows] == ["星河电", "饕餮"]
        taken.append(dialog.grid.rows[0].options[0].text)
        user.press("Return Up B T")
        user.type("饕餮餐饮集团")
        user.press("Return")
        user._expected[:0] = ["Escape"]
        user.press("Escape")
        assert dialog.isVisible()
        dialog.save_to(tmp_path / "out.csv")
        user.press("Escape")

    with user.dialogs(review):
        user.press("F8")
    labelled = {text: found for text, found in answers(user.project).items() if found}
    assert labelled == {taken[0]: ("星河电",), "饕餮餐饮集团": ("饕餮",)}
    _header, sure, *confirmed = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert sure.startswith("远岑,远岑纺织股份有限公司,0.") and sure.endswith("Likely match")
    assert confirmed == ["饕餮,饕餮餐饮集团,1.0,Confirmed match", f"星河电,{taken[0]},1.0,Confirmed match"]
    user.context.undo()
    assert "饕餮餐饮集团" not in answers(user.project)


def test_the_grid_keeps_the_keys_when_all_rows_are_shown(user, tmp_path):
    user.start_with(FIRMS)
    (tmp_path / "short.csv").write_text("简称\n远岑\n饕餮\n", "utf-8")

    def show_all(dialog):
        user._expected[:0] = [tmp_path / "short.csv"]
        dialog.choose_short_forms()
        user.click(dialog.only_doubtful)
        user.press("P")
        assert (len(dialog.grid.rows), dialog.grid.current) == (2, 1)
        user.press("Escape")

    with user.dialogs(show_all):
        user.press("F8")


def test_changing_ones_mind_takes_back_only_the_labels_that_the_review_added(project):
    add(project, "北京大学\n北方大学")
    label(project, "北京大学", "北大")
    review = Review(project)
    review.decide({"北大": "北京大学", "京大": "北京大学", "北京大": "北京大学"})
    assert answers(project)["北京大学"] == ("北大", "京大", "北京大")
    review.decide({"北大": "北方大学", "京大": ""})
    assert answers(project) == {"北京大学": ("北大", "北京大"), "北方大学": ("北大",)}


def test_it_works_with_no_project(user):
    user.launch()

    def look_up(dialog):
        user.type("发改委、北师大")
        user.press("Return")
        assert [row.text for row in dialog.grid.rows] == ["国家发展和改革委员会", "北京师范大学"]
        user.press("Escape")

    with user.dialogs(look_up):
        user.press("F8")


def test_browse_and_try_know_a_short_form_that_the_project_lacks(browsing):
    user = browsing
    user.page.filters.reverse.setChecked(True)
    user.type("发改委")
    user.settle()
    assert user.page.empty.text.text().startswith("国家发展和改革委员会")
    user.press("Ctrl+3")
    user.type("发改委")
    user.settle()
    cells = [user.page.table.cell(0, column).text() for column in (1, 2)]
    assert cells == ["国家发展和改革委员会 (CC-CEDICT)", "Already a short form"]
    assert user.page.table.columnWidth(1) > user.page.table.fontMetrics().horizontalAdvance(cells[0])
