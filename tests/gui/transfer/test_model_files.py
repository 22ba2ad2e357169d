from PySide6.QtGui import QAction

from db.learning.training import retrain
from tests.support import as_tsv, regular_labels


def test_exporting_says_what_the_file_holds_and_importing_makes_it_active(user, tmp_path):
    user.start_with(as_tsv(regular_labels()), "none")
    retrain(user.project, "crf")

    def choose(title):
        next(each for each in user.window.findChildren(QAction) if each.text() == title).trigger()

    def read_the_notice(dialog):
        assert "holds the terms and labels" in dialog.text.text()
        user.press("Return")

    with user.dialogs(read_the_notice, tmp_path / "a.jcmodel"):
        choose("Export the model…")
    with user.dialogs(tmp_path / "a.jcmodel"):
        choose("Import a model…")
    user.settle()
    assert user.context.learning.model.full_title == "#2 CRF · from a.jcmodel"
