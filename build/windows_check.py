"""Installs the Windows program, uses it, and uninstalls it. It runs in Windows Python, in a fresh account.

Usage: windows_check.py DIST_FOLDER INPUTS_FOLDER SCREENSHOTS_FOLDER
"""

import getpass
import os
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import windows_check_commands as commands
import windows_check_jobs as jobs
import windows_check_setup as setup
import windows_check_window as window
from windows_desktop import UNDER_WINE, code_page, picture_of, windows_of
from windows_site import FILES, FOLDER, PREFERENCES, Given, expect, running

STEPS = (
    *commands.STEPS,
    *window.STEPS,
    *jobs.STEPS,
    setup.refuse_to_upgrade_while_running,
    setup.upgrade,
    setup.uninstall,
)


def _prepare(given: Given) -> None:
    if PREFERENCES.exists() or FOLDER.exists() or setup.registered():
        raise SystemExit("Jiancheng has been used in this Windows account. The test needs a fresh one.")
    print(f"User {getpass.getuser()}, code page {code_page()}, folder {FOLDER}")
    if UNDER_WINE:
        expect(code_page() == 936 and not Path.home().name.isascii(), "The Wine prefix is not Chinese")
    shutil.copytree(given.inputs, FILES)
    given.screenshots.mkdir(exist_ok=True)
    (FOLDER / "临时").mkdir()
    # The program must not find this Python's DLLs, nor anyone's settings.
    system = Path(os.environ["SYSTEMROOT"]) / "System32"
    os.environ.update(PATH=str(system), TEMP=str(FOLDER / "临时"), TMP=str(FOLDER / "临时"))
    for name in ("JIANCHENG_HOME", "TMPDIR"):
        os.environ.pop(name, None)


def _passes(step: Callable[[Given], None], given: Given) -> bool:
    log, started = PREFERENCES / "errors.log", time.monotonic()
    try:
        step(given)
        expect(not log.exists(), "The program wrote errors.log")
        expect(not running(), "A process was left behind")
        passed = True
    except Exception:
        passed = False
        traceback.print_exc()
        for process_id in running():
            for each in windows_of(process_id):
                picture_of(each).save(str(given.screenshots / f"failed-{step.__name__}-{each}.png"))
            os.kill(process_id, signal.SIGTERM)
        if log.exists():
            print(log.read_text(encoding="utf-8"))
            log.unlink()
    title = step.__name__.replace("_", " ")
    print(f"{'ok' if passed else 'FAILED'}: {title} ({time.monotonic() - started:.0f} s)")
    return passed


def main(given: Given) -> int:
    _prepare(given)
    if not _passes(setup.install, given):
        return 1
    failures = sum(not _passes(step, given) for step in STEPS)
    print(f"Failed steps: {failures}")
    return int(failures > 0)


if __name__ == "__main__":
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")
    sys.exit(main(Given(*(Path(word).resolve() for word in sys.argv[1:]))))
