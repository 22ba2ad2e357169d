from pathlib import Path


def test_following_a_team(jiancheng):
    Path("a.csv").write_text("全称,简称,类别\n高速铁路,高铁,交通\n北京大学,,学校\n南京大学,,学校\n", "utf-8")
    jiancheng("import p a.csv --starter none")
    assert "is not one of: 类别" in jiancheng("split p out a --columns 年份", fails=True)
    assert jiancheng("split p out a --limit 1 --checks 1 --columns 类别")[0]["terms"] == 2
    listed = {row["full_form"]: row["check"] for row in jiancheng("progress p --terms")}
    assert listed == {"高速铁路": True, "北京大学": False}
    assert jiancheng("take-back p a") == [{"taken_back": 2}]
    assert "no work package" in jiancheng("take-back p b", fails=True)
    assert jiancheng("split p out b")[0]["terms"] == 2
    assert [(row["taken_back"], row["waiting"]) for row in jiancheng("progress p")] == [(2, 0), (0, 2)]
    assert jiancheng("votes p v.csv") == [{"written": 1}]
