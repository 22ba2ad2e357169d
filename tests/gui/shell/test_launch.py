import re
from pkgutil import resolve_name

import pytest

from benchmarks.common import ROOT
from core.errors import UserError
from gui.shell.window import MainWindow
from gui.welcome.page import WelcomePage


def test_every_deferred_command_exists():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "gui").rglob("*.py"))
    names = re.findall(r'"(gui\.[\w.]+:\w+)"', code)
    assert len(names) > 10 and all(callable(resolve_name(name)) for name in names)


def test_a_project_that_cannot_be_opened_at_the_start_leaves_the_welcome_page(user, tmp_path):
    user.window = MainWindow(is_opening=True)
    with pytest.raises(UserError):
        user.window.open_at_start(str(tmp_path / "missing.jiancheng"))
    assert isinstance(user.window.centralWidget(), WelcomePage)
