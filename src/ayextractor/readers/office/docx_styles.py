"""What Word's styles make of a paragraph or a run, whatever language they are named in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml.etree import _Element as Node

from ayextractor.core.models.documents import BlockKind, Zone
from ayextractor.readers.markup.trees import number_attribute

BODY_OUTLINE_LEVEL = 9
LEAST_HALF_POINTS = 4

_OUTLINE, _LIST, _LIST_DEPTH = "{*}outlineLvl", "{*}numPr/{*}numId", "{*}numPr/{*}ilvl"
_BACKDROPS = ("{*}background", "{*}anchor", "{*}pict")
# Word stores the names of its built-in styles in English, and translates only their ids.
_HEADING_NAME = re.compile(r"(?:heading|titre|überschrift|título|titolo|kop) ?([1-9])")
_CODE_NAME = re.compile(r"\b(?:code|verbatim|preformatted|macro)\b")
_ZONE_NAMES: dict[str, Zone] = {
    r"toc ?\d|toc ?heading|table of figures": "toc",
    r"index (?:\d|heading)": "index",
    r"(?:endnote )?bibliography": "bibliography",
    r"(?:sub)?title": "front_matter",
}


@dataclass(frozen=True, slots=True)
class ParagraphStyle:
    kind: BlockKind
    level: int = 0
    zone: Zone | None = None
    is_title: bool = False
    list_id: str | None = None
    list_depth: str | None = None
    styles: tuple[str, ...] = ()
    """The ids of its style and of those that it is based on."""


def local_name(node: Node) -> str:
    """A tag without its namespace, which differs between transitional and strict files."""
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def attribute(node: Node | None, name: str = "val") -> str | None:
    items = [] if node is None else node.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def is_on(switch: Node | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


class Styles:
    def __init__(self, root: Node | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._looks: dict[tuple[str | None, ...], ParagraphStyle] = {}
        self._inherited: dict[str | None, dict[str, Node]] = {}
        self._last: tuple[Node | None, dict[str, Node]] = None, {}
        self._backdrops: dict[Node, bool] = {}

    def properties_of(self, run: Node) -> dict[str, Node]:
        """A run's properties by name: its own, over its style's, over its paragraph's style's."""
        if run is not self._last[0]:
            own = _run_properties(run)
            paragraph = next(run.iterancestors("{*}p"), run)
            outer = self._of_style(attribute(paragraph.find("{*}pPr/{*}pStyle")))
            self._last = run, outer | self._of_style(attribute(own.get("rStyle"))) | own
        return self._last[1]

    def shows(self, run: Node) -> bool:
        """Whether a run is neither hidden, struck out, too small to see, nor white on white."""
        properties = self.properties_of(run)
        if any(is_on(properties.get(name)) for name in ("vanish", "strike", "dstrike")):
            return False
        if number_attribute(attribute(properties.get("sz")), LEAST_HALF_POINTS) < LEAST_HALF_POINTS:
            return run.find("{*}t") is None
        is_white = (attribute(properties.get("color")) or "").upper() == "FFFFFF"
        if not is_white or run.find("{*}t") is None or "highlight" in properties:
            return True
        return _is_shaded(properties.get("shd")) or self._has_backdrop(run)

    def _has_backdrop(self, run: Node) -> bool:
        """Whether something may lie behind a paragraph: none does if it has default black too."""
        paragraph = next(run.iterancestors("{*}p"), run)
        if paragraph not in self._backdrops:
            root = run.getroottree().getroot()
            if root not in self._backdrops:
                self._backdrops[root] = next(root.iter(*_BACKDROPS), None) is not None
            owners = [paragraph, *self._lineage(attribute(paragraph.find("{*}pPr/{*}pStyle")))]
            is_framed = next(run.iterancestors("{*}tc", "{*}txbxContent"), None) is not None
            is_mixed = any(
                "color" not in self.properties_of(other) and other.findtext("{*}t", "").strip()
                for other in paragraph.iter("{*}r")
            )
            self._backdrops[paragraph] = any(
                _is_shaded(owner.find("{*}pPr/{*}shd")) for owner in owners
            ) or ((is_framed or self._backdrops[root]) and not is_mixed)
        return self._backdrops[paragraph]

    def _of_style(self, style_id: str | None) -> dict[str, Node]:
        if style_id not in self._inherited:
            lineage = reversed(list(self._lineage(style_id)))
            self._inherited[style_id] = {
                name: node for style in lineage for name, node in _run_properties(style).items()
            }
        return self._inherited[style_id]

    def look_of(self, paragraph: Node) -> ParagraphStyle:
        style_id = attribute(paragraph.find("{*}pPr/{*}pStyle"))
        key = style_id, *(_setting([paragraph], path) for path in (_OUTLINE, _LIST, _LIST_DEPTH))
        if key not in self._looks:
            styles = list(self._lineage(style_id))
            self._looks[key] = replace(
                self._role(paragraph, style_id, styles),
                list_id=_setting([paragraph, *styles], _LIST),
                list_depth=_setting([paragraph, *styles], _LIST_DEPTH),
                styles=tuple(attribute(style, "styleId") or "" for style in styles),
            )
        return self._looks[key]

    def _role(self, paragraph: Node, style_id: str | None, styles: list[Node]) -> ParagraphStyle:
        names = [(attribute(style.find("{*}name")) or "").lower() for style in styles]
        names = names or [(style_id or "").lower()]
        outline, numbering = (_setting([paragraph, *styles], path) for path in (_OUTLINE, _LIST))
        named = next(filter(None, map(_HEADING_NAME.fullmatch, names)), None)
        level = number_attribute(outline, int(named[1]) - 1 if named else BODY_OUTLINE_LEVEL)
        zone = next(
            (zone for name, zone in _ZONE_NAMES.items() if re.fullmatch(name, names[0])), None
        )
        is_title = names[0] == "title"
        if level < BODY_OUTLINE_LEVEL:
            return ParagraphStyle("heading", level + 1, is_title=is_title)
        if "caption" in names:
            return ParagraphStyle("caption")
        if _CODE_NAME.search(names[0]):
            return ParagraphStyle("code")
        return ParagraphStyle(
            "paragraph" if numbering in (None, "0") else "list_item", 0, zone, is_title
        )

    def _lineage(self, style_id: str | None) -> Iterator[Node]:
        seen = set()
        while style_id and style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = attribute(self._styles[style_id].find("{*}basedOn"))


def _run_properties(owner: Node) -> dict[str, Node]:
    return {local_name(node): node for node in owner.iterfind("{*}rPr/*")}


def _is_shaded(shading: Node | None) -> bool:
    is_solid = attribute(shading) not in (None, "clear", "nil")
    return is_solid or (attribute(shading, "fill") or "auto").lower() not in ("auto", "ffffff")


def _setting(owners: list[Node], path: str) -> str | None:
    """A paragraph property, from the first of a paragraph and its styles that sets it."""
    values = (attribute(owner.find(f"{{*}}pPr/{path}")) for owner in owners)
    return next(filter(None, values), None)
