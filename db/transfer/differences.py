"""Choosing between the project's answers and those of a file that was imported again."""

from collections.abc import Sequence
from enum import StrEnum

from db.history.undo import Kind, new_step
from db.labelling.decisions import Decision, decide_in
from db.store.project import Project
from db.transfer.import_report import ImportReport


class Keep(StrEnum):
    MINE = "mine"
    THEIRS = "theirs"
    BOTH = "both"


def resolve_differences(project: Project, report: ImportReport, choices: Sequence[Keep]) -> None:
    """Apply one choice for each of the report's differences, as one undo step."""
    chosen = list(zip(report.differences, choices, strict=True))
    theirs = [
        Decision(each.term_id, each.theirs, tags=each.tags) for each, keep in chosen if keep == Keep.THEIRS
    ]
    both = [
        Decision(each.term_id, each.mine + each.theirs, tags=each.tags)
        for each, keep in chosen
        if keep == Keep.BOTH
    ]
    with new_step(project, Kind.LABEL) as step:
        step.annotator = report.annotator or project.annotator
        for decisions, source in ((theirs, report.source), (both, "")):
            step.source = source
            decide_in(step, decisions, overrule=report.annotator is None)
        step.retitle(detail=f"×{len(theirs) + len(both)}")
