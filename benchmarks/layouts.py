"""Lays real lists out as people do, and counts how often the table reader is right, asks or is wrong.

Usage: python -m benchmarks.layouts [--held-out] [--show]

The reader's weights were set on every other list, in the first kinds of layout. --held-out takes the other
lists, in all kinds. --show names each file that is not read right.
"""

import csv
import io
import random
import sys
import time
from collections import Counter
from collections.abc import Callable

import openpyxl

from benchmarks.common import corpora
from core.errors import UserError
from core.formats.answers import read_answers
from core.formats.term_lists.reading import TermFile

Pairs = list[tuple[str, str]]
Rows = list[list[str]]
# A file's name and bytes, and the terms and answer cells that it holds.
Case = tuple[str, bytes, Pairs]

HEADERS = [
    ("全称", "简称"),
    ("名称", "简称"),
    ("单位名称", "单位简称"),
    ("公司全称", "证券简称"),
    ("中文全称", "中文简称"),
    ("術語", "縮寫"),
    ("full_name", "short_name"),
    ("全称（必填）", "简称（选填）"),
]
TITLES = [
    ["2026年名称对照表"],
    ["附件2", "有关单位名单"],
    ["数据导出结果"],
    ["请各处室核对下表，于周五前反馈。"],
]
OTHER_COLUMNS: dict[str, Callable[[int, str], str]] = {
    "序号": lambda at, term: str(at + 1),
    "代码": lambda at, term: f"{at * 7919 % 10**6:06}",
    "编号": lambda at, term: f"HZ-{at:04}",
    "成立日期": lambda at, term: f"{1990 + at % 30}年{1 + at % 12}月{1 + at % 28}日",
    "更新时间": lambda at, term: f"2025-{1 + at % 12:02}-{1 + at % 28:02} 09:30",
    "英文名称": lambda at, term: f"Haizhou {'ABCDEFG'[at % 7]}{at} Trading Co., Ltd.",
    "类别": lambda at, term: term[-2:],
    "所在地": lambda at, term: term[:2],
    "注册地址": lambda at, term: f"海州市{term[:2]}路{at + 1}号",
    "经办": lambda at, term: "赵钱孙李周吴郑"[at % 7] + "明华军平芳静强磊洋勇艳"[at % 11],
    "是否启用": lambda at, term: "是否"[at % 3 == 0],
    "备注": lambda at, term: "已与对方核对" * (at % 9 == 4),
}


def saved(rows: Rows, chance: random.Random) -> tuple[str, bytes]:
    if (kind := chance.choice(["csv", "csv", "tsv", "xlsx"])) == "xlsx":
        return "a.xlsx", workbook(rows)
    csv.writer(text := io.StringIO(), delimiter="," if kind == "csv" else "\t").writerows(rows)
    return f"a.{kind}", text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "gb18030"]))


def workbook(rows: Rows, merges: tuple[str, ...] = (), notes: Rows | None = None) -> bytes:
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell or None for cell in row])
    for merge in merges:
        book.active.merged_cells.add(merge)
    if notes:
        sheet = book.create_sheet("填表说明", 0)
        for row in notes:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def thinned(pairs: Pairs, chance: random.Random) -> Pairs:
    """Return the pairs with all, half, a few or none of their answers, at random."""
    kept = chance.choice([1, 0.5, 0.02, 0])
    return [(term, answer if chance.random() < kept else "") for term, answer in pairs]


def table(pairs: Pairs, names: tuple[str, ...], chance: random.Random, others: int) -> Rows:
    columns = [[name, *(pair[at] for pair in pairs)] for at, name in enumerate(names)]
    for name in chance.sample(list(OTHER_COLUMNS), others):
        cells = [OTHER_COLUMNS[name](at, term) for at, (term, _answer) in enumerate(pairs)]
        columns.insert(chance.randint(0, len(columns)), [name, *cells])
    return [list(row) for row in zip(*columns, strict=True)]


def unanswered(pairs: Pairs) -> Pairs:
    return [(term, "") for term, _answer in pairs]


def plain_list(pairs: Pairs, chance: random.Random) -> Case:
    header = chance.choice(["", "", "名称\n", "全称\n"])
    text = header + "\n".join(term for term, _answer in pairs)
    return "a.txt", text.encode(), unanswered(pairs)


def bare_pairs(pairs: Pairs, chance: random.Random) -> Case:
    order = chance.choice([1, 1, -1])
    return *saved([list(pair[::order]) for pair in pairs], chance), pairs


def headed(pairs: Pairs, chance: random.Random) -> Case:
    pairs = thinned(pairs, chance)
    titles = [[title] for title in chance.choice([[], *TITLES])]
    return *saved(titles + table(pairs, chance.choice(HEADERS), chance, chance.randint(0, 6)), chance), pairs


def no_answer_column(pairs: Pairs, chance: random.Random) -> Case:
    rows = table(pairs, chance.choice(HEADERS)[:1], chance, chance.randint(1, 5))
    return *saved(rows, chance), unanswered(pairs)


def exchange_list(pairs: Pairs, chance: random.Random) -> Case:
    given = thinned(pairs, chance)
    rows = [
        ["板块", "公司全称", "英文名称", "注册地址", "A股代码", "A股简称", "B股代码", "B股简称", "省    份"]
    ]
    for at, ((term, answer), (_term, cell)) in enumerate(zip(pairs, given, strict=True)):
        english, address, code = (OTHER_COLUMNS[name](at, term) for name in ("英文名称", "注册地址", "代码"))
        second = ["2" + code[1:], answer[:3] + "Ｂ"] if at % 7 == 1 else ["", ""]
        rows.append(["主板", term, english, address, code, cell, *second, term[:2]])
    return *saved(rows, chance), given


def fund_table(pairs: Pairs, chance: random.Random) -> Case:
    pairs = thinned(pairs, chance)
    rows = [
        [
            "基金代码",
            "基金简称",
            "基金全称",
            "基金类型",
            "成立日期/规模",
            "成立日期",
            "基金管理人",
            "管理人简称",
        ]
    ]
    for at, (term, answer) in enumerate(pairs):
        day, manager = OTHER_COLUMNS["成立日期"](at, term), ["远山", "青禾", "长川"][at % 3]
        owner = [f"{manager}基金管理有限公司", f"{manager}基金"]
        rows.append([f"{at:06}", answer, term, "混合型", f"{day} / {at}.5亿份", day, *owner])
    return *saved(rows, chance), pairs


def unknown_headings(pairs: Pairs, chance: random.Random) -> Case:
    names = chance.choice([("机构", "叫法"), ("name", "alias"), ("原文", "结果"), ("ext_name", "name")])
    return *saved(table(pairs, names, chance, chance.randint(0, 3)), chance), pairs


def merged_cells(pairs: Pairs, chance: random.Random) -> Case:
    pairs = thinned(pairs, chance)
    rows = [["各单位情况"], ["全称", "", "简称"], *([term, "", answer] for term, answer in pairs)]
    merges = ("A1:C1", *(f"A{number}:B{number}" for number in range(2, len(rows) + 1)))
    return "a.xlsx", workbook(rows, merges), pairs


def no_header(pairs: Pairs, chance: random.Random) -> Case:
    return *saved(table(pairs, ("", ""), chance, chance.randint(1, 3))[1:], chance), pairs


def typed(pairs: Pairs, chance: random.Random) -> Case:
    pairs = [pair for pair in pairs if "".join(pair).isalnum()] or [("北京大学", "北大")]
    line = chance.choice(["{1}：{2}", "{1} {2}", "{1}，{2}", "{0}. {1}（简称{2}）", "{2}={1}", "{1} → {2}"])
    return "a.txt", "\n".join(line.format(at, *pair) for at, pair in enumerate(pairs, 1)).encode(), pairs


def late_answers(pairs: Pairs, chance: random.Random) -> Case:
    """Make a table of thousands of terms, of which only the last few have answers."""
    more = [(f"{term[:40]}第{at}分部", "") for at in range(2000 // len(pairs) + 1) for term, _answer in pairs]
    rows = table(more + pairs[:5], chance.choice(HEADERS), chance, 0)
    return *saved(rows[chance.randint(0, 1) :], chance), more + pairs[:5]


def official_form(pairs: Pairs, chance: random.Random) -> Case:
    """Make a workbook with a title, a sender's line, a two-row header, a footnote and instructions."""
    pairs = thinned(pairs, chance)
    top = [
        ["机构情况调查表"],
        ["填报单位（盖章）：", "", "", "2026年3月"],
        ["序号", "机构", "", "联系人"],
        ["", "全称", "简称"],
    ]
    body = [[str(at + 1), *pair, OTHER_COLUMNS["经办"](at, "")] for at, pair in enumerate(pairs)]
    notes = [["填表说明"], ["1. 全称以公章为准，不得简写。"], ["2. 没有简称的，请填“无”。"]]
    merges = ("A1:D1", "A3:A4", "B3:C3", "D3:D4")
    return "a.xlsx", workbook([*top, *body, ["注：本表一式两份"]], merges, notes), pairs


def former_names(pairs: Pairs, chance: random.Random) -> Case:
    given = thinned(pairs, chance)
    rows = [["证券代码", "证券简称", "曾用简称", "公司名称", "英文简称", "上级单位名称"]]
    for at, ((term, answer), (_term, cell)) in enumerate(zip(pairs, given, strict=True)):
        rows.append([f"{at:06}", cell, "ST" + answer[:2], term, f"HZ{at}", pairs[at // 5][0]])
    return *saved(rows, chance), given


TUNED = (
    plain_list,
    bare_pairs,
    headed,
    no_answer_column,
    exchange_list,
    fund_table,
    unknown_headings,
    merged_cells,
)
HELD_OUT = (no_header, typed, late_answers, official_form, former_names)


def outcome(name: str, data: bytes, pairs: Pairs) -> str:
    try:
        found = TermFile(data, name).read()
    except UserError:
        return "refused"
    if found.questions:
        return "asked"
    expected = [(term, read_answers(cell, term).answers) for term, cell in pairs]
    return "right" if [(row.term, row.answers) for row in found.rows() if row.term] == expected else "wrong"


def real_lists() -> list[Pairs]:
    folder = corpora()
    paths = sorted([*folder.glob("lists/*.tsv"), *folder.glob("styles/*.tsv")])
    rows = ([line.split("\t") for line in path.read_text("utf-8").splitlines()] for path in paths)
    return [[(row[0], row[1]) for row in each if len(row[0]) <= 64] for each in rows]


def main(is_held_out: bool, shows: bool) -> None:
    lists, total = real_lists()[is_held_out::2], Counter[str]()
    for kind in TUNED + HELD_OUT * is_held_out:
        counts = Counter[str]()
        for number, pairs in enumerate(lists):
            for size in (5, 30, 300):
                chance = random.Random(f"{kind.__name__} {number} {size}")
                start = chance.randrange(max(len(pairs) - size, 1))
                name, data, expected = kind(pairs[start : start + size], chance)
                counts[result := outcome(name, data, expected)] += 1
                if shows and result != "right":
                    print(" ", result, kind.__name__, number, size, expected[0])
        total += counts
        print(f"{kind.__name__:18}", dict(sorted(counts.items())))
    print(f"{'all':18}", dict(sorted(total.items())))
    many = [
        (f"{term[:50]}{at}", answer)
        for at in range(100_000 // len(lists[0]) + 1)
        for term, answer in lists[0]
    ]
    for title, rows in {
        "a plain list": [[term] for term, _answer in many],
        "two columns": table(many, HEADERS[0], random.Random(0), 0),
        "eight columns": table(many, HEADERS[0], random.Random(0), 6),
    }.items():
        csv.writer(text := io.StringIO()).writerows(rows[:100_000])
        started = time.process_time()
        Counter(bool(row.term) for row in TermFile(text.getvalue().encode(), "a.csv").read().rows())
        print(f"100,000 rows of {title}: {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    main("--held-out" in sys.argv, "--show" in sys.argv)
