"""What speaks for a stretch of text as the full form, and for the short form as a cover term."""

import re
from bisect import bisect
from collections import defaultdict

from core.chinese import has_chinese
from core.documents.definitions.acronyms import english_initials
from core.documents.definitions.cues import QUOTES, Style
from core.documents.definitions.spans import NO_TOKEN, CandidateSpan, Context, Token
from core.documents.words import log_probability
from core.tags import is_subsequence

Features = list[str]
# Recurrence is counted this far on each side, so that a long document costs no more for each cue.
_NEARBY = 12_000
_FUNCTION_WORDS = {"p", "c", "uj", "u", "d", "r", "f", "ul", "x", "m"}
# Words that introduce a name, and so stand just before one.
_INTRODUCERS = re.compile(
    "(?:所称|是?指|填写|办理|组成|组建|设置|建设|作为|出具|核发|发布|公布|提供|销售|生产|经营|称为?|名为?|[是为由对向在与和及或的了于将把从经即就]|根据|依据|按照|依照|设立|成立|建立|制定|制订|开展|实施|实行"
    "|加强|规范|进行|使用|采用|通过|申请|取得|领取|颁发|编制|从事|负责|接受|推进|推动|促进|包括|委托|提交|签订|签署|收购"
    "|利用|应用|运用|基于|借助|结合|针对|探讨|研究|测定|检测|观察|比较|提出|引入|构建|实现|获得|患者|称作|以及|随着"
    "|子公司|股东|区域内|境内|范围内|所属|参加|发放|缴[纳存]|介绍|讲解|采购|保护|保障|保证|应当|可以|以上|各级|本[省市])$"
)
_COMPANY = re.compile(
    r"(?:(?:有限|责任)公司(?:\w{0,16}(?:分公司|分行|支行|营业部|厂))?|合伙\)) *\([^()]{0,6}$"
)
_OF_COMPANIES = ("phrase=", "same start", "extra words", "first pos", "opens=", "follows", "cuts", "left pos")
_ENGLISH_NAME = re.compile(r" *[A-Za-z][A-Za-z\d '’/-]{5,}")


def option_features(context: Context) -> list[Features]:
    """Return the features of each candidate, and last those of the option that it is a cover term."""
    nearby = context.key[max(context.cue.start - _NEARBY, 0) : context.cue.start + _NEARBY]
    by_end: dict[int, list[CandidateSpan]] = defaultdict(list)
    for candidate in context.candidates:
        by_end[candidate.end].append(candidate)
    found: dict[CandidateSpan, Features] = {}
    for group in by_end.values():
        group.sort(reverse=True)
        texts = [context.key[each.start : each.end] for each in group]
        shared = _shared_lengths(context.short, texts[-1])
        held = [shared[len(text)] for text in texts]
        # The shortest that holds as much of the short form as any does.
        tightest = held.index(held[-1])
        phrase_start = _phrase_start(context, group[0].end)
        counts: list[int] = []
        for text in texts:
            counts.append(1 if counts and counts[-1] <= 1 else nearby.count(text))
        for at, candidate in enumerate(group):
            extra = context.words(candidate.start, group[tightest].start) if held[-1] > 1 else None
            found[candidate] = [
                *_extent(context, candidate, phrase_start),
                *_alignment(context, texts[at], held[at], held[-1], extra),
                *_edges(context, candidate, extra is not None),
                *_recurrence(context, texts[at], counts[at], counts[at + 1] if at + 1 < len(group) else 0),
            ]
    # Terms and companies are named otherwise than public bodies, so features have further weights for each.
    for candidate, features in found.items():
        if context.cue.style == Style.ACRONYM:
            features += [f"acronym {name}" for name in features if " word=" not in name]
            features += _translation(context, candidate)
        elif _COMPANY.search(context.key, context.left, context.cue.start):
            features += [f"company {name}" for name in features if name.startswith(_OF_COMPANIES)]
    return [*(found[each] for each in context.candidates), _cover(context)]


def _shared_lengths(short: str, text: str) -> list[int]:
    """Return the longest common subsequence of the short form and each of the text's endings, by length."""
    lengths, row = [0], [0] * (len(short) + 1)
    for character in reversed(text):
        if character in short:
            above = row[:]
            for at, wanted in enumerate(reversed(short), 1):
                row[at] = above[at - 1] + 1 if character == wanted else max(row[at - 1], above[at])
        lengths.append(row[-1])
    return lengths


def _phrase_start(context: Context, end: int) -> int:
    """Find the start of the longest run of words before `end` with no function word, mark or introducer."""
    start = end
    while (word := context.ending_at.get(start)) and (
        end - start < 3
        or word.text in "-–"
        or not (
            word.pos in _FUNCTION_WORDS - {"d", "m"}
            or (word.pos in "sm" and word.text[-1] in "中内后万个种年")
            or (word.pos[0] != "n" and word.text[-1] in "中的")
            or _INTRODUCERS.fullmatch(word.text)
            or (context.key.startswith("中", start - 1) and len(word.text) == 2)
        )
    ):
        start -= len(word.text)
    return start


def _extent(context: Context, candidate: CandidateSpan, phrase_start: int) -> Features:
    import rjieba

    start, key = candidate.start, context.key
    extent = "whole" if start == phrase_start else "part" if start > phrase_start else "more"
    features = [f"phrase={extent}", f"phrase={extent},{context.cue.style}"]
    if start and any(rjieba.has_word(key[max(start - back, 0) : start + 1]) for back in (1, 2)):
        features.append("cuts a word")
    return features


def _translation(context: Context, candidate: CandidateSpan) -> Features:
    """Return how well the English of the candidate's words spells the acronym."""
    letters = [each.lower() for each in context.short if each.isupper()]
    words = [each.text for each in context.words(candidate.start, candidate.end)]
    if not words or not letters:
        return []
    first, *rest = map(english_initials, words)
    missing_without = {each for each in letters if not any(each in initials for initials in rest)}
    missing = missing_without - first
    left = context.ending_at.get(candidate.start, NO_TOKEN).text
    before = english_initials(left) if left.isalpha() else frozenset()
    idle = sum(initials.isdisjoint(letters) for initials in (first, *rest))
    return [
        f"gives the first letter={letters[0] in first},{letters[0] in missing_without},{len(words[0]) > 1}",
        f"first word is needed={missing != missing_without},{len(words[0]) > 1}",
        f"letters missing={min(len(missing), 3)}",
        f"left word would give={letters[0] in missing & before},{bool(missing & before)},{len(left) > 1}",
        f"idle words={min(idle, 4)}",
        f"words beyond letters={max(min(len(words) - len(letters), 4), -3)}",
    ]


def _alignment(context: Context, text: str, held: int, most: int, extra: list[Token] | None) -> Features:
    """Return the features of how the short form lines up with a candidate.

    `extra` is the words before the part that the short form draws on, if it draws on any.
    """
    short = context.short
    features = [f"script={bool(has_chinese(short))},{bool(has_chinese(text))}"]
    if not has_chinese(short) and not has_chinese(text):
        initials = "".join(word[0] for word in text.split() if word[0].isupper())
        return [*features, f"initials={initials == short}"]
    if extra is None:
        if capitals := sum(map(str.isupper, short)):
            features.append(f"characters a capital={bisect((1.2, 1.7, 2.6, 3.4, 4.5), len(text) / capitals)}")
        if english := _ENGLISH_NAME.match(context.key, context.cue.start, context.cue.short[0]):
            words = len(english[0].split())
            features.append(f"characters a word={bisect((1.4, 2.1, 2.7, 3.4, 4.5), len(text) / words)}")
        return [*features, f"unaligned length={bisect((3, 4, 6, 9, 13, 18, 26), len(text))}"]
    features += [
        f"lacks={min(len(short) - held, 3)}",
        f"loses={min(most - held, 2)}",
        f"extra words={bisect((1, 2, 3, 4, 6, 9), len(extra))}",
        f"same start={text[0] == short[0]},{not extra}",
        f"same end={text[-1] == short[-1]}",
        f"longer by={bisect((1, 2, 3, 5, 9, 15), len(text) - len(short))}",
        *{f"extra pos={token.pos}" for token in extra},
        f"extra is one phrase={all(token.pos[0] in 'nvajbl' for token in extra)}",
        *{f"extra word={token.text}" for token in extra if token.pos in _FUNCTION_WORDS},
    ]
    if short in text[1:-1]:
        features.append("holds it inside")
    if extra and text.endswith(short):
        features.append(f"ends with it, extra={min(len(extra), 3)}")
    return features


def _edges(context: Context, candidate: CandidateSpan, is_aligned: bool) -> Features:
    key, (start, end, place) = context.key, candidate
    text, style = key[start:end], context.cue.style
    is_quoted = start > 0 and QUOTES.get(key[start - 1]) == key[end : end + 1]
    features = [f"place={place},{style == Style.LOOSE}", f"place={place},aligned={is_aligned}"]
    if is_quoted:
        return [*features, "quoted", f"quoted by={key[start - 1]}"]
    previous = key[start - 1] if start else "\n"
    opens = "sentence" if previous in "\n。!?" else "clause" if previous in " ,;:()" else "no"
    words = context.words(start, end) or [NO_TOKEN]
    left, first = context.ending_at.get(start, NO_TOKEN), context.starting_at.get(start, NO_TOKEN)
    features += [
        f"opens={opens}",
        f"opens={opens},{style == Style.LOOSE}",
        f"opens={opens},{place}",
        f"first pos={first.pos}",
        f"first class={first.pos[0]},{opens == 'no'}",
        f"first character={text[0]}",
        f"first word={first.text}",
        f"last class={words[-1].pos[0]}",
        *{f"holds={token.pos}" for token in words if token.pos in _FUNCTION_WORDS},
        *{f"holds={mark}" for mark in re.findall("[的、是为称等《(]", text)},
        f"verbs={min(sum(token.pos == 'v' for token in words), 3)}",
    ]
    if opens == "no":
        features += [
            f"left pos={left.pos}",
            f"left character={previous}",
            f"left word={left.text}",
            f"seam={left.pos[0]},{first.pos[0]}",
            f"seam={left.pos[0]},{first.pos[0]},{is_aligned}",
            f"seam lengths={min(len(left.text), 3)},{min(len(first.text), 3)}",
        ]
    if start in context.after_party:
        features.append("follows a party")
    if any(start < party_end < end - 3 for _party_start, party_end in context.parties):
        features.append("holds a party")
    if re.match(r"第.{1,4}届", text):
        features.append("starts with an ordinal")
    if opens == "no" and re.search(r"(?:届|公司|银行|大学|学院)$", key[max(start - 2, 0) : start]):
        features.append(f"follows its owner={start in context.after_party}")
    if _INTRODUCERS.search(key[max(start - 3, 0) : start]):
        features.append("introduced")
    elif opens == "no" and left.pos[0] in "nvajb":
        features.append("cuts a phrase")
    if opens == "no" and left.pos == "v":
        features.append(f"left verb={_commonness(left)}")
    features += {f"holds verb={_commonness(token)}" for token in words[:-1] if token.pos == "v"}
    if re.fullmatch("[A-Za-z] [A-Za-z]", key[max(start - 2, 0) : start + 1]):
        features.append("cuts a Latin name")
    if any(token.text in ("是", "是指", "指", "所称") for token in words):
        features.append("holds a predicate")
    if any(_INTRODUCERS.search(text[:length]) for length in range(1, min(len(first.text) + 3, len(text)))):
        features.append("starts with an introducer")
    introducers = sum(len(token.text) > 1 and bool(_INTRODUCERS.fullmatch(token.text)) for token in words)
    return [*features, f"introducers={min(introducers, 2)}"]


def _commonness(token: Token) -> int:
    """Grade how common a word is. A rare verb is often part of a name; a common one seldom is."""
    return bisect((-13, -11, -9.5), log_probability(token.text))


def _recurrence(context: Context, text: str, count: int, count_if_longer: int) -> Features:
    import rjieba

    features = [f"recurs={bisect((2, 3, 6), count)}"]
    if count > max(count_if_longer, 1):
        features.append(f"recurs more than longer ones={count_if_longer > 1}")
    if context.cue.start > 200 and text in context.key[:60]:
        features.append("in the title")
    if rjieba.has_word(text):
        features.append("is a word")
    return features


def _cover(context: Context) -> Features:
    cue, short = context.cue, context.short
    clause = re.split("[,;。:]", context.key[context.left : cue.start].rstrip("(,; "))[-1][-40:]
    near = clause[-len(short) - 10 :]
    missing = sum(character not in clause for character in short)
    tight = next((clause[at:] for at in range(len(clause), -1, -1) if is_subsequence(short, clause[at:])), "")
    features = ["", f"style={cue.style}", f"wording={cue.wording}", f"last={clause[-1:] == '》'}"]
    features.append(f"collective={bool(re.search('[统合并通总]', cue.wording))}")
    if has_chinese(short):
        features += [
            f"missing={min(missing, 3)},{cue.style}",
            f"regular={bool(tight)},{cue.style}",
            f"same end={clause[-1:] == short[-1]}",
            f"after 的={clause.endswith('的' + short)}",
            f"commas={min(clause.count('、'), 3)}",
            *{f"near={mark}" for mark in re.findall("[的、等或和及]|其他", near) if mark not in short},
            *{f"within={mark}" for mark in re.findall("[的、等或和及]", tight) if mark not in short},
        ]
    return [f"cover {feature}" for feature in features]
