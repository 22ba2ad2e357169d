"""The names that people give their columns."""

import re

from core.chinese import folded

WORDS_FIELD = "words/POS"

_SURE_TERM = re.compile(
    r".{0,6}(全称|全名|完整形式|完整名称|原形|原词)|(chinese|zh)?(full|long)(form|name|term)s?|full"
)
_LIKELY_TERM = re.compile(
    r"(中文|机构|单位|公司|企业|学校|专业)?(术语|名称|词语|词条|词汇|名词|短语|术语名称)"
    r"|(chinese)?(term|name|word|phrase|text)s?"
)
_ANSWER = re.compile(
    r"(中文|机构|单位|公司|企业|学校|术语|常用|其他|标准|规范)?(简称|缩略语|缩略词|缩略形式|缩写|简写|缩略|略语|答案)[\d一二三]?"
    r"|(chinese)?(abbreviation|abbrev|abbr|shortform|shortname|short|answer)s?\d?"
)
_BRACKETED = re.compile(r"[(\[【](.*?)[)\]】]")
_FOREIGN = re.compile("英文|英语|english|拼音|pinyin")


def _is_named(pattern: re.Pattern[str], cell: str) -> bool:
    text = folded(cell[:60])
    bare = re.sub(r"[\W_]", "", _BRACKETED.sub("", text) or text)
    # A bilingual name, 全称 Full form, is checked one script at a time.
    parts = re.findall(r"[a-z][a-z\d]*|[^a-z]+", bare)
    return bool(parts) and all(map(pattern.fullmatch, parts)) and not _FOREIGN.search(text)


def term_name_strength(cell: str) -> int:
    """2 for 全称, 1 for a vaguer name such as 名称, 0 for anything else."""
    return 2 if _is_named(_SURE_TERM, cell) else int(_is_named(_LIKELY_TERM, cell))


def is_answer_name(cell: str) -> bool:
    return _is_named(_ANSWER, cell)
