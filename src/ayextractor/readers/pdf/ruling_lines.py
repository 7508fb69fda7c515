"""Whole rules from the strokes of a page, and the grids that they form."""

from collections.abc import Sequence

from ayextractor.readers.pdf.page import Box, bounding_box

TOUCHING = 2.5
MIN_LENGTH = 6.0
MAX_RULES = 400
"""With more rules in one direction, a page is a plan or a hatched drawing."""


def horizontal_rules(strokes: Sequence[Box]) -> list[Box]:
    """Level strokes, with those that continue each other made one."""
    levels: list[list[Box]] = []
    for stroke in sorted((s for s in strokes if s.width > s.height), key=lambda s: s.middle_y):
        if not levels or stroke.middle_y - levels[-1][0].middle_y > 1:
            levels.append([])
        levels[-1].append(stroke)
    rules: list[Box] = []
    for level in levels:
        y, start = level[0].middle_y, len(rules)
        for stroke in sorted(level, key=lambda stroke: stroke.left):
            if len(rules) > start and stroke.left <= rules[-1].right + TOUCHING:
                rules[-1].right = max(rules[-1].right, stroke.right)
            else:
                rules.append(Box(stroke.left, y, stroke.right, y))
    rules = [rule for rule in rules if rule.width >= MIN_LENGTH]
    return rules if len(rules) <= MAX_RULES else []


def vertical_rules(strokes: Sequence[Box]) -> list[Box]:
    return [_mirrored(rule) for rule in horizontal_rules([_mirrored(s) for s in strokes])]


def grids(across: Sequence[Box], down: Sequence[Box]) -> list[Box]:
    """The areas of rules that cross each other, with at least one vertical rule inside."""
    groups: list[tuple[set[int], list[Box]]] = []
    for upright in down:
        met = {index for index, rule in enumerate(across) if rule.is_near(upright, TOUCHING)}
        if not met:
            continue
        linked = [group for group in groups if group[0] & met]
        groups = [group for group in groups if not group[0] & met]
        uprights = [upright, *(rule for group in linked for rule in group[1])]
        groups.append((met.union(*(group[0] for group in linked)), uprights))
    found = []
    for met, uprights in groups:
        area = bounding_box([*uprights, *(across[index] for index in sorted(met))])
        if any(area.left + 10 < rule.left < area.right - 10 for rule in uprights):
            found.append(area)
    return sorted(found, key=lambda area: (-area.area, area.edges))


def _mirrored(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)
