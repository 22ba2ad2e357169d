import runpy
from string import Formatter

import polib
import pytest

import resources
from benchmarks.common import ROOT
from core.i18n import LANGUAGES, _, run_on, set_language

CATALOGUE = {
    entry.msgid: entry.msgstr for entry in polib.pofile(str(resources.FOLDER / "translations" / "zh_CN.po"))
}


def fields(message):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(message) if name is not None}


def test_every_message_is_translated():
    messages = runpy.run_path(str(ROOT / "build" / "translations.py"))["source_messages"]()
    assert len(messages) > 500
    assert [each for each in messages if not CATALOGUE.get(each)] == []
    assert set(CATALOGUE) - set(messages) == set(), "run build/translations.py"


def test_the_program_reads_the_catalogue_as_polib_does():
    set_language("zh_CN")
    found = {source: _(source) for source in CATALOGUE}
    set_language("en")
    assert found == {source: text or source for source, text in CATALOGUE.items()}


def test_translations_keep_their_fields():
    assert [source for source, text in CATALOGUE.items() if text and fields(source) != fields(text)] == []


def test_the_language_follows_the_system(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN.UTF-8")
    set_language("")
    assert _("Undo") == "撤销"
    set_language("en")
    assert _("Undo") == "Undo"


@pytest.mark.parametrize(
    ("parts", "line"),
    [
        (["Saved.", "Next one.", "(undone)"], "Saved. Next one. (undone)"),
        (["已保存。", "下一个。"], "已保存。下一个。"),
        (["标注为北大", "（已撤销）"], "标注为北大（已撤销）"),
        (["新增：3", "重复：2"], "新增：3 重复：2"),
        (["Alone."], "Alone."),
    ],
)
def test_sentences_run_on_with_the_spacing_of_their_script(parts, line):
    assert run_on(*parts) == line


def test_the_guide_and_its_pictures_exist_in_every_language():
    for language in LANGUAGES:
        guide = (resources.FOLDER / "guide" / f"guide.{language}.md").read_text("utf-8")
        pictures = [line.split("](")[1].rstrip(")") for line in guide.splitlines() if line.startswith("![")]
        assert pictures
        assert all((resources.FOLDER / "guide" / name).is_file() for name in pictures)
