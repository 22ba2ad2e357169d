import pytest

from core import cedict
from core.segmentation.readers.glossaries import read_glossary

LINES = ["電腦 电脑 [dian4 nao3] /computer/", "電腦 电脑 [[dian4nao3]] /computer/"]


@pytest.mark.parametrize("line", LINES)
def test_both_versions_of_a_line_give_the_same_entry(line, write):
    entry = cedict._parse(line)
    assert (entry.pinyin.replace(" ", ""), entry.glosses) == ("dian4nao3", ("computer",))
    assert {english for english, _chinese in read_glossary(write(line))[0]} == {"computer"}
