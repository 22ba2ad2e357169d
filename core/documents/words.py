"""Whether a string stands in a text as a whole word: 北大 does not in 东北大米."""

import math
import re
from functools import lru_cache
from itertools import accumulate

_LOG_TOTAL_FREQUENCY = math.log(6e7)
# The string is known to be a word, so it counts as a common one; less so inside a longer word (人行道).
_LEAST_FREQUENCY, _LEAST_FREQUENCY_INSIDE = 3000, 100
_LONGEST_WORD = 8
# The dictionary lists some phrases of one of these verbs and its object, such as 做人流.
_VERBS = "做去考读办查打坐搞买"
_LATIN = re.compile(r"[A-Za-z\d]{2}").fullmatch


def is_whole_word(key: str, start: int, end: int) -> bool:
    """Say whether the likeliest cut of the text around key[start:end] keeps it as one word."""
    import rjieba

    if any(at and _LATIN(key[at - 1 : at + 1]) for at in (start, end)):
        return False
    before, after = key[max(start - _LONGEST_WORD, 0) : start], key[end : end + _LONGEST_WORD]
    word = key[start:end]
    edges = {0, *accumulate(map(len, rjieba.cut(before + word + after, False)))}
    if {len(before), len(before) + len(word)} <= edges:
        return True
    as_word = _best_cut(word)
    phrase = before[-1:] + word
    if not (before and before[-1] in _VERBS and log_probability(phrase) < log_probability(word)):
        phrase = ""
    if len(word) > 1:
        longer = (
            before[max(len(before) - left, 0) :] + word + after[:right]
            for left in range(4)
            for right in range(4)
        )
        is_inside = any(each not in (word, phrase) and log_probability(each) > -math.inf for each in longer)
        least = _LEAST_FREQUENCY_INSIDE if is_inside else _LEAST_FREQUENCY
        as_word = max(as_word, math.log(least) - _LOG_TOTAL_FREQUENCY)
    return _best_cut(before) + as_word + _best_cut(after) >= _best_cut(before + word + after, phrase) - 1e-6


@lru_cache(maxsize=10_000)
def _best_cut(text: str, left_out: str = "") -> float:
    """Return the log probability of the likeliest cut into jieba's words."""
    import rjieba

    words = rjieba.cut(text, False)
    if left_out not in words:
        # jieba joins Latin letters and digits, which its dictionary has only one by one.
        return sum(max(log_probability(word), sum(map(log_probability, word))) for word in words)
    best = [0.0]
    for end in range(1, len(text) + 1):
        starts = [start for start in range(max(end - _LONGEST_WORD, 0), end) if text[start:end] != left_out]
        best.append(max(best[start] + log_probability(text[start:end]) for start in starts))
    return best[-1]


@lru_cache(maxsize=200_000)
def log_probability(word: str) -> float:
    """Return a word's log probability by jieba's dictionary. Any single character is possible."""
    import rjieba

    if len(word) > 1 and not rjieba.has_word(word):
        return -math.inf
    return math.log(rjieba.suggest_freq(word) + 1) - _LOG_TOTAL_FREQUENCY
