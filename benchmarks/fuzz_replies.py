"""Feeds the reader of replies mangled, cut and huge replies. It must be quick, and never mix answers up.

Usage: python -m benchmarks.fuzz_replies [RUNS]
"""

import json
import random
import sys
import time
import traceback
from collections.abc import Iterator

from core.asking.reply import MAX_REPLY_LENGTH, read_reply
from core.terms import Answer, checked_text

ANSWERS: dict[str, Answer] = {
    "北京大学": "北大",
    "北京大学（深圳）": "北深",
    "中国科学院": "中科院",
    "上海": "沪",
    "重症监护室": "ICU",
    "办公自动化": None,
    "3.5英寸软盘": "3.5软盘",
    "甲：乙方案": "甲乙",
    "臺灣大學": "臺大",
}
LINES = [
    "{term} → {answer}",
    "{number}\t{term}\t{answer}",
    "{term},{answer}",
    "{term} {answer}",
    "{number}. {term}：{answer}（常用）",
    "- **{term}**: `{answer}`",
    "{number}. **{term}**\n   - 简称：{answer}\n",
    "全称：{term}，简称：{answer}",
]
PIECES = [
    *",\t;\"'\n\r :：/{}[]()（）<>|#=*`\\\0\ufeff\u2028\u200b\ud8009→—",
    *(
        "全称",
        "简称",
        "NULL",
        "null",
        "```",
        "<think>",
        "</think>",
        "=>",
        "哈" * 70,
        "\\ud800",
        "\\u0000",
        "\\n",
    ),
]
# Each is repeated until the reply is as long as a reply may be.
FLOODS = [
    "[",
    '{"',
    '"',
    '"\\',
    " ",
    "\n",
    "|",
    "a,",
    "1. ",
    "（",
    "→",
    "北京大学 ",
    "北京大学 → 北大\n",
    "<think>",
]
# Work that grew with the square of the length would take hours.
_LONGEST_SECONDS = 60


def clean_reply(chance: random.Random) -> str:
    answers = dict(chance.sample(list(ANSWERS.items()), len(ANSWERS)))

    def lines(template: str) -> str:
        return "\n".join(
            template.format(number=number, term=term, answer=answer or "NULL")
            for number, (term, answer) in enumerate(answers.items(), 1)
        )

    records = [{"全称": term, "简称": answer} for term, answer in answers.items()]
    as_json = chance.choice([answers, records, list(answers.items()), {"results": records}])
    body = chance.choice(
        [
            lines(chance.choice(LINES)),
            lines(chance.choice(LINES)),
            lines("{term} → {answer}").replace("\n", " "),
            "| 序号 | 全称 | 简称 |\n|---|---|---|\n" + lines("| {number} | {term} | {answer} |"),
            json.dumps(as_json, ensure_ascii=chance.random() < 0.2, indent=chance.choice([None, 2])),
        ]
    )
    return chance.choice(["{}", "好的，结果如下：\n\n{}\n\n仅供参考。", "```\n{}\n```"]).format(body)


def mangled(text: str, chance: random.Random, most_lost: int) -> str:
    """Make a few edits. Each puts a piece in place of up to `most_lost` characters."""
    for _edit in range(chance.randint(1, 5)):
        start = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice([*PIECES, ""]) + text[start + chance.randint(0, most_lost) :]
    return text


def faults_of(seed: int) -> Iterator[str]:
    """Read one reply whole, cut short and mangled."""
    chance = random.Random(seed)
    text = clean_reply(chance)
    if (found := read_reply(text, ANSWERS).answers) != ANSWERS:
        yield f"the whole reply gave {found.items() ^ ANSWERS.items()}"
    cut = text[: chance.randrange(len(text))]
    if wrong := read_reply(cut, ANSWERS, is_cut_off=True).answers.items() - ANSWERS.items():
        yield f"the cut reply gave {wrong}"
    for term, answer in read_reply(mangled(text, chance, 8), ANSWERS).answers.items():
        if answer and checked_text(answer) != answer:
            yield f"{term} got {answer!r}, which no project stores"
    # A longer gap could put a term right beside another's answer, and the reply would then say so.
    for term, answer in read_reply(mangled(text, chance, 1), ANSWERS).answers.items():
        if answer and answer != ANSWERS[term] and answer in ANSWERS.values():
            yield f"{term} got {answer}, which belongs to another term"


def flood_seconds(piece: str, line_length: int) -> float:
    line = piece * (line_length // len(piece)) + "\n"
    started = time.process_time()
    read_reply(line * (MAX_REPLY_LENGTH // len(line)), ANSWERS)
    return time.process_time() - started


def main(runs: int) -> int:
    faults = 0
    for seed in range(runs):
        try:
            found = list(faults_of(seed))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            found = [f"{error!r} in {place.name}, line {place.lineno}"]
        faults += len(found)
        for fault in found:
            print(f"Seed {seed}: {fault}")
    print(f"{runs:,} replies, each whole, cut and mangled: {faults} faults", flush=True)
    slowest = 0.0
    for piece in FLOODS:
        for line_length in (90, MAX_REPLY_LENGTH - 1):
            slowest = max(slowest, seconds := flood_seconds(piece, line_length))
            if seconds > _LONGEST_SECONDS:
                faults += 1
                print(f"{piece!r} in lines of {line_length:,} characters took {seconds:.0f} s", flush=True)
    print(f"{2 * len(FLOODS)} replies of {MAX_REPLY_LENGTH:,} characters. The slowest took {slowest:.1f} s")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 20_000))
