"""Runs the commands in release 0.1.0's manual, for benchmarks.upgrade, with whichever release is on the path.

PYTHONPATH=RELEASE python benchmarks/upgrade_commands.py EMPTY_DATABASE

It works in the current folder. results.json gets each command's exit status, message and JSON keys.
"""

import argparse
import io
import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from itertools import product
from pathlib import Path

from xlsxwriter import Workbook

from cli import app

_ENDINGS = ("xlsx", "csv", "tsv", "jsonl", "txt", "pku", "conll", "tags", "synonyms")
_KINDS = ("ranker", "crf", "blstm", "perceptron", "memm", "heuristic")
COMMANDS = [
    "predict 北京大学 环境影响评价",
    "predict --input terms.txt --top 3 --starter names",
    "predict --input 术语.xlsx --sheet 术语 --term-column 1 --answer-column 2",
    "predict --input faulty.csv",
    *(f"predict 北京大学 --model {kind}" for kind in _KINDS),
    "evaluate 术语.xlsx",
    "evaluate pku/test_set.txt --encoding utf-8 --model crf",
    "import main.jiancheng 术语.xlsx",
    "import main.jiancheng faulty.csv",
    "import main.jiancheng votes.tsv --annotator second",
    "import main.jiancheng votes.tsv --annotator third",
    "import main.jiancheng terms.txt",
    "import pku.jiancheng pku --starter none",
    *(f"export main.jiancheng out.{ending}" for ending in _ENDINGS),
    "export main.jiancheng my-synonyms.txt",
    "export main.jiancheng out.csv --finished",
    "export main.jiancheng out.xlsx --predictions",
    "export main.jiancheng out.data --format jsonl",
    "export main.jiancheng done.xlsx --own-sheet",
    "export main.jiancheng done.xlsx --own-sheet 术语.xlsx --predictions",
    "train main.jiancheng",
    *(f"train pku.jiancheng --model {kind} --starter none --activate" for kind in _KINDS),
    "predict 北京大学 --project main.jiancheng",
    "evaluate 术语.xlsx --project pku.jiancheng --model crf",
    "search main.jiancheng 北京",
    "search main.jiancheng 北工大 --reverse",
    "patterns main.jiancheng --length 6",
    "patterns main.jiancheng --predictions",
    "check main.jiancheng",
    "backup main.jiancheng",
    "restore main.jiancheng",
    "restore main.jiancheng BACKUP",
    "split main.jiancheng packages first second third --overlap 10",
    "split main.jiancheng packages-again fourth fifth",
    "merge main.jiancheng packages/main-first.jiancheng --preview",
    "merge main.jiancheng packages/main-first.jiancheng packages/main-second.jiancheng",
    "merge missing.jiancheng main.jiancheng",
    "agreement main.jiancheng",
    "copy main.jiancheng SERVER",
    "import SERVER pku/dev_set.txt",
    "backup SERVER",
    "copy SERVER finished.jiancheng",
    "export finished.jiancheng from-copy.xlsx --own-sheet 术语.xlsx",
    "reproduce pku",
    "segmenter generate manual.tmx segmented.txt --tie-break --discover --split-compounds",
    "segmenter generate zh.txt segmented.txt --english en.txt --data b --max-lines 1",
    "segmenter generate manual.tmx other.txt --no-cedict --lexicon words.txt --professional words.txt"
    " --dictionary glossary.txt --synonyms near.txt",
    "segmenter train segmented.txt field.segmenter",
    "segmenter train segmented.txt field.segmenter --kind lm --lexicon words.txt",
    "segmenter dictionary words.txt words.segmenter",
    "segmenter apply field.segmenter terms.txt",
    "segmenter score field.segmenter segmented.txt",
]


def _write_inputs() -> None:
    pairs = list(
        product(
            ("北京", "南京", "天津", "上海", "武汉", "西安"), ("工业", "农业", "师范", "医科", "交通", "财经")
        )
    )
    labels = [(f"{a}{b}大学", f"{a[0]}{b[0]}大") for a, b in pairs]
    with Workbook("术语.xlsx") as book:
        sheet = book.add_worksheet("术语")
        for number, row in enumerate([("全称", "简称"), *labels, *((a + b, "无") for a, b in pairs)]):
            sheet.write_row(number, 0, row)
    corpus = [line for a, b in pairs for line in (f"{a[0]}{b[0]}院: {a}/ns {b}/n 学院/n", f"n: {a}/ns {b}/n")]
    parallel = {"他有机会学习": "He has a chance to study", "老师喜欢音乐": "The teacher likes music"}
    units = [
        f'<tu><tuv xml:lang="zh"><seg>{zh}</seg></tuv><tuv xml:lang="en"><seg>{en}</seg></tuv></tu>'
        for zh, en in parallel.items()
    ]
    files = {
        "terms.txt": [f"{a}{b}研究所" for a, b in pairs],
        "faulty.csv": ["全称,简称", "环境影响评价,环评", "长" * 70 + ",长"],
        "votes.tsv": [
            f"{text}\t{text[2::2] if at % 3 else short}" for at, (text, short) in enumerate(labels[:9])
        ],
        "pku/train_set.txt": corpus[:50],
        "pku/dev_set.txt": corpus[50:60],
        "pku/test_set.txt": corpus[60:],
        "manual.tmx": ['<tmx version="1.4"><header/><body>', *units, "</body></tmx>"],
        "zh.txt": parallel,
        "en.txt": parallel.values(),
        "words.txt": ["有机", "机会", "学习", "老师", "喜欢", "音乐"],
        "glossary.txt": ["chance: 机会", "music: 音乐"],
        "near.txt": ["机会 机遇", "老师 教师"],
    }
    Path("pku").mkdir()
    for name, lines in files.items():
        Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _keys(value: object, path: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            if key != "conflict":  # Its keys are annotators' names.
                yield from _keys(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(inner, path)


def _options(parser: argparse.ArgumentParser, path: str = "") -> Iterator[str]:
    for action in parser._actions:
        for name in action.option_strings:
            yield from (f"{path} {name} {choice}".strip() for choice in ("", *(action.choices or ())))
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from _options(command, f"{path} {name}")


def main(database: str) -> None:
    _write_inputs()
    places, results = {"SERVER": database}, {}
    for command in COMMANDS:
        words = [places.get(word, word) for word in shlex.split(command)]
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as messages:
            status = app.run([*words, "--json"], sys.exit)
        rows = [json.loads(line) for line in out.getvalue().splitlines()]
        if command == "backup main.jiancheng":
            places["BACKUP"] = rows[0]["backup"]
        results[command] = {
            "status": status,
            "message": messages.getvalue(),
            "keys": sorted(set(_keys(rows))),
        }
    results["--help"] = {"status": 0, "message": "", "keys": list(_options(app._parser_and_commands()[0]))}
    Path("results.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1])
