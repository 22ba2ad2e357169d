"""The Windows test's steps for the installed window."""

import json
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage
from windows_desktop import double_click, picture_of, press, responds, wait_until, windows_of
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

PAGES = ("annotate", "browse", "try", "patterns", "dashboard", "segmenter", "team", "documents")
_LAUNCHES = 5
_LAUNCH_TARGET_SECONDS = 2
# A caret or a progress bar changes fewer pixels than this; another page changes more.
_FEW_PIXELS = 3000
_ONE_CHARACTER = 100
_BAR_HEIGHT = 40


def _pixels(picture: QImage) -> np.ndarray:
    return np.frombuffer(picture.constBits(), np.uint32) & 0xFFFFFF


def _differ(one: QImage, other: QImage) -> bool:
    return np.count_nonzero(_pixels(one) != _pixels(other)) > _FEW_PIXELS


def _window_titled(process_id: int, title: str) -> int:
    def look() -> int:
        return next((window for window, text in windows_of(process_id).items() if title in text), 0)

    window = wait_until(f"a window titled {title}", look, 300, pause=0.02)
    wait_until("the window to respond", lambda: responds(window))
    return window


def _settled_picture(window: int) -> QImage:
    picture = picture_of(window)

    def still() -> bool:
        nonlocal picture
        time.sleep(1)
        before, picture = picture, picture_of(window)
        return responds(window) and not _differ(before, picture)

    wait_until("the window to settle", still)
    return picture


def _save(given: Given, name: str, picture: QImage) -> None:
    expect(picture.save(str(given.screenshots / f"{name}.png")), f"Could not save {name}")


def _quit(window: int) -> None:
    press(window, "Ctrl+Q")
    wait_until("every process to end", lambda: not running(), 30)


def _start_with(project: Path) -> tuple[int, int]:
    """Returns the process's id and its window."""
    double_click(project)
    process_id = wait_until("the program to start", running)[0]
    return process_id, _window_titled(process_id, project.stem)


def _open_project(project: Path = PROJECT) -> tuple[int, int]:
    process_id, window = _start_with(project)
    _settled_picture(window)
    return process_id, window


def time_the_launch(given: Given) -> None:
    seconds = []
    for _launch in range(1 + _LAUNCHES):
        started = time.perf_counter()
        process = subprocess.Popen([WINDOWED_PROGRAM], creationflags=subprocess.DETACHED_PROCESS)
        window = _window_titled(process.pid, "Jiancheng")
        seconds.append(time.perf_counter() - started)
        _save(given, "welcome", _settled_picture(window))
        _quit(window)
        expect(process.wait() == 0, f"The window ended with {process.returncode}")
    warm = statistics.median(seconds[1:])
    # A busy machine can miss the target, so this is told and does not fail.
    verdict = "within" if warm <= _LAUNCH_TARGET_SECONDS else "OVER"
    print(
        f"  Warm launch: median {warm:.2f} s of {_LAUNCHES}, {verdict} the {_LAUNCH_TARGET_SECONDS} s target"
    )


def _card_pixels(picture: QImage) -> np.ndarray:
    """Without the title bar and the status bar, which change by themselves."""
    return _pixels(picture).reshape(picture.height(), -1)[_BAR_HEIGHT:-_BAR_HEIGHT]


def _wait_for_card(window: int, finished: QImage) -> None:
    def shows_card() -> bool:
        shown, wanted = _card_pixels(picture_of(window)), _card_pixels(finished)
        return shown.shape == wanted.shape and np.count_nonzero(shown != wanted) < _ONE_CHARACTER

    wait_until("the first card", shows_card, pause=0.05)


def time_the_first_card(given: Given) -> None:
    """The card is there once the window looks as it did after a first launch had time to finish."""
    _process_id, window = _open_project()
    time.sleep(10)
    finished = _settled_picture(window)
    _save(given, "first-card", finished)
    _quit(window)

    seconds = []
    for _launch in range(_LAUNCHES):
        started = time.perf_counter()
        _process_id, window = _start_with(PROJECT)
        _wait_for_card(window, finished)
        seconds.append(time.perf_counter() - started)
        _quit(window)
    print(
        f"  Double click to first card: median {statistics.median(seconds):.2f} s of {_LAUNCHES}, "
        f"from {min(seconds):.2f} to {max(seconds):.2f} s"
    )


def save_a_known_answer(given: Given) -> None:
    project = FILES / "已知.jiancheng"
    run("import", project, FILES / "已知.txt")
    _process_id, window = _open_project(project)
    _save(given, "known-answer", _settled_picture(window))
    _decide(window, ["Enter"], project)
    _quit(window)
    expect((found := answers_in(project)) == {KNOWN[0]: [KNOWN[1]]}, found)


def open_a_project_of_the_first_release(given: Given) -> None:
    project = FILES / "旧版 项目.jiancheng"
    before = {table: count_rows(table, project) for table in ("terms", "judgements", "steps", "models")}
    _process_id, window = _open_project(project)
    active = "(SELECT json_extract(value, '$.active_model') FROM meta WHERE name = 'settings')"
    rebuilt = f"models WHERE id = {active} AND weights != checksum"
    wait_until("the outdated model to be rebuilt", lambda: count_rows(rebuilt, project), 300, pause=0.5)
    _save(given, "upgraded", _settled_picture(window))
    _quit(window)
    after = {table: count_rows(table, project) for table in before}
    expect(all(after[table] >= count for table, count in before.items()), f"{before} became {after}")
    expect((found := answers_in(project))["北京师范大学"] == ["北师大", "北师"], found)
    expect("upgrade" in [row["reason"] for row in run_json("restore", project)], "No backup was made")
    run("check", project)


def label_retrain_and_visit_every_page(given: Given) -> None:
    process_id, window = _open_project()
    # The window can stand still before the suggestion comes, and Enter then has nothing to save.
    _wait_for_card(window, QImage(str(given.screenshots / "first-card.png")))
    for keys in (["Enter"], ["N"], ["X", "1", "3", "Enter"]):
        _decide(window, keys)
    models = count_rows("models")
    press(window, "Ctrl+R")
    wait_until("a child process", lambda: len(running()) > 1)
    wait_until("a new model", lambda: count_rows("models") > models, 300, pause=0.5)
    _visit_pages(given, process_id, window)

    press(window, "F1")
    guide = wait_until("the guide", lambda: set(windows_of(process_id)) - {window}).pop()
    _save(given, "guide", _settled_picture(guide))
    press(guide, "Esc")
    wait_until("the guide to close", lambda: guide not in windows_of(process_id))

    # Quitting in the middle of training must not leave the child behind.
    wait_until("background work to end", lambda: len(running()) == 1)
    press(window, "Ctrl+R")
    wait_until("a child process", lambda: len(running()) > 1)
    _quit(window)
    page = json.loads((PREFERENCES / "preferences.json").read_bytes())["page"]
    expect(page == len(PAGES) - 1, f"The last page shown was number {page}")


def _decide(window: int, keys: list[str], project: Path = PROJECT) -> None:
    before = count_rows("judgements", project)
    for key in keys:
        press(window, key)
    wait_until(f"{keys} to be saved", lambda: count_rows("judgements", project) > before, 30)
    _settled_picture(window)


def _visit_pages(given: Given, process_id: int, window: int) -> None:
    previous = None
    for number, page in enumerate(PAGES, 1):
        press(window, f"Ctrl+{number}")
        if previous:
            wait_until(f"the {page} page", lambda shown=previous: _differ(shown, picture_of(window)))
        previous = _settled_picture(window)
        _save(given, f"{number}-{page}", previous)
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
    """The installed arrow is swapped for a colour that nothing else has. The upgrade puts it back."""
    (INSTALLED / "_internal" / "resources" / "icons" / "down.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0H9V9H0z" fill="#f0f"/></svg>'
    )
    _process_id, window = _open_project()
    press(window, "Ctrl+1")
    wait_until("the swapped arrow", lambda: (_pixels(picture_of(window)) == 0xFF00FF).any(), 30)
    _quit(window)


STEPS = (
    time_the_launch,
    time_the_first_card,
    save_a_known_answer,
    open_a_project_of_the_first_release,
    label_retrain_and_visit_every_page,
    find_the_typed_labels,
    draw_the_style_sheets_icons,
)
