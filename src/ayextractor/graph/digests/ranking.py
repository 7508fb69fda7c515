"""Chooses the claims that best tell a reader about some entities."""

import heapq
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from math import sqrt

from ayextractor.core.memo import remembered
from ayextractor.core.models.claims import Claim
from ayextractor.core.models.graph import Entity, Graph
from ayextractor.graph.salience import prominence
from ayextractor.nlp.lexicon import word_set
from ayextractor.nlp.words import ARTICLES, words_of

READABLE = 0.3
SHORTLIST = 40
# The factor on an entity's weight once a chosen sentence has mentioned it.
REPEAT_DISCOUNT = 0.4
QUOTED_DISCOUNT = 0.1
# The factor on its weight in a claim of which it is not the subject.
NON_SUBJECT_SHARE = 0.5
# A sentence that opens with an entity is about it, and more so if it says what the entity is.
OPENING_CHARACTERS = 12
OPENING_BONUS = 1.4
DEFINITION_BONUS = 1.5
# An entity's first claims mostly introduce it.
INTRODUCTION_BONUS = 0.6
INTRODUCTION_CLAIMS = 10
EDGE_BONUS = 1.3
EASY_WORDS = (10, 32)
MAX_COMMAS_PER_WORD = 0.2

_ANAPHORIC_OPENERS = word_set(
    """
    he she it they him her his its their them this that these those such but and or nor so yet for
    then thus therefore however also moreover furthermore hence instead otherwise here there both
    again still now presently meanwhile nevertheless finally indeed besides soon suddenly let
    maintenant bientot soudain enfin parfois neanmoins puisque
    il elle ils elles lui ce c cet cette ces cela celui celle ceux son sa ses leur leurs mais et
    ou or donc puis alors ainsi aussi cependant pourtant toutefois car
    """
)
_PRONOUNS = word_set("i me my you your thou thee thy ye he him she they them je j tu vous me moi")
_SPEECH = re.compile(r"[\"“”«»!?]|^['‘—–-]|--")
_DEICTIC = re.compile(
    r"\b(?:these|those|ces|cette|cet|the (?:same|following|latter|former)|the other)\b"
    r"|\bthis (?!stud|paper|article|report|review|document|book|guide|handbook|propos)"
    r"|^(?:at (?:last|length|first)|là|là-dessus|en effet|en somme)\b",
    re.IGNORECASE,
)
_ALL_CAPS = re.compile(r"(?:\b[A-Z]{2,} ){4}")
_LABEL = re.compile(r"^[A-Z][A-Za-zé ]{2,24}:\s+(?=[A-Z])")
_CITATION = re.compile(r"\s?\[\d[\d,;\s–-]*\]")
_MARKUP = re.compile(r"[|{}<>*_=`]|https?:")


def tidied(sentence: str) -> str:
    """A sentence on one line, without its label and its citation marks."""
    return " ".join(_CITATION.sub("", _LABEL.sub("", sentence)).split())


def sentence_of(claim: Claim) -> str:
    """A claim's sentence. A row of a table is none, so its cell is written out instead."""
    if claim.evidence.quote.startswith("|"):
        return tidied(f"{claim.subject} – {claim.predicate}: {claim.object}")
    return tidied(claim.evidence.quote)


def prose(claims: Iterable[Claim]) -> str:
    """The claims' sentences, as one paragraph."""
    sentences = (_as_sentence(sentence_of(claim).rstrip(",;: ")) for claim in claims)
    return " ".join(
        text if text.rstrip("\"'”’» )").endswith(tuple(".!?…。")) else f"{text}."
        for text in sentences
    )


def _as_sentence(clause: str) -> str:
    """What follows a semicolon has no capital. A name such as "numpy" keeps its own case."""
    first = clause.partition(" ")[0]
    return clause[0].upper() + clause[1:] if first in _ANAPHORIC_OPENERS | ARTICLES else clause


@remembered
def readability(sentence: str) -> float:
    """How well a sentence stands on its own, from 0 to 1."""
    words = words_of(sentence)
    if not words:
        return 0.0
    shortest, longest = EASY_WORDS
    penalties = (
        (words[0] in _ANAPHORIC_OPENERS, 0.4),
        (not _PRONOUNS.isdisjoint(words), 0.6),
        (_SPEECH.search(sentence), 0.4),
        (_MARKUP.search(sentence), 0.6),
        (_DEICTIC.search(sentence), 0.6),
        (_ALL_CAPS.search(sentence), 0.4),
        (sentence[0].islower() or not sentence[0].isalpha(), 0.4),
        (sentence.count(",") + 2 * sentence.count(";") > MAX_COMMAS_PER_WORD * len(words), 0.5),
        (not sentence.endswith("."), 0.5),
        (sentence.count("(") != sentence.count(")"), 0.5),
    )
    score = min(1.0, len(words) / shortest, longest / len(words)) ** 2
    for applies, factor in penalties:
        if applies:
            score *= factor
    return score


def weight_of(node: Entity) -> float:
    return sqrt(prominence(node.canonical_name, node.proper, node.occurrence_count, edges=0))


class ClaimRanker:
    """Ranks a document's claims. Build it once, and ask it for each community or entity."""

    def __init__(self, graph: Graph, claims: Sequence[Claim]) -> None:
        self.entities = {node.canonical_name: node for node in reversed(graph.entities)}
        """By name. Of several entities with one name, the first."""
        self._claims = {claim.id: claim for claim in claims}
        self._readability: dict[str, float] = {}
        self._on_edges = {claim_id for edge in graph.edges for claim_id in edge.claim_ids}
        self._definitions = {
            claim_id
            for edge in graph.edges
            if edge.relation_type in ("is_a", "subclass_of") and not edge.negated
            for claim_id in edge.claim_ids
        }

    def rank_claims(
        self,
        names: Sequence[str],
        limit: int,
        quoted: Container[str] = (),
        spans: Sequence[range] = (),
    ) -> list[Claim]:
        """The best claims about the named entities: one a sentence, and spread over them.

        The sentences in `quoted` have been used elsewhere, and come only for want of others. So
        do those outside `spans`, if any are given.
        """
        nodes = [self.entities[name] for name in names]
        weights = {node.id: weight_of(node) for node in nodes}
        roles: defaultdict[str, dict[str, float]] = defaultdict(dict)
        best: dict[str, tuple[float, Claim]] = {}
        for node in nodes:
            for position, claim_id in enumerate(node.claim_ids):
                claim = self._claims[claim_id]
                quote, role = claim.evidence.quote, self._role(node, claim)
                role *= 1 + INTRODUCTION_BONUS / (1 + position / INTRODUCTION_CLAIMS)
                roles[quote][node.id] = max(role, roles[quote].get(node.id, 0))
                merit = role * weights[node.id] * self._quality(claim)
                if quote not in best or merit > best[quote][0]:
                    best[quote] = merit, claim

        def score(quote: str) -> float:
            merit = self._quality(best[quote][1]) * _coverage(roles[quote], weights)
            is_away = spans and not any(best[quote][1].evidence.start in span for span in spans)
            return merit * QUOTED_DISCOUNT if is_away or quote in quoted else merit

        shortlist = heapq.nlargest(max(SHORTLIST, limit), best, key=score)
        chosen: list[Claim] = []
        while shortlist and len(chosen) < limit:
            quote = max(shortlist, key=score)
            shortlist.remove(quote)
            chosen.append(best[quote][1])
            for node_id in roles[quote]:
                weights[node_id] *= REPEAT_DISCOUNT
        return chosen

    def rank_ids(self, claim_ids: Sequence[str], limit: int) -> list[Claim]:
        """The most readable of some claims, such as an edge's: one a sentence."""
        claims = {self._claims[key].evidence.quote: self._claims[key] for key in claim_ids}
        return heapq.nlargest(limit, claims.values(), key=self._quality)

    def _role(self, node: Entity, claim: Claim) -> float:
        subject = claim.subject_entity
        if subject is None or subject.name not in (node.canonical_name, *node.aliases):
            return NON_SUBJECT_SHARE
        if not 0 <= subject.start - claim.evidence.start <= OPENING_CHARACTERS:
            return 1.0
        return OPENING_BONUS * (DEFINITION_BONUS if claim.id in self._definitions else 1.0)

    def _quality(self, claim: Claim) -> float:
        quote = claim.evidence.quote
        if quote not in self._readability:
            self._readability[quote] = readability(tidied(quote))
        is_plain = claim.origin == "stated" and claim.modality != "conditional"
        quality = self._readability[quote] * claim.confidence * (1.0 if is_plain else 0.5)
        return quality * EDGE_BONUS if claim.id in self._on_edges else quality


def _coverage(roles: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """Each further entity adds less, so that a list of names does not beat a statement."""
    parts = sorted((role * weights[node_id] for node_id, role in roles.items()), reverse=True)
    return sum(part / rank for rank, part in enumerate(parts, 1))
