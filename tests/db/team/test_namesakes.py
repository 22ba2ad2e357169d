import pytest

from core.preferences import Preferences
from core.standing import Status
from db.history.terms import annotators
from db.history.undo import undo
from db.labelling.queues import Order, next_terms
from db.lifecycle.opening import open_project
from db.lifecycle.sharing import save_copy
from db.queries.activity import shared_votes
from tests.support import add, label, merge_in, term


@pytest.fixture
def at_computer(tmp_path, monkeypatch):
    def open_as_administrator(computer, location, **preferences):
        monkeypatch.setenv("JIANCHENG_HOME", str(tmp_path / computer))
        Preferences(annotator="Administrator", **preferences).save()
        return open_project(location)

    return open_as_administrator


def test_two_people_with_the_default_name_are_two_annotators(project, at_computer, tmp_path):
    add(project, "北京大学")
    save_copy(project, tmp_path / "mailed")
    with at_computer("one", project.location) as first, at_computer("two", tmp_path / "mailed") as second:
        label(first, "北京大学", "北大")
        label(second, "北京大学", "京大")
        merge_in(first, second)
    [votes] = shared_votes(project)
    assert len(votes) == 2 and all(name.startswith("Administrator (") for name in votes)


def test_one_person_can_say_that_two_computers_are_both_theirs(project, at_computer):
    add(project, "北京大学")
    with at_computer("office", project.location) as office:
        label(office, "北京大学", "北大")
    with at_computer("home", project.location, also_me=list(annotators(project))) as home:
        label(home, "北京大学", "京大")
    assert term(project, "北京大学").answers == ("京大",)


def test_work_stored_under_the_bare_name_is_still_ones_own(project, at_computer):
    add(project, "北京大学")
    with open_project(project.location, "Administrator") as as_in_format_1:
        label(as_in_format_1, "北京大学", "北大")
    with at_computer("one", project.location) as today:
        assert next_terms(today, Order.IMPORTED) == []
        label(today, "北京大学", "京大")
        assert term(today, "北京大学").answers == ("京大",)
        undo(today)
        undo(today)
        assert term(today, "北京大学").status == Status.UNLABELLED
