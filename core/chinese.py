"""Look-up keys for Chinese text. Users always get their own characters back."""

import re
import unicodedata
from functools import cache
from typing import Any

# Text copied from PDFs holds radicals in place of the characters that look the same. NFKC maps the Kangxi
# radicals, but not these, from the block CJK Radicals Supplement.
_RADICALS = str.maketrans(
    "⺁⺄⺅⺇⺈⺉⺊⺌⺍⺎⺏⺐⺒⺓⺖⺗⺘⺙⺛⺝⺞⺠⺡⺣⺦⺧⺨⺩⺫⺬⺭⺮⺯⺰⺶⺹⺻⺼⺽⺾⻁⻂"
    "⻃⻄⻅⻆⻈⻉⻊⻋⻌⻐⻑⻒⻓⻔⻖⻗⻘⻙⻚⻛⻜⻝⻟⻠⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
    "厂乙亻几刀刂卜小小兀尣尢巳幺忄心扌攵旡月歺民氵灬丬牛犭王目示礻竹糹纟羊耂聿肉臼艹虎衤"
    "覀西见角讠贝足车辶钅長镸长门阝雨青韦页风飞食飠饣首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀",
)
HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
has_chinese = re.compile(f"[{HAN}]").search


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _SimplifiedCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        converted = _converter().convert(chr(code)) if 0x2E80 <= code < 0xD800 or code >= 0xF900 else ""
        self[code] = converted if len(converted) == 1 else chr(code)
        return self[code]


class _OrdinaryCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        converted = unicodedata.normalize("NFKC", chr(code)).translate(_RADICALS)
        self[code] = converted if len(converted) == 1 else chr(code)
        return self[code]


class _FoldedCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = simplified(chr(code).translate(_RADICALS).casefold())
        return self[code]


_SIMPLIFIED, _ORDINARY, _FOLDED = _SimplifiedCharacters(), _OrdinaryCharacters(), _FoldedCharacters()


def ordinary(text: str) -> str:
    """Turn full-width forms and radicals into ordinary characters. Positions stay as they are."""
    return text.translate(_ORDINARY)


def simplified(text: str) -> str:
    """Convert character by character, so that lengths and positions stay as they are."""
    return text.translate(_SIMPLIFIED)


def folded(text: str) -> str:
    """Return a key under which script, letter case, character width and radicals make no difference."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).translate(_FOLDED)
