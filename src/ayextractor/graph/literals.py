"""The third layer: values, dates, attributes and short clauses, each belonging to one entity."""

from collections import defaultdict
from collections.abc import Iterator

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.hashing import typed_id
from ayextractor.core.models.claims import Claim, Link, Mention, Quantity
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.core.models.graph import EVIDENCE_LAYER, Entity
from ayextractor.graph.edges import Support, time_key
from ayextractor.nlp.inflection import COPULAS, plain_verb, relation_name
from ayextractor.nlp.quantities import read_quantity

MIN_VALUE_CONFIDENCE = 0.7
MAX_HEADING_CHARACTERS = 60


def links_with_value(claim: Claim) -> list[Link]:
    """A claim's links. One with none, such as a table's cell, gets a link to its value."""
    links, value, source = claim.all_links, claim.value, claim.subject_entity
    is_sure = claim.confidence >= MIN_VALUE_CONFIDENCE or claim.origin == "described"
    if not (value and source and is_sure) or links:
        return links
    at = claim.evidence.start
    target = Mention(name=value_name(value), entity_type="value", start=at, end=at)
    return [Link(source=source, verb=COPULAS[0], target=target)]


def value_name(value: Quantity) -> str:
    """A value's text, with its unit and its attribute where the text lacks them."""
    name = value.text.removesuffix(".") if value.text[-2:-1].isdigit() else value.text
    is_bare_figure = name[-1:].isdigit() and name.lstrip("-−+<>~≈ ")[:1].isdigit()
    if value.unit and value.unit not in name and is_bare_figure:
        name = f"{name} {value.unit}"
    is_said = value.attribute in COPULAS or value.attribute.casefold() in name.casefold()
    return name if is_said else f"{value.attribute}: {name}"


def state_relation(claim: Claim) -> str:
    return "measured_at" if claim.temporal_scope and claim.value else "has_attribute"


class Literals:
    """Collects one node for each subject, relation, literal and time."""

    def __init__(self, document: ExtractionResult, chunk_map: ChunkMap) -> None:
        self._document, self._chunk_map = document, chunk_map
        self._found: dict[str, tuple[Quantity | None, list[Support]]] = {}

    def add(self, source: str, support: Support, relation: str, swapped: bool) -> tuple[str, str]:
        """The edge's relation, and the literal's id. A literal is never an edge's source."""
        claim, link = support
        value = self._value(claim, link)
        if relation == "is_a" and link.target.entity_type == "value":
            relation = state_relation(claim)
        elif relation == "is_a":
            relation = "is"
        elif swapped:
            relation = relation_name(plain_verb(link.verb), self._document.language != "fr")
        what = (
            (value.attribute.casefold(), value.number, value.unit)
            if value
            else link.target.name.casefold()
        )
        node_id = typed_id("value", source, relation, what, time_key(claim.temporal_scope))
        self._found.setdefault(node_id, (value, []))[1].append(support)
        return relation, node_id

    def nodes(self) -> Iterator[Entity]:
        """Where a subject has another value under each heading, the heading says which."""
        headings = defaultdict(set)
        for value, (first, *_) in self._found.values():
            headings[_measure(value, first.claim)].add(self._heading(first.claim))
        for node_id, (value, group) in self._found.items():
            claim, link = group[0]
            heading = self._heading(claim)
            is_ambiguous = value and heading and len(headings[_measure(value, claim)]) > 1
            claims = list({each.id: each for each, _ in group}.values())
            chunks = (self._chunk_map.id_at(each.evidence.start) for each in claims)
            yield Entity(
                id=node_id,
                canonical_name=link.target.name + (f" ({heading})" if is_ambiguous else ""),
                layer=EVIDENCE_LAYER,
                entity_type=link.target.entity_type,
                is_literal=True,
                value=value,
                temporal_scope=claim.temporal_scope,
                occurrence_count=len(claims),
                source_chunk_ids=list(dict.fromkeys(chunks)),
                confidence=max(each.confidence for each in claims),
                claim_ids=[each.id for each in claims],
            )

    def _value(self, claim: Claim, link: Link) -> Quantity | None:
        if link.target.entity_type != "value":
            return None
        if claim.value and claim.value.text.rstrip(".") in link.target.name:
            return claim.value
        return read_quantity(link.target.name, link.verb, self._document.language)

    def _heading(self, claim: Claim) -> str:
        section = self._document.section_at(claim.evidence.start)
        return section.title if section and len(section.title) <= MAX_HEADING_CHARACTERS else ""


def _measure(value: Quantity | None, claim: Claim) -> tuple[object, ...]:
    is_row = claim.evidence.quote.startswith("|")
    return claim.subject, is_row or (value and value.attribute), time_key(claim.temporal_scope)
