import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.artefact import DamagedModel, OutdatedModel, read_artefact, write_artefact
from core.child import run_in_child
from core.segmentation import workflow
from core.segmentation.catalogue import load_segmenter
from core.segmentation.crf_features import features
from core.segmentation.recipe import KINDS, ParallelCorpus, Recipe
from core.segmentation.sample import training_sample
from core.segmentation.word_scores import WordScores

# 卷积核 is no word to jieba or CC-CEDICT, and both keep 图书馆 whole.
SENTENCES = [
    " ".join(words)
    for words in product(
        ["我们", "学生", "他"], ["研究", "喜欢", "需要"], ["卷积核", "图书 馆", "新 的 方法"], ["。"]
    )
]


@pytest.fixture(scope="module")
def artefacts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    (folder / "segmented.txt").write_text("\n".join(SENTENCES), encoding="utf-8")
    (folder / "words.txt").write_text("卷積核\n核函数库\n北京\n", encoding="utf-8")
    trained = {kind: workflow.train_segmenter(folder / "segmented.txt", kind) for kind in KINDS}
    return trained | {"dictionary": workflow.dictionary_segmenter([folder / "words.txt"])}


@pytest.fixture(scope="module")
def segmenters(artefacts):
    return {kind: load_segmenter(artefact) for kind, artefact in artefacts.items()}


def spaced(segmenter, text):
    return " ".join(word.text for word in segmenter.cut(text))


@pytest.mark.parametrize("kind", KINDS)
def test_a_segmenter_learns_the_words_and_conventions_of_its_text(segmenters, kind):
    assert spaced(segmenters[kind], "图书馆需要卷积核。") == "图书 馆 需要 卷积核 。"
    assert spaced(segmenters[kind], "學生喜歡卷積核") == "學生 喜歡 卷積核"


def test_a_user_dictionary_keeps_its_words_whole(segmenters):
    assert spaced(segmenters["dictionary"], "我们调整卷积核大小") == "我们 调整 卷积核 大小"
    assert spaced(segmenters["dictionary"], "卷积核函数库") == "卷积 核函数库"
    assert spaced(segmenters["dictionary"], "北京市") == "北京市"


@given(st.text(max_size=20) | st.text("卷积核機會𠮷a1. \n\0", max_size=20))
def test_words_join_to_the_text_and_have_parts_of_speech(segmenters, text):
    for segmenter in segmenters.values():
        words = segmenter.cut(text)
        assert "".join(word.text for word in words) == text
        assert all(word.text and word.pos for word in words)


@pytest.mark.parametrize("kind", [*KINDS, "dictionary"])
def test_a_saved_segmenter_cuts_the_same(artefacts, segmenters, tmp_path, kind):
    write_artefact(artefacts[kind], tmp_path / "saved")
    loaded = load_segmenter(read_artefact(tmp_path / "saved"))
    assert loaded.cut("他研究卷积核") == segmenters[kind].cut("他研究卷积核")
    # That is how it reaches the processes that predict a long list.
    assert pickle.loads(pickle.dumps(loaded)).cut("他研究卷积核") == loaded.cut("他研究卷积核")


@pytest.mark.parametrize("kind", [*KINDS, "dictionary"])
def test_damaged_arrays_are_refused(artefacts, kind):
    artefact = artefacts[kind]
    for name, array in artefact.arrays.items():
        for damaged in (
            array.astype(np.int64),
            np.full_like(array, 255 if array.dtype == np.uint8 else np.nan),
        ):
            with pytest.raises(DamagedModel):
                load_segmenter(replace(artefact, arrays=artefact.arrays | {name: damaged}))


def test_one_sentence_is_enough_to_train_on(write):
    segmenter = load_segmenter(workflow.train_segmenter(write("研究 生命 的 起源\n")))
    assert spaced(segmenter, "研究生命的起源") == "研究 生命 的 起源"


def test_the_training_sample_is_bounded_and_ignores_order():
    sentences = [line.split() for line in SENTENCES]
    sample = training_sample(sentences, 40)
    assert 30 < sum(map(len, sample)) <= 40
    assert sample == training_sample(sentences[::-1] * 2, 40)


def test_a_word_is_right_when_both_its_ends_are():
    scores = WordScores()
    scores.add(["研究", "生命", "的", "起源"], ["研究生", "命", "的", "起", "源"])
    assert (scores.precision, scores.recall, scores.f1) == (20, 25, 200 / 9)


def test_scoring_runs_in_a_child_process_beside_jieba(artefacts, write):
    gold, progress = write("\n".join(SENTENCES)), []
    own = run_in_child(
        workflow.score, artefacts["crf"], gold, report=progress.append, cancelled=lambda: False
    )
    assert own.f1 == 100 > workflow.score(None, gold).f1
    assert progress[-1].fraction == 1


def test_a_crf_from_a_little_news_segments_unseen_text(corpora, tmp_path):
    recipe = Recipe([ParallelCorpus(corpora / "parallel" / "ntrex_zh_en.tsv")], tie_break=True)
    workflow.generate(recipe, tmp_path / "a.txt")
    lines = (tmp_path / "a.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "a.txt").write_text("".join(lines[:400]), encoding="utf-8")
    artefact = workflow.train_segmenter(tmp_path / "a.txt")
    assert workflow.score(artefact, corpora / "parallel" / "gsdsimp_dev_gold.tsv").f1 > 77


def test_a_segmenter_without_a_version_loads_and_a_newer_one_says_so(artefacts, segmenters):
    text = "学生研究卷积核"
    for kind, artefact in artefacts.items():
        assert artefact.meta == {"version": 1}
        assert load_segmenter(replace(artefact, meta={})).cut(text) == segmenters[kind].cut(text)
        with pytest.raises(OutdatedModel, match="newer"):
            load_segmenter(replace(artefact, meta={"version": 2}))


def test_the_features_of_stored_crf_segmenters_never_change():
    assert (
        " ".join(features(["图", "书", "馆", "12"], [(0, 2), (0, 3)], [(1, 3)])[1])
        == "a图 b书 c馆 d图书 e书馆 fM书 g300032 h032003 i032200 j000200 k200002 lHHH mBME nM"
    )
