import json
import os
import shutil
import subprocess
import sys

import pytest

from benchmarks.common import ROOT
from benchmarks.postgres import PASSWORD
from cli.app import run
from tests.support import FIVE


def test_predict(jiancheng):
    first, second, *from_file = jiancheng("predict 北京大学 北京大学 --input five.csv --top 2")
    assert first == second
    assert (first["full_form"], len(first["candidates"])) == ("北京大学", 2)
    assert first["candidates"][0] | {"probability": 0} == {
        "abbreviation": "北大",
        "tags": "PSPS",
        "probability": 0,
    }
    assert [row["full_form"] for row in from_file] == [text for text, _answers in FIVE]


def test_import_search_patterns_export_check(jiancheng, tmp_path):
    [report] = jiancheng("import p.jiancheng five.csv")
    assert report.items() >= {"rows": 5, "added": 5, "duplicates": 0, "rejected": []}.items()
    assert [row["answers"] for row in jiancheng("search p.jiancheng 北")] == [["北大"]]
    assert {row["pattern"]: row["count"] for row in jiancheng("patterns p.jiancheng")}["PSPS"] == 1
    jiancheng("export p.jiancheng out.jsonl --predictions")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]
    assert [(row["full_form"], tuple(row["answers"])) for row in rows] == FIVE
    assert rows[0]["prediction"]["abbreviation"] == "北大"
    assert jiancheng("check p.jiancheng") == [{"ok": True, "problems": []}]


def test_train_then_evaluate_and_predict(jiancheng):
    jiancheng("import p.jiancheng many.tsv")
    assert jiancheng("train p.jiancheng --model crf --starter none")[0]["model"] == "crf"
    [scores] = jiancheng("evaluate many.tsv --project p.jiancheng --model crf")
    assert scores["rows"] == 256
    assert min(scores[key] for key in ("discriminate", "all", "char", "top5")) > 95
    assert "no blstm model" in jiancheng("predict 北京大学 --project p.jiancheng --model blstm", fails=True)


def test_split_merge_agreement(jiancheng, tmp_path):
    (tmp_path / "new.txt").write_text("北京大学\n南京大学\n", "utf-8")
    jiancheng("import p.jiancheng new.txt --starter none")
    packages = [row["package"] for row in jiancheng("split p.jiancheng out a b --overlap 100")]
    for package, answer in zip(packages, ["南大", "无"], strict=True):
        (tmp_path / "done.txt").write_text(f"北京大学,北大\n南京大学,{answer}\n", "utf-8")
        jiancheng(f"import {package} done.txt")
    assert jiancheng(f"merge p.jiancheng {' '.join(packages)}")[0]["conflicts"] == 1
    [found] = jiancheng("agreement p.jiancheng")
    assert (found["terms"], found["observed"], found["alpha"]) == (2, 50, pytest.approx(0.4))


def test_backup_and_restore(jiancheng):
    jiancheng("import p.jiancheng five.csv --starter none")
    [made] = jiancheng("backup p.jiancheng")
    jiancheng("import p.jiancheng many.tsv")
    jiancheng(f"restore p.jiancheng {os.path.relpath(shutil.copy(made['backup'], 'kept'))}")
    assert len(jiancheng("search p.jiancheng 大学")) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict", "Give some terms"),
        ("predict " + "长" * 65, "limit is 64"),
        ("import p.jiancheng missing.csv", "was not found"),
        ("import no/folder/p.jiancheng five.csv", "was not found"),
        ("import five.csv many.tsv", "not a Jiancheng project"),
        ("export p.jiancheng out.csv", "no project at"),
        ("merge p.jiancheng five.csv", "not a Jiancheng project"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_no_project(jiancheng, tmp_path, line, message):
    assert message in jiancheng(line, fails=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["five.csv", "many.tsv"]


def test_commands_on_a_server_never_print_its_password(jiancheng, server, capsys):
    url = server.new_database()
    assert run(["import", url, "five.csv", "--starter", "none"], None) == 0
    assert run(["check", url + "_missing"], None) == 1
    with pytest.raises(SystemExit):
        run(["check", "p", url], None)
    printed = capsys.readouterr()
    assert PASSWORD not in printed.out + printed.err
    assert len(jiancheng(f"search {url} 学")) == 2


def in_a_process(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden} | {
        "PYTHONIOENCODING": "gbk"
    }
    return subprocess.run(
        [sys.executable, "-X", "importtime", ROOT / "main.py", *arguments],
        env=environment,
        capture_output=True,
    )


def test_predicting_prints_utf8_and_loads_neither_torch_nor_qt():
    done = in_a_process("predict", "北京大学")
    assert done.stdout.decode().startswith("北京大学\t北大")
    assert not {b"torch", b"PySide6"} & {line.split()[-1] for line in done.stderr.splitlines()}


def test_the_window_without_a_display():
    done = in_a_process()
    assert (done.returncode, b"There is no display" in done.stderr) == (1, True)
