"""Feeds the table reader mangled files. Each must give clean rows, a question or a plain message, quickly.

Usage: python -m benchmarks.fuzz_tables [RUNS]
"""

import io
import random
import sys
import time
import traceback
import zipfile

import openpyxl
import xlwt

from core.errors import UserError
from core.formats.term_lists.choices import Choices
from core.formats.term_lists.reading import TermFile, TermList
from core.terms import checked_text

ROWS = [
    ["术语表"],
    ["序号", "全称", "简称"],
    ["1", "北京大学", "北大"],
    ["2", "机器学习", "待定"],
    ["3", "上海", "沪"],
]
TEXTS = {
    "a.csv": "\n".join(map(",".join, ROWS)),
    "b.csv": "全称,简称,全称,简称\n北京大学,北大,高速铁路,高铁（常用）\n",
    "a.txt": "1. 北京大学：北大\n2. 高速铁路 高铁\n",
    "a.md": "| 全称 | 简称 |\n|---|---|\n| **北京大学** | 北大 |\n",
    "a.json": '{"data": [{"全称": "北京大学", "简称": ["北大", null]}], "n": {"高数": ["高等数学"]}}',
    "a.jsonl": '{"full_form": "北京大学", "answers": ["北大"], "status": "abbreviated", "tags": ["PSPS"]}\n'
    * 2,
    "b.json": '[{"data": {"t": "北京大学"}, "annotations": [{"result": [{"value": {"text": ["北大"]}}]}]}]',
    "a.synonyms": "华科, 华中大 => 华中科技大学\n北京大学, 北大\n",
    "a.pku": "北大: 北京/ns 大学/n\nn: 办公/v 室/n\n",
    "a.conll": "北\tP\n京\tS\n\n大\tN\n",
    "a.html": '<table><tr><td rowspan="2">北京大学<td colspan="2">北大<tr><td>京大</table>',
}
CHOICES = [
    *[Choices()] * 6,
    Choices(header_row=2),
    Choices(header_row=40),
    Choices(term_column=1),
    Choices(answer_columns=(0,)),
    Choices(separator=" "),
    Choices(every_cell=True),
]
PIECES = [
    *',\t;"\n\r :：/{}[]()（）<>|#=\\\0\ufeff9',
    "全称",
    "简称",
    "=>",
    "null",
    "99999999",
    "哈" * 70,
    "\\ud800",
]


def workbooks() -> dict[str, bytes]:
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet = old.add_sheet("表")
    for index, row in enumerate(ROWS):
        new.active.append(row)
        for column, cell in enumerate(row):
            sheet.write(index, column, cell)
    new.active.merge_cells("A1:C1")
    new.save(xlsx := io.BytesIO())
    old.save(xls := io.BytesIO())
    cell = '<table-cell t:number-columns-repeated="1" t:number-rows-spanned="1"><x:p>{}</x:p></table-cell>'
    rows = "".join(f"<table-row>{''.join(map(cell.format, row))}</table-row>" for row in ROWS)
    space = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0".format
    with zipfile.ZipFile(ods := io.BytesIO(), "w") as archive:
        declared = f'xmlns="{space("table")}" xmlns:t="{space("table")}" xmlns:x="{space("text")}"'
        archive.writestr("content.xml", f'<table {declared} t:name="S">{rows}</table>')
    return {"a.xlsx": xlsx.getvalue(), "a.xls": xls.getvalue(), "a.ods": ods.getvalue()}


def mangled_text(text: str, chance: random.Random) -> str:
    for _edit in range(chance.randint(1, 5)):
        start = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice([*PIECES, ""]) + text[start + chance.choice((0, 0, 1, 5)) :]
    return text


def mangled(name: str, sample: str | bytes, chance: random.Random) -> bytes:
    if isinstance(sample, str):
        return mangled_text(sample, chance).encode(chance.choice(["utf-8", "utf-8", "gb18030", "utf-16"]))
    if name == "a.xls":
        data = bytearray(sample)
        data[chance.randrange(8, len(data))] = chance.randrange(256)
        return bytes(data)
    # Inside the archive, since its checksums would catch any change from outside.
    with zipfile.ZipFile(io.BytesIO(sample)) as before, zipfile.ZipFile(saved := io.BytesIO(), "w") as after:
        victim = chance.choice(
            [part for part in before.namelist() if "sheet" in part or "content" in part or "book" in part]
        )
        for part in before.namelist():
            text = before.read(part).decode()
            after.writestr(part, mangled_text(text, chance) if part == victim else text)
    return saved.getvalue()


def read_every_way(table: TermList, asked: int = 0) -> None:
    """Read a table in its likeliest way, and with each answer to its questions, which must end."""
    assert asked < 6
    rows = list(table.likeliest_rows())
    assert all(row.problem or row.aside or checked_text(row.term) == row.term for row in rows)
    assert len({(row.number, row.part) for row in rows}) == len(rows)
    for question in table.questions[:1]:
        for choices in question.options.values():
            read_every_way(table.choose(choices), asked + 1)


def main(runs: int) -> int:
    samples = list((TEXTS | workbooks()).items())
    faults, refused, slowest = 0, 0, 0.0
    for seed in range(runs):
        chance = random.Random(seed)
        name, sample = chance.choice(samples)
        data, started = mangled(name, sample, chance), time.process_time()
        try:
            read_every_way(TermFile(data, name).read(chance.choice(CHOICES)))
        except UserError:
            refused += 1
        except BaseException as error:
            faults += 1
            place = traceback.extract_tb(error.__traceback__)[-1]
            print(f"Seed {seed}, {name}: {error!r} in {place.name}, line {place.lineno}")
        slowest = max(slowest, time.process_time() - started)
    print(f"{runs:,} files: {refused:,} refused, {faults} faults. The slowest took {slowest:.2f} s")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 20_000))
