"""A question that does not come apart may still need two passages: those that search put first."""

from collections.abc import Sequence
from dataclasses import replace

from ayextractor.research.answering.dossier import Dossier
from ayextractor.research.answering.passages import Passage, Statement
from ayextractor.research.answering.pointing import Pointing
from ayextractor.research.answering.points import Point, Support
from ayextractor.research.words import terms

FEWEST_TERMS = 5
"""A shorter question is about one thing, and is settled by what is said of that."""
ENOUGH = 0.75
"""The share of the question's words that the evidence for a short answer must have."""
UNPICKED = 0.3
"""The strength of sentences that have the question's words, but in which no answer was picked."""


async def with_chain(question: str, point: Point, dossier: Dossier, pointing: Pointing) -> Point:
    """The point stands if its evidence has the question's words; else a chain may do better."""
    wanted = terms(question)
    own = dossier.cover(wanted, _terms_of(point.best.statements)) if point.best else 0
    if len(wanted) < FEWEST_TERMS or point.disputed or own >= 0.9:
        return point
    found = (each for each in dossier.passages if question in each.excerpt.ranks)
    pair = sorted(found, key=lambda each: each.excerpt.ranks[question])[:2]
    cover = dossier.cover(wanted, frozenset().union(*(each.terms for each in pair)))
    if cover >= ENOUGH and cover > own and _are_linked(pair, wanted):
        telling = [_fullest(each, wanted, pair, dossier) for each in pair]
        read = await pointing.among(question, [s for each in pair for s in each.statements])
        if read:
            cited = (*(s for s in telling if s not in read.statements), *read.statements)
            support = Support(cited, round(read.strength * cover, 3), read.value)
        else:
            support = Support(tuple(telling), UNPICKED)
        if read or cover >= 0.85:
            return replace(point, sides=[[support]], subject_found=True)
    if own >= ENOUGH:
        return point
    sides = [
        [replace(each, strength=round(each.strength * own, 3)) for each in side]
        for side in point.sides
    ]
    return replace(point, sides=sides)


def _terms_of(statements: Sequence[Statement]) -> frozenset[str]:
    places = (f"{each.passage.heading} {each.source.title}" for each in statements)
    return terms(" ".join(places)).union(*(each.terms for each in statements))


def _are_linked(pair: Sequence[Passage], wanted: frozenset[str]) -> bool:
    """By a name that both have, or as the question names both."""
    names = [{terms(n) for s in each.statements for n in [*s.names, each.heading]} for each in pair]
    is_asked = all(each.heading and terms(each.heading) & wanted for each in pair)
    return len(pair) == 2 and (is_asked or any(name and name <= pair[1].terms for name in names[0]))


def _fullest(
    passage: Passage, wanted: frozenset[str], pair: Sequence[Passage], dossier: Dossier
) -> Statement:
    """Its sentence with most of the question's words, and of the other passage's heading."""
    others = terms(" ".join(each.heading for each in pair if each is not passage))
    said = [each for each in passage.statements if not each.is_signpost] or passage.statements
    return max(said, key=lambda each: dossier.cover(wanted | others, each.terms))
