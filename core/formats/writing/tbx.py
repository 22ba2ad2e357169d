"""Terms in TBX-Basic (ISO 30042:2008), which terminology and translation tools read."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

from core.formats.grids.grid import cell_text
from core.formats.grids.tbx import COLUMN_MARK, NULL_NOTE, OWN_SOURCE, UNCHECKED_NOTE
from core.formats.writing.records import Export, Format, Record

_START = f"""<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX-Basic" xml:lang="zh">
<martifHeader>
  <fileDesc><sourceDesc><p>{OWN_SOURCE}</p></sourceDesc></fileDesc>
  <encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>
</martifHeader>
<text><body>
"""
_END = "</body></text>\n</martif>\n"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _note(text: str) -> str:
    return f"<note>{escape(_NOT_XML.sub(' ', text))}</note>" if text else ""


def _term(text: str, kind: str, note: str = "") -> str:
    return f'<tig><term>{escape(text)}</term><termNote type="termType">{kind}</termNote>{_note(note)}</tig>'


def _entry(number: int, record: Record) -> str:
    """Return a term's entry as XML.

    TBX-Basic has no place for NULL, for "unchecked" or for the user's own columns, so those are notes.
    """
    columns = (_note(name + COLUMN_MARK + cell_text(cell)) for name, cell in record.other_columns.items())
    terms = [_note(UNCHECKED_NOTE)] * record.is_unchecked + [_note(NULL_NOTE)] * (None in record.answers)
    terms.append(_term(record.text, "fullForm", record.note))
    terms += [_term(answer, "abbreviation") for answer in record.answers if answer]
    lines = [*columns, '<langSet xml:lang="zh">', *("  " + each for each in terms), "</langSet>"]
    return f'<termEntry id="t{number}">\n' + "".join(f"  {line}\n" for line in lines) + "</termEntry>\n"


def _write(path: Path, export: Export) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(_START)
        for number, record in enumerate(export.records, 1):
            file.write(_entry(number, record))
            export.report.count(record)
        file.write(_END)


TBX = Format(lambda: "TBX", (".tbx",), _write)
