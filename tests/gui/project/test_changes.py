import threading

import pytest

from db.documents.library import add_documents
from db.history.undo import undo
from db.labelling.decisions import clear_labels
from db.store.project import Change
from db.store.settings import change_settings
from gui.common.workers import wait_for
from gui.project.child_work import in_project_child
from tests.support import add, label

TERMS = "全称\n北京大学\n大学生运动会\n城市轨道交通\n环境影响评价\n高速铁路\n"


@pytest.fixture
def heard(user):
    user.start_with(TERMS, "none")
    user.settle()
    updates = []
    user.context.changes.changed.connect(updates.append)
    return updates


def test_a_project_reports_what_each_commit_changed(file_project):
    changes = []
    file_project.on_change = changes.append
    add(file_project, TERMS)
    clear_labels(file_project, [])
    label(file_project, "北京大学", "北大")
    for _label_import_and_nothing in range(3):
        undo(file_project)
    change_settings(file_project, guidelines="短")
    anything, same_terms = Change.ANYTHING, Change.SAME_TERMS
    assert changes == [anything, same_terms, same_terms, anything, anything]


def test_the_views_hear_once_of_commits_that_nobody_announced(user, heard):
    label(user.project, "北京大学", "北大")
    change_settings(user.project, guidelines="短")
    user.session.save_bookmark()
    user.settle()
    assert heard == [(Change.ANYTHING, None)]
    assert (user.on_card, user.page.sidebar.done.text()) == ("大学生运动会", "1 of 5 labelled")


def test_a_decision_does_not_refresh_its_own_page_unless_more_has_changed(user, heard):
    user.press("N")
    assert heard == [(Change.SAME_TERMS, user.page)]
    elsewhere = threading.Thread(target=label, args=(user.project, "高速铁路", "高铁"))
    elsewhere.start()
    elsewhere.join()
    user.press("N")
    assert heard[1] == (Change.SAME_TERMS, None)


def test_the_views_hear_of_a_child_process_s_commit(user, heard, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("北京大学（以下简称“北大”）成立。", "utf-8")
    wait_for(user.window, "", in_project_child(user.project, add_documents, [path]))
    user.settle()
    assert (Change.SAME_TERMS, None) in heard
    assert user.session.corpus is not None
