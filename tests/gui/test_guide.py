import re

import pytest

import resources
from core.i18n import LANGUAGES

GUIDE = resources.FOLDER / "guide"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_guides_pictures_exist_in_its_language(language):
    pictures = re.findall(r"!\[.*?\]\((.*?)\)", (GUIDE / f"guide.{language}.md").read_text("utf-8"))
    assert sorted(pictures) == sorted(each.name for each in GUIDE.glob(f"*.{language}.png"))
