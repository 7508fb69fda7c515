"""Claims of independent sources that cannot both be right."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Literal

from ayextractor.core.models import Claim
from ayextractor.graph.relations import verb_of
from ayextractor.library.consolidation.questions import (
    BOUNDS,
    DATE,
    HAPPENS_ONCE,
    MIN_CONFIDENCE,
    PARTIAL,
    PRECISION,
    ROUGH,
    ROUGH_TOLERANCE,
)
from ayextractor.research.knowledge import ClaimRef, Dispute
from ayextractor.research.material import SourceDocument
from ayextractor.research.words import plain_words, terms

Kind = Literal["value", "temporal", "negation"]


@dataclass(frozen=True)
class Said:
    """A claim whose ends go by the names of their entities."""

    ref: ClaimRef
    claim: Claim
    source: SourceDocument
    subject: str
    object: str


def find_disputes(said: Sequence[Said]) -> list[Dispute]:
    points: dict[tuple[Kind, str, object], list[tuple[float, Said]]] = defaultdict(list)
    for each in filter(_is_firm, said):
        for kind, point, value in _positions(each.claim, each.object):
            points[kind, each.subject, point].append((value, each))
    return [
        Dispute(subject=subject, kind=kind, sides=[each.ref for each in sides])
        for (kind, subject, _), positions in points.items()
        if len(sides := _sides(positions)) > 1
    ]


def same_amount(one: float, other: float, words: str) -> bool:
    """`words` are those of both amounts, which may say that one is rough."""
    is_rough = not ROUGH.isdisjoint(plain_words(words))
    return isclose(one, other, rel_tol=ROUGH_TOLERANCE if is_rough else PRECISION)


def _is_firm(said: Said) -> bool:
    """ "The battery" of one document need not be that of another, so only names count."""
    claim = said.claim
    is_named = bool(claim.subject_entity and claim.subject_entity.proper)
    return is_named and claim.modality == "asserted" and claim.confidence >= MIN_CONFIDENCE


def _positions(claim: Claim, target: str) -> Iterator[tuple[Kind, object, float]]:
    verb, setting = verb_of(claim), terms(claim.circumstances)
    if claim.value:
        if not claim.negated and BOUNDS.isdisjoint(plain_words(claim.value.text)):
            unit = terms(claim.value.unit or claim.value.attribute)
            yield "value", (verb, unit, setting), claim.value.number
        return
    if not claim.negated and (once := HAPPENS_ONCE.fullmatch(verb)):
        dated = DATE.fullmatch(claim.object)
        scope = claim.temporal_scope
        year = dated[1] if dated else (scope.start or "")[:4] if scope else ""
        if year.isdigit():
            is_passive = verb.startswith(("be ", "être "))
            yield "temporal", (once[1], "" if dated or is_passive else target), int(year)
    if PARTIAL.isdisjoint(plain_words(claim.evidence.quote)):
        yield "negation", (verb, terms(claim.object), setting), claim.negated


def _sides(positions: Sequence[tuple[float, Said]]) -> list[Said]:
    """A claim for each position. A source that takes several is listing, not disputing."""
    taken = defaultdict(set)
    for value, each in positions:
        taken[each.source.group].add(value)
    sides: list[tuple[float, Said]] = []
    for value, each in positions:
        if len(taken[each.source.group]) == 1 and not any(
            same_amount(value, other, f"{each.claim.object} {rival.claim.object}")
            for other, rival in sides
        ):
            sides.append((value, each))
    return [each for _, each in sides]
