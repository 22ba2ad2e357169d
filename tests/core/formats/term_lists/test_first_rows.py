import pytest

from core.formats.term_lists.reading import TermFile


@pytest.mark.parametrize("first", ["上海,魔都", "廣州,羊城", "中国,天朝"])
@pytest.mark.parametrize(
    ("ending", "body"),
    [
        ("", "北京大学,北大\n环境影响评价,环评\n高速铁路,高铁\n"),
        ("", "北京,京\n重庆,渝\n广东,粤\n"),
        (",城市", "北京大学,北大,学校\n环境影响评价,环评,术语\n高速铁路,高铁,交通\n"),
    ],
)
def test_a_name_with_an_irregular_answer_is_no_header(first, ending, body):
    table = TermFile(f"{first}{ending}\n{body}".encode(), "a.csv").read()
    row = next(table.likeliest_rows())
    assert (row.term, *row.answers) == tuple(first.split(","))


def test_two_everyday_words_are_asked_about():
    assert TermFile("土豆,洋芋\n北京大学,北大\n环境影响评价,环评\n".encode(), "a.csv").read().questions
