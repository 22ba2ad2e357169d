import csv
from dataclasses import replace

from core.terms import Form, Split
from db.documents.library import add_documents
from db.history.terms import finished_terms
from db.labelling.filling import accept_predictions
from db.labelling.unchecked import confirm
from db.learning.comparisons import compare_models
from db.learning.stored_models import load_model
from db.learning.training import retrain
from db.store.settings import Settings
from gui.dashboard.figures import training_history
from gui.dashboard.model_list import kept_models
from gui.dashboard.page import DashboardPage
from tests.gui.support import click_cell, shown
from tests.support import add, as_tsv, regular_labels, terms


def test_any_two_models_are_compared_and_errors_leave_with_their_own_answers(user, tmp_path):
    user.start_with(as_tsv(regular_labels()), "none")
    older, _newer, _crf = (retrain(user.project, kind).model for kind in ("heuristic", "heuristic", "crf"))
    page = user.window.project_view.show_page(DashboardPage)
    user.press("Right")
    user.settle()
    assert [each.value for each in page.pair.choices] == [3, 2]
    user.pick(page.pair.choices[1], older.id)
    user.settle()
    user.pick(page.pair.choices[0], older.id)
    assert page.breakdown.chart.header[1:4:2] == ["#1 First characters", "#3 CRF"]
    assert page.diagnostics[0].chart.note.startswith("#1 First characters, on")
    assert "#3 CRF is better" in page.pair.chart.note
    page.pair.export(tmp_path / "both.csv")

    count = page.pair.chart.rows[1][2].value
    click_cell(page.pair, 1, 2)
    opened = shown(user)
    own = load_model(user.project, older).predict([Form(text) for text in opened])
    wrong = [best.abbreviation or "NULL" for best, *_others in own]
    assert len(opened) == count > 0
    assert user.page.terms.columns[4].title == "#1 First characters"
    assert shown(user, 4) == [f"≈ {each}" for each in wrong] != shown(user, 2)

    def export_csv(dialog):
        assert "#1 First characters" in dialog.predictions.text()
        user.pick(dialog.format, "csv")
        user.press("Return")

    with user.dialogs(export_csv, tmp_path / "errors.csv"):
        user.click(user.page.export)
    for name, suffix in (("errors.csv", ""), ("both.csv", " · #1 First characters")):
        rows = csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())
        written = {row["Full form"]: row["Model prediction (not a label)" + suffix] for row in rows}
        assert written == dict(zip(opened, wrong, strict=True))


def test_a_source_is_scored_only_on_the_terms_that_it_answers(file_project, tmp_path):
    add(file_project, as_tsv(regular_labels()))
    term = next(each for each in finished_terms(file_project, Split.TEST) if each.answers[0])
    [short] = term.answers
    text = f"{term.text}今天开学。" + f"据了解，{short}有学生两万人。记者来到{short}，看见{short}的校门。" * 4
    (tmp_path / "news.txt").write_text(text, "utf-8")
    add_documents(file_project, [tmp_path / "news.txt"])
    comparison = compare_models(file_project)
    answered = comparison.tried["documents"].trials
    assert term.id in [trial.term_id for trial in answered if trial.right]
    assert len(answered) < len(comparison.tried["suggestions"].trials) == comparison.test_terms


def test_stored_scores_show_their_terms_and_a_blend_is_marked(file_project):
    add(file_project, as_tsv(regular_labels()))
    own = retrain(file_project, "crf").model
    models = [
        own,
        replace(own, id=9, starter="general"),
        replace(own, id=10, starter="general", kind="heuristic"),
    ]
    table = kept_models(models, Settings())
    assert [row[0].text for row in table.rows] == [
        "#10 First characters",
        "#9 CRF (scored as a blend)",
        own.title,
    ]
    assert table.rows[0][table.header.index("Out of")].value == own.scores["dev"].rows
    for chart in (table, *training_history(models)[:2]):
        assert "scores of #9 are those of a blend" in chart.note
    assert f"on the {own.scores['test'].rows} test terms" in training_history(models)[0].note


def test_suggestions_that_were_confirmed_in_bulk_score_nothing(file_project):
    labels = regular_labels()
    add(
        file_project,
        as_tsv({text: answer if "京" in text or "溶液" in text else "" for text, answer in labels.items()}),
    )
    before = retrain(file_project, "heuristic").model.scores
    test_terms = compare_models(file_project).test_terms
    everything = [each.id for each in terms(file_project)]
    accept_predictions(file_project, everything)
    confirm(file_project, everything)
    assert (
        len(finished_terms(file_project, Split.TEST))
        > test_terms
        == compare_models(file_project).test_terms
        > 0
    )
    after = retrain(file_project, "heuristic").model.scores
    assert [each.rows for each in after.values()] == [each.rows for each in before.values()]
