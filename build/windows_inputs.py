"""Writes the files that the Windows test imports, and what the source code predicts for the same terms.

Usage: windows_inputs.py SOURCE_FOLDER OUT_FOLDER
"""

import gzip
import os
import runpy
import subprocess
import sys
from itertools import product
from pathlib import Path
from zipfile import ZipFile

from bundle import ROOT
from synthetic_labels import sample_terms, synthetic_labels
from xlsxwriter import Workbook

PREDICTING = [("general", "ranker"), ("general", "crf"), ("general", "blstm"), ("names", "ranker")]
# A term in traditional characters, and the same in simplified ones.
SAME_TERM = ("環境影響評價", "环境影响评价")
UNLABELLED = [
    city + place
    for city in ("苏州", "洛阳", "桂林")
    for place in ("职业技术学院", "第一人民医院", "科学技术协会")
]
PARALLEL = {
    "学生在图书馆学习": "The students study in the library",
    "老师喜欢音乐": "The teacher likes music",
    "医生在医院工作": "The doctors worked in the hospital",
    "学生喜欢电脑": "The students like computers",
}

# Each document defines one pair.
DEFINED = {
    "办法.docx": ("青禾师范大学", "青禾师大"),
    "通知.pdf": ("青禾市轨道交通集团", "青禾轨交"),
    "说明.md": ("白沙港务管理局", "白沙局"),
    "公告.html": ("远帆物流集团", "远帆"),
}
# 环评 is used before it is defined.
MANUSCRIPT = ["本项目已通过环评。", "环境影响评价（以下简称环评）由专家负责，环评结果已经公布。"]
# Long enough to be predicted by several processes.
LONG_LIST = [
    f"{name[:2]}{other[-2:]}第{number}研究所"
    for name, other in product(sample_terms()[:20], repeat=2)
    for number in range(125)
]
# An answer that no model can pick out of its term.
KNOWN = ("首席财务官", "CFO")
OWN_SHEET_FORMULA = "LEN(A2)"


def _write_lines(path: Path, lines: list[str], encoding: str = "utf-8") -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding=encoding)


def _write_documents(folder: Path) -> None:
    folder.mkdir()
    sentences = {
        name: f"本办法由{term}（以下简称{short}）负责解释。" for name, (term, short) in DEFINED.items()
    }
    pdf_bytes = runpy.run_path(str(ROOT / "tests" / "document_files.py"))["pdf_bytes"]
    (folder / "通知.pdf").write_bytes(pdf_bytes([[sentences["通知.pdf"]]]))
    _write_docx(folder / "办法.docx", [sentences["办法.docx"]])
    _write_lines(folder / "说明.md", ["# 说明", "", sentences["说明.md"].replace("本办法", "**本办法**")])
    hidden = (
        "<style>.draft { display: none }</style><p class=draft>本办法由隐藏的单位（以下简称隐单）起草。</p>"
    )
    _write_lines(folder / "公告.html", [hidden, f"<p>{sentences['公告.html']}</p>"])


def _write_docx(path: Path, paragraphs: list[str]) -> None:
    schemas = "http://schemas.openxmlformats.org"
    names = f'xmlns:w="{schemas}/wordprocessingml/2006/main"'
    body = "".join(f"<w:p><w:r><w:t>{paragraph}</w:t></w:r></w:p>" for paragraph in paragraphs)
    with ZipFile(path, "w") as package:
        package.writestr("[Content_Types].xml", f'<Types xmlns="{schemas}/package/2006/content-types"/>')
        package.writestr("word/document.xml", f"<w:document {names}><w:body>{body}</w:body></w:document>")


def _write_own_sheet(path: Path) -> None:
    """Write terms that the project has labels for, with an empty column for those."""
    with Workbook(path) as book:
        sheet = book.add_worksheet("术语")
        sheet.write_row(0, 0, ["全称", "简称", "字数"], book.add_format({"bold": True}))
        sheet.write_column(1, 0, sample_terms()[1:4])
        sheet.write_formula("C2", OWN_SHEET_FORMULA)
        book.add_worksheet("说明").write("A1", "请勿改动")


def main(source: Path, out: Path) -> None:
    out.mkdir(parents=True)
    labels = [("全称", "简称"), *synthetic_labels().items()]
    _write_lines(out / "标注.csv", [",".join(row) for row in labels], "gbk")
    _write_lines(out / "术语.txt", [*SAME_TERM, *sample_terms()])
    _write_lines(out / "对照.tsv", ["\t".join(pair) for pair in PARALLEL.items()])
    _write_lines(out / "句子.txt", list(PARALLEL))
    with Workbook(out / "待标.xlsx") as book:
        book.add_worksheet("术语").write_column(0, 0, ["全称", *UNLABELLED])
    _write_lines(out / "已知.txt", [KNOWN[0]])
    _write_documents(out / "文档 资料")
    _write_own_sheet(out / "原表.xlsx")
    _write_docx(out / "稿件.docx", MANUSCRIPT)
    _write_lines(out / "长名单.txt", LONG_LIST)
    for release, number in (("0.1.0", 1), ("0.2.0", 2)):
        frozen = ROOT / "tests" / "db" / "lifecycle" / f"format-{number}.jiancheng.gz"
        (out / f"旧版 {release}.jiancheng").write_bytes(gzip.decompress(frozen.read_bytes()))
    for starter, model in PREDICTING:
        options = ["--input", out / "术语.txt", "--starter", starter, "--model", model, "--json"]
        predicted = subprocess.check_output(
            [sys.executable, source / "main.py", "predict", *options],
            env=os.environ | {"JIANCHENG_HOME": str(out / "home")},
        )
        (out / f"{starter}-{model}.jsonl").write_bytes(predicted)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
