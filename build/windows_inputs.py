"""Writes the files that the Windows test imports, and what the source code predicts for the same terms.

Usage: windows_inputs.py SOURCE_FOLDER OUT_FOLDER
"""

import os
import subprocess
import sys
from pathlib import Path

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


def _write_lines(path: Path, lines: list[str], encoding: str = "utf-8") -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding=encoding)


def main(source: Path, out: Path) -> None:
    out.mkdir(parents=True)
    labels = [("全称", "简称"), *synthetic_labels().items()]
    _write_lines(out / "标注.csv", [",".join(row) for row in labels], "gbk")
    _write_lines(out / "术语.txt", [*SAME_TERM, *sample_terms()])
    _write_lines(out / "对照.tsv", ["\t".join(pair) for pair in PARALLEL.items()])
    _write_lines(out / "句子.txt", list(PARALLEL))
    with Workbook(out / "待标.xlsx") as book:
        book.add_worksheet("术语").write_column(0, 0, ["全称", *UNLABELLED])
    for starter, model in PREDICTING:
        options = ["--input", out / "术语.txt", "--starter", starter, "--model", model, "--json"]
        predicted = subprocess.check_output(
            [sys.executable, source / "main.py", "predict", *options],
            env=os.environ | {"JIANCHENG_HOME": str(out / "home")},
        )
        (out / f"{starter}-{model}.jsonl").write_bytes(predicted)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
