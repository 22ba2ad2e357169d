"""Attaching another project's labels as a glossary."""

from core.errors import UserError
from core.i18n import _
from core.progress import Reporter, silent
from db.history.terms import finished_terms
from db.known.glossaries import Attached, attach_pairs
from db.lifecycle.format_version import stored_version
from db.lifecycle.opening import open_project
from db.lifecycle.sharing import scratch_copy
from db.store.project import Project


def attach_project(project: Project, location: str, report: Reporter = silent) -> Attached:
    with Project(location) as other:
        if other.location == project.location:
            raise UserError(_("That is this project. Its own labels are known answers already."))
        stored_version(other)
        # Opening upgrades an older project, and this one may be someone else's.
        with scratch_copy(other, report) as copy, open_project(copy.location) as opened:
            pairs = [(term.text, answer) for term in finished_terms(opened) for answer in term.answers]
    return attach_pairs(project, other.title, pairs)
