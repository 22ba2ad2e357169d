"""The parts of a Markdown text that are not its prose."""

import re
from collections.abc import Iterator
from itertools import accumulate

from core.documents.mentions import Regions, Span

_NOT_PROSE = ("Heading", "CodeBlock", "Link", "Image", "Table", "HtmlBlock", "MetadataBlock")
_ELEMENT = re.compile(r"(?is)<(a|code|kbd|pre|h[1-6])\b[^<>]*>.{0,2000}?</\1>|\[\[[^\]\n]{1,200}\]\]")


def markup(text: str, is_markdown: bool) -> Regions:
    """Find the headings, code, links, tables and HTML. Outside Markdown, an indent is no sign of code."""
    return Regions([*_outside_prose(text, is_markdown), *(each.span() for each in _ELEMENT.finditer(text))])


def _outside_prose(text: str, is_markdown: bool) -> Iterator[Span]:
    from pyromark import Options, events_with_range

    extensions = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_MATH
        | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    )
    # The parser counts bytes of UTF-8.
    data = text.encode(errors="replace")
    edges, depth = [0], 0
    for event, span in events_with_range(data.decode(), options=extensions):
        [(kind, detail)] = event.items() if isinstance(event, dict) else [(event, None)]
        tag = next(iter(detail)) if isinstance(detail, dict) else detail
        if kind == "Start" and detail == {"CodeBlock": "Indented"} and not is_markdown:
            continue
        if kind == "Start" and tag in _NOT_PROSE:
            depth += 1
        elif kind == "End" and tag in _NOT_PROSE:
            depth = max(depth - 1, 0)
        elif kind == "Text" and not depth and span["start"] >= edges[-1]:
            edges += [span["start"], span["end"]]
    edges.append(len(data))
    positions = list(accumulate(len(data[a:b].decode()) for a, b in zip([0, *edges], edges, strict=False)))
    yield from zip(positions[::2], positions[1::2], strict=True)
