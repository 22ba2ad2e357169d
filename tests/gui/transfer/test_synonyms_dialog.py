from core.formats.writing.records import SynonymChoices
from gui.transfer.synonyms_dialog import SynonymsDialog


def test_shared_abbreviations_show_first_and_what_is_left_out_is_remembered(user, tmp_path):
    user.start_with("全称,简称\n人工流产,人流\n人员流动,人流\n北京大学,北大\n", "none")

    def export(dialog):
        user.pick(dialog.format, "synonyms")
        user.click(dialog.ok)

    def untick_the_second(dialog):
        assert [dialog.table.cell(at, 1).text() for at in range(dialog.table.rowCount())] == [
            "人工流产",
            "人员流动",
        ]
        dialog.table.setFocus()
        dialog.table.setCurrentCell(1, 0)
        user.press("Space")
        user.click(dialog.ok)

    for name, review in (("a", untick_the_second), ("b", "Return")):
        with user.dialogs(export, review, tmp_path / f"{name}.synonyms", "Return"):
            user.press("Ctrl+E")
        assert (tmp_path / f"{name}.synonyms").read_text("utf-8") == "人工流产, 人流\n北京大学, 北大\n"


def test_with_nothing_shared_every_answer_is_listed(qtbot):
    dialog = SynonymsDialog(None, {"北京大学": ["北大"]}, SynonymChoices())
    qtbot.addWidget(dialog)
    assert (dialog.table.rowCount(), dialog.table.cell(0, 0).text()) == (1, "北大")
