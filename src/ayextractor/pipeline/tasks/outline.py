"""An opening for the summary of a long document: whom it is about, and who comes up in each part.

A few extracted sentences cannot summarize a book, so this uses its graph and its headings.
"""

from collections import Counter
from collections.abc import Sequence

from ayextractor.core.models import ExtractionResult, Section
from ayextractor.core.models.graph import Entity, Graph
from ayextractor.graph.digests.theme_names import name_words, sentence_case
from ayextractor.graph.digests.wording import listing
from ayextractor.graph.entities import Entities

LONG_CHARACTERS = 40_000
LEADING, PER_PART = 6, 3
FEWEST_PARTS, MOST_PARTS, SAMPLED_PARTS = 3, 10, 6
SMALLEST_PART_SHARE = 0.3
"""Of the average part: anything smaller is a preface, a dedication or the like."""
LONGEST_TITLE = 90
WORDING = {
    "en": (
        "{title} is chiefly about {names}.",
        "Its parts",
        "Among its {count} parts",
        "This text",
    ),
    "fr": (
        "{title} parle surtout de {names}.",
        "Ses parties ",
        "Parmi ses {count} parties ",
        "Ce texte",
    ),
}


def outline(document: ExtractionResult, graph: Graph, entities: Entities) -> str:
    """Empty for a short document, and for a language that has no wording here."""
    if len(document.enriched_text) < LONG_CHARACTERS or document.language not in WORDING:
        return ""
    about, all_parts, some_parts, untitled = WORDING[document.language]
    in_graph = {node.canonical_name for node in graph.entities}
    known = [entity for entity in entities.items if entity.canonical_name in in_graph]
    leading = [entity.canonical_name for entity in known[:LEADING]]
    if not leading:
        return ""
    opening = about.format(
        title=document.title or untitled, names=listing(leading, document.language)
    )
    parts = _parts(document)
    if len(parts) < FEWEST_PARTS:
        return opening
    shown = parts if len(parts) <= MOST_PARTS else _evenly(parts, SAMPLED_PARTS)
    label = all_parts if shown == parts else some_parts.format(count=len(parts))
    named = [entity for entity in known[1:] if entity.proper]
    names = name_words(graph.entities)
    described = (_described(part, sentence_case(part.title, names), named) for part in shown)
    return f"{opening} {label}: {'; '.join(described)}."


def _parts(document: ExtractionResult) -> list[Section]:
    """The sections of the highest level that divides the body at all."""
    body = [
        section
        for section in document.structure.sections
        if any(block.is_prose for block in document.blocks_between(*_span(section)))
    ]
    levels = Counter(section.level for section in body)
    level = min((level for level, count in levels.items() if count >= FEWEST_PARTS), default=0)
    titled = {
        s.title: s for s in reversed(body) if s.level == level
    }  # a repeated title counts once
    parts = sorted(titled.values(), key=_span)
    smallest = SMALLEST_PART_SHARE * sum(map(_size, parts)) / max(len(parts), 1)
    return parts if len(parts) > 2 * MOST_PARTS else [p for p in parts if _size(p) >= smallest]


def _evenly(parts: list[Section], count: int) -> list[Section]:
    return [parts[round(step * (len(parts) - 1) / (count - 1))] for step in range(count)]


def _described(part: Section, title: str, entities: Sequence[Entity]) -> str:
    """A part's title, with the names that are frequent in it and rarer elsewhere."""
    start, end = _span(part)
    counts = {e.canonical_name: sum(start <= at < end for at in e.offsets) for e in entities}
    totals = {entity.canonical_name: len(entity.offsets) for entity in entities}
    typical = sorted(
        (name for name, count in counts.items() if count > 1),
        key=lambda name: -(counts[name] ** 2) / totals[name],
    )
    title = title.rstrip(".")
    if len(title) > LONGEST_TITLE:
        title = f"{title[:LONGEST_TITLE].rpartition(' ')[0]}…"
    return f"{title} ({', '.join(typical[:PER_PART])})" if typical else title


def _span(section: Section) -> tuple[int, int]:
    return section.start_position, section.end_position


def _size(section: Section) -> int:
    return section.end_position - section.start_position
