"""The Windows test's steps for the installed console program."""

import socket
import subprocess
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from python_calamine import CalamineWorkbook
from synthetic_labels import synthetic_labels
from windows_desktop import console, console_text
from windows_inputs import DEFINED, KNOWN, OWN_SHEET_FORMULA, PARALLEL, PREDICTING, SAME_TERM, UNLABELLED
from windows_site import (
    CONSOLE_PROGRAM,
    FILES,
    PROJECT,
    WINDOWED_PROGRAM,
    Given,
    expect,
    json_rows,
    run,
    run_json,
)

# Two systems' maths libraries round differently.
_TOLERANCE = 1e-3


def import_gbk_and_workbook(_given: Given) -> None:
    for name, rows in (("标注.csv", synthetic_labels()), ("待标.xlsx", UNLABELLED)):
        [report] = run_json("import", PROJECT, FILES / name)
        expect(report["added"] == len(rows) and not report["rejected"], report)


def predict_as_the_source_does(given: Given) -> None:
    for starter, model in PREDICTING:
        wanted = json_rows((given.inputs / f"{starter}-{model}.jsonl").read_text(encoding="utf-8"))
        found = run_json("predict", "--input", FILES / "术语.txt", "--starter", starter, "--model", model)
        for ours, theirs in zip(found, wanted, strict=True):
            problem = f"{starter} {model}: {ours} is not {theirs}"
            expect(ours["full_form"] == theirs["full_form"], problem)
            expect(ours["candidates"][0]["abbreviation"] == theirs["candidates"][0]["abbreviation"], problem)
            for one, other in zip(ours["candidates"], theirs["candidates"], strict=True):
                expect(abs(one["probability"] - other["probability"]) < _TOLERANCE, problem)


def find_by_traditional_characters(_given: Given) -> None:
    traditional, simplified = SAME_TERM
    found = run_json("search", PROJECT, traditional)
    expect([row["full_form"] for row in found] == [simplified], found)


def train_ranker_crf_and_blstm(_given: Given) -> None:
    # The ranker comes last, so that the window then shows the default kind.
    for model in ("blstm", "crf", "ranker"):
        [report] = run_json("train", PROJECT, "--model", model, "--activate")
        expect(report["model"] == model and report["trained_on"] > 0, report)
        [row] = run_json("predict", UNLABELLED[0], "--project", PROJECT, "--model", model)
        expect(row["candidates"], row)


def export_workbook(_given: Given) -> None:
    run("export", PROJECT, FILES / "导出.xlsx")
    with CalamineWorkbook.from_path(FILES / "导出.xlsx") as book:
        rows = {row[0]: row[1:] for row in book.get_sheet_by_index(0).to_python()[1:]}
    expect(set(rows) == {*synthetic_labels(), *UNLABELLED}, rows)
    for term, answer in synthetic_labels().items():
        expect(answer in rows[term], f"{term}: {rows[term]} lacks {answer}")


def export_own_sheet(_given: Given) -> None:
    run("import", PROJECT, FILES / "原表.xlsx")
    run("export", PROJECT, filled := FILES / "填好的 原表.xlsx", "--own-sheet")
    with CalamineWorkbook.from_path(filled) as book:
        rows = book.get_sheet_by_name("术语").to_python()[1:]
        expect(book.get_sheet_by_name("说明").to_python() == [["请勿改动"]], "The other sheet was changed")
    expect(rows and all(answer == synthetic_labels()[term] for term, answer, *_rest in rows), rows)
    with ZipFile(filled) as package:
        sheet = etree.fromstring(package.read("xl/worksheets/sheet1.xml"))
    expect(sheet.findtext(".//{*}c[@r='C2']/{*}f") == OWN_SHEET_FORMULA, "The formula was changed")
    expect(sheet.find(".//{*}c[@r='A1'][@s]") is not None, "The header lost its style")


def find_pairs_in_each_kind_of_document(_given: Given) -> None:
    found = run_json("mine", FILES / "文档 资料")
    pairs = {Path(row["document"]).name: (row["full_form"], row["abbreviation"]) for row in found}
    expect(pairs == DEFINED, found)
    [report] = run_json("documents", "add", PROJECT, FILES / "文档 资料")
    expect(report["added"] == report["pairs"] == len(DEFINED) and not report["refused"], report)


def give_known_answers(_given: Given) -> None:
    wanted = {(*KNOWN, "model-labelled"), ("上海", "沪", "cedict"), ("延边朝鲜族自治州", "延边", "divisions")}
    wanted |= {(*pair, "document") for pair in DEFINED.values()}
    rows = run_json("predict", *(term for term, *_rest in wanted), "--project", PROJECT)
    found = {(row["full_form"], each["abbreviation"], each["kind"]) for row in rows for each in row["known"]}
    expect(wanted <= found, found)


def make_and_apply_a_segmenter(_given: Given) -> None:
    run("segmenter", "generate", FILES / "对照.tsv", FILES / "分词.txt")
    run("segmenter", "train", FILES / "分词.txt", FILES / "分词.model")
    lines = run("segmenter", "apply", FILES / "分词.model", FILES / "句子.txt").stdout.splitlines()
    expect([line.replace(" ", "") for line in lines] == list(PARALLEL), lines)
    expect("老师 喜欢 音乐" in lines, lines)


def explain_an_unreachable_server(_given: Given) -> None:
    # Bound but not listening: the port is ours, and refuses connections.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        message = run("check", f"postgresql://nobody@{address}/terms", status=1).stderr
    expect(address in message and "Traceback" not in message, message)


def print_chinese_to_a_console(_given: Given) -> None:
    line = console_text([CONSOLE_PROGRAM, "predict", UNLABELLED[0]])
    expect(line.startswith(UNLABELLED[0]), repr(line))


def print_json_that_survives_the_code_page(_given: Given) -> None:
    """Decode a pipe as PowerShell does: by the console's code page, and not as UTF-8."""
    for page, encoding in ((936, "gbk"), (65001, "utf-8")):
        with console(page):
            piped = subprocess.check_output(
                [CONSOLE_PROGRAM, "predict", "中国科学院", "--json"], stdin=subprocess.DEVNULL, timeout=120
            )
        [row] = json_rows(piped.decode(encoding, "replace"))
        expect(row["full_form"] == "中国科学院" and piped.isascii() == (page == 936), piped)


def print_without_standard_streams(_given: Given) -> None:
    command = [WINDOWED_PROGRAM, "predict", UNLABELLED[0], "--json"]
    subprocess.run(command, creationflags=subprocess.DETACHED_PROCESS, check=True, timeout=120)


STEPS = (
    import_gbk_and_workbook,
    predict_as_the_source_does,
    find_by_traditional_characters,
    train_ranker_crf_and_blstm,
    export_workbook,
    export_own_sheet,
    find_pairs_in_each_kind_of_document,
    give_known_answers,
    make_and_apply_a_segmenter,
    explain_an_unreachable_server,
    print_chinese_to_a_console,
    print_json_that_survives_the_code_page,
    print_without_standard_streams,
)
