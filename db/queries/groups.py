"""Turning filters into the groups of terms that charts count."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.analysis.scope import WHOLE_PROJECT, Scope
from core.progress import Reporter, silent
from db.queries.browse import Filter, find_terms
from db.store.project import Project


class Group(NamedTuple):
    wanted: Filter = Filter()
    description: str = ""
    # The terms that the filter leaves out, instead.
    is_rest: bool = False


def scopes_of(project: Project, groups: Sequence[Group], report: Reporter = silent) -> list[Scope]:
    def scope_of(group: Group) -> Scope:
        if group == Group():
            return WHOLE_PROJECT
        found = frozenset(find_terms(project, replace(group.wanted, sort="position"), report))
        return Scope(
            frozenset(find_terms(project, Filter())) - found if group.is_rest else found, group.description
        )

    return list(map(scope_of, groups))
