"""A document's main claims with the reasons that it gives for them, from its causal edges."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ayextractor.core.models import Argument, Claim
from ayextractor.core.models.graph import Graph
from ayextractor.graph.digests.ranking import readability, tidied
from ayextractor.graph.digests.wording import capitalised
from ayextractor.graph.salience import is_vague
from ayextractor.nlp.words import content_terms

MAX_ARGUMENTS, MAX_REASONS = 6, 3
REASONS_FOR = ("causes", "leads_to")
MIN_TERMS = 2
MIN_READABILITY = 0.1
BARE_EFFECT = 0.5
"""What an effect that is only named, as in "X causes erosion", counts beside a whole claim."""
_FRAGMENT = re.compile(r"^(?:if|to the extent|but|they)\b|\bof th[eo]se\b|(?:\bthat|:)$", re.I)
_TURN = re.compile(r"[,;] (?:and )?(?:so |therefore,? |donc )?")


def key_arguments(graph: Graph, claims: Sequence[Claim]) -> list[Argument]:
    """The best first, by the sum of their reasons' scores."""
    by_id, nodes = {claim.id: claim for claim in claims}, {node.id: node for node in graph.nodes}
    stated = [
        (edge, by_id[key])
        for edge in graph.edges
        if edge.relation_type in REASONS_FOR and not edge.negated
        for key in edge.claim_ids
    ]
    reasoned = {claim.evidence.start for _, claim in stated if "cause" in claim.qualifiers}
    grounds: defaultdict[str, dict[str, tuple[float, Claim]]] = defaultdict(dict)
    for edge, claim in stated:
        clarity = readability(tidied(claim.evidence.quote))
        if "cause" in claim.qualifiers:
            statement, reason = _clauses(claim)
            is_whole = all(map(_stands_alone, (statement, reason)))
        else:
            statement, reason = (nodes[end].canonical_name for end in (edge.target, edge.source))
            is_new = edge.modality == "asserted" and claim.evidence.start not in reasoned
            is_whole = is_new and " " in statement and not is_vague(reason)
            clarity *= BARE_EFFECT
        if is_whole and clarity >= MIN_READABILITY:
            merit = clarity * claim.confidence * (1 + edge.salience)
            grounds[capitalised(statement)].setdefault(reason, (merit, claim))
    ranked = sorted(grounds, key=lambda said: -sum(merit for merit, _ in grounds[said].values()))
    return [_argument(said, grounds[said]) for said in ranked[:MAX_ARGUMENTS]]


def _clauses(claim: Claim) -> tuple[str, str]:
    """What is claimed and why, cut from the sentence, since a claim's own words may be edited."""
    sentence, reason = tidied(claim.evidence.quote).rstrip("."), claim.qualifiers["cause"]
    opening = re.search(rf"\b{re.escape(reason.split()[0])}\b", sentence, re.IGNORECASE)
    if opening and opening.start() and reason[0].islower():
        turn = _TURN.search(sentence, opening.start() + len(reason) * 2 // 3)
        end = turn.start() if turn else None
        return sentence[: opening.start()].rstrip(" ,;:"), sentence[opening.start() : end]
    if opening and not opening.start() and (turn := _TURN.search(sentence, len(reason) * 2 // 3)):
        return sentence[turn.end() :], sentence[: turn.start()]
    limits = {key: words for key, words in claim.qualifiers.items() if key != "cause"}
    return claim.model_copy(update={"qualifiers": limits}).sentence, reason


def _stands_alone(clause: str) -> bool:
    return len(content_terms(clause)) >= MIN_TERMS and not _FRAGMENT.search(clause)


def _argument(statement: str, grounds: dict[str, tuple[float, Claim]]) -> Argument:
    reasons = sorted(grounds, key=lambda reason: -grounds[reason][0])[:MAX_REASONS]
    claims = {grounds[reason][1].id: grounds[reason][1] for reason in reasons}
    return Argument(
        statement=statement,
        reasons=reasons,
        evidence=list(dict.fromkeys(claim.evidence for claim in claims.values())),
        claim_ids=list(claims),
    )
