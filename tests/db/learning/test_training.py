import pytest

from core.errors import UserError
from core.terms import Form, Split, split_of
from db.labelling import filling, unchecked
from db.labelling.mistakes import likely_mistakes
from db.labelling.queues import Order, next_terms
from db.learning import stored_models
from db.learning.comparisons import compare_models
from db.learning.predictions import refresh_suggestions, suggestions_due
from db.learning.training import retrain, retrain_due
from db.lifecycle.checking import check_project
from db.lifecycle.opening import open_project
from db.queries.browse import browse_rows
from db.store.schema import blobs
from db.store.settings import change_settings
from tests.support import add, answers, as_tsv, label, regular_labels, term, terms, texts

LABELS = regular_labels()


@pytest.fixture
def trained(project):
    add(project, as_tsv(LABELS))
    retrain(project, "crf")
    return project


def test_a_model_learns_from_the_train_split_alone(trained):
    info, model, _problem = stored_models.load_working_model(trained)
    assert model.has_seen(list(LABELS)) == [split_of(text) == Split.TRAIN for text in LABELS]
    assert info.scores["test"].rows == sum(split_of(text) == Split.TEST for text in LABELS)
    assert info.scores["test"].summary()["all"] > 90
    assert model.predict([Form("贵阳音乐大学")])[0][0].abbreviation == "贵音大"


def test_a_worse_model_is_kept_but_waits_to_be_chosen(trained):
    outcome = retrain(trained, "heuristic")
    assert (outcome.activated, stored_models.active_model(trained).kind) == (False, "crf")
    stored_models.activate_model(trained, outcome.model)
    assert stored_models.active_model(trained).kind == "heuristic"
    assert list(compare_models(trained).tried) == ["suggestions", 2, 1, "tagger"]


@pytest.mark.parametrize(
    ("sheet", "message"), [("北京大学\n", "no labels"), (as_tsv(dict.fromkeys(LABELS, "NULL")), "NULL")]
)
def test_nothing_to_learn_from(file_project, sheet, message):
    add(file_project, sheet)
    with pytest.raises(UserError, match=message):
        retrain(file_project, "crf")
    assert stored_models.list_models(file_project) == []


def test_a_damaged_model_gives_way_to_the_last_good_one(trained):
    newest = retrain(trained, "perceptron").model
    stored_models.activate_model(trained, newest)
    with trained.write() as connection:
        connection.execute(blobs.update().where(blobs.c.checksum == newest.checksum).values(data=b"junk"))
    info, _model, problem = stored_models.load_working_model(trained)
    assert (info.kind, "damaged" in problem) == ("crf", True)
    assert check_project(trained) == [f"Model {newest.title} is damaged."]


def test_predictions_order_the_queue_and_are_never_labels(trained):
    add(trained, "贵阳音乐大学\n风雨\n溴化锂溶液")
    assert suggestions_due(trained)
    refresh_suggestions(trained)
    assert not suggestions_due(trained)
    assert answers(trained)["贵阳音乐大学"] == ()
    confident = next_terms(trained, Order.CONFIDENT, 9)
    confidences = [row.prediction.confidence for row in browse_rows(trained, confident)]
    assert len(confident) == 3
    assert confidences == sorted(confidences, reverse=True)
    assert next_terms(trained, Order.UNCERTAIN, 9) == confident[::-1]
    label(trained, "北京师范大学", "师大")
    assert texts(trained, model_right=False) == ["北京师范大学"]
    filling.accept_predictions(trained, [each.id for each in terms(trained)])
    assert term(trained, "贵阳音乐大学").unchecked == ("贵音大",)
    unchecked.confirm(trained, unchecked.unchecked_terms(trained))
    assert "贵阳音乐大学" not in texts(trained, model_right=True)
    assert answers(trained)["北京师范大学"] == ("师大",)


def test_two_models_disagreeing(trained):
    change_settings(trained, compared_model=retrain(trained, "heuristic").model.id)
    refresh_suggestions(trained)
    assert {text for text, answer in LABELS.items() if answer == "NULL"} <= set(
        texts(trained, models_disagree=True)
    )
    assert "北京工业大学" not in texts(trained, models_disagree=True)


def test_a_planted_mistake_is_found(file_project):
    add(file_project, as_tsv(LABELS | {"南京农业大学": "京业学"}))
    assert {key: answer for key, (answer, _against) in likely_mistakes(file_project).items()} == {
        term(file_project, "南京农业大学").id: "南农大"
    }


def test_retraining_falls_due_after_enough_new_labels(trained):
    change_settings(trained, retrain_after=2)
    label(trained, "北京师范大学", "北师")
    assert retrain_due(trained) is None
    label(trained, "南京师范大学", "南师")
    attempt = retrain_due(trained)
    assert attempt
    assert retrain_due(trained, attempt) is None
    if trained.is_server:
        with open_project(trained.location, "other") as other:
            assert retrain_due(other) is None
