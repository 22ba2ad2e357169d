"""The parts of a workbook's zip file, and the relationships between them."""

import posixpath
import zipfile
from pathlib import Path

from lxml import etree

from core.formats.grids.packages import read_xml

CONTENT_TYPES = "[Content_Types].xml"


def _relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._names = dict.fromkeys(archive.namelist())
        self._edited: dict[str, etree._Element] = {}

    def edit(self, part: str) -> etree._Element:
        """Return the part's XML, which is saved with whatever is done to it."""
        if part not in self._edited:
            self._edited[part] = read_xml(self.archive, part)
        return self._edited[part]

    def related(self, part: str, kind: str = "") -> list[str]:
        """Return the parts that this one refers to, by the last word of the relationship's type."""
        if _relations_part(part) not in self._names:
            return []
        return [
            target
            for relation in read_xml(self.archive, _relations_part(part))
            if kind in ("", relation.get("Type", "").rpartition("/")[2])
            and (target := _target(part, relation)) in self._names
        ]

    def remove(self, owner: str, part: str) -> None:
        """Remove a part that only `owner` refers to, with the parts that it refers to itself."""
        below = self.related(part)
        self._names.pop(part, None)
        for each in below:
            self.remove(part, each)
        self._names.pop(_relations_part(part), None)
        relations, types = self.edit(_relations_part(owner)), self.edit(CONTENT_TYPES)
        relations[:] = [each for each in relations if _target(owner, each) != part]
        types[:] = [each for each in types if each.get("PartName") != f"/{part}"]

    def save(self, path: Path) -> None:
        contents = {
            name: etree.tostring(self._edited[name], encoding="UTF-8", standalone=True)
            if name in self._edited
            else self.archive.read(name)
            for name in self._names
        }
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as saved:
            for name, content in contents.items():
                saved.writestr(name, content)


def _target(part: str, relation: etree._Element) -> str:
    return posixpath.normpath(
        posixpath.join("/", posixpath.dirname(part), relation.get("Target", ""))
    ).lstrip("/")
