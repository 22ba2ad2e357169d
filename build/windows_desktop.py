"""Windows, keys, the screen and a console, through Win32, so that one test serves Wine and real Windows."""

import ctypes
import io
import msvcrt
import os
import subprocess
import time
import winreg
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import wintypes
from functools import cache
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QGuiApplication, QImage

Found = TypeVar("Found")
_user, _kernel = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
_NAMED_KEYS = {"Ctrl": 0x11, "Enter": 0x0D, "Esc": 0x1B, "F1": 0x70, "F8": 0x77, "Shift": 0x10, "Home": 0x24}
_UNICODE_TEXT = 13
_KEY_UP = 2
_QUERY_LIMITED_INFORMATION = 0x1000

UNDER_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def code_page() -> int:
    return _kernel.GetACP()


def wait_until(what: str, look: Callable[[], Found], seconds: float = 60, pause: float = 0.1) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(pause)
    return found


def double_click(document: Path) -> None:
    if UNDER_WINE:
        # Wine's shell ignores a user's own file types, so they are followed here.
        user, classes = winreg.HKEY_CURRENT_USER, r"Software\Classes"
        kind = winreg.QueryValue(user, rf"{classes}\{document.suffix}")
        command = winreg.QueryValue(user, rf"{classes}\{kind}\shell\open\command")
        subprocess.Popen(command.replace("%1", str(document)), creationflags=subprocess.DETACHED_PROCESS)
    else:
        os.startfile(document)


def program_of(process_id: int) -> Path:
    """Return a process's program, or an empty path if it has ended or is another user's."""
    # psutil's own way fails under Wine.
    name, size = ctypes.create_unicode_buffer(1024), wintypes.DWORD(1024)
    if process := _kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, process_id):
        _kernel.QueryFullProcessImageNameW(process, 0, name, ctypes.byref(size))
        _kernel.CloseHandle(process)
    return Path(name.value)


def windows_of(process_id: int) -> dict[int, str]:
    """Return the titles of a process's visible windows, by handle, from the top down."""
    titles = {}

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(window: int, _unused: int) -> bool:
        owner, title = wintypes.DWORD(), ctypes.create_unicode_buffer(256)
        _user.GetWindowThreadProcessId(window, ctypes.byref(owner))
        if owner.value == process_id and _user.IsWindowVisible(window):
            _user.GetWindowTextW(window, title, len(title))
            titles[window] = title.value
        return True

    _user.EnumWindows(note, 0)
    return titles


def responds(window: int) -> bool:
    """Say whether the window's event loop takes a message within a second."""
    return bool(_user.SendMessageTimeoutW(window, 0, 0, 0, 0, 1000, None))


def press(window: int, keys: str) -> None:
    """Press keys such as "N", "Enter" or "Ctrl+R" in a window."""
    wait_until(
        "the keyboard focus",
        lambda: _user.GetForegroundWindow() == window or _user.SetForegroundWindow(window),
    )
    codes = [_NAMED_KEYS.get(key) or ord(key) for key in keys.split("+")]
    for code, flags in [(code, 0) for code in codes] + [(code, _KEY_UP) for code in reversed(codes)]:
        _user.keybd_event(code, _user.MapVirtualKeyW(code, 0), flags, 0)
        time.sleep(0.03)


@cache
def _application() -> QGuiApplication:
    QGuiApplication.setDesktopSettingsAware(False)  # Wine lacks the settings, and Qt would abort.
    return QGuiApplication([])


def picture_of(window: int) -> QImage:
    """Return the window as it is on the screen, with anything that covers it."""
    screen, box = _application().primaryScreen(), wintypes.RECT()
    _user.GetWindowRect(window, ctypes.byref(box))
    return screen.grabWindow(0, box.left, box.top, box.right - box.left, box.bottom - box.top).toImage()


@contextmanager
def console(page: int) -> Iterator[None]:
    """Give this process, and those that it starts, a new console on this code page."""
    _kernel.FreeConsole()
    _kernel.AllocConsole()
    try:
        _kernel.SetConsoleOutputCP(page)
        yield
    finally:
        _kernel.FreeConsole()


def console_text(command: list[str | Path]) -> str:
    """Return what a command leaves on the first line of a real console."""
    with console(code_page()), io.FileIO("CONOUT$", "r+") as screen:
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=screen, stderr=screen, timeout=120)
        handle = msvcrt.get_osfhandle(screen.fileno())
        line, count = ctypes.create_unicode_buffer(81), wintypes.DWORD()
        _kernel.ReadConsoleOutputCharacterW(handle, line, 80, 0, ctypes.byref(count))
        return line.value


def read_clipboard() -> str:
    _application().processEvents()
    return _application().clipboard().text()


def write_clipboard(text: str) -> None:
    """Put text on the clipboard outright. Qt would only promise it, and this process has no event loop."""
    data = ctypes.create_unicode_buffer(text)
    _kernel.GlobalAlloc.restype = ctypes.c_void_p
    memory = ctypes.c_void_p(_kernel.GlobalAlloc(0, ctypes.sizeof(data)))
    ctypes.memmove(memory, data, ctypes.sizeof(data))
    wait_until("the clipboard", lambda: _user.OpenClipboard(None))
    _user.EmptyClipboard()
    _user.SetClipboardData(_UNICODE_TEXT, memory)
    _user.CloseClipboard()
