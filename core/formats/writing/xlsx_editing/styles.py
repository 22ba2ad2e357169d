"""Cell styles that are derived from a workbook's own."""

import copy

from lxml import etree

from core.formats.writing.xlsx import CHANGED_COLOUR


class Styles:
    """Adds variants of a workbook's cell styles, which go by their numbers.

    In a workbook that lacks the lists, every style stays as it is.
    """

    def __init__(self, styles: etree._Element | None) -> None:
        self._fills, self._formats = (
            None if styles is None else styles.find("{*}" + name) for name in ("fills", "cellXfs")
        )
        self._derived: dict[tuple[int, str], int] = {}
        self._changed_fill = ""

    def marked(self, style: int) -> int:
        """Return the style with the colour of a changed cell."""
        if self._fills is None:
            return style
        if not self._changed_fill:
            self._changed_fill = str(len(self._fills))
            prefix = self._fills.tag.removesuffix("fills")
            fill = etree.SubElement(self._fills, prefix + "fill")
            pattern = etree.SubElement(fill, prefix + "patternFill", patternType="solid")
            etree.SubElement(pattern, prefix + "fgColor", rgb="FF" + CHANGED_COLOUR)
            self._fills.set("count", str(len(self._fills)))
        return self._derive(style, "fillId", self._changed_fill, "applyFill")

    def without_number_format(self, style: int) -> int:
        return self._derive(style, "numFmtId", "0", "applyNumberFormat")

    def _derive(self, style: int, attribute: str, value: str, switch: str) -> int:
        if (style, attribute) not in self._derived:
            formats, derived = self._formats, style
            if formats is not None and style < len(formats) and formats[style].get(attribute, "0") != value:
                derived = len(formats)
                formats.append(copy.deepcopy(formats[style]))
                formats[-1].attrib.update({attribute: value, switch: "1"})
                formats.set("count", str(len(formats)))
            self._derived[style, attribute] = derived
        return self._derived[style, attribute]
