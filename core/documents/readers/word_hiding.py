"""Taking out of a Word file's XML all that Word does not show."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

_OFF = ("0", "false", "off")
_WHITE = "FFFFFF"
_FORMATS = ("{*}rPr", "{*}pPr", "{*}tcPr", "{*}tblPrEx", "{*}tblPr")
_CONTENT = ("t", "tab", "br", "cr", "noBreakHyphen", "footnoteReference", "endnoteReference")


def attribute(element: Any, name: str) -> str | None:
    """Return an attribute in the element's own namespace, which differs between strict and ordinary files."""
    return None if element is None else element.get(element.tag[: element.tag.find("}") + 1] + name)


def _switch(element: Any) -> bool | None:
    """Return a property that is on, off, or not set."""
    return None if element is None else attribute(element, "val") not in _OFF


class Styles:
    """Which of a file's styles hide text, themselves or through those that they are based on."""

    def __init__(self, part: Any) -> None:
        found = [] if part is None else part.findall("{*}style")
        self._styles = {attribute(each, "styleId"): each for each in found}
        self._defaults = {
            attribute(each, "type"): attribute(each, "styleId")
            for each in found
            if attribute(each, "default") not in (None, *_OFF)
        }
        self._hiding = set(filter(self._inherits_hiding, self._styles))
        self._all_hidden = part is not None and _switch(
            part.find("{*}docDefaults/{*}rPrDefault/{*}rPr/{*}vanish")
        )
        self.hide_anything = bool(self._hiding or self._all_hidden)

    def _inherits_hiding(self, name: str | None) -> bool:
        passed = set()
        while name in self._styles and name not in passed:
            passed.add(name)
            if (hides := _switch(self._styles[name].find("{*}rPr/{*}vanish"))) is not None:
                return hides
            name = attribute(self._styles[name].find("{*}basedOn"), "val")
        return False

    def hide(self, run: Any) -> bool:
        """Say whether any style hides the run. In Word two hiding styles cancel out; here they still hide."""
        return bool(self._all_hidden) or not self._hiding.isdisjoint(self._styles_of(run))

    def shade(self, run: Any) -> bool:
        """Say whether any of the run's styles, or one that they are based on, has a background colour."""
        waiting, passed = list(self._styles_of(run)), set()
        while waiting:
            if (name := waiting.pop()) in self._styles and name not in passed:
                passed.add(name)
                waiting.append(attribute(self._styles[name].find("{*}basedOn"), "val"))
        return any(_has_shading(self._styles[name]) for name in passed)

    def _styles_of(self, run: Any) -> Iterator[str | None]:
        return (
            self._style_of(owner, path, kind)
            for owner, path, kind in (
                (run, "{*}rPr/{*}rStyle", "character"),
                (next(run.iterancestors("{*}p"), None), "{*}pPr/{*}pStyle", "paragraph"),
                (next(run.iterancestors("{*}tbl"), None), "{*}tblPr/{*}tblStyle", "table"),
            )
            if owner is not None
        )

    def _style_of(self, owner: Any, path: str, kind: str) -> str | None:
        name = attribute(owner.find(path), "val")
        return name if name in self._styles else self._defaults.get(kind)


def remove_hidden(part: Any, styles: Styles) -> set[Any]:
    """Accept tracked changes, and remove hidden text, field codes and text that is there twice.

    Returns the paragraphs that run on into the next, because their own mark is deleted or hidden.
    """
    running_on = set()
    for mark in list(part.iter("{*}del", "{*}moveFrom", "{*}cellDel", "{*}hidden", "{*}vanish")):
        properties = mark.getparent()
        owner = properties.getparent()
        if _switch(mark) and owner is not None:
            if properties.tag.endswith(("}trPr", "}tcPr")) and owner.tag.endswith(("}tr", "}tc")):
                owner.clear()
            elif properties.tag.endswith("}rPr") and owner.tag.endswith("}pPr"):
                running_on.add(owner.getparent())
    etree.strip_elements(part, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}rt", "{*}tabs")
    for element in [
        *_field_codes(part),
        *_hidden_runs(part, styles),
        *_white_on_white(part, styles),
        *_hidden_shapes(part),
    ]:
        if (parent := element.getparent()) is not None:
            parent.remove(element)
    return running_on


def _field_codes(part: Any) -> Iterator[Any]:
    """Yield what stands between a field's start and its result, such as the results of inner fields."""
    if next(part.iter("{*}fldChar"), None) is None:
        return
    # For each open field: its code so far, or None once its result has begun.
    fields: list[list[Any] | None] = []
    for element in part.iter("{*}fldChar", *(f"{{*}}{name}" for name in _CONTENT)):
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            fields.append([])
        elif kind and fields:
            yield from fields.pop() or ()
            fields += [None] * (kind == "separate")
        elif (code := next((each for each in reversed(fields) if each is not None), None)) is not None:
            code.append(element)


def _hidden_runs(part: Any, styles: Styles) -> Iterator[Any]:
    direct = {
        mark.getparent().getparent(): _switch(mark)
        for mark in part.iter("{*}vanish")
        if mark.getparent().tag.endswith("}rPr")
    }
    for run in part.iter("{*}r") if styles.hide_anything else direct:
        if (
            run is not None
            and run.tag.endswith("}r")
            and (direct[run] if run in direct else styles.hide(run))
        ):
            yield run


def white_runs(part: Any) -> list[Any]:
    """Return the runs that are themselves formatted as white."""
    colours = (each for each in part.iter("{*}color") if (attribute(each, "val") or "").upper() == _WHITE)
    runs = (each.getparent().getparent() for each in colours)
    return [run for run in runs if run is not None and run.tag.endswith("}r")]


def _white_on_white(part: Any, styles: Styles) -> Iterator[Any]:
    """Yield the white runs that have nothing behind them."""
    if not (runs := white_runs(part)):
        return
    # A coloured page, or a picture behind the text, could lie under any run.
    if (attribute(part.find("{*}background"), "color") or _WHITE).upper() != _WHITE or any(
        each.get("behindDoc") in ("1", "true") or "z-index:-" in each.get("style", "")
        for each in part.iter("{*}anchor", "{*}shape", "{*}rect")
    ):
        return
    for run in runs:
        owners = [run, *run.iterancestors("{*}p", "{*}tc", "{*}tr", "{*}tbl")]
        formats = (each for owner in owners for each in owner.iterchildren(*_FORMATS))
        is_in_shape = next(run.iterancestors("{*}txbxContent"), None) is not None
        if not (is_in_shape or any(map(_has_shading, formats)) or styles.shade(run)):
            yield run


def _has_shading(properties: Any) -> bool:
    return any(
        attribute(each, "val") not in ("none", "white") for each in properties.iter("{*}highlight")
    ) or any(
        (attribute(each, "fill") or _WHITE).upper() not in (_WHITE, "AUTO")
        or attribute(each, "val") not in ("clear", "nil", None)
        for each in properties.iter("{*}shd")
    )


def _hidden_shapes(part: Any) -> Iterator[Any]:
    for element in part.iter("{*}docPr", "{*}shape", "{*}rect", "{*}roundrect"):
        if element.get("hidden") in ("1", "true"):
            yield element.getparent()
        elif "visibility:hidden" in element.get("style", "").replace(" ", ""):
            yield element
