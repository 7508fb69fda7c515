"""What a document's citations, cross-references, footnotes and index add to its graph."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import shorten

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.hashing import typed_id
from ayextractor.core.models.documents import ExtractionResult, Reference
from ayextractor.core.models.graph import EVIDENCE_LAYER, Edge, Entity
from ayextractor.graph.entities import Entities
from ayextractor.nlp.words import words_of

MAX_LINKS = 60
MAX_LINKS_PER_NODE = 8
MAX_LABEL_CHARACTERS = 80
# A footnote is about the entity that is named at most this many characters before its call.
FOOTNOTE_REACH = 60

_Place = tuple[str, str]
"""The kind and the text of a document, section or source."""


def indexed_entities(document: ExtractionResult, entities: Entities) -> set[str]:
    """The ids of the entities that the document's own index lists."""
    terms = {tuple(sorted(words_of(term))) for term in document.structure.index_terms}
    if not terms:
        return set()
    # An index turns names round: "Curie, Marie".
    return {
        entities.items[position].id
        for name, position in entities.positions.items()
        if tuple(sorted(words_of(name))) in terms
    }


def footnotes_by_entity(
    document: ExtractionResult, references: Sequence[Reference], entities: Sequence[Entity]
) -> dict[str, list[str]]:
    """Give each footnote's text to the entity that is named last before its call."""
    calls = {ref.target: ref.start for ref in reversed(references) if ref.type == "footnote"}
    places = sorted((offset, entity.id) for entity in entities for offset in entity.offsets)
    notes = defaultdict(list)
    for note in document.structure.footnotes:
        call = calls.get(note.id, note.position)
        before = bisect_right(places, (call,))
        if before and call - places[before - 1][0] <= FOOTNOTE_REACH:
            notes[places[before - 1][1]].append(note.content)
    return notes


def link_references(
    document: ExtractionResult, references: Sequence[Reference], chunks: ChunkMap, best_degree: int
) -> tuple[list[Entity], list[Edge]]:
    """Link sections to the sources and sections that they point at most.

    Their number is capped, so that no section or source has a higher degree than the top entity.
    """
    links: defaultdict[tuple[_Place, _Place], list[Reference]] = defaultdict(list)
    for reference in sorted(references, key=lambda reference: reference.start):
        source, target = _origin(document, reference), _destination(reference)
        if target and target != source:
            links[source, target].append(reference)
    cited = Counter(target for (_, target), found in links.items() for _ in found)
    ration = max(1, min(MAX_LINKS_PER_NODE, best_degree - 1))

    def priority(link: tuple[_Place, _Place]) -> tuple[bool, int]:
        return links[link][0].type == "bibliography", -cited[link[1]]

    degrees: Counter[_Place] = Counter()
    edges: list[Edge] = []
    for link in sorted(links, key=priority):
        if len(edges) < MAX_LINKS and all(degrees[place] < ration for place in link):
            degrees.update(link)
            edges.append(_edge(*link, links[link], chunks))
    return [_node(place, cited[place]) for place in degrees], edges


def _origin(document: ExtractionResult, reference: Reference) -> _Place:
    section = document.section_at(reference.start)
    if section is None or reference.type == "bibliography":
        return "whole_document", document.title or "Document"
    return "section", section.title


def _destination(reference: Reference) -> _Place | None:
    match reference.type:
        case "internal_ref" if reference.target:
            return "section", reference.target
        case "citation" if reference.target or any(map(str.isalpha, reference.text)):
            return "source", reference.target or reference.text
        case "bibliography":
            return "source", reference.text
        case _:
            return None


def _node(place: _Place, citations: int) -> Entity:
    kind, text = place
    label = shorten(text, MAX_LABEL_CHARACTERS, placeholder="…")
    return Entity(
        id=typed_id(kind, text),
        canonical_name=label if len(label) > 1 else text[:MAX_LABEL_CHARACTERS],
        layer=EVIDENCE_LAYER,
        entity_type=kind,
        structural=True,
        occurrence_count=max(citations, 1),
        description=text,
    )


def _edge(source: _Place, target: _Place, references: list[Reference], chunks: ChunkMap) -> Edge:
    return Edge(
        id=typed_id("edge", source, target),
        source=typed_id(*source),
        target=typed_id(*target),
        relation_type="cites" if target[0] == "source" else "references",
        occurrence_count=len(references),
        source_chunk_ids=list(dict.fromkeys(chunks.id_at(ref.start) for ref in references)),
        original_forms=list(dict.fromkeys(ref.text for ref in references)),
        structural=True,
    )
