"""Runs the commands in a release's manual, for benchmarks.upgrade, with whichever code is on the path.

PYTHONPATH=CODE python benchmarks/upgrade_commands.py RELEASE EMPTY_DATABASE
PYTHONPATH=CODE python benchmarks/upgrade_commands.py RELEASE

It works in the current folder. Given no database, it only reads the model and segmenter files that an earlier
run left there. results.json gets each command's exit status, message, rows and JSON keys.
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
_FIRST_COMMANDS = [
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
    "segmenter train segmented.txt crf.segmenter",
]
_SECOND_COMMANDS = [
    "import main.jiancheng other-answers.csv --keep both",
    "import main.jiancheng bare.txt --separator space --header-row 1 --term-column 1 --answer-column 0",
    "import main.jiancheng side-by-side.txt --separator 、 --every-cell",
    "documents add main.jiancheng documents",
    "documents add main.jiancheng queries.csv --column 1 --count-column 2",
    "documents list main.jiancheng",
    "documents terms main.jiancheng",
    "mine documents --cover-terms",
    "concordance main.jiancheng 青禾师大 --sort left",
    "concordance main.jiancheng 青禾师大 --out uses.xlsx",
    "expand main.jiancheng prose.txt",
    "expand main.jiancheng prose.txt --out spelled.txt",
    "expand main.jiancheng prose.txt --out spelled.csv",
    "glossary add main.jiancheng known.csv",
    "glossary add main.jiancheng pku.jiancheng",
    "glossary list main.jiancheng",
    "predict 首席财务官 青禾师范大学 --project main.jiancheng",
    "glossary remove main.jiancheng known.csv",
    "export main.jiancheng out.tbx",
    "export main.jiancheng with-examples.xlsx --examples",
    "export main.jiancheng one-way.synonyms --one-way --leave-out 北京工业大学=北工大",
    "export main.jiancheng status.xlsx --own-sheet 术语.xlsx --with-status --force",
    "shared main.jiancheng",
    "search main.jiancheng ^北京.+大学$ --regex --notes --sort 地区 --descending",
    "search main.jiancheng --where 地区=华北",
    "search main.jiancheng --several",
    "search main.jiancheng --structure 2+2+2",
    "patterns main.jiancheng --structure 2+2+2",
    "remove main.jiancheng 武汉财经",
    "search main.jiancheng --removed",
    "remove main.jiancheng 武汉财经 --restore",
    "split main.jiancheng checked sixth seventh --limit 4 --checks 2 --columns 地区",
    "progress main.jiancheng",
    "progress main.jiancheng --terms",
    "take-back main.jiancheng sixth",
    "votes main.jiancheng votes.xlsx",
    "copy main.jiancheng whole.jiancheng --whole",
    "copy main.jiancheng with-documents.jiancheng --with-documents",
    "documents remove main.jiancheng 办法.txt",
    *(
        command
        for kind in _KINDS
        for command in (
            f"train pku.jiancheng --model {kind} --starter general --activate",
            f"model export pku.jiancheng {kind}.jcmodel",
        )
    ),
    "import new.jiancheng terms.txt --starter names",
    "model export new.jiancheng starter.jcmodel",
]
_READING_SEGMENTERS = [f"segmenter apply {name}.segmenter zh.txt" for name in ("field", "crf", "words")]
_READING_MODELS = [
    command
    for name in (*_KINDS, "starter")
    for command in (
        f"evaluate pku/train_set.txt --model-file {name}.jcmodel",
        f"model import new.jiancheng {name}.jcmodel",
        f"model export new.jiancheng again-{name}.jcmodel --force",
    )
]
# By release: its commands, and those that read the files which they wrote.
COMMANDS = {
    "0.1.0": (_FIRST_COMMANDS, _READING_SEGMENTERS),
    "0.2.0": (
        [each for each in _FIRST_COMMANDS if "packages-again" not in each and "missing" not in each]
        + _SECOND_COMMANDS,
        _READING_SEGMENTERS + _READING_MODELS,
    ),
}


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
        "other-answers.csv": ["全称,简称,地区", "北京工业大学,北工,华北", "北京工商大学,北工,华北"],
        "bare.txt": ["名单", "青禾县 一区", "白沙县 二区", "远帆县 三区", "海州县 四区", "云岭县 五区"],
        "side-by-side.txt": ["苏州大学、洛阳大学、桂林大学"],
        "known.csv": ["全称,简称", "首席财务官,CFO"],
        "queries.csv": ["查询,次数", "青禾师大招生,12"],
        "prose.txt": ["他毕业于南师大，后来在天医大工作。"],
        "documents/办法.txt": [
            "本办法由青禾师范大学（以下简称青禾师大）负责解释。",
            *(f"青禾师大{verb}城市轨道交通。" for verb in ("研究", "讲授", "重视", "规划", "了解", "支持")),
        ],
    }
    for folder in ("pku", "documents"):
        Path(folder).mkdir()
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


def main(release: str, database: str = "") -> None:
    writing, reading = COMMANDS[release]
    if database:
        _write_inputs()
    places, results = {"SERVER": database}, {}
    for command in [*writing, *reading] if database else reading:
        words = [places.get(word, word) for word in shlex.split(command)]
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as messages:
            status = app.run([*words, "--json"], sys.exit)
        rows = [json.loads(line) for line in out.getvalue().splitlines()]
        if command == "backup main.jiancheng":
            places["BACKUP"] = rows[0]["backup"]
        results[command] = {
            "status": status,
            "message": messages.getvalue(),
            "rows": rows,
            "keys": sorted(set(_keys(rows))),
        }
    if database:
        options = list(_options(app._parser_and_commands()[0]))
        results["--help"] = {"status": 0, "message": "", "keys": options}
    Path("results.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
