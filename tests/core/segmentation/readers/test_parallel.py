import csv
import io
import json
from xml.sax.saxutils import escape

import polib
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.segmentation.readers.pairs import SentencePair
from core.segmentation.readers.parallel import read_parallel
from core.segmentation.recipe import ParallelCorpus

PAIRS = [
    ("一旦有机会，我们就出发。", "Given the chance, we leave."),
    ('他说"你好"。', 'He said "hello".'),
    ("这个函数返回列表", "This function returns a list"),
]


def read(*paths):
    rows = list(read_parallel(ParallelCorpus(*paths)))
    pairs = [(row.chinese, row.english) for row in rows if isinstance(row, SentencePair)]
    return pairs, {row.row: row.reason for row in rows if not isinstance(row, SentencePair)}


def delimited(rows, separator=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def tabbed(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def tmx(pairs, encoding="UTF-8"):
    units = "".join(
        f'<tu><tuv xml:lang="EN-US"><seg>{escape(english)}</seg></tuv>'
        f'<tuv xml:lang="zh_CN"><seg><ph>&lt;b&gt;</ph>{escape(chinese)}</seg></tuv></tu>\n'
        for chinese, english in pairs
    )
    return f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx version="1.4"><body>\n{units}</body></tmx>'


def po(pairs):
    catalogue = polib.POFile(wrapwidth=20)
    catalogue.extend(polib.POEntry(msgid=english, msgstr=chinese) for chinese, english in pairs)
    return str(catalogue)


LAYOUTS = {
    "tabs": tabbed(PAIRS),
    "English first": tabbed(pair[::-1] for pair in PAIRS),
    "header": tabbed([("中文", "English"), *PAIRS]),
    "title and header": "产品手册\n\n" + tabbed([("SOURCE", "TARGET"), *PAIRS]),
    "other columns": tabbed((f"s{at}", *pair, "已审校", "about.po") for at, pair in enumerate(PAIRS)),
    "named columns": tabbed(
        [("备注", "zh-CN", "en"), *((f"第{at}章", *pair) for at, pair in enumerate(PAIRS))]
    ),
    "commas": delimited(PAIRS),
    "semicolons": "sep=;\n" + delimited([("英文", "中文"), *(pair[::-1] for pair in PAIRS)], ";"),
    "quoted tabs": delimited(PAIRS, "\t", quoting=csv.QUOTE_ALL),
    "bars": "".join(f"{chinese} ||| {english}\r" for chinese, english in PAIRS),
    "TMX": tmx(PAIRS),
    "PO": po(PAIRS),
    "PO from Chinese": po(pair[::-1] for pair in PAIRS),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_and_encoding_gives_the_same_pairs(write, layout, encoding):
    assert read(write(LAYOUTS[layout], encoding=encoding))[0] == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "big5", "utf-16"])
@pytest.mark.parametrize("padding", ["", "A"])
def test_a_file_longer_than_the_sample_is_decoded(write, encoding, padding):
    pairs = [(padding + "我們今天上午有機會討論這個問題", "We can discuss it")] * 6000
    assert read(write(tabbed(pairs), encoding=encoding))[0] == pairs


def test_every_sheet_with_pairs_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "memory.xlsx") as book:
        book.add_worksheet().write(0, 0, "说明")
        for pairs in (PAIRS[:2], PAIRS[2:]):
            sheet = book.add_worksheet()
            for number, row in enumerate([("中文", "英文"), *pairs], 2):
                sheet.write_row(number, 1, row)
    assert read(tmp_path / "memory.xlsx") == (PAIRS, {})


def test_bad_rows_are_reported_by_number(write):
    bad = [("只有中文",), (), ("", "Only English"), ("Hello", "你好"), ("你好", "您好"), ("好", "word " * 40)]
    pairs, skipped = read(write(tabbed([*PAIRS, *bad, *PAIRS])))
    assert pairs == PAIRS * 2
    causes = ["one column", "row is empty", "Chinese side is empty", "no Chinese", "not English", "length"]
    assert list(skipped) == [4, 5, 6, 7, 8, 9]
    assert all(cause in reason for cause, reason in zip(causes, skipped.values(), strict=True))


def test_an_unquoted_comma_is_reported_not_guessed_at(write):
    pairs, skipped = read(write(delimited(PAIRS) + "使用,Python,Use Python\n"))
    assert pairs == PAIRS
    assert "more cells" in skipped[4]


def test_a_stray_quotation_mark_swallows_no_rows(write):
    pairs = [('"我们走吧。', '"Let us go.'), ("天黑了。", "It is dark."), ('快点。"', 'Hurry."')]
    assert read(write(tabbed(pairs)))[0] == pairs


def test_a_quoted_cell_may_hold_a_line_break(write):
    pairs = [("第一行\n第二行", "One line\nand another"), *PAIRS]
    assert read(write(delimited(pairs))) == (pairs, {})


def test_two_aligned_files_in_either_order(write):
    chinese = write("\n".join(pair[0] for pair in PAIRS), "zh.txt", "gbk")
    english = write("\r\n".join(pair[1] for pair in PAIRS) + "\r\n\r\n", "en.txt")
    assert read(chinese, english) == read(english, chinese) == (PAIRS, {})


def test_aligned_files_of_different_lengths_are_refused(write):
    with pytest.raises(UserError, match=r"zh\.txt has 2 lines but en\.txt has 1"):
        read(write("你好\n再见\n", "zh.txt"), write("Goodbye\n", "en.txt"))


def test_po_entries_that_are_no_translations(write):
    text = (
        'msgid ""\nmsgstr "Language: zh_CN\\n"\n\n'
        '#, fuzzy\nmsgid "Open"\nmsgstr "关闭"\n\n'
        'msgid "Save"\nmsgstr ""\n\n'
        '#, fuzzy\n#~ msgid "Old"\n#~ msgstr "旧的"\n\n'
        'msgctxt "menu"\nmsgid "One file"\nmsgid_plural "Files"\nmsgstr[0] "一个文件"\n'
    )
    assert read(write(text, "app.po")) == (
        [("一个文件", "One file")],
        {4: "The translation is marked fuzzy.", 8: "The entry is not translated."},
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("empty.tsv", "", "holds no Chinese sentence"),
        ("chinese.txt", "只有中文。\n没有英文。\n", "holds no Chinese sentence"),
        ("cut.tmx", tmx(PAIRS)[:-30], "not valid TMX at line 5"),
        ("entity.tmx", '<!DOCTYPE tmx [<!ENTITY a "b">]><tmx/>', "declares XML entities"),
        ("french.tmx", tmx(PAIRS).replace("EN-US", "fr"), "English side is empty"),
        ("cut.po", 'msgid "Open"\nmsgstr "打开', "not valid PO at line 2"),
        ("line.txt", "中文 " * 400_000, "one sentence on each line"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_names_its_cause(write, name, text, cause):
    with pytest.raises(UserError, match=cause):
        read(write(text, name))


def test_damage_far_into_a_file_is_an_error(write):
    path = write(tabbed(PAIRS * 3000))
    path.write_bytes(path.read_bytes() + "你好\tHello\n".encode("gbk"))
    with pytest.raises(UserError, match="mixes encodings"):
        read(path)


def sides(alphabet, start):
    return st.text(alphabet, max_size=8).map(lambda text: " ".join(f"{start}{text}".split()))


@given(
    st.lists(
        st.tuples(sides('机会,，";<&\\ a', "我们"), sides("ab ,;\"'<&\\", "We go")), min_size=1, max_size=5
    ),
    st.sampled_from([tabbed, delimited, tmx, po, lambda pairs: delimited(pairs, "\t")]),
)
def test_what_is_written_is_read_back(write, pairs, written):
    assert read(write(written(pairs), encoding="utf-8-sig")) == (pairs, {})


@given(st.binary(max_size=60) | st.text('中a\t,"\n<> ', max_size=40).map(str.encode))
def test_any_bytes_give_pairs_or_a_message(tmp_path, data):
    (tmp_path / "any").write_bytes(data)
    try:
        pairs, _skipped = read(tmp_path / "any")
    except UserError as error:
        assert "any" in str(error)
    else:
        assert pairs and all(chinese and english for chinese, english in pairs)


def test_gbk_that_starts_with_a_long_run_of_ascii(write):
    catalogue = "# Nothing but plain ASCII here.\n" * 10_000 + po(PAIRS)
    assert read(write(catalogue, "app.po", "gbk"))[0] == PAIRS


def test_tables_in_markdown_and_json(write):
    markdown = "# 句对\n\n| 中文 | English |\n|---|---|\n" + "".join(f"| {a} | {b} |\n" for a, b in PAIRS)
    records = json.dumps([{"zh": a, "en": b} for a, b in PAIRS])
    assert read(write(markdown)) == read(write(records)) == (PAIRS, {})
