from pathlib import Path


def test_listing_shared_abbreviations_and_leaving_one_out(jiancheng):
    Path("a.csv").write_text("全称,简称\n人工流产,人流\n人员流动,人流\n", "utf-8")
    jiancheng("import p a.csv --starter none")
    assert jiancheng("shared p") == [{"abbreviation": "人流", "full_forms": ["人工流产", "人员流动"]}]
    assert jiancheng("export p a.synonyms")[0]["shared"] == {"人流": ["人工流产", "人员流动"]}
    assert "is no answer" in jiancheng("export p a.synonyms --leave-out 人员流动=人动", fails=True)
    jiancheng("export p a.synonyms --leave-out 人员流动=人流 --one-way")
    assert Path("a.synonyms").read_text("utf-8") == "人流 => 人流, 人工流产\n"
