from db.documents.library import add_documents, list_documents, load_corpus
from gui.documents.page import DocumentsPage
from gui.documents.review_tab import Listing
from tests.document_files import LAW
from tests.support import answers


def start(user, write, text=LAW, tab=0):
    user.start_with("全称\t简称\n北京大学\t北大\n人工流产\t人流\n人员流动\t人流\n", "none")
    if text:
        add_documents(user.project, [write(text)])
    user.press("Ctrl+8")
    user.page.tabs.setCurrentIndex(tab)
    user.settle()
    return user.page


def marked(view):
    return [each.cursor.selectedText() for each in view.extraSelections()]


def test_dropped_files_are_added_in_the_background_and_undone(user, write):
    page = start(user, write, "")
    assert page.files.empty.isVisible()
    seen = []

    def read_reasons(dialog):
        seen.append(dialog.rows.cell(0, 0).text())
        dialog.accept()

    with user.dialogs(read_reasons):
        user.window.take_files([write(LAW), write("%PDF-", "bad.pdf")])
        assert page.cancel.isVisible() and page.files.empty.title.text() == "Reading the documents…"
    assert seen == ["bad.pdf"] and page.files.table.rows.count == 1 and not page.files.empty.isVisible()
    assert page.review.isVisible()
    page.tabs.setCurrentIndex(0)
    user.press("Ctrl+A Del")
    assert page.files.empty.isVisible() and page.files.empty.title.text() == "No documents yet"
    user.press("Ctrl+Z")
    assert page.files.table.isVisible()
    page.add([write("另一份。", "other.txt")])
    user.click(page.cancel)
    user.settle()
    assert len(list_documents(user.project)) == 1


def test_prose_dropped_on_the_importer_is_offered_to_the_page(user, write):
    user.start_with("北京大学\n", "none")
    with user.dialogs("Return"):
        user.window.take_files([write(LAW * 3)])
    user.settle()
    assert isinstance(user.page, DocumentsPage) and len(list_documents(user.project)) == 1


def test_reviewing_by_keyboard(user, write):
    review = start(user, write, LAW.replace("《条例》", "《政务条例》"), tab=1).review
    assert [each.abbreviation for each in review.proposals] == ["政务条例", "环评"]
    user.press("Right Right Right Right Left Shift+Left Shift+Right")
    assert marked(review.sentence) == ["政务服务条例", "政务条例"]
    user.press("Return X")
    user.settle()
    assert answers(user.project)["政务服务条例"] == ("政务条例",) and "环境影响评价" not in answers(
        user.project
    )
    assert review.empty.isVisible()
    user.press("Ctrl+Z")
    user.settle()
    user.press("Return")
    assert answers(user.project)["环境影响评价"] == ("环评",)
    user.pick(review.listing, Listing.COVER_TERMS)
    user.settle()
    assert review.current.abbreviation == "用人单位"


def test_a_concordance_line_shows_its_place_as_text_and_exports(user, write, tmp_path):
    tab = start(user, write, "𠮷<b>环评</b>\n=1+1環評").concordance
    user.context.navigation.concordance.emit("环评")
    user.settle()
    user.press("Return Down")
    assert marked(tab.place) == ["環評"] and "<b>" in tab.place.text
    with user.dialogs(tmp_path / "lines.csv"):
        user.click(tab.export)
    assert ",'=1+1,環評," in (tmp_path / "lines.csv").read_text("utf-8-sig")
    tab.search.setText("没有的词")
    user.settle()
    assert "in no document" in tab.empty.title.text() and tab.empty.isVisible()


def test_expanding_a_pasted_text_needs_no_documents(user, write, tmp_path):
    tab = start(user, write, "", tab=3).expansion
    user.type("𠮷在北大吃东北大米，人流很大。")
    user.wait(lambda: tab.marks)
    assert marked(tab.editor) == ["北大", "人流"]
    tab.table.go_to(1)
    assert not tab.insert.isChecked() and tab.preview.text == tab.editor.text
    user.pick(tab.meaning, "人员流动")
    user.settle()
    assert marked(tab.preview) == ["人员流动（以下简称人流）"]
    with user.dialogs(tmp_path / "out.txt"):
        user.click(tab.save_text)
    assert (tmp_path / "out.txt").read_text(
        "utf-8"
    ) == "𠮷在北京大学（以下简称北大）吃东北大米，人员流动（以下简称人流）很大。"


def test_each_insertion_of_an_opened_file_is_previewed_and_can_be_left_out(user, write, tmp_path):
    tab = start(user, write, "", tab=3).expansion
    user.window.take_files([write("# 北大，你好\n\n我在北大。", "draft.md")])
    user.settle()
    assert tab.preview.text == "我在北京大学（以下简称北大）。"
    user.press("Space")
    assert tab.preview.text == "我在北大。"
    with user.dialogs(tmp_path / "out.md"):
        user.click(tab.save_text)
    assert (tmp_path / "out.md").read_text("utf-8") == "# 北大，你好\n\n我在北大。"


def test_a_lone_sheet_asks_which_column_holds_the_text(user, write):
    page = start(user, write, "")
    log = write(
        "查询,备注,次数\n肾功多少钱,这一列的汉字要多得多,120\n肾检,这一列的汉字要多得多,3\n", "log.csv"
    )

    def choose(dialog):
        assert dialog.text.value == 1
        user.pick(dialog.text, 0)
        user.pick(dialog.counts, 2)
        user.press("Return")

    with user.dialogs(choose):
        page.add([log])
    user.settle()
    [document] = load_corpus(user.project).documents
    assert document.text.splitlines()[-2:] == ["肾功多少钱", "肾检"] and document.counts[-2:] == (120, 3)
