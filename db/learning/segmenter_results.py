"""What the Segmenter page found last, kept with the project."""

from dataclasses import asdict
from typing import NamedTuple

from core.segmentation.report import Clue, CompetingSpan, Decider, GenerationReport, SkippedRow
from core.segmentation.word_scores import WordScores
from db.store.project import Project
from db.store.sql import read_meta, write_meta

_SCORES, _GENERATION = "segmenter_scores", "segmenter_generation"


class GoldScores(NamedTuple):
    # The gold file's name.
    gold: str
    # By segmenter, with None for jieba.
    scores: dict[int | None, WordScores]


def keep_scores(project: Project, found: GoldScores) -> None:
    with project.write() as connection:
        write_meta(
            connection, _SCORES, [found.gold, [[key, asdict(each)] for key, each in found.scores.items()]]
        )


def kept_scores(project: Project) -> GoldScores:
    with project.read() as connection:
        gold, scores = read_meta(connection, _SCORES) or ("", [])
    return GoldScores(gold, {key: WordScores(**counts) for key, counts in scores})


def keep_generation(project: Project, report: GenerationReport) -> None:
    stored = asdict(report)
    with project.write() as connection:
        write_meta(connection, _GENERATION, stored)


def kept_generation(project: Project) -> GenerationReport | None:
    with project.read() as connection:
        stored = read_meta(connection, _GENERATION)
    if stored is None:
        return None
    for span in stored["spans"]:
        span.update(decider=Decider(span["decider"]), clues=[Clue(**each) for each in span["clues"]])
    stored.update(
        decided={Decider(name): count for name, count in stored["decided"].items()},
        skipped=[SkippedRow(**each) for each in stored["skipped"]],
        spans=[CompetingSpan(**each) for each in stored["spans"]],
    )
    return GenerationReport(**stored)
