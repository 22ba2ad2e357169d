import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.segmentation.readers.glossaries import read_glossary
from core.segmentation.readers.segmented import read_segmented
from core.segmentation.readers.word_lists import read_synonyms, read_words

SENTENCES = [["我们", "研究", "生命", ",", "起源"], ["好"], ["他", "用", "Python", "写", "程序"]]


@pytest.mark.parametrize(
    "text",
    [
        "卷积\n神经网络\n术语\n",
        "# 我的词表\r\n\r\n 卷积 \r\n神经网络\r\n术语",
        "卷积 30 n\n神经网络 5 n\n术语 2\n",
        "卷积、神经网络，术语\n",
        "1. 卷积\n2. 神经网络（常用）\n3. 术语\n",
        "Word\n卷积\n神经网络\n术语\n",
        "领域词表,,\n编号,词语,备注\n1,卷积,一种运算\n2,神经网络,\n3,术语,待定\n",
    ],
)
def test_word_lists(write, text):
    assert read_words([write(text, encoding="gbk")]) == {"卷积", "神经网络", "术语"}


@pytest.mark.parametrize(
    "text",
    [
        "chance\t机会\nneural network\t神经网络\nchance\t机遇\n",
        "机会、机遇\tchance\n神经网络\tneural network (AI)\n",
        "词汇表\nEnglish,Chinese\nchance,机会；机遇\nneural network,神经网络\n",
        "chance 机会 机遇\nneural network 神经网络\n",
        "chance：机会，机遇\nneural network = 神经网络\n",
        "chance,机会,机遇\nneural network,神经网络\n",
        "chance\t机会\nchance\t机遇\n神经网络 neural network\n",
        "# CC-CEDICT\n机会 机遇 [ji1 hui4] /chance/CL:个/\n神经网络 神经网络 [x] /neural network/\n",
    ],
)
def test_glossaries(write, text):
    entries, _skipped = read_glossary(write(text))
    assert set(entries) == {("chance", "机会"), ("chance", "机遇"), ("neural network", "神经网络")}


def test_a_glossary_row_without_a_translation_is_reported(write):
    _entries, skipped = read_glossary(write("chance\t机会\norganic\t\neven\t即便\n"))
    assert [row.row for row in skipped] == [2]


@pytest.mark.parametrize(
    "text",
    [
        "机会 机遇\n美丽 漂亮\n",
        "词语,同义词\n机会,机遇\n\n美丽,漂亮\n",
        "机会：机遇\n美丽、漂亮\n",
        "Da01A01= 机会 机遇\nDa01A02# 教师 学生\nEb30A01= 美丽 漂亮\n",
        "# Wordnet\tcmn\n00000001-n\tcmn:lemma\t机会\n00000002-a\tcmn:lemma\t美丽+的\n"
        "00000001-n\tcmn:def\t恰好的时候\n00000001-n\tcmn:lemma\t机遇\n00000002-a\tcmn:lemma\t漂亮\n",
    ],
)
def test_synonyms(write, text):
    assert read_synonyms(write(text)) == [["机会", "机遇"], ["美丽", "漂亮"]]


def lines(line_of):
    return "".join(line_of(words) + "\n" for words in SENTENCES)


@pytest.mark.parametrize(
    "text",
    [
        lines(" ".join),
        lines(lambda words: "\u3000".join(words) + " \r\n\r"),
        lines("\t".join),
        lines("/".join),
        lines(lambda words: "  ".join(f"{word}/n" for word in words)),
        lines(lambda words: "n: " + " ".join(f"{word}/n" for word in words)),
        lines(lambda words: f"s1\t{' '.join(words)}\tNOUN VERB"),
        "编号,分词\n" + lines(lambda words: f'1,"{" ".join(words)}"'),
        lines(lambda words: "# text\n" + "".join(f"1\t{word}" + "\t_" * 8 + "\n" for word in words)),
    ],
)
def test_segmented_files(write, text):
    assert list(read_segmented(write(text, encoding="utf-16"))) == SENTENCES


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_segmented, "我们研究生命的起源。\n他用 Python 写了一个很长的程序。\n", "not segmented"),
        (read_segmented, "我们走吧。\tLet us go.\n天黑了。\tIt is dark.\n", "not segmented"),
        (read_segmented, "", "not segmented"),
        (read_glossary, "机会\n机遇\n", "no glossary"),
        (read_synonyms, "机会\n机遇\n", "no near-synonyms"),
        (lambda path: read_words([path]), "chance\n", "no Chinese words"),
    ],
)
def test_the_wrong_kind_of_file_is_refused(write, reader, text, cause):
    with pytest.raises(UserError, match=cause):
        reader(write(text))


@given(
    st.lists(
        st.lists(st.sampled_from(["我们", "走", ",", '"', "/", ";", "a/b", "1,000"]), max_size=5), max_size=4
    )
)
def test_punctuation_never_changes_how_segmented_text_is_read(write, tails):
    sentences = [["研究", "生命", *tail] for tail in [[], *tails]]
    assert list(read_segmented(write("\n".join(map(" ".join, sentences)), encoding="utf-8-sig"))) == sentences


@given(
    st.text('中文a\t,"\n /#=[]', max_size=40), st.sampled_from([read_glossary, read_synonyms, read_segmented])
)
def test_any_text_gives_entries_or_a_message(write, text, reader):
    try:
        assert next(iter(reader(write(text))))
    except UserError as error:
        assert "input.txt" in str(error)
