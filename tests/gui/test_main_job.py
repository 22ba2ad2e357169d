import json

from db.learning.stored_models import list_models
from tests.support import answers, as_tsv, regular_labels

NEW = ["北京大学", "环境影响评价", "办公自动化", "城市轨道交通", "中国科学院", "贵阳音乐大学", "青岛海事大学"]


def test_import_label_retrain_dashboard_export_reopen(user, tmp_path):
    sheet = tmp_path / "术语.tsv"
    sheet.write_bytes(as_tsv(dict.fromkeys(NEW, "") | regular_labels()).encode("gbk"))
    user.launch()
    with user.dialogs("Return"):
        user.press("Return")
    user.wait(lambda: user.session.started)
    assert user.page.empty.title.text() == "Add the terms to label"
    with user.dialogs(sheet, "Return"):
        user.press("Ctrl+I")
    user.pick(user.page.queue_bar.choice, "imported")

    assert (user.on_card, user.page.view.answer.text()) == ("北京大学", "北大")
    user.press("Return X 1 5")
    assert user.page.view.answer.text() == "环评"
    user.press("Return N N")
    assert user.on_card == "中国科学院"
    user.press("Ctrl+Z")
    assert (user.on_card, answers(user.project)["城市轨道交通"]) == ("城市轨道交通", ())

    user.wait(lambda: user.context.trainer.training)  # The import brought enough labels.
    user.press("X 1 3 Return X 1 3")
    assert user.context.trainer.training
    open_card = user.session.card
    user.settle()
    assert len(list_models(user.project)) == 2
    assert (user.session.card, user.page.view.answer.text()) == (open_card, "中科")
    user.press("5 Return")

    user.press("Ctrl+5 Right")
    user.settle()
    assert dict(user.page.headlines[0])["Abbreviated"] == "196"
    assert user.page.side_by_side.chart.title == "Models side by side"
    assert sum(row[0].text.startswith("#") for row in user.page.side_by_side.chart.rows) == 2

    def as_json_lines(dialog):
        user.pick(dialog.format, "jsonl")
        user.press("Return")

    with user.dialogs(as_json_lines, tmp_path / "out"):
        user.press("Ctrl+E")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]
    assert [row["answers"] for row in rows[:7]] == [["北大"], ["环评"], [None], ["城轨"], ["中科院"], [], []]

    user.press("Ctrl+1")
    user.launch()
    user.press("Return")  # The recent project has the focus.
    user.wait(lambda: user.context and user.session.started)
    assert user.on_card == "贵阳音乐大学"
    user.press("Ctrl+Z")
    assert (user.on_card, answers(user.project)["中国科学院"]) == ("中国科学院", ())


def test_the_sample_project_suggests_from_its_first_term(user):
    user.launch()
    user.press("Tab Return")
    user.wait(lambda: user.session.started)
    assert set(answers(user.project).values()) == {()}
    assert user.page.sidebar.done.text() == "0 of 100 labelled"
    assert user.session.card.candidates
