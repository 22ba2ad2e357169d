"""Which elements of a web page its CSS hides."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

_ZERO, _OFF_SCREEN = r"(?:0+\.?|\.0)0*[a-z%]*", r"-(?:999|\d{4,})[a-z%]+"
# For each property, the values that hide an element with all that is in it. Word writes the mso- ones.
_HIDING = {
    "display": "none",
    "content-visibility": "hidden",
    "opacity": _ZERO,
    "left": _OFF_SCREEN,
    "top": _OFF_SCREEN,
    "text-indent": _OFF_SCREEN,
    "mso-hide": "all|screen",
    "mso-element": "comment(?:-list)?",
}
# An inner element can set these again, and is then seen.
_INHERITED = {"visibility": "hidden|collapse", "font-size": _ZERO, "color": "transparent"}
_VALUES = _HIDING | _INHERITED
_WHITE = r"white|#fff|#ffffff|rgb\(255[, ]+255[, ]+255\)"
_WRITES_IN_WHITE = re.compile(rf"(?<![\w-])color\s*:\s*(?:{_WHITE})(?!\w)").search
# White text may show if it, or an element around it, has any other value of these.
_BLANK = f"{_WHITE}|none|transparent|initial|inherit|unset|static|relative|0"
_BACKDROPS = ("background", "background-color", "background-image", "text-shadow", "position")
_HIDING_DECLARATIONS = {
    name: re.compile(rf"{name}(?<![\w-]{name})\s*:\s*(?:{values})(?![\w.])")
    for name, values in _VALUES.items()
}
# Such a value depends on the outer element's, so it shows nothing that was hidden.
_RELATIVE = re.compile(r"inherit|unset|currentcolor|smaller|larger|[\d.]+(?:em|ex|%)").fullmatch
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_INNERMOST_RULE = re.compile(r"(?:(?<=[{}])|\A)[^{}]*+\{([^{}]*+)\}")
_OTHER_MEDIUM = re.compile(r"(?i)(?<!not )(?:print|speech)|not screen|max-").search
_DEEPEST_GROUP = 10


class _Declaration(NamedTuple):
    """One CSS property's value. The first two fields rank it in the cascade."""

    important: bool
    specificity: tuple[int, ...]
    name: str
    value: str


_INLINE = (1, 0, 0, 0)


def hidden_nodes(page: LexborHTMLParser, linked_sheets: Sequence[str] = ()) -> list[LexborNode]:
    """Return the elements and text nodes that the page's styles hide on a wide screen."""
    sheets = [each.text() for each in page.css("style") if _is_for_screen(each.attrs.sget("media"))]
    sheets = [_COMMENT.sub("", each) for each in (*linked_sheets, *sheets)]
    styled = [(node, node.attrs.sget("style")) for node in page.css("[style]")]
    everything = ";".join([*sheets, *{_COMMENT.sub("", style) for _node, style in styled}]).lower()
    # Parsing CSS is slow, so only the properties that hide something on this page are followed.
    names = tuple(name for name, hiding in _HIDING_DECLARATIONS.items() if hiding.search(everything))
    white = [node for node in page.css("font[color]") if _is_white(node.attrs.sget("color"))]
    # A style sheet that is not at hand could put a colour behind any text.
    has_all_sheets = linked_sheets or not (
        "@import" in everything or page.css_first("link[rel~=stylesheet i]")
    )
    if may_be_white := bool(has_all_sheets and (white or _WRITES_IN_WHITE(everything))):
        names = tuple(dict.fromkeys((*names, "color", *_BACKDROPS)))
    if not names:
        return []
    declared = [
        (node, declarations)
        for sheet in sheets
        for selector, declarations in _rules(sheet, names)
        for node in _selected(page, selector)
    ]
    declared += [(node, _inline_declarations(style, names)) for node, style in styled]
    winners: dict[tuple[int, str], tuple[LexborNode, _Declaration]] = {}
    for node, declarations in declared:
        for each in declarations:
            key = node.mem_id, each.name
            if key not in winners or each[:2] >= winners[key][1][:2]:
                winners[key] = node, each
    set_again = {key for key, (_node, each) in winners.items() if not _RELATIVE(each.value)}
    hidden: list[LexborNode] = []
    backed = {
        node.mem_id
        for node in page.css("[background],[bgcolor]")
        if not _is_white(node.attrs.sget("bgcolor"))
    }
    white = [node for node in white if (node.mem_id, "color") not in set_again]
    for node, each in winners.values():
        if each.name in _BACKDROPS:
            backed.update(() if re.fullmatch(_BLANK, each.value) else [node.mem_id])
        elif node.tag in ("html", "body"):
            continue  # A page that hides itself whole does so only until its scripts have run.
        elif each.name == "color" and _is_white(each.value):
            white.append(node)
        elif re.fullmatch(_VALUES[each.name], each.value):
            hidden += _inheriting_text(node, each.name, set_again) if each.name in _INHERITED else [node]
    # These have colours of their own, with no style to say so.
    set_again |= {(node.mem_id, "color") for node in page.css("font[color],a[href]")}
    for node in white if may_be_white else ():
        hidden += (
            text for text in _inheriting_text(node, "color", set_again) if not _is_within(text, backed)
        )
    return hidden


def _is_white(colour: str) -> bool:
    return bool(re.fullmatch(_WHITE, colour.strip().lower()))


def _is_within(node: LexborNode | None, elements: set[int]) -> bool:
    while node is not None and node.mem_id not in elements:
        node = node.parent
    return node is not None


def _inheriting_text(element: LexborNode, name: str, set_again: set[tuple[int, str]]) -> Iterator[LexborNode]:
    waiting = [element]
    while waiting:
        for child in waiting.pop().iter(include_text=True):
            if child.is_text_node:
                yield child
            elif (child.mem_id, name) not in set_again:
                waiting.append(child)


def _selected(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return page.css(selector)
    except SelectolaxError:  # A browser too passes over a selector that it does not know.
        return []


def _is_for_screen(media: str) -> bool:
    return not all(map(_OTHER_MEDIUM, media.split(",")))


@lru_cache(maxsize=16)  # The pages of one site share their style sheets.
def _rules(sheet: str, names: tuple[str, ...]) -> list[tuple[str, list[_Declaration]]]:
    """Return each selector, in order, with what it declares of these properties."""
    mentions = re.compile("|".join(names), re.IGNORECASE).search
    sheet = _INNERMOST_RULE.sub(lambda rule: rule[0] if mentions(rule[1]) else "", sheet)
    return [
        (tinycss2.serialize(selector).strip(), _declarations(rule.content, _specificity(selector), names))
        for rule in _screen_rules(tinycss2.parse_stylesheet(sheet))
        for selector in _split_at_commas(rule.prelude)
    ]


def _screen_rules(rules: Iterable[Any], depth: int = 0) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content and depth < _DEEPEST_GROUP:
            kind = rule.lower_at_keyword
            if kind in ("layer", "supports") or (
                kind == "media" and _is_for_screen(tinycss2.serialize(rule.prelude))
            ):
                yield from _screen_rules(tinycss2.parse_rule_list(rule.content), depth + 1)


def _split_at_commas(tokens: Iterable[Any]) -> list[list[Any]]:
    groups: list[list[Any]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def _specificity(selector: Sequence[Any]) -> tuple[int, ...]:
    ids = sum(token.type == "hash" for token in selector)
    classes = sum(token in (".", ":") or token.type == "[] block" for token in selector)
    tags = sum(
        token.type == "ident" and before not in (".", ":")
        for before, token in zip((None, *selector), selector, strict=False)
    )
    return 0, ids, classes, tags


@lru_cache(maxsize=4096)
def _inline_declarations(style: str, names: tuple[str, ...]) -> list[_Declaration]:
    return _declarations(style, _INLINE, names) if any(name in style.lower() for name in names) else []


def _declarations(block: Any, specificity: tuple[int, ...], names: tuple[str, ...]) -> list[_Declaration]:
    return [
        _Declaration(
            each.important, specificity, each.lower_name, tinycss2.serialize(each.value).strip().lower()
        )
        for each in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if each.type == "declaration" and each.lower_name in names
    ]
