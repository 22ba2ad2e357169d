import csv
from xml.etree import ElementTree

from core.formats.pku import read_examples
from core.models.scoring import evaluate
from core.models.starters import load_starter
from db.learning.stored_models import active_model
from db.learning.training import retrain
from tests.gui.support import click_cell, shown
from tests.support import as_tsv, regular_labels


def test_the_dashboard_in_full(user, tmp_path):
    user.start_with(as_tsv(regular_labels()), "none")
    for kind in ("crf", "heuristic"):
        retrain(user.project, kind)
    user.press("Ctrl+5 Right")
    user.settle()
    page = user.page
    suggestions, crf, heuristic = page.side_by_side.chart.rows
    assert suggestions[0].text == "Suggestions"
    assert (crf[1].value, crf[-1].value) == (100, 0)
    assert heuristic[1].interval[0] < heuristic[1].value < heuristic[1].interval[1] < 100

    for name in ("a.svg", "a.csv"):
        page.history[0].save(tmp_path / name)
    assert "Scores over retrains" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "Microsoft YaHei UI, PingFang SC" in (tmp_path / "a.svg").read_text("utf-8")
    assert ["All-Acc", "1.0", "100.0"] in list(
        csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    )
    page.save_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert report.count('src="data:image/svg+xml') == report.count("src=") >= 10
    assert "<script" not in report

    page.models.table.selectRow(0)
    user.click(page.models.activate)
    user.settle()
    assert active_model(user.project).kind == "heuristic"
    errors = page.side_by_side.chart.rows[1][-1].value
    click_cell(page.side_by_side, 1, 7)
    assert len(shown(user)) == errors > 0
    assert all(shown(user, 4))
    assert all(f"≈ {label}" != guess for label, guess in zip(shown(user, 1), shown(user, 4), strict=True))


def test_the_papers_figures_stand_beside_the_papers_test_set(user, corpora):
    user.start_with("")
    with user.dialogs(lambda dialog: user.click(dialog.from_folder), corpora / "pku"):
        user.choose("Load the PKU corpus…")
    user.press("Ctrl+5 Right")
    user.wait(lambda: not user.page.worker.busy)
    rows = {row[0].value: row[1].value for row in user.page.paper.chart.rows}
    assert rows["Paper: BLSTM"] == 56.98
    test_file = read_examples(corpora / "pku" / "test_set.txt")
    assert rows["#1 General starter"] == evaluate(load_starter("general"), test_file).summary()["all"]
