from tests.support import add_file


def test_the_queue_follows_a_column_and_is_remembered(user):
    user.start_with(
        "全称,简称,月搜索量\n北京大学,,900\n清华大学,,12000\n南京大学,,\n武汉大学,,1000\n", "none"
    )
    with user.dialogs("Return"):
        user.pick(user.page.queue_bar.choice, "column")
    assert user.on_card == "清华大学"
    user.press("N")
    user.launch(user.project.location)
    user.press("N")
    assert (user.on_card, user.page.queue_bar.choice.currentText()) == ("北京大学", "月搜索量, highest first")


def test_a_corpuss_words_show_alike_on_the_card_and_in_browse(user):
    user.start_with("城市轨道交通\n")
    add_file(user.project, user.folder / "a.pku", "环保: 环境/x 保护/a\n")
    user.session.visit(2)
    user.page.present()
    on_card = list(user.page.view.tiles.words)
    user.press("Ctrl+2")
    user.settle()
    user.press("Return Down")
    user.settle()
    assert on_card == list(user.page.detail.tiles.words) == [("环境", "x"), ("保护", "a")]
