"""Terms as synonyms for Solr and Elasticsearch."""

import re

from core.formats.writing.records import ExportReport, Format, Record, usable_answers
from core.i18n import _
from core.outputs import every_line


def _synonym_line(record: Record, report: ExportReport) -> str:
    abbreviations = [answer for answer in usable_answers(record, report) if answer is not None]
    if not abbreviations:
        if record.answers:
            report.leave_out(_("terms with no abbreviation"))
        return ""
    return ", ".join(re.sub(r"([\\,=#])", r"\\\1", text) for text in (record.text, *abbreviations)) + "\n"


_MEMBER = r"(?:\\.|[^\\,=#])+"
SYNONYMS = Format(
    lambda: _("Synonyms for Solr and Elasticsearch"),
    (".synonyms", "synonyms.txt"),
    lambda path, export: export.write_lines(path, _synonym_line),
    every_line(re.compile(f"{_MEMBER}(?:, {_MEMBER})+").fullmatch),
)
