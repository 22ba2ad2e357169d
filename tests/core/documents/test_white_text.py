import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor

from core.documents.readers.catalogue import read_document


def page_text(write, markup):
    return read_document(write(f"<html><body><p>正文</p>{markup}", "a.html")).text


@pytest.mark.parametrize(
    "markup",
    [
        '<p style="color:#FFF">底价</p>',
        '<p style="COLOR: rgb(255, 255, 255); background: white"><b>底价</b></p>',
        '<font color="white">底价</font>',
        "<style>.a {color: white} .b {background: navy}</style><p class=a>底价</p><p class=b></p>",
        '<table bgcolor="#ffffff"><tr><td style="color:#ffffff">底价</table>',
    ],
)
def test_white_on_white_in_a_page_is_left_out(write, markup):
    assert page_text(write, markup) == "正文"


@pytest.mark.parametrize(
    "markup",
    [
        '<div style="background:#003"><p style="color:#fff">标题</p></div>',
        '<p style="color:#fff"><b style="background-color:red">标题</b></p>',
        '<p style="color:#fff"><b style="color:#000">标题</b></p>',
        '<p style="color:#fff"><font color="red">标题</font></p>',
        '<table><tr bgcolor="navy"><td><font color="#ffffff">标题</font></table>',
        "<style>body {background: url(night.png)} .a {color: white}</style><p class=a>标题</p>",
        '<link rel="stylesheet" href="site.css"><p style="color:white">标题</p>',
        '<img src="a.png"><p style="position:absolute; color:white">标题</p>',
        '<p style="color:#fff000; border-color:white">标题</p>',
    ],
)
def test_white_text_that_may_show_in_a_page_is_read(write, markup):
    assert page_text(write, markup) == "正文\n标题"


def white(paragraph, text):
    run = paragraph.add_run(text)
    run.font.color.rgb = RGBColor(255, 255, 255)
    return run


def test_white_text_in_word_is_read_only_on_a_colour(tmp_path):
    document = docx.Document()
    white(document.add_paragraph("正文"), "底价")
    white(document.add_paragraph(), "高亮").font.highlight_color = 2
    white(document.add_table(1, 1).cell(0, 0).paragraphs[0], "底价")
    white(document.add_table(1, 1, "Dark List").cell(0, 0).paragraphs[0], "样式")
    cell = document.add_table(1, 1).cell(0, 0)
    cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {nsdecls("w")} w:val="clear" w:fill="1F4E79"/>'))
    white(cell.paragraphs[0], "表头")
    document.save(path := tmp_path / "a.docx")
    assert read_document(path).text.split() == ["正文", "高亮", "样式", "表头"]
    document.element.insert(0, parse_xml(f'<w:background {nsdecls("w")} w:color="000000"/>'))
    document.save(path)
    assert "底价" in read_document(path).text
