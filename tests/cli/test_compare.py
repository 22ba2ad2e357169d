import csv
from pathlib import Path

import pytest

from cli.app import run
from db.learning.training import retrain
from db.lifecycle.opening import open_project


@pytest.fixture
def two_models(jiancheng):
    jiancheng("import p.jiancheng many.tsv --starter none")
    with open_project("p.jiancheng") as project:
        for kind in ("crf", "heuristic"):
            retrain(project, kind)


def test_two_models_are_compared_term_by_term(jiancheng, two_models, capsys):
    listed = {row["name"]: row for row in jiancheng("compare p.jiancheng")}
    assert list(listed) == ["suggestions", "1", "2", "tagger"]
    [found] = jiancheng("compare p.jiancheng CRF #2 --out errors.csv")
    only_first = found["only_first"]
    assert (found["first"]["all"], found["second"]["all"]) == (100, listed["2"]["all"])
    assert found["terms"] == listed["1"]["rows"] == found["both_right"] + len(only_first)
    assert found["p_value"] == pytest.approx(2 * 0.5 ** len(only_first))
    assert sum(found["second"]["errors"].values()) == len(only_first) > 0
    assert sum(row["errors"] for row in found["second"]["errors_by_length"]) == len(only_first)

    terms = " ".join(row["full_form"] for row in only_first)
    alone = jiancheng(f"predict {terms} --project p.jiancheng --model heuristic")
    answers = [row["candidates"][0]["abbreviation"] for row in alone]
    assert [row["second"] for row in only_first] == answers
    _header, *written = csv.reader(Path("errors.csv").read_text("utf-8-sig").splitlines())
    assert [row[6] for row in written] == [each or "NULL" for each in answers]

    for line, said in {
        "compare p.jiancheng 1 2": f"On the same {found['terms']} test terms",
        "evaluate many.tsv --project p.jiancheng --model crf": "All-Acc: 100.0% (256 of 256; 95% interval",
        "train p.jiancheng --model heuristic": f"({found['both_right']} of {found['terms']}; 95% interval",
    }.items():
        run(line.split(), None)
        assert said in capsys.readouterr().out

    for words, message in {
        "crf": "Name two models",
        "crf 1": "the same model",
        "crf 9": "Nothing called 9",
        "crf blstm": "no blstm model",
        "1 2 --out five.csv": "--force",
        "1 2 --out errors.pdf": "xlsx, csv, tsv",
    }.items():
        assert message in jiancheng(f"compare p.jiancheng {words}", fails=True)
