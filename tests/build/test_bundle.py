"""The frozen program's contents, checked without freezing it."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import bundle
import libraries
import pytest


def collected_by_the_spec(monkeypatch: pytest.MonkeyPatch, folder: Path) -> dict[str, str]:
    """Runs the real spec with stand-ins for PyInstaller. Returns each collected file's source."""
    collected = {}

    def collect(*parts: object, **_options: object) -> SimpleNamespace:
        collected.update({entry[0]: entry[1] for part in parts if isinstance(part, list) for entry in part})
        return SimpleNamespace(name=folder)

    stand_ins = {
        "licences": SimpleNamespace(notice=lambda _sources: ""),
        "version_resource": MagicMock(),
    }
    for name, module in stand_ins.items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr(libraries, "find", lambda _path: libraries.Libraries([], [], []))
    monkeypatch.setattr(sys, "path", list(sys.path))
    given = {"COLLECT": collect, "PYZ": MagicMock(), "EXE": MagicMock()}
    places = {"SPECPATH": str(bundle.ROOT / "build"), "workpath": str(folder)}
    runpy.run_path(str(bundle.ROOT / "build" / "jiancheng.spec"), given | places)
    return collected


def test_the_spec_covers_every_resource(monkeypatch, tmp_path):
    resources = {
        str(path.relative_to(bundle.ROOT)): str(path)
        for path in (bundle.ROOT / "resources").rglob("*.*")
        if path.name != "__init__.py" and "__pycache__" not in path.parts
    }
    assert any(name.endswith("zh_CN.po") for name in resources)
    assert collected_by_the_spec(monkeypatch, tmp_path) == resources


def test_the_icon_holds_small_and_large_sizes(tmp_path):
    import artwork
    from PySide6.QtGui import QImageReader

    artwork.write_icon(tmp_path / "icon.ico")
    reader = QImageReader(str(tmp_path / "icon.ico"))
    pictures = [reader.read() for index in range(reader.imageCount()) if reader.jumpToImage(index)]
    assert {16, 32, 256} <= {picture.width() for picture in pictures}
    assert all(picture.pixelColor(picture.width() // 2, 1).alpha() for picture in pictures)


def test_nothing_that_the_program_imports_is_left_out():
    left_out = tuple(f"{name}." for name in {*bundle.EXCLUDED_MODULES, *bundle.TRACED_PACKAGES} - {"torch"})
    imported = set(bundle.own_imports())
    assert [name for name in imported if f"{name}.".startswith(left_out)] == []
    qt_modules = {name.split(".")[1] for name in imported if name.startswith("PySide6.")}
    assert "QtWidgets" in qt_modules
    assert [name for name in qt_modules if not bundle.is_kept(f"PySide6/Qt6{name[2:]}.dll")] == []


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("PySide6/Qt6VirtualKeyboard.dll", False),
        ("PySide6/Qt/lib/libQt6Charts.so.6", False),
        ("PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", False),
        ("PySide6/plugins/imageformats/qsvg.dll", True),
        ("PySide6/translations/qtbase_zh_CN.qm", True),
        ("lxml/isoschematron/resources/xsl/RNG2Schtrn.xsl", False),
        ("lxml/etree.cp311-win_amd64.pyd", True),
        ("simplemma/strategies/dictionaries/data/pt.plzma", False),
        ("simplemma/strategies/dictionaries/data/enm.plzma", False),
        ("simplemma/strategies/dictionaries/data/en.plzma", True),
    ],
)
def test_trimming(path, kept):
    assert bundle.is_kept(path) == kept
