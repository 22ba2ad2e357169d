"""The pages of an open project. Each is imported when it is first shown, so that a project opens quickly."""

from enum import IntEnum

from core.i18n import _
from gui.project.page import Page


class PageName(IntEnum):
    """The pages. Each is named after its package, and numbered by its Ctrl key less one."""

    ANNOTATE, BROWSE, TRIAL, PATTERNS, DASHBOARD, SEGMENTER, TEAM, DOCUMENTS = range(8)

    @classmethod
    def of(cls, kind: type[Page]) -> "PageName":
        return cls[kind.__module__.split(".")[-2].upper()]


# The pages that lead the sidebar, with their icons.
MAIN_PAGES = {
    PageName.ANNOTATE: "annotate",
    PageName.BROWSE: "browse",
    PageName.DOCUMENTS: "documents",
    PageName.DASHBOARD: "dashboard",
}


def page_titles() -> dict[PageName, str]:
    return {
        PageName.ANNOTATE: _("Annotate"),
        PageName.BROWSE: _("Browse"),
        PageName.TRIAL: _("Try"),
        PageName.PATTERNS: _("Patterns"),
        PageName.DASHBOARD: _("Dashboard"),
        PageName.SEGMENTER: _("Segmenter"),
        PageName.TEAM: _("Team"),
        PageName.DOCUMENTS: _("Documents"),
    }


def page_class(name: PageName) -> type[Page]:
    """Import a page. The imports are spelled out so that PyInstaller finds them."""
    match name:
        case PageName.ANNOTATE:
            from gui.annotate.page import AnnotatePage

            return AnnotatePage
        case PageName.BROWSE:
            from gui.browse.page import BrowsePage

            return BrowsePage
        case PageName.TRIAL:
            from gui.trial.page import TryPage

            return TryPage
        case PageName.PATTERNS:
            from gui.patterns.page import PatternsPage

            return PatternsPage
        case PageName.DASHBOARD:
            from gui.dashboard.page import DashboardPage

            return DashboardPage
        case PageName.SEGMENTER:
            from gui.segmenter.page import SegmenterPage

            return SegmenterPage
        case PageName.TEAM:
            from gui.team.page import TeamPage

            return TeamPage
        case PageName.DOCUMENTS:
            from gui.documents.page import DocumentsPage

            return DocumentsPage
