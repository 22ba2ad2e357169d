import pickle
import tracemalloc

import pytest

from core.errors import Cancelled, UserError
from core.segmentation import discovery, workflow
from core.segmentation.readers.text import open_file
from core.segmentation.recipe import ParallelCorpus, Recipe
from core.segmentation.report import MAX_SKIPPED_LISTED, Clue, Decider

NO_HINT = "一旦有机会\tNothing relevant\n"


@pytest.fixture
def generate(write, tmp_path):
    """Word lists and the like are given as their text. With `general_words`, CC-CEDICT is left out."""

    def run(text, **options):
        files = {
            name: [write(options.pop(name), name)]
            for name in ("general_words", "professional_words", "glossaries", "synonyms")
            if name in options
        }
        recipe = Recipe(
            [ParallelCorpus(write(text))], use_cedict="general_words" not in files, **files, **options
        )
        report = workflow.generate(recipe, tmp_path / "out.txt")
        return (tmp_path / "out.txt").read_text(encoding="utf-8").splitlines(), report

    return run


def test_the_english_decides_the_papers_example_in_either_script(generate):
    lines, report = generate("一旦有機會\tOnce there are chances\n一旦有机会\tOnce it is organic\n")
    assert lines == ["一旦 有 機會", "一旦 有机 会"]
    span = report.spans[0]
    assert (span.row, span.chinese[span.start : span.end], span.english_word) == (1, "有機會", "chances")
    assert span.kept == [["有", "機會"]]
    assert span.alternatives == [["有", "機會"], ["有機", "會"]]
    assert report.decided[Decider.ENGLISH] == report.competing == 2
    assert pickle.loads(pickle.dumps(report)) == report


def test_data_b_keeps_every_alternative(generate):
    lines, report = generate("一旦有机会\tOnce there is a chance\n", data="b")
    assert sorted(lines) == ["一旦 有 机会", "一旦 有机 会"]
    assert (report.spans[0].decider, report.spans[0].english_word) == (Decider.UNDECIDED, "")


def test_a_users_glossary_outweighs_the_dictionary(generate):
    assert generate("即便是\teven so\n", glossaries="even\t即便\n")[0] == ["即便 是"]


def test_near_synonyms_widen_a_translation(generate):
    options = {"general_words": "有机\n机会\n", "glossaries": "luck\t运气\n"}
    assert len(generate("有机会\tWith luck\n", **options)[0]) == 2
    lines, report = generate("有机会\tWith luck\n", synonyms="运气 机会\n", **options)
    assert lines == ["有 机会"]
    assert report.spans[0].clues == [Clue("机会", "luck", through="运气")]


def test_default_near_synonyms_come_from_the_dictionary(generate):
    lines, report = generate("有机会\tBy serendipity\n")
    assert lines == ["有 机会"]
    assert report.spans[0].clues == [Clue("机会", "serendipity", through="偶然性")]


def test_a_professional_word_wins_a_tie(generate):
    lines, report = generate(NO_HINT, professional_words="有机\n")
    assert (lines, report.spans[0].decider) == (["一旦 有机 会"], Decider.PROFESSIONAL_LEXICON)


def test_word_counts_break_a_tie_but_do_not_overrule_the_english(generate):
    lines, _report = generate(NO_HINT + "一旦有机会\tOrganic\n" + "机会，有\tSo it is\n" * 3, tie_break=True)
    assert lines[:2] == ["一旦 有 机会", "一旦 有机 会"]


def test_frequent_unknown_words_are_discovered_whole(generate):
    text = "".join(
        f"{verb}了卡瓦诺的意见\tAbout Kavanaugh\n" for verb in ("讨论", "接受", "拒绝", "记录", "考虑")
    )
    assert generate(text)[1].discovered == {}
    lines, report = generate(text, discover=True)
    assert report.discovered == {"卡瓦诺": 5}
    assert lines[0] == "讨论 了 卡瓦诺 的 意见"


def test_counting_forgets_rare_strings_rather_than_grow(monkeypatch):
    monkeypatch.setattr(discovery, "MAX_STRINGS", 50)
    counts = discovery.WordCounts(discover=True)
    for code in range(0x6000, 0x6400, 2):
        counts.add(["协", "程", "，", chr(code), chr(code + 1)])
    assert len(counts.words) <= 50
    assert counts.discovered() == {"协程": 512}


def test_compounds_split_unless_they_are_idioms_or_the_users(generate):
    text = "北京大學，人工智能，一帆风顺\tSome words\n"
    lines, _report = generate(text, split_compounds=True, professional_words="人工智能\n")
    assert lines == ["北京 大學 ， 人工智能 ， 一帆风顺"]


def test_no_sentence_blows_up(generate):
    sentence = "哈" * 2001 + "有机会" * 500
    lines, _report = generate(f"{sentence}\t{'ha ' * 1500}\n")
    assert len(lines) == 4
    assert {line.replace(" ", "") for line in lines} == {sentence}


def test_memory_does_not_grow_with_the_corpus_once_its_encoding_is_known(write, tmp_path):
    def peak(rows):
        corpus = write("".join(f"有机会{row}\t{'So it goes. ' * 8}\n\t\n" for row in range(rows)))
        recipe = Recipe([ParallelCorpus(corpus)], "b", [write("有机\n机会\n", "words")], use_cedict=False)
        open_file(corpus)  # Finding the encoding holds the whole file, once.
        tracemalloc.start()
        report = workflow.generate(recipe, tmp_path / "out.txt")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (report.skipped_count, len(report.skipped)) == (rows, MAX_SKIPPED_LISTED)
        return size

    small = peak(1500)
    assert peak(4500) < 1.2 * small


def test_failure_and_cancelling_leave_the_old_output(write, tmp_path):
    def cancel(progress):
        if progress.fraction:
            raise Cancelled

    out, good = write("old", "out.txt"), ParallelCorpus(write(NO_HINT))
    with pytest.raises(UserError, match=r"missing\.tsv was not found"):
        workflow.generate(Recipe([good, ParallelCorpus(tmp_path / "missing.tsv")]), out, force=True)
    with pytest.raises(Cancelled):
        workflow.generate(Recipe([good]), out, force=True, report=cancel)
    with pytest.raises(UserError, match="one of the inputs"):
        workflow.generate(Recipe([good]), good.path)
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == {
        "out.txt": "old",
        "input.txt": NO_HINT,
    }
