"""Merges the claims that state the same relation into one edge."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.hashing import typed_id
from ayextractor.core.models.claims import Claim, Link, Modality, Origin, TemporalScope
from ayextractor.core.models.graph import Edge

BOOST_PER_SENTENCE = 0.1
MAX_CONTEXT_SENTENCES = 3
_ORIGINS: tuple[Origin, ...] = get_args(Origin)
_MODALITIES: tuple[Modality, ...] = get_args(Modality)


class Support(NamedTuple):
    """A claim, and the link of it that states an edge."""

    claim: Claim
    link: Link

    @property
    def negated(self) -> bool:
        return self.claim.negated and not self.link.affirmed

    @property
    def confidence(self) -> float:
        return self.claim.confidence * self.link.weight


def merge_into_edge(
    source: str, relation: str, target: str, group: Sequence[Support], chunks: ChunkMap, boost: bool
) -> Edge:
    """Make the edge of claims that share their ends, relation and polarity."""
    negated = group[0].negated
    claims = list({claim.id: claim for claim, _ in group}.values())
    sentences = _distinct(claim.evidence.quote for claim in claims)
    confidence = max(support.confidence for support in group)
    if boost:
        confidence = min(1.0, confidence * (1 + BOOST_PER_SENTENCE * (len(sentences) - 1)))
    return Edge(
        id=typed_id("edge", source, relation, target, negated),
        source=source,
        target=target,
        relation_type=relation,
        confidence=round(confidence, 4),
        occurrence_count=len(claims),
        source_chunk_ids=_distinct(chunks.id_at(claim.evidence.start) for claim in claims),
        qualifiers=_qualifiers(claims),
        temporal_scope=agreed_time(claims),
        context_sentences=sentences[:MAX_CONTEXT_SENTENCES],
        original_forms=_distinct(link.words or claim.predicate for claim, link in group),
        claim_ids=[claim.id for claim in claims],
        negated=negated,
        origin=min((claim.origin for claim in claims), key=_ORIGINS.index),
        modality=firmest(claim.modality for claim in claims),
    )


def firmest(modalities: Iterable[Modality]) -> Modality:
    return min(modalities, key=_MODALITIES.index)


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))


def _qualifiers(claims: Sequence[Claim]) -> dict[str, str | list[str]] | None:
    found = defaultdict(list)
    for claim in claims:
        for name, words in claim.qualifiers.items():
            found[name].append(words)
    distinct = {name: _distinct(words) for name, words in sorted(found.items())}
    return {name: words if words[1:] else words[0] for name, words in distinct.items()} or None


def agreed_time(claims: Sequence[Claim]) -> TemporalScope | None:
    scopes = [claim.temporal_scope for claim in claims if claim.temporal_scope]
    return scopes[0] if len({time_key(scope) for scope in scopes}) == 1 else None


def time_key(scope: TemporalScope | None) -> tuple[str | None, ...]:
    """What two ways of writing one time have in common."""
    if scope is None:
        return ()
    if scope.start or scope.end:
        return scope.type, scope.start, scope.end
    return scope.type, scope.raw_expression.casefold()
