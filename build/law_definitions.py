"""Pairs that Chinese laws define, as in 市人民代表大会（以下简称市人大）, for the starter to learn from."""

import re
import tarfile
from collections.abc import Iterator
from pathlib import Path

from core.segmentation.catalogue import default_segmenter
from core.tags import tags_of
from core.terms import Example, Form

_DEFINITION = re.compile(r"[（(](?:以下)?简?称[“《]?(\w[\w、]*)[”》]?[）)]")
_TITLE = re.compile(r"《([^《》]+)》$")
_CLAUSE = re.compile(r"\w(?:\w|(?<=[省市区县乡])、|[（(][\w、]{1,4}[）)])*$")
# Words that join the items of a list, or a clause to its noun. What they define is no abbreviation.
_JOINING = re.compile("的|或者|以及|及其")
_NOMINAL = ("n", "vn", "j", "b", "a", "s", "eng")
_FUNCTIONAL = ("p", "c", "u", "r", "d")
_LEADING_WORDS = re.compile(
    "根据|按照|依照|所称|应当|负责|设立|建立|制定|实行|取得|申请|本市|本省|规范|加强|是|会同|^经"
)
_LONGEST_SUBJECT = 24


def defined_pairs(archive: Path, left_out: set[str]) -> list[Example]:
    """Return each distinct pair once, from the laws whose paths are not in `left_out`."""
    pairs: set[tuple[str, str]] = set()
    with tarfile.open(archive) as files:
        for entry in files:
            if (
                entry.name.startswith("laws/")
                and entry.name not in left_out
                and (file := files.extractfile(entry))
            ):
                pairs.update(pairs_in(file.read().decode()))
    return [Example(Form(full), (short,)) for full, short in sorted(pairs)]


def pairs_in(text: str) -> Iterator[tuple[str, str]]:
    for found in _DEFINITION.finditer(text):
        full = _full_form(text[max(found.start() - 60, 0) : found.start()], found[1])
        if tags_of(full, found[1]):
            yield full, found[1]


def _full_form(before: str, short: str) -> str:
    if title := _TITLE.search(before):
        return title[1]
    clause = found[0] if (found := _CLAUSE.search(before)) else ""
    words, full = default_segmenter().cut(clause), ""
    while words and not (full == short or tags_of(full, short)):
        full = words.pop().text + full
    if _JOINING.search(full):
        return ""
    rest = "".join(word.text for word in words)
    is_subject = not (_LEADING_WORDS.search(rest) or any(word.pos.startswith(_FUNCTIONAL) for word in words))
    if is_subject and len(clause) <= _LONGEST_SUBJECT:
        return clause
    while words and words[-1].pos.startswith(_NOMINAL) and not _LEADING_WORDS.fullmatch(words[-1].text):
        full = words.pop().text + full
    return full
