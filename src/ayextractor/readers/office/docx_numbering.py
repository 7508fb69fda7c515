"""The automatic numbers of Word's headings and lists, which the file counts but never spells."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from lxml.etree import _Element as Node

from ayextractor.readers.markup.trees import number_attribute
from ayextractor.readers.numerals import formatted_number
from ayextractor.readers.office.docx_styles import ParagraphStyle, attribute, is_on
from ayextractor.readers.symbols import EMPTY_BOX, TICKED_BOX, symbols_of

MAX_PATTERN_CHARACTERS = 60

_PLACE = re.compile(r"%([1-9])")


@dataclass(frozen=True, slots=True)
class _Level:
    pattern: str = ""
    """Such as "%1.%2", where each place stands for the number of a level."""
    format: str = "decimal"
    start: int = 1
    style: str | None = None
    only_digits: bool = False


@dataclass(slots=True)
class _List:
    counter: str | None
    """Lists with one definition go on from each other, unless they restart."""
    levels: dict[int, _Level]
    restarts: set[int]


class ListNumbering:
    """Counts the numbered paragraphs, which must be given in the order of the text."""

    def __init__(self, root: Node | None) -> None:
        self._lists = {} if root is None else _lists(root)
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def next_label(self, look: ParagraphStyle) -> str:
        """The number before a paragraph, such as "3.2" or "(b)". Of bullets, only a box counts."""
        if (numbered := self._lists.get(look.list_id)) is None:
            return ""
        linked = (depth for depth, level in numbered.levels.items() if level.style in look.styles)
        depth = number_attribute(look.list_depth, next(linked, 0))
        if (level := numbered.levels.get(depth)) is None:
            return ""
        counts = self._count(numbered, depth)

        def spelled(place: re.Match[str]) -> str:
            shown_depth = int(place[1]) - 1
            shown = numbered.levels.get(shown_depth, _Level())
            number = counts.get(shown_depth, shown.start)
            return str(number) if level.only_digits else formatted_number(number, shown.format)

        if level.format == "bullet":
            return level.pattern if level.pattern in (EMPTY_BOX, TICKED_BOX, "☑") else ""
        return _PLACE.sub(spelled, level.pattern).strip()

    def _count(self, numbered: _List, depth: int) -> dict[int, int]:
        counts = self._counts[numbered.counter]
        goes_on = depth in counts and depth not in numbered.restarts
        numbered.restarts.discard(depth)
        counts[depth] = counts[depth] + 1 if goes_on else numbered.levels[depth].start
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]
        return counts


def _lists(root: Node) -> dict[str | None, _List]:
    nodes = root.findall("{*}abstractNum")
    owners = {attribute(node.find("{*}styleLink")): node for node in nodes}
    definitions = {}
    for node in nodes:
        borrowed = attribute(node.find("{*}numStyleLink"))
        owner = owners.get(borrowed, node) if borrowed else node
        definitions[attribute(node, "abstractNumId")] = attribute(owner, "abstractNumId"), owner
    return {
        attribute(node, "numId"): _list(node, *definitions[definition])
        for node in root.iterfind("{*}num")
        if (definition := attribute(node.find("{*}abstractNumId"))) in definitions
    }


def _list(node: Node, counter: str | None, definition: Node) -> _List:
    described = [*definition.iterfind("{*}lvl"), *node.iterfind("{*}lvlOverride/{*}lvl")]
    levels = {_depth(level): _level(level) for level in described}
    restarts = set()
    for override in node.iterfind("{*}lvlOverride"):
        depth, start = _depth(override), attribute(override.find("{*}startOverride"))
        if start and depth in levels:
            levels[depth] = replace(levels[depth], start=number_attribute(start, 1))
            restarts.add(depth)
    return _List(counter, levels, restarts)


def _depth(node: Node) -> int:
    return number_attribute(attribute(node, "ilvl"), 0)


def _level(node: Node) -> _Level:
    pattern = attribute(node.find("{*}lvlText")) or ""
    is_bullet = attribute(node.find(".//{*}numFmt")) == "bullet"
    font = attribute(node.find("{*}rPr/{*}rFonts") if is_bullet else None, "ascii") or ""
    return _Level(
        pattern=pattern[:MAX_PATTERN_CHARACTERS].translate(symbols_of(font)),
        format=attribute(node.find(".//{*}numFmt")) or "decimal",
        start=number_attribute(attribute(node.find("{*}start")), 0),
        style=attribute(node.find("{*}pStyle")),
        only_digits=is_on(node.find("{*}isLgl")),
    )
