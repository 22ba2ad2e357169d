"""Where a text uses given names, and what surrounds each use. All of this works on a text's `search_key`."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from operator import add, itemgetter
from typing import NamedTuple

from core.chinese import HAN
from core.documents.document import search_key
from core.documents.words import is_whole_word
from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent

MAX_CHARACTERS = 2_000_000
Span = tuple[int, int]

# A character that can be part of a name. The others link a name to the words around it.
NAME_CHARACTER = f"(?![的了是在与和及或向对为由等将把被从到于已也都就其该各本])[{HAN}]"
_KINDS = (
    "公司|集团|银行|[分支]行|大学|学院|医院|附[中小]|中[学心]|[协学员金]会|研究[院所]|事务所|出版社|实验室|[分监]局|"
    "株式会社|合伙|大厦"
)
_REST_OF_NAME = re.compile(rf"(?:{NAME_CHARACTER}|\([{HAN}]{{2,4}}\)){{0,10}}?(?:{_KINDS})").match
# A title without its marks, a code (上证E互动, ISO-9001), or a document's number (证监会公告[2013]43号).
_REST_OF_TITLE = re.compile(
    r"招股说明书|募集说明书|首次公开发行|章程|(?:\d{4} ?年半?)?年?度报告|[A-Za-z]|[-_]\d|"
    rf"[{HAN}]{{0,3}} ?[(\[〔【]\d{{4}}[)\]〕】] ?\d"
).match
_LATIN_BEFORE, _LATIN_AFTER = re.compile(r"[a-z],? $").search, re.compile(" [A-Z][a-z]").match
_PROPER_NOUNS = ("ns", "nt", "nz")
_LINKING_WORDS = ("v", "p", "c", "d", "r")
_QUOTED = re.compile(r"《[^《》。]{1,200}》|“[^“”\n]{1,400}”|「[^「」\n]{1,400}」")
_ADDRESS = re.compile(
    r"(?:[a-zA-Z]{2,8}://|www\.|\b[A-Z]:\\)[^\s,。;、()]+|(?a:(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+)"
)
_FILE_ENDING = re.compile(r"\.(?i:pdf|docx?|xlsx?|pptx?|txt|md|csv|html?|png|jpe?g|zip)(?![A-Za-z])")
_FILE_NAME = re.compile(r"[\w/\\-]*$")
_IS_SENTENCE = re.compile(r"[。!?;]|[^\d\s], ?[^\d\s]|[^\d.]\. *$").search
_IS_LAID_OUT = re.compile(r"\S\t|\.{5}|…{3}|·{5}").search


class Mention(NamedTuple):
    start: int
    name: str

    @property
    def end(self) -> int:
        return self.start + len(self.name)


class Regions:
    """Stretches of a text, which may overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans: list[Span] = []
        for start, end in sorted(spans):
            if self._spans and start < self._spans[-1][1]:
                self._spans[-1] = (self._spans[-1][0], max(end, self._spans[-1][1]))
            else:
                self._spans.append((start, end))

    def __contains__(self, position: int) -> bool:
        passed = bisect(self._spans, position, key=itemgetter(0))
        return bool(passed) and position < self._spans[passed - 1][1]


def name_key(name: str) -> str:
    """Return the name in one script and width, without title marks around it."""
    key = search_key(name)
    return key[1:-1] if re.fullmatch("《[^《》]+》", key) else key


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(
            _("The text has more than {limit:,} characters. Split it up.").format(limit=MAX_CHARACTERS)
        )


def find_mentions(
    key: str, short_forms: Collection[str], full_forms: Iterable[str], report: Reporter = silent
) -> Iterator[Mention]:
    """Find the names, longest first and never overlapping. A short form must stand as a whole word."""
    names = {*short_forms, *full_forms}
    lengths: dict[str, set[int]] = defaultdict(set)
    for name in names:
        lengths[name[:2]].add(len(name))
    free_from = reported = 0
    for start, opening in enumerate(map(add, key, key[1:] + "\n")):
        if (opening not in lengths and opening[0] not in lengths) or start < free_from:
            continue
        if start > reported + 20_000:
            reported = start
            report(Progress(_("Looking for abbreviations"), start / len(key)))
        for length in [*sorted(lengths.get(opening, ()), reverse=True), 1]:
            name = key[start : start + length]
            if name in names and (name not in short_forms or is_whole_word(key, start, start + len(name))):
                free_from = start + len(name)
                yield Mention(start, name)
                break


def prose(key: str, headings: Collection[int] = ()) -> Regions:
    """Return the paragraphs of sentences, as against titles, table rows, contents lines and signatures."""
    lines = list(re.finditer(".+", key))
    return Regions(
        line.span()
        for line in lines
        if line.start() not in headings
        and (len(lines) == 1 or _IS_SENTENCE(line[0]))
        and not _IS_LAID_OUT(line[0])
    )


def quotations(key: str) -> Regions:
    """Return what is inside the titles of other works, and quoted words.

    They are not the author's to change.
    """
    return Regions((found.start() + 1, found.end() - 1) for found in _QUOTED.finditer(key))


def addresses(key: str) -> Regions:
    """Find the web and mail addresses, paths and file names."""
    files = (
        (found.start() - len(name[0]), found.end())
        for found in _FILE_ENDING.finditer(key)
        if (name := _FILE_NAME.search(key[max(found.start() - 40, 0) : found.start()]))
    )
    return Regions([*(found.span() for found in _ADDRESS.finditer(key)), *files])


def is_whole_title(key: str, mention: Mention) -> bool:
    return key[mention.start - 1 : mention.start] + key[mention.end : mention.end + 1] == "《》"


def is_in_longer_name(key: str, mention: Mention) -> bool:
    """Say whether the mention is only a part of a name, as 北大 is of 北大口腔医院."""
    import rjieba

    if mention.name.isascii() and (
        _LATIN_BEFORE(key[max(mention.start - 4, 0) : mention.start]) or _LATIN_AFTER(key, mention.end)
    ):
        return True
    if _REST_OF_TITLE(key, mention.end):
        return True
    if rest := _REST_OF_NAME(key, mention.end):
        # In 北大要求公司整改, a verb parts the two names. In 北大投资有限公司 it does not.
        tags = rjieba.tag(rest[0])
        is_parted = len(tags) > 1 and any(tag in _LINKING_WORDS for _word, tag in tags)
        if not is_parted or re.search("有限|股份|合伙", rest[0]):
            return True
    # A grade may stand between a place and the rest of the name: 黄山市中级人民法院.
    before = [each for each in rjieba.tag(key[max(mention.start - 8, 0) : mention.start]) if each[1] != "b"]
    return bool(before) and len(before[-1][0]) > 1 and before[-1][1] in _PROPER_NOUNS
