"""Examples of where a name begins, made from unlabelled prospectuses, news and abstracts.

A name that stands alone somewhere, in a table or a list, has known edges. Each mention of it in prose is
then given a definition, and shows the finder what comes before a name. The acronyms that this text
really defines are examples too, where `build/acronym_labels.tsv` gives their model-labelled full forms.
"""

import lzma
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import rjieba

from benchmarks.common import ROOT
from core.chinese import HAN
from core.documents.definitions.acronyms import english_initials
from core.documents.definitions.training import Labelled

# The weight of one of these examples, where a labelled definition has 1.
WEIGHT = 0.1
_MENTIONS_OF_A_NAME = 3
_CONTEXT = 28
_NEWS_FOR_TERMS = 4_000_000
_COMPANY = rf"[{HAN}]{{4,20}}(?:（[{HAN}]{{2,4}}）[{HAN}]{{0,10}})?(?:有限|有限责任)公司"
_ROW = re.compile(rf" ([{HAN}]{{2,8}}) 指 ([{HAN}（）]{{4,30}}(?:公司|委员会|[所局行院部]))(?=[ ，])")
_COMPANY_ALONE = re.compile(rf"(?<=[\s：、，。“])({_COMPANY})(?=[\s、，。”（])")
_TERM_IN_LIST = re.compile(rf"、([{HAN}]{{5,12}})(?=、|[(（][A-Za-z])")
_BRACKETED_ACRONYM = re.compile(r"[(（][^()（）]{0,100}?([A-Za-z\d/-]+) *[)）]")
_SPACE = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z])")


def made_examples(corpora: Path) -> list[Labelled]:
    def text_of(genre: str) -> str:
        return lzma.decompress((corpora / "genres" / f"unlabelled_{genre}.txt.xz").read_bytes()).decode()

    chance = random.Random(0)
    made = []
    for document in text_of("filings").splitlines():
        pairs = {full: short for short, full in _ROW.findall(document)}
        made += _defined(_SPACE.sub("", document), _companies(document, 2, chance) | pairs, chance)
    news = text_of("news")
    made += _defined(news, _companies(news, 1, chance), chance)
    science = text_of("science")
    made += _labelled_acronyms([*science.splitlines(), *news.splitlines()])
    for text in (science, news[:_NEWS_FOR_TERMS]):
        terms = sorted(set(filter(_is_noun_phrase, _TERM_IN_LIST.findall(text))))
        made += _defined(text, {term: _acronym(term, chance) for term in terms}, chance)
    return made


def _labelled_acronyms(documents: list[str]) -> Iterator[Labelled]:
    """Yield each labelled acronym and its full form, with the first document that defines it."""
    rows = (ROOT / "build" / "acronym_labels.tsv").read_text("utf-8").splitlines()
    waiting: dict[str, list[str]] = defaultdict(list)
    for full_form, acronym in (row.split("\t") for row in rows):
        waiting[acronym].append(full_form)
    for text in documents:
        pairs = []
        for found in _BRACKETED_ACRONYM.finditer(text):
            names = waiting[found[1]]
            if name := max(filter(text[: found.start()].rstrip(" ”》").endswith, names), key=len, default=""):
                names.remove(name)
                pairs.append((name, found[1]))
        if pairs:
            yield Labelled(text, pairs)


def _companies(text: str, least: int, chance: random.Random) -> dict[str, str]:
    """Return the company names that stand alone and begin with a place, each with a made-up short form."""
    found = {}
    for name, count in Counter(_COMPANY_ALONE.findall(text)).items():
        (place, pos), *_rest = rjieba.tag(name)
        if count >= least and pos == "ns" and not re.search("[的与和及由为是在对向]|公司.", name):
            brand = name.removeprefix(place).lstrip("省市县")
            found[name] = chance.choice(
                [brand[:4], brand[:4], brand[:2] + "公司", place[:2] + brand[:2], "公司"]
            )
    return found


def _is_noun_phrase(term: str) -> bool:
    tags = [pos for _word, pos in rjieba.tag(term)]
    return (
        all(pos[0] in "nvabl" for pos in tags)
        and tags[-1][0] == "n"
        and not (tags[0] == "v" and len(tags) > 1)
    )


def _acronym(term: str, chance: random.Random) -> str:
    """Make up an acronym from the words' English initials, with some random letters, as real ones have."""
    choices = (sorted(english_initials(word)) if chance.random() < 0.6 else [] for word in rjieba.cut(term))
    letters = "".join(chance.choice(each or "acdemprst") for each in choices)
    return (letters + chance.choice("acdemprst") * (len(letters) < 3)).upper()


def _defined(text: str, shorts: dict[str, str], chance: random.Random) -> Iterator[Labelled]:
    for name, short in shorts.items():
        contexts = sorted(set(_contexts(text, name, short.isascii())))
        for before in chance.sample(contexts, min(len(contexts), _MENTIONS_OF_A_NAME)):
            cue = f"（{short}）" if short.isascii() else f"（以下简称“{short}”）"
            yield Labelled(f"{before}{name}{cue}。", [(name, short)], WEIGHT)


def _contexts(text: str, name: str, is_term: bool) -> Iterable[str]:
    for found in re.finditer(re.escape(name), text):
        before = re.split("[。\n]", text[max(found.start() - _CONTEXT, 0) : found.start()])[-1]
        words = rjieba.tag(before[-8:] + name)
        edges = {
            sum(len(word) for word, _pos in words[: at + 1]): pos for at, (_word, pos) in enumerate(words)
        }
        pos = edges.get(len(before[-8:]), "x" if not before else "")
        # After a noun or an adjective, a term may well be the end of a longer one.
        if pos and not (is_term and pos[0] in "nabeljm") and "|" not in before:
            yield before
