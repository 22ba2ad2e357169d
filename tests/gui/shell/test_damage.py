"""A damaged project, glossaries' earlier versions and the projects' folder, in the window."""

from pathlib import Path

import platformdirs
import pytest

from core.preferences import Preferences, projects_folder
from db.known.glossaries import attach_pairs
from db.lifecycle.backups import back_up
from db.lifecycle.checking import check_project
from db.lifecycle.opening import create_project
from gui.transfer.glossaries import GlossariesDialog
from gui.welcome.new_project import NewProjectDialog
from tests.damage import zero_first_page_of
from tests.support import FIVE, FIVE_CSV, add, answers


@pytest.fixture
def path(tmp_path):
    """A project with a sound backup, and a newer one that is damaged."""
    with create_project(path := tmp_path / "work.jiancheng", "none", "me") as project:
        add(project, FIVE_CSV)
        back_up(project)
        zero_first_page_of(back_up(project), "ix_answers_ending")
    return path


def restore_the_sound_backup(dialog):
    dialog.accept()
    assert "That backup is damaged" in dialog.error.text()
    dialog.accept()


def test_a_damaged_project_says_so_stays_readable_and_is_restored(user, path):
    zero_first_page_of(path, "ix_verdicts_pair")
    damaged = path.read_bytes()
    user.launch(path)
    user.settle()
    assert "nothing more is saved" in user.window.project_view.problem.text()
    user.press("N")
    assert (answers(user.project), path.read_bytes()) == (dict(FIVE), damaged)
    with user.dialogs(restore_the_sound_backup):
        user.choose("Restore a backup…")
    assert check_project(user.project) == []


@pytest.mark.parametrize("table", ["meta", "documents"])
def test_a_project_that_is_too_damaged_to_show_offers_its_backups(user, path, table):
    zero_first_page_of(path, table)
    user.launch()
    with user.dialogs(restore_the_sound_backup):
        user.window.open_project(path)
    assert answers(user.project) == dict(FIVE)


def test_a_replaced_glossary_is_restored_from_the_dialog(user):
    user.start_with("甲乙丙丁\n")
    for answer in ("JD", "JB"):
        attach_pairs(user.project, "ours.csv", [("甲乙丙丁", answer)])
    dialog = GlossariesDialog(user.window, user.context)
    assert not dialog.restore.isEnabled()
    dialog.table.selectRow(1)
    dialog.restore.click()
    user.settle()
    assert user.page.view.answer.text() == "JD"
    user.press("Ctrl+Z")
    assert user.page.view.answer.text() == "JB"


def test_new_projects_leave_documents_even_for_those_who_used_the_old_default(qapp, tmp_path, monkeypatch):
    documents = tmp_path / "OneDrive" / "文档"
    monkeypatch.delenv("JIANCHENG_HOME")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: documents)
    offered = [
        NewProjectDialog(None, Preferences(folder=str(stored))).folder.text()
        for stored in ("", documents / "Jiancheng", tmp_path / "术语")
    ]
    assert projects_folder() == tmp_path / "Jiancheng Projects"
    assert offered == [str(projects_folder())] * 2 + [str(tmp_path / "术语")]
