import pytest

from core.artefact import DamagedModel
from core.suggesting.suggester import Suggester
from core.terms import Form
from db.asking.pasting import take_reply
from db.documents.library import add_documents
from db.learning import preloading
from db.learning.stored_models import active_model, load_model
from db.learning.suggesting import cache_suggester, forget_suggester, up_to_date
from db.lifecycle.opening import create_project
from db.store.location import backups_beside
from db.store.schema import blobs
from tests.support import add, as_tsv, label, regular_labels

LABELS = dict(list(regular_labels().items())[:21])
FORMS = [Form(text) for text in ("贵阳音乐大学", "环境影响评价", *list(LABELS)[:3])]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "a.txt").write_text("贵阳音乐大学在贵阳。贵音大的学生很多，贵音大有名。", "utf-8")
    with create_project(tmp_path / "a.jiancheng", annotator="me") as project:
        add(project, as_tsv(LABELS) + "贵阳音乐大学\t\n环境影响评价\t\n")
        add_documents(project, [tmp_path / "a.txt"])
        take_reply(project, "", "环境影响评价 → 环评")
        backups_beside(project.location).mkdir()
        yield project


@pytest.fixture
def lessons(monkeypatch):
    """Records each time that labels are really learned from."""
    calls, observed = [], Suggester._observed
    monkeypatch.setattr(Suggester, "_observed", lambda *given: calls.append(1) or observed(*given))
    return calls


def reopened(project):
    forget_suggester(project)
    suggester = up_to_date(project, in_a_hurry=True).suggester
    return suggester.state, suggester.predict(FORMS)


def test_a_cached_suggester_is_the_taught_one_and_goes_on_learning(project, lessons):
    taught = reopened(project)
    cache_suggester(project)
    lessons.clear()
    assert (reopened(project), lessons) == (taught, [])
    label(project, "贵阳音乐大学", "阳乐")
    went_on = up_to_date(project).suggester
    state, fresh = reopened(project)
    assert went_on.state == state != taught[0] and lessons
    for [first, *_others], [same] in zip(fresh, went_on.predict(FORMS, 1), strict=True):
        assert same == (first.abbreviation, first.tags, pytest.approx(first.probability, abs=1e-6))


def test_a_damaged_cache_is_ignored(project, lessons):
    taught = reopened(project)
    cache_suggester(project)
    [path] = backups_beside(project.location).iterdir()
    sound = path.read_bytes()
    for damaged in (sound[:40], sound[:-4000] + bytes(4000)):
        path.write_bytes(damaged)
        lessons.clear()
        assert reopened(project) == taught and lessons


def test_a_model_in_memory_is_shared_but_does_not_hide_a_damaged_copy(project):
    info = active_model(project)
    preloading.preload_model(project.location)
    [preloader] = preloading._started
    with preloading.preloaded_model():
        assert preloader._models == [load_model(project, info)]
        with project.write() as connection:
            connection.execute(blobs.update().where(blobs.c.checksum != info.weights).values(data=b"lost"))
        with pytest.raises(DamagedModel):
            load_model(project, info)


def test_preloading_creates_no_file_and_raises_nothing(tmp_path):
    (tmp_path / "list.csv").write_text("北京大学", "utf-8")
    for name in ("missing.jiancheng", "list.csv"):
        preloading.preload_model(str(tmp_path / name))
        with preloading.preloaded_model():
            assert [each.name for each in tmp_path.iterdir()] == ["list.csv"]
