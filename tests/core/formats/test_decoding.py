import io

import pytest

from core.errors import UserError
from core.formats.decoding import Text
from core.formats.term_lists.reading import TermFile
from tests.support import regular_labels


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_file_of_one_term_is_read_right_or_asked_about(encoding):
    asked = 0
    for term in ["电影业", "倒卖货币", "评选模范", "职业学校", *list(regular_labels())[::5]]:
        table = TermFile(term.encode(encoding), "a.txt").read()
        asked += bool(table.questions)
        readings = (
            [table.choose(each) for each in table.questions[0].options.values()]
            if table.questions
            else [table]
        )
        assert term in [row.term for reading in readings for row in reading.rows()]
    assert (asked > 0) == (encoding == "gbk")


def test_a_byte_that_no_encoding_has_is_named_by_its_line():
    data = (
        "全称,简称,备注\n欧洲中央银行,欧洲央行,5".encode("gbk") + b"\x80\n" + "欧洲联盟,欧盟,\n".encode("gbk")
    )
    with pytest.raises(UserError, match="Line 2 is not valid GB18030"):
        TermFile(data, "a.csv").read()


@pytest.mark.parametrize("line", ["Café", "It’s a naïve idea", "5 €", "α-test"])
def test_english_in_utf8_with_one_odd_character_is_no_question(line):
    text = Text(lambda: io.BytesIO(f"Plain line\n{line}\n".encode()))
    assert (len(text.readings), list(text.lines())[1]) == (1, line)
