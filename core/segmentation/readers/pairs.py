"""A sentence with its translation, and the checks that every format shares."""

import re
from typing import NamedTuple

from core.chinese import HAN, has_chinese
from core.i18n import _
from core.segmentation.report import SkippedRow

_CHINESE_RUN = re.compile(f"[{HAN}]+")
_LATIN = re.compile("[A-Za-zＡ-Ｚａ-ｚ]")
# English runs to about three characters for each Chinese one. Short sentences vary more, hence the slack.
_MOST_ENGLISH_PER_CHINESE, _MOST_CHINESE_PER_ENGLISH, _SLACK = 10, 2, 8


class SentencePair(NamedTuple):
    file: str
    row: int
    chinese: str
    english: str


def is_english(text: str) -> bool:
    """Say whether a text is English. It may quote a few Chinese characters."""
    if has_chinese(text):
        return len(_LATIN.findall(text)) > 3 * sum(map(len, _CHINESE_RUN.findall(text))) + _SLACK
    return bool(_LATIN.search(text))


def checked_pair(file: str, row: int, chinese: str, english: str) -> SentencePair | SkippedRow:
    reason = _problem(chinese, english)
    return SkippedRow(file, row, reason) if reason else SentencePair(file, row, chinese, english)


def _problem(chinese: str, english: str) -> str:
    if not chinese:
        return _("The Chinese side is empty.") if english else _("The row is empty.")
    if not english:
        return _("The English side is empty.")
    if not has_chinese(chinese):
        return _("The Chinese side has no Chinese.")
    if not is_english(english):
        return _("The English side is not English.")
    return ""


def with_lengths_checked(pair: SentencePair) -> SentencePair | SkippedRow:
    chinese, english = len(pair.chinese), len(pair.english)
    too_short = chinese > _MOST_CHINESE_PER_ENGLISH * (english + _SLACK)
    if too_short or english > _MOST_ENGLISH_PER_CHINESE * (chinese + _SLACK):
        return SkippedRow(pair.file, pair.row, _("The two sides differ too much in length to be aligned."))
    return pair
