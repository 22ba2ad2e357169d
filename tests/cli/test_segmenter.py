import json

import pytest

from cli.app import run
from core.artefact import Artefact, write_artefact
from core.progress import silent


@pytest.fixture
def segmenter(capsys, monkeypatch):
    # On a slow machine, progress would be printed among the messages.
    monkeypatch.setattr("cli.segmenter.progress_printer", lambda: silent)

    def command(*words):
        status = run(["segmenter", *map(str, words)], open_window=None)
        return status, *capsys.readouterr()

    return command


def test_generate_train_apply_and_score(segmenter, write, tmp_path):
    corpus = write("一旦有机会\tOnce there is a chance\n没有英文\t\n即便是我们\tEven we\n", "pairs.tsv")
    segmented, model = tmp_path / "a.txt", tmp_path / "field.seg"
    status, out, err = segmenter("generate", corpus, segmented, "--dictionary", write("even\t即便\n"))
    assert status == 0 and "Sentence pairs: 2" in out
    assert "pairs.tsv, row 2: The English side is empty." in err
    assert segmented.read_text(encoding="utf-8") == "一旦 有 机会\n即便 是 我们\n"
    assert segmenter("train", segmented, model, "--kind", "LM")[0] == 0
    assert segmenter("apply", model, write("一旦有機會\n\n我们 OK\n"))[1] == "一旦 有 機會\n\n我们 OK\n"
    scores = json.loads(segmenter("score", model, segmented, "--json")[1])
    assert (scores["segmenter"]["f1"], scores["jieba"]["words"]) == (100, 6)


def test_generate_reports_as_json(segmenter, write, tmp_path):
    chinese, english = write("有机会\n你好\n", "zh"), write("A chance\n...\n", "en")
    report = json.loads(segmenter("generate", chinese, tmp_path / "out", "--english", english, "--json")[1])
    assert report["skipped"] == [{"file": "zh", "row": 2, "reason": "The English side is not English."}]
    assert report["spans"][0]["clues"] == [{"word": "机会", "english": "chance", "through": ""}]


def test_a_dictionary_segmenter(segmenter, write, tmp_path):
    segmenter("dictionary", write("卷积核\n"), tmp_path / "model")
    out = segmenter("apply", tmp_path / "model", write("调整卷积核\n"), "--json")[1]
    assert json.loads(out) == {"words": ["调整", "卷积核"]}


def test_mistakes_get_one_message_and_leave_the_old_model(segmenter, write, tmp_path):
    model, text = write("old", "model"), write("这句话根本没有分过词。\n")
    write_artefact(Artefact("crf"), tmp_path / "other")
    for words, cause in [
        (("train", text, model), "add --force"),
        (("train", text, model, "--force"), "not segmented"),
        (("train", text, tmp_path), "is a folder"),
        (("train", text, text), "one of the inputs"),
        (("train", tmp_path / "missing", model, "--force"), "missing was not found"),
        (("apply", model, text), "not a model file"),
        (("apply", tmp_path / "other", text), "not a segmenter"),
    ]:
        status, out, err = segmenter(*words)
        assert (status, out, err.count("\n")) == (1, "", 1)
        assert cause in err
    assert model.read_text() == "old"
