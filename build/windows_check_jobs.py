"""The Windows test's steps for finishing a list, asking a language model, looking up and proofreading."""

import os
import runpy
import subprocess
from pathlib import Path
from zipfile import ZipFile

import keyring
from bundle import ROOT
from lxml import etree
from python_calamine import CalamineWorkbook
from windows_desktop import press, read_clipboard, wait_until, write_clipboard
from windows_inputs import LONG_LIST, UNLABELLED
from windows_site import (
    CONSOLE_PROGRAM,
    FILES,
    PROJECT,
    Given,
    answers_in,
    count_rows,
    expect,
    json_rows,
    run,
    run_json,
    running,
)
from windows_window import (
    close_dialog,
    decide,
    open_dialog,
    open_on_a_card,
    quit_program,
    save_picture,
    settled_picture,
)

_CHAT = runpy.run_path(str(ROOT / "tests" / "chat_server.py"))
_UNCHECKED = "terms WHERE unchecked != '[]'"


def _new_project(name: str) -> Path:
    """Make a project with labels to learn from, and with the unlabelled terms waiting."""
    project = FILES / f"{name}.jiancheng"
    for file in ("标注.csv", "待标.xlsx"):
        run("import", project, FILES / file)
    return project


def obey_rules_and_fill(_given: Given) -> None:
    project = _new_project("规则")
    broken = run_json("rules", project, "--longest", "3", "--unique")
    expect({row["rule"] for row in broken} >= {"longest"}, broken)
    [report] = run_json("fill", project)
    expect(report["filled"] == len(UNLABELLED), report)
    found = answers_in(project)
    filled = [answer for term in UNLABELLED for answer in found[term] if answer]
    expect(filled and len(set(filled)) == len(filled) and max(map(len, filled)) <= 3, filled)


def confirm_in_the_grid(given: Given) -> None:
    project = _new_project("表格")
    _process_id, window = open_on_a_card(project)
    press(window, "R")
    save_picture(given, "grid", settled_picture(window))
    decide(window, ["Enter"], project)
    # The next project would open on the grid.
    press(window, "R")
    quit_program(window)
    found = answers_in(project)
    expect(sum(bool(found[term]) for term in UNLABELLED) > 1, found)


def fill_and_check_a_sample(given: Given) -> None:
    project = _new_project("填充")
    process_id, window = open_on_a_card(project)
    dialog = open_dialog(process_id, window, "Ctrl+Shift+F")
    press(dialog, "Home")
    save_picture(given, "fill", settled_picture(dialog))
    close_dialog(process_id, dialog, "Enter")
    wait_until("a sample", lambda: count_rows("meta WHERE name = 'samples'", project))
    expect(count_rows(_UNCHECKED, project) == len(UNLABELLED), "Not every waiting term was filled")
    save_picture(given, "sample", settled_picture(window))
    decide(window, ["Enter"], project)
    quit_program(window)
    expect(count_rows(_UNCHECKED, project) < len(UNLABELLED), "No answer was checked")


def ask_by_copy_and_paste(given: Given) -> None:
    project = _new_project("粘贴")
    process_id, window = open_on_a_card(project)
    dialog = open_dialog(process_id, window, "Ctrl+L")
    press(dialog, "Enter")
    wait_until("the question", lambda: UNLABELLED[0] in read_clipboard())
    write_clipboard(_CHAT["reply_to"](read_clipboard()))
    press(dialog, "Enter")
    wait_until("the replies", lambda: count_rows("replies", project) >= len(UNLABELLED))
    save_picture(given, "ask", settled_picture(dialog))
    close_dialog(process_id, dialog)
    quit_program(window)


def ask_a_server_with_a_saved_key(_given: Given) -> None:
    project = _new_project("询问")
    with _CHAT["chat_server"]() as server:
        # The program finds a key in Windows' credential store under these names.
        saved_as = "Jiancheng", server.address.removesuffix("/v1")
        keyring.set_password(*saved_as, "made-up-key")
        try:
            [report] = run_json("ask", project, "--url", server.address, "--model", "small")
        finally:
            keyring.delete_password(*saved_as)
    expect(report["asked"] == report["answered"] == len(UNLABELLED), report)
    expect(server.headers[0]["Authorization"] == "Bearer made-up-key", "The saved key was not sent")


def look_up_short_forms(given: Given) -> None:
    [row] = run_json("lookup", "发改委")
    expect(row["matches"][0]["full_form"] == "国家发展和改革委员会", row)
    (shorts := FILES / "简称.csv").write_text("简称\n桂林科协\n", "utf-8")
    run("lookup", "--input", shorts, "--among", FILES / "待标.xlsx", "--out", out := FILES / "全称.xlsx")
    with CalamineWorkbook.from_path(out) as book:
        rows = book.get_sheet_by_index(0).to_python()
    expect(rows[1][:2] == ["桂林科协", "桂林科学技术协会"], rows)

    process_id, window = open_on_a_card()
    dialog = open_dialog(process_id, window, "F8")
    write_clipboard("发改委")
    for keys in ("Ctrl+V", "Enter"):
        press(dialog, keys)
    save_picture(given, "lookup", settled_picture(dialog))
    close_dialog(process_id, dialog)
    quit_program(window)


def proofread_into_word_comments(_given: Given) -> None:
    found = run_json("proofread", FILES / "稿件.docx")
    expect(
        [(row["kind"], row["abbreviation"]) for row in found] == [("used_before_definition", "环评")], found
    )
    run("proofread", FILES / "稿件.docx", "--out", out := FILES / "已校 稿件.docx")
    with ZipFile(out) as package:
        [comment] = etree.fromstring(package.read("word/comments.xml"))
    expect("环评" in "".join(comment.itertext()), "The comment does not name the abbreviation")


def compare_a_crf_with_a_blstm(_given: Given) -> None:
    [report] = run_json("compare", PROJECT, "crf", "blstm")
    counted = report["both_right"] + report["both_wrong"] + len(report["only_first"] + report["only_second"])
    expect(counted == report["terms"] > 0 and 0 <= report["p_value"] <= 1, report)


def predict_a_long_list_in_several_processes(_given: Given) -> None:
    command = [CONSOLE_PROGRAM, "predict", "--input", FILES / "长名单.txt", "--top", "1", "--json"]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        first = process.stdout.readline()
        # A child that fails only ends, and the parent does its work. Until the pipe is read, none may end.
        processes = len(running())
        rows = json_rows(first + process.stdout.read())
    expect(process.returncode == 0 and [row["full_form"] for row in rows] == LONG_LIST, f"{len(rows)} rows")
    expect(processes > 1 or os.cpu_count() == 1, "No child process was at work")


STEPS = (
    obey_rules_and_fill,
    confirm_in_the_grid,
    fill_and_check_a_sample,
    ask_by_copy_and_paste,
    ask_a_server_with_a_saved_key,
    look_up_short_forms,
    proofread_into_word_comments,
    compare_a_crf_with_a_blstm,
    predict_a_long_list_in_several_processes,
)
