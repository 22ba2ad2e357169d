"""The parallel and gold files that the segmenter benchmarks share."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.common import corpora
from core.segmentation.recipe import ParallelCorpus


class GoldPair(NamedTuple):
    simplified: list[str]
    traditional: list[str]
    english: str


def parallel(name: str) -> Path:
    return corpora() / "parallel" / f"{name}.tsv"


def training_corpora() -> list[ParallelCorpus]:
    return [ParallelCorpus(parallel("pydocs_zh_en")), ParallelCorpus(parallel("tatoeba_zh_en"))]


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in parallel(name).read_text(encoding="utf-8").rstrip("\n").split("\n")]


def pud() -> list[GoldPair]:
    return [GoldPair(row[1].split(), row[2].split(), row[3]) for row in rows("pud_zh_en_gold")]
