import json

import pytest

from cli.app import run
from core.formats.pku import format_line
from core.models.taggers.paper import PAPER_SCORES
from core.segmentation.catalogue import default_segmenter


@pytest.fixture
def folder(tmp_path, initials):
    training, scoring = initials
    for split, examples in (("train", training[:120]), ("dev", training[120:]), ("test", scoring)):
        lines = (format_line(each.answers[0], default_segmenter().cut(each.form.text)) for each in examples)
        (tmp_path / f"{split}_set.txt").write_text("\n".join(lines), encoding="utf-8")
    return tmp_path


def reproduce(*words):
    return run(["reproduce", *map(str, words)], pytest.fail)


def test_json_holds_the_five_systems(folder, capsys):
    assert reproduce(folder, "--json") == 0
    results = json.loads(capsys.readouterr().out)
    assert list(results) == list(PAPER_SCORES)
    assert all({"discriminate", "all", "char", "char_n_as_s"} <= each.keys() for each in results.values())
    assert results["heuristic"]["all"] < 90 <= results["crf"]["all"]


def test_the_table_shows_the_papers_scores(folder, capsys):
    assert reproduce(folder) == 0
    assert "(56.98)" in capsys.readouterr().out.splitlines()[-1]


def test_a_missing_file_is_named(folder, capsys):
    (folder / "dev_set.txt").unlink()
    assert reproduce(folder) == 1
    assert "dev_set.txt is missing" in capsys.readouterr().err
