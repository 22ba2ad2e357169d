"""Opening, watching and closing the installed window, for the Windows test."""

import time
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage
from windows_desktop import double_click, picture_of, press, responds, wait_until, windows_of
from windows_site import PROJECT, Given, count_rows, expect, running

# A caret or a progress bar changes fewer pixels than this; another page changes more.
_FEW_PIXELS = 3000
# More blue pixels than all the buttons and bars have.
_TWO_TILES = 8000
_TITLE_BAR_HEIGHT = 40
_TALLER_THAN_PROGRESS = 250


def pixels_of(picture: QImage) -> np.ndarray:
    return np.frombuffer(picture.constBits(), np.uint32) & 0xFFFFFF


def differ(one: QImage, other: QImage) -> bool:
    return np.count_nonzero(pixels_of(one) != pixels_of(other)) > _FEW_PIXELS


def window_titled(process_id: int, title: str) -> int:
    def look() -> int:
        return next((window for window, text in windows_of(process_id).items() if title in text), 0)

    window = wait_until(f"a window titled {title}", look, 300, pause=0.02)
    wait_until("the window to respond", lambda: responds(window))
    return window


def settled_picture(window: int) -> QImage:
    picture = picture_of(window)

    def still() -> bool:
        nonlocal picture
        time.sleep(1)
        before, picture = picture, picture_of(window)
        return responds(window) and not differ(before, picture)

    wait_until("the window to settle", still)
    return picture


def save_picture(given: Given, name: str, picture: QImage) -> None:
    expect(picture.save(str(given.screenshots / f"{name}.png")), f"Could not save {name}")


def quit_program(window: int) -> None:
    press(window, "Ctrl+Q")
    wait_until("every process to end", lambda: not running(), 30)


def start_with(project: Path) -> tuple[int, int]:
    """Double-click a project, and return the process's id and its window."""
    double_click(project)
    process_id = wait_until("the program to start", running)[0]
    return process_id, window_titled(process_id, project.stem)


def open_project(project: Path = PROJECT) -> tuple[int, int]:
    process_id, window = start_with(project)
    settled_picture(window)
    return process_id, window


def wait_for_suggestion(window: int) -> None:
    """Wait for the blue tiles of the characters that a card's suggestion keeps."""

    def shows_tiles() -> bool:
        picture = picture_of(window)
        pixels = pixels_of(picture).reshape(picture.height(), -1)[_TITLE_BAR_HEIGHT:]
        return np.count_nonzero((pixels & 0xFF) > (pixels >> 16) + 100) > _TWO_TILES

    wait_until("a card's suggestion", shows_tiles, 120, pause=0.05)


def open_on_a_card(project: Path = PROJECT) -> tuple[int, int]:
    """Open a project as `open_project` does, and wait until its first card takes keys."""
    process_id, window = start_with(project)
    wait_for_suggestion(window)
    settled_picture(window)
    return process_id, window


def decide(window: int, keys: list[str], project: Path = PROJECT) -> None:
    """Press keys, and wait until they have stored a decision."""
    before = count_rows("judgements", project)
    for key in keys:
        press(window, key)
    wait_until(f"{keys} to be saved", lambda: count_rows("judgements", project) > before, 30)
    settled_picture(window)


def open_dialog(process_id: int, window: int, keys: str) -> int:
    """Press keys, and return the dialog that they open, once any progress bar has gone."""
    press(window, keys)

    def look() -> int:
        others = (each for each in windows_of(process_id) if each != window)
        return next((each for each in others if picture_of(each).height() > _TALLER_THAN_PROGRESS), 0)

    dialog = wait_until(f"the dialog of {keys}", look, 300)
    settled_picture(dialog)
    return dialog


def close_dialog(process_id: int, dialog: int, keys: str = "Esc") -> None:
    press(dialog, keys)
    wait_until("the dialog to close", lambda: dialog not in windows_of(process_id))
