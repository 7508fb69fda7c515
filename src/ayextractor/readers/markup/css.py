"""What the styles of a page hide, strike out, raise or lower."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml.etree import _Element as Node

from ayextractor.readers.symbols import symbols_of

MAX_RULES_PER_NAME = 20

_RULE = re.compile(r"(?:\A|(?<=[{}]))([^{}]++)\{([^{}]*+)\}")
_CONDITIONAL = re.compile(r"/\*.*?(?:\*/|\Z)|@[^{};]*+(?:;|\{(?:[^{}]++|\{[^{}]*+\})*+\}?)", re.S)
_DECLARATION = re.compile(r"(?<![\w-])([\w-]++)\s*+:\s*+([^;!]*)")
_NAME = re.compile(r"[.#]?[\w-]+")
_WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255, ?255, ?255\)")
_ZERO = re.compile(r"0(?:\.0*)?[a-z%]*")
_FAR_AWAY = re.compile(r"-\d{4,}px|-\d{3,}r?em")
_UPWARD = re.compile(r"-0?\.[2-9]\d*r?em|-[2-9](?:\.\d+)?p[tx]")
_SCRIPT_TAGS = {"super": "sup", "sub": "sub"}

Style = dict[str, str]


class StyleSheet:
    """The rules in a page's own `style` elements that name one element, class or id."""

    def __init__(self, root: Node) -> None:
        self._rules: defaultdict[str, list[tuple[int, set[str], Style]]] = defaultdict(list)
        self._is_whole = root.find(".//link[@rel='stylesheet']") is None
        sheets = (n.text or "" for n in root.iter("style") if n.get("media") != "print")
        text = re.sub("<!--|-->", "", "".join(sheets))
        self._shown = {
            name
            for rule in _RULE.finditer(text)
            if _declared(rule[2]).get("display", "none") != "none"
            for name in _NAME.findall(rule[1])
        }
        self._has_backdrops = False
        for order, rule in enumerate(_RULE.finditer(_CONDITIONAL.sub("", text))):
            style = _declared(rule[2])
            for selector in map(str.strip, rule[1].split(",")):
                names = _NAME.findall(selector)
                if not names or "".join(names) != selector:
                    self._has_backdrops |= _has_backdrop(style)
                elif len(rules := self._rules[names[-1]]) < MAX_RULES_PER_NAME:
                    rules.append((order, set(names), style))

    def unseen(self, root: Node) -> Iterator[Node]:
        """The hidden and struck-out nodes. On the way, the others get their scripts and symbols."""
        for node in root.findall(".//*"):
            style = self._style_of(node)
            is_unseen = "hidden" in node.attrib or (style and self._is_unseen(node, style))
            if style and node.tag in ("span", "font"):
                node.tag = _tag_for(style, node)
                if style.get("display") == "block" and "float" not in style:  # or a drop capital
                    node.text, node.tail = f" {node.text or ''}", f" {node.tail or ''}"
            font = style.get("font-family") or node.get("face")
            if font and node.text and (symbols := symbols_of(font)):
                node.text = node.text.translate(symbols)
            if is_unseen:
                yield node

    def _style_of(self, node: Node) -> Style:
        style = {"color": colour.lower()} if (colour := node.get("color")) else {}
        if self._rules:
            classes = (f".{name}" for name in node.get("class", "").split())
            names = {str(node.tag), f"#{node.get('id')}", *classes}
            rules = (rule for name in names for rule in self._rules.get(name, ()))
            for _, needed, declared in sorted(rules, key=lambda rule: rule[0]):
                style |= declared if needed <= names else {}
            # A tab or a menu that some other rule shows is part of the page.
            if not self._shown.isdisjoint(names - {node.tag}):
                style.pop("display", None)
            if node.tag != "span":  # Scripts fade blocks in.
                style = {k: v for k, v in style.items() if k not in ("opacity", "visibility")}
        return style | _declared(inline) if (inline := node.get("style")) else style

    def _is_unseen(self, node: Node, style: Style) -> bool:
        is_bare = len(node) == 0  # What stands inside may set a size or a colour of its own.
        return bool(
            style.get("display") == "none"
            or style.get("visibility") == "hidden"
            or "line-through"
            in style.get("text-decoration", "") + style.get("text-decoration-line", "")
            or (node.tag == "span" and _ZERO.fullmatch(style.get("opacity", "")))
            or any(_FAR_AWAY.fullmatch(style.get(side, "")) for side in ("left", "top"))
            or (is_bare and node.tag == "span" and _has_no_contrast(style))
            or (is_bare and _ZERO.fullmatch(style.get("font-size", "")))
            or (is_bare and _WHITE.fullmatch(style.get("color", "")) and self._is_on_white(node))
        )

    def _is_on_white(self, node: Node) -> bool:
        """Only where all of the page's styles are known."""
        return (self._is_whole and not self._has_backdrops) and not any(
            _has_backdrop(self._style_of(outer) | {"background-": outer.get("bgcolor", "none")})
            for outer in (node, *node.iterancestors())
        )


def _tag_for(style: Style, node: Node) -> str:
    """Filings raise a note's mark by its position, or by setting small type at the top."""
    place, is_mark = style.get("vertical-align", ""), len(node) == 0 and len(node.text or "") < 5
    is_moved = style.get("position") == "relative" and _UPWARD.match(style.get("top", ""))
    if is_mark and "font-size" in style and (is_moved or place in ("top", "text-top")):
        return "sup"
    return _SCRIPT_TAGS.get(place, str(node.tag))


def _declared(text: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(text.lower())}


def _has_no_contrast(style: Style) -> bool:
    """Transparent letters over a background of their own are filled with it, and so are seen."""
    backdrop = style.get("background-color") or style.get("background")
    return style.get("color", "") == backdrop or (
        style.get("color") == "transparent" and not _has_backdrop(style)
    )


def _has_backdrop(style: Style) -> bool:
    values = (value.lower() for name, value in style.items() if name.startswith("background"))
    return any(
        value not in ("none", "transparent") and not _WHITE.fullmatch(value) for value in values
    )
