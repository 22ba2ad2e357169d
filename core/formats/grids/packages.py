"""The zip files of XML that xlsx and ods workbooks are."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from core.errors import UserError
from core.formats.grids.grid import MAX_UNPACKED_BYTES, unreadable_workbook
from core.i18n import _


@contextmanager
def opened_package(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(
                    _("The workbook unpacks to more than {limit} MB. Split it up, or save it as CSV.").format(
                        limit=MAX_UNPACKED_BYTES >> 20
                    )
                )
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.LxmlError,
        EOFError,
        RuntimeError,
        KeyError,
        ValueError,
    ) as error:
        raise unreadable_workbook() from error


def read_xml(archive: zipfile.ZipFile, part: str) -> etree._Element:
    return etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))


WORKBOOK_PART, RELATIONS_PART = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


def related_part(relation: etree._Element) -> str:
    return posixpath.normpath(posixpath.join("/xl", relation.attrib["Target"])).lstrip("/")


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return where each sheet of an xlsx file is, by its name. A macro module's sheet has no part."""
    targets = {
        each.get("Id"): related_part(each)
        for each in read_xml(archive, RELATIONS_PART).iter("{*}Relationship")
    }
    return {
        sheet.attrib["name"]: targets[value]
        for sheet in read_xml(archive, WORKBOOK_PART).iter("{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id") and value in targets
    }
