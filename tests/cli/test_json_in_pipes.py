import ctypes
import json
import os
import sys
from types import SimpleNamespace

import pytest

from cli import output

ROW = {"full_form": "中国科学院", "abbreviation": "中科院", "rare": "𠮷"}


@pytest.fixture
def print_on_windows(monkeypatch):
    def print_row(target, code_page):
        kernel = SimpleNamespace(GetConsoleOutputCP=lambda: code_page)
        with open(target, "w", encoding="utf-8") as stream, monkeypatch.context() as patch:  # noqa: PTH123
            patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
            patch.setattr(sys, "platform", "win32")
            patch.setattr(sys, "stdout", stream)
            output._json_encoder.cache_clear()
            output.print_json(ROW)

    yield print_row
    output._json_encoder.cache_clear()


@pytest.mark.parametrize(("code_page", "encoding"), [(936, "gbk"), (950, "big5"), (65001, "utf-8")])
def test_piped_json_is_whole_when_read_in_the_consoles_code_page(code_page, encoding, print_on_windows):
    reader, writer = os.pipe()
    print_on_windows(writer, code_page)
    with os.fdopen(reader, encoding=encoding, errors="replace") as pipe:
        text = pipe.read()
    assert json.loads(text) == ROW
    assert ("中科院" in text) == (encoding == "utf-8")


def test_json_that_goes_straight_to_a_file_stays_readable(print_on_windows, tmp_path):
    print_on_windows(tmp_path / "out", 936)
    assert "中科院" in (tmp_path / "out").read_text("utf-8")
