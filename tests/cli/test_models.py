from pathlib import Path


def test_a_model_file_predicts_as_its_project_does(jiancheng):
    jiancheng("import p many.tsv --starter none")
    jiancheng("train p --model crf")
    assert jiancheng("model export p m.jcmodel")[0]["labels"] > 200
    jiancheng("import q five.csv --starter none")
    jiancheng("model import q m.jcmodel")
    for command in ("predict 贵阳音乐大学", "evaluate five.csv"):
        expected = jiancheng(f"{command} --project p")
        assert (
            jiancheng(f"{command} --model-file m.jcmodel") == jiancheng(f"{command} --project q") == expected
        )
    assert "--model-file" in jiancheng("predict 北京 --model-file m.jcmodel --model crf", fails=True)
    assert "model or segmenter" in jiancheng("import q m.jcmodel", fails=True)
    assert "not a model file" in jiancheng("model import new five.csv", fails=True)
    assert not Path("new").exists()


def test_a_starter_travels_without_the_projects_terms(jiancheng):
    jiancheng("import p five.csv")
    assert jiancheng("model export p m.jcmodel")[0]["labels"] == 0
    assert jiancheng("predict 北京大学 --model-file m.jcmodel") == jiancheng("predict 北京大学")
