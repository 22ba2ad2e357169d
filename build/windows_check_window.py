"""The Windows test's steps for the installed window."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from windows_desktop import picture_of, press, wait_until, windows_of
from windows_inputs import KNOWN, UNLABELLED
from windows_site import (
    FILES,
    INSTALLED,
    PREFERENCES,
    PROJECT,
    WINDOWED_PROGRAM,
    Given,
    answers_in,
    count_rows,
    expect,
    run,
    run_json,
    running,
)
from windows_window import (
    close_dialog,
    decide,
    differ,
    open_dialog,
    open_on_a_card,
    open_project,
    pixels_of,
    quit_program,
    save_picture,
    settled_picture,
    start_with,
    wait_for_suggestion,
    window_titled,
)

PAGES = ("annotate", "browse", "try", "patterns", "dashboard", "segmenter", "team", "documents")
_LAUNCHES = 5


def time_the_launch(given: Given) -> None:
    seconds = []
    for _launch in range(1 + _LAUNCHES):
        started = time.perf_counter()
        process = subprocess.Popen([WINDOWED_PROGRAM], creationflags=subprocess.DETACHED_PROCESS)
        window = window_titled(process.pid, "Jiancheng")
        seconds.append(time.perf_counter() - started)
        save_picture(given, "welcome", settled_picture(window))
        quit_program(window)
        expect(process.wait() == 0, f"The window ended with {process.returncode}")
    print(f"  Warm launch: median {statistics.median(seconds[1:]):.2f} s of {_LAUNCHES}")


def time_the_first_card(given: Given) -> None:
    seconds = []
    for _launch in range(1 + _LAUNCHES):
        started = time.perf_counter()
        _process_id, window = start_with(PROJECT)
        wait_for_suggestion(window)
        seconds.append(time.perf_counter() - started)
        save_picture(given, "first-card", settled_picture(window))
        quit_program(window)
    first = seconds.pop(0)
    print(
        f"  Double click to first card: median {statistics.median(seconds):.2f} s of {_LAUNCHES}, "
        f"from {min(seconds):.2f} to {max(seconds):.2f} s, after a first of {first:.2f} s"
    )


def save_a_known_answer(given: Given) -> None:
    project = FILES / "已知.jiancheng"
    run("import", project, FILES / "已知.txt")
    _process_id, window = open_project(project)
    save_picture(given, "known-answer", settled_picture(window))
    decide(window, ["Enter"], project)
    quit_program(window)
    expect((found := answers_in(project)) == {KNOWN[0]: [KNOWN[1]]}, found)


def _open_an_old_project(given: Given, release: str) -> Path:
    project = FILES / f"旧版 {release}.jiancheng"
    before = {table: count_rows(table, project) for table in ("terms", "judgements", "steps", "models")}
    _process_id, window = open_project(project)
    if release == "0.1.0":
        active = "(SELECT json_extract(value, '$.active_model') FROM meta WHERE name = 'settings')"
        rebuilt = f"models WHERE id = {active} AND weights != checksum"
        wait_until("the outdated model to be rebuilt", lambda: count_rows(rebuilt, project), 300, pause=0.5)
    save_picture(given, f"upgraded-{release}", settled_picture(window))
    quit_program(window)
    after = {table: count_rows(table, project) for table in before}
    expect(all(after[table] >= count for table, count in before.items()), f"{before} became {after}")
    expect("upgrade" in [row["reason"] for row in run_json("restore", project)], "No backup was made")
    run("check", project)
    return project


def open_a_project_of_the_first_release(given: Given) -> None:
    found = answers_in(_open_an_old_project(given, "0.1.0"))
    expect(found["北京师范大学"] == ["北师大", "北师"], found)


def open_a_project_of_the_second_release(given: Given) -> None:
    project = _open_an_old_project(given, "0.2.0")
    expect((found := answers_in(project))["立法委员会委员"] == ["立委"], found)
    expect(
        run_json("glossary", "list", project) and run_json("documents", "list", project), "Parts are missing"
    )


def label_retrain_and_visit_every_page(given: Given) -> None:
    process_id, window = open_on_a_card()
    for keys in (["Enter"], ["N"], ["X", "1", "3", "Enter"]):
        decide(window, keys)
    models = count_rows("models")
    press(window, "Ctrl+R")
    wait_until("a child process", lambda: len(running()) > 1)
    wait_until("a new model", lambda: count_rows("models") > models, 300, pause=0.5)
    _visit_pages(given, process_id, window)

    guide = open_dialog(process_id, window, "F1")
    save_picture(given, "guide", settled_picture(guide))
    close_dialog(process_id, guide)

    # Quitting in the middle of training must not leave the child behind.
    wait_until("background work to end", lambda: len(running()) == 1)
    press(window, "Ctrl+R")
    wait_until("a child process", lambda: len(running()) > 1)
    quit_program(window)
    page = json.loads((PREFERENCES / "preferences.json").read_bytes())["page"]
    expect(page == len(PAGES) - 1, f"The last page shown was number {page}")


def _visit_pages(given: Given, process_id: int, window: int) -> None:
    previous = None
    for number, page in enumerate(PAGES, 1):
        press(window, f"Ctrl+{number}")
        if previous:
            wait_until(f"the {page} page", lambda shown=previous: differ(shown, picture_of(window)))
        previous = settled_picture(window)
        save_picture(given, f"{number}-{page}", previous)
        titles = windows_of(process_id)
        expect(list(titles) == [window], f"A dialog opened over the {page} page: {titles}")


def find_the_typed_labels(_given: Given) -> None:
    typed = [
        (term, answers) for term, answers in answers_in(PROJECT).items() if term in UNLABELLED and answers
    ]
    expect(len(typed) == 3, typed)
    expect(any(answers == [None] for _term, answers in typed), typed)
    expect(any(answers == [term[0] + term[2]] for term, answers in typed), typed)


def draw_the_style_sheets_icons(_given: Given) -> None:
    """Give the installed arrow a colour that nothing else has, and look for it. The upgrade restores it."""
    (INSTALLED / "_internal" / "resources" / "icons" / "down.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0H9V9H0z" fill="#f0f"/></svg>'
    )
    _process_id, window = open_project()
    press(window, "Ctrl+1")
    wait_until("the swapped arrow", lambda: (pixels_of(picture_of(window)) == 0xFF00FF).any(), 30)
    quit_program(window)


STEPS = (
    time_the_launch,
    time_the_first_card,
    save_a_known_answer,
    open_a_project_of_the_first_release,
    open_a_project_of_the_second_release,
    label_retrain_and_visit_every_page,
    find_the_typed_labels,
    draw_the_style_sheets_icons,
)
