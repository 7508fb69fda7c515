"""How much entities and edges matter. Nothing is dropped for being minor: it is ranked low."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log, sqrt
from typing import TypeVar

from ayextractor.core.models.claims import Modality
from ayextractor.core.models.graph import Edge, Entity, Supported
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.words import STOP_WORDS, stem, words_of

NAME_PROMINENCE = 2.5
NAME, TERM, NOUN, VAGUE = 2.0, 1.5, 0.8, 0.3
"""How specific each kind of name is out of context."""
LITERALS = {"value": 2.2, "date": 1.6, "statement": 1.1, "attribute": 0.8}
MODALITIES: dict[Modality, float] = {"conditional": 0.6, "reported": 0.35, "possible": 0.7}
LISTED_RELATION = 1.25
OWN_THING = 0.5
"""For an edge from an owner to their own thing, as in "Ada opens Ada's door", which says little."""
RESOLVED = 0.6
"""A pronoun may be resolved wrongly, and its sentence seldom stands alone."""
PLAIN_SENTENCE_WORDS = 22
MENTIONS_OF_A_TERM = 3
WELL_KNOWN = 20
CONFIDENCE_POWER = 5
"""A doubtful edge must not come first, however well known its ends are."""

Ranked = TypeVar("Ranked", bound=Supported)

_PRONOUNS = {
    word
    for lexicon in LEXICONS.values()
    for word in (
        *lexicon.pronouns,
        *lexicon.speaker_pronouns,
        *lexicon.reader_pronouns,
        *lexicon.proximal,
    )
}
_VAGUE = STOP_WORDS | {
    stem(word)
    for lexicon in LEXICONS.values()
    for words in (lexicon.general_nouns, lexicon.vague_nouns, lexicon.time_nouns)
    for entry in words
    for word in words_of(entry)
}


def prominence(name: str, proper: bool, mentions: int, edges: int) -> float:
    """How well an entity stands for a topic. A name or a term says more than a single noun."""
    return (mentions + 2 * edges) * (NAME_PROMINENCE if proper or " " in name else 1)


@lru_cache(maxsize=50_000)
def is_vague(name: str) -> bool:
    """Whether a phrase, such as "way" or "the results", turns up in any text."""
    return all(word in STOP_WORDS or stem(word) in _VAGUE for word in words_of(name))


def specificity(node: Entity) -> float:
    name = node.canonical_name
    if not node.proper and not _PRONOUNS.isdisjoint(name.lower().split()):
        return VAGUE
    if node.is_literal:
        is_bare = " " not in name and node.entity_type in ("statement", "attribute")
        return VAGUE if is_bare else LITERALS[node.entity_type]
    if node.proper or node.is_clause:
        return NAME if node.proper else NOUN
    is_term = " " in name or (not node.local and node.occurrence_count >= MENTIONS_OF_A_TERM)
    return VAGUE if is_vague(name.rpartition("'s ")[2]) else TERM if is_term else NOUN


def entity_score(entity: Entity) -> float:
    """High for a specific entity with many mentions and many claims."""
    return (VAGUE if entity.is_clause else specificity(entity)) * sqrt(
        entity.occurrence_count * len(entity.claim_ids)
    )


def edge_score(edge: Edge, nodes: Mapping[str, Entity]) -> float:
    """High for a confident, asserted edge between specific and frequent entities."""
    source, target = nodes[edge.source], nodes[edge.target]
    counts = (min(end.occurrence_count, WELL_KNOWN) for end in (source, target))
    mentions = 1 + sum(share * log(count) for share, count in zip((0.3, 0.2), counts, strict=True))
    if any(target.canonical_name.startswith(f"{name}'") for name in source.names):
        mentions *= OWN_THING
    score = specificity(source) * specificity(target) * mentions * edge.confidence**CONFIDENCE_POWER
    words = min(len(sentence.split()) for sentence in edge.context_sentences)
    score *= min(1, PLAIN_SENTENCE_WORDS / words) * (RESOLVED if edge.origin == "resolved" else 1)
    is_listed = edge.relation_type in DEFAULT_RELATION_TAXONOMY
    return score * MODALITIES.get(edge.modality, 1) * (LISTED_RELATION if is_listed else 1)


def rank_by_score(items: Sequence[Ranked], scores: Sequence[float]) -> list[Ranked]:
    """The best first. An item's salience is the share of the items that it is not behind."""
    order = sorted(range(len(items)), key=lambda at: -scores[at])
    for behind, at in enumerate(order):
        items[at].salience = round(1 - behind / len(items), 5)
    return [items[at] for at in order]
