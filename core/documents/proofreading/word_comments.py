"""Adding comments to a Word file without changing its text."""

import io
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from datetime import datetime
from itertools import count
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree

from core.documents.proofreading.word_places import Places, repacked
from core.documents.readers.word import relations
from core.documents.readers.word_hiding import attribute
from core.files import ZIP
from core.formats.grids.packages import opened_package, read_xml

AUTHOR = "Jiancheng"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_STRICT_RELATIONS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_TYPES_PART = "[Content_Types].xml"
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Comment(NamedTuple):
    start: int
    end: int
    text: str


def with_comments(data: bytes, text: str, comments: Sequence[Comment]) -> bytes:
    """Add comments to the Word file `data`, which reads as `text`.

    For any other file, make one of the text.
    """
    if not (data.startswith(ZIP) and b"word/document" in data):
        text = _NOT_XML.sub(" ", text)
        data = _plain_file(text)
    if not comments:
        return data
    with opened_package(data) as archive:
        main = relations(archive, "").get("officeDocument", "word/document.xml")
        related = relations(archive, main)
        notes = (related.get(kind, f"word/{kind}.xml") for kind in ("footnotes", "endnotes"))
        parts = {name: read_xml(archive, name) for name in (main, *notes) if name in archive.namelist()}
        places, body = Places(archive, parts, text), parts[main]
        listing, changed = _comments_part(archive, main, body)
        _Commenter(body, listing).add(comments, places)
        return repacked(archive, {main: body, **changed})


def _comments_part(archive: ZipFile, main: str, body: Any) -> tuple[Any, dict[str, Any]]:
    """Return the root of the file's comments, made if need be, and every part to write for it."""
    folder, main_name = posixpath.split(main)
    registered = relations(archive, main).get("comments")
    name = registered or posixpath.join(folder, "comments.xml")
    namespace = etree.QName(body).namespace or _WORD
    if registered in archive.namelist():
        listing = read_xml(archive, name)
    else:
        listing = etree.Element(f"{{{namespace}}}comments", nsmap={"w": namespace})
    types = read_xml(archive, _TYPES_PART)
    if all(each.get("PartName") != f"/{name}" for each in types):
        tag = f"{{{_PACKAGE}/content-types}}Override"
        etree.SubElement(types, tag, PartName=f"/{name}", ContentType=_CONTENT_TYPE.format("comments"))
    changed = {name: listing, _TYPES_PART: types}
    if not registered:
        links_name = posixpath.join(folder, "_rels", f"{main_name}.rels")
        links = changed[links_name] = (
            read_xml(archive, links_name)
            if links_name in archive.namelist()
            else etree.fromstring(f'<Relationships xmlns="{_PACKAGE}/relationships"/>')
        )
        taken = {each.get("Id") for each in links}
        etree.SubElement(
            links,
            f"{{{_PACKAGE}/relationships}}Relationship",
            Id=next(each for each in map("rId{}".format, count(1)) if each not in taken),
            Type=f"{_RELATIONS if namespace == _WORD else _STRICT_RELATIONS}/comments",
            Target="comments.xml",
        )
    return listing, changed


class _Commenter:
    def __init__(self, body: Any, listing: Any) -> None:
        self._body, self._listing = body, listing
        self._w = f"{{{etree.QName(body).namespace}}}"
        # Comments, bookmarks and tracked changes share one set of numbers.
        used = (each.get(f"{self._w}id", "") for root in (body, listing) for each in root.iter(f"{self._w}*"))
        self._numbers = count(max((int(each) for each in used if each.isdecimal()), default=-1) + 1)
        self._date = datetime.now().strftime("%Y-%m-%dT%H:%M:%SZ")

    def add(self, comments: Sequence[Comment], places: Places) -> None:
        if not places:
            # All the text is embedded, so the comments go on a paragraph of their own.
            paragraph = self._element("p")
            self._body.find("{*}body").insert(0, paragraph)
            run = etree.SubElement(paragraph, f"{self._w}r")
            for comment in comments:
                self._attach(comment.text, run, run)
            return
        ends = [(places.character_at(each.start), places.character_at(each.end - 1)) for each in comments]
        cuts: dict[Any, set[int]] = defaultdict(set)
        for (first, start), (last, end) in ends:
            cuts[first].add(start)
            cuts[last].add(end + 1)
        pieces = {element: self._divide(element, sorted(indexes)) for element, indexes in cuts.items()}
        for comment, ((first, start), (last, end)) in zip(comments, ends, strict=True):
            opening = next(each for at, each in reversed(pieces[first]) if at <= start)
            closing = next(each for at, each in reversed(pieces[last]) if at <= end)
            self._attach(comment.text, self._anchor(opening), self._anchor(closing))

    def _divide(self, element: Any, cuts: list[int]) -> list[tuple[int, Any]]:
        """Give each stretch between the cuts a run of its own. Returns where each begins, and its element."""
        run, text = element.getparent(), element.text
        if self._anchor(element) is not run or run.tag != f"{self._w}r":
            return [(0, element)]
        if any(each.tag != f"{self._w}rPr" for each in element.itersiblings(preceding=True)):
            self._split_before(element)
        if element.getnext() is not None:
            self._split_before(element.getnext())
        starts = sorted({0, *cuts} - {len(text)})
        pieces = []
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            if start:
                element.addnext(element := self._element("t"))
                self._split_before(element)
            element.text = text[start:end]
            if len(starts) > 1:
                element.set(_KEEP_SPACES, "preserve")
            pieces.append((start, element))
        return pieces

    def _split_before(self, element: Any) -> None:
        """Move the element and all after it into a new run with the same formatting."""
        run = element.getparent()
        rest = run.makeelement(run.tag, run.attrib)
        for properties in run.iterchildren(f"{self._w}rPr"):
            rest.append(copy := deepcopy(properties))
            for change in copy.iter(f"{self._w}rPrChange"):
                change.set(f"{self._w}id", str(next(self._numbers)))
        rest.extend([element, *element.itersiblings()])
        run.addnext(rest)

    def _anchor(self, element: Any) -> Any:
        """Return the run of the body that holds the text.

        A note's is its mark, and a text box's is its frame.
        """
        for note in element.iterancestors("{*}footnote", "{*}endnote"):
            marks = self._body.iter(f"{note.tag}Reference")
            element = next(each for each in marks if attribute(each, "id") == attribute(note, "id"))
        holders = list(element.iterancestors(f"{self._w}r", "{*}oMath", "{*}oMathPara"))
        return holders[-1] if holders else element.getparent()

    def _attach(self, text: str, first: Any, last: Any) -> None:
        number = str(next(self._numbers))
        first, last = self._outside_wrappers(first), self._outside_wrappers(last)
        first.addprevious(self._element("commentRangeStart", id=number))
        reference = self._element("r")
        reference.append(self._element("commentReference", id=number))
        last.addnext(reference)
        last.addnext(self._element("commentRangeEnd", id=number))
        comment = self._element("comment", id=number, author=AUTHOR, date=self._date, initials="JC")
        self._listing.append(comment)
        for tag in ("p", "r", "t"):
            comment = etree.SubElement(comment, self._w + tag)
        comment.text = _NOT_XML.sub(" ", text)

    def _outside_wrappers(self, run: Any) -> Any:
        """Return the run, or the wrapper around it that a comment must stay outside.

        Word allows no comment inside a plain-text content control, and rewrites a simple field.
        """
        for holder in run.iterancestors():
            if holder.tag == f"{self._w}p":
                break
            if holder.tag in (f"{self._w}sdt", f"{self._w}fldSimple"):
                run = holder
        return run

    def _element(self, tag: str, **attributes: str) -> Any:
        return self._body.makeelement(
            self._w + tag, {self._w + name: each for name, each in attributes.items()}
        )


def _plain_file(text: str) -> bytes:
    """Return a Word file with a paragraph for each line."""
    w = f"{{{_WORD}}}"
    document = etree.Element(f"{w}document", nsmap={"w": _WORD})
    body = etree.SubElement(document, f"{w}body")
    for line in text.split("\n"):
        run = etree.SubElement(etree.SubElement(body, f"{w}p"), f"{w}r")
        for number, cell in enumerate(line.split("\t")):
            if number:
                etree.SubElement(run, f"{w}tab")
            etree.SubElement(run, f"{w}t", {_KEEP_SPACES: "preserve"}).text = cell
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        archive.writestr(
            _TYPES_PART,
            f'<Types xmlns="{_PACKAGE}/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{_CONTENT_TYPE.format("document.main")}"/>'
            "</Types>",
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{_PACKAGE}/relationships">'
            f'<Relationship Id="rId1" Type="{_RELATIONS}/officeDocument" Target="word/document.xml"/>'
            "</Relationships>",
        )
        archive.writestr(
            "word/document.xml", etree.tostring(document, encoding="UTF-8", xml_declaration=True)
        )
    return stream.getvalue()
