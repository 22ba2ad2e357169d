import pytest

from db.documents.library import add_documents, list_documents
from db.lifecycle.opening import open_project
from gui.team.save_copy_dialog import SaveCopyDialog
from tests.document_files import LAW


@pytest.fixture
def with_a_document(user, write):
    user.start_with("环境影响评价\n", "none")
    add_documents(user.project, [write(LAW)])


@pytest.mark.parametrize("whole_text", [False, True])
def test_a_copy_holds_the_documents_only_if_asked_to(user, with_a_document, tmp_path, whole_text):
    def answer(dialog):
        assert not dialog.with_documents.isChecked()
        dialog.with_documents.setChecked(whole_text)
        user.press("Return")

    with user.dialogs(answer, tmp_path / "copy.jiancheng"):
        SaveCopyDialog(user.window, user.context).apply()
    with open_project(tmp_path / "copy.jiancheng", "reader") as copy:
        assert len(list_documents(copy)) == whole_text


def test_packages_wait_for_a_yes_to_the_notice(user, with_a_document, tmp_path):
    def decline(dialog):
        assert "only example sentences" in dialog.text.text()
        user.press("Esc")

    user.press("Ctrl+7")
    user.page.sharing.names.setText("a")
    with user.dialogs(decline):
        user.click(user.page.sharing.make)
    assert not (tmp_path / "work-a.jiancheng").exists()
    with user.dialogs(lambda dialog: dialog.accept(), tmp_path, "Return"):
        user.click(user.page.sharing.make)
    assert (tmp_path / "work-a.jiancheng").exists()
