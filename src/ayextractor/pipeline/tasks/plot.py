"""What happens in a story: from each stretch of it, the clause that tells most of its people."""

from collections import Counter
from collections.abc import Sequence
from math import log1p

from ayextractor.core.models import Claim
from ayextractor.core.models.graph import Entity
from ayextractor.graph.digests.wording import capitalised
from ayextractor.graph.entities import Entities
from ayextractor.graph.names import words_of
from ayextractor.graph.stories import MIN_MENTIONS_OF_A_FIGURE, eventfulness
from ayextractor.graph.vague_words import LEANING_WORDS, is_everyday

STRETCHES = 12
MIN_CONFIDENCE = 0.8
CLAUSE_WORDS = (4, 28)
FULL_CLAUSE_WORDS = 9
MIN_THEME_USES, THEME_SHARE = 3, 0.35
MIN_SIGNS, MAX_TIES = 2, 3
TIE_BONUS, GESTURE_DISCOUNT, REPEAT_DISCOUNT = 1.6, 0.4, 0.85
MIN_MERIT_SHARE = 0.1
"""Of the best event's merit: a stretch that has nothing better is passed over."""

_ONE_PERSON = ("he", "she", "il", "elle", "who", "qui")


def events(text: str, claims: Sequence[Claim], entities: Entities) -> list[str]:
    """In the story's order and its own words, but for a name in the place of "he" or "she"."""
    size = len(text) // STRETCHES + 1
    themes = _themes([text[start : start + size] for start in range(0, len(text), size)])
    stretches: list[list[tuple[float, str, str]]] = [[] for _ in range(STRETCHES)]
    for claim in claims:
        doer = entities.of(claim.subject_entity)
        if doer and _is_told(claim, doer) and (clause := _clause(claim)):
            at = claim.evidence.start // size
            merit = _merit(claim, clause, doer, entities, themes[at])
            stretches[at].append((merit, clause, doer.id))
    least = MIN_MERIT_SHARE * max((event[0] for own in stretches for event in own), default=0)
    turns: Counter[str] = Counter()
    told = []
    for stretch in filter(None, stretches):
        merit, clause, doer_id = max(stretch, key=lambda e: e[0] * REPEAT_DISCOUNT ** turns[e[2]])
        if merit and merit >= least:
            turns[doer_id] += 1
            told.append(f"{capitalised(clause)}.")
    return list(dict.fromkeys(told))


def _themes(stretches: Sequence[str]) -> list[set[str]]:
    """For each stretch, the words that it dwells on and the others do not."""
    counts = [Counter(words_of(stretch)) for stretch in stretches]
    totals = sum(counts, Counter[str]())
    return [
        {
            word
            for word, count in own.items()
            if count >= max(MIN_THEME_USES, THEME_SHARE * totals[word]) and len(word) > 3
        }
        for own in counts
    ]


def _is_told(claim: Claim, doer: Entity) -> bool:
    is_figure = doer.proper and doer.occurrence_count >= MIN_MENTIONS_OF_A_FIGURE
    is_sure = claim.modality == "asserted" and claim.confidence >= MIN_CONFIDENCE
    return is_figure and is_sure and not claim.negated and eventfulness(claim) > 0


def _clause(claim: Claim) -> str:
    """The claim's words, as far as they run on in its sentence. Nothing if they break off."""
    sentence = " ".join(claim.evidence.quote.split())
    words = f"{claim.predicate} {claim.object}".replace("' ", "'")
    if not claim.object or words not in sentence:
        return ""
    for qualifier in claim.qualifiers.values():
        longer = (f"{words}{gap}{qualifier}" for gap in (" ", ", "))
        words = next((text for text in longer if text in sentence), words)
    before, _, rest = sentence.partition(words)
    is_closed = rest.startswith((*",;:.!", " and ", " et ", " but ", " mais "))
    lead = before.rstrip()
    is_own = lead.endswith(claim.subject) or lead.lower().endswith(_ONE_PERSON)
    is_own = is_own and not lead.removesuffix(claim.subject).endswith((" and ", " et "))
    clause = f"{claim.subject} {words}"
    fits = CLAUSE_WORDS[0] <= len(clause.split()) <= CLAUSE_WORDS[1]
    return (
        clause
        if is_closed and is_own and fits and LEANING_WORDS.isdisjoint(words_of(clause))
        else ""
    )


def _merit(claim: Claim, clause: str, doer: Entity, entities: Entities, theme: set[str]) -> float:
    """Nothing for a mere moment: no turn of events, nobody else, and nothing that recurs."""
    words = [word.strip(",;:").removesuffix("'s").removesuffix("’s") for word in clause.split()]
    named = (entities.named(word) for word in words if word.istitle())
    others = {
        e.id for e in named if e and e.proper and e.occurrence_count >= MIN_MENTIONS_OF_A_FIGURE
    } - {doer.id}
    props = sum(len(word) > 3 and word.islower() and is_everyday(word) for word in words)
    ties = len(others) + len(theme.intersection(words_of(clause.removeprefix(claim.subject))))
    if ties + (eventfulness(claim) > 1) < MIN_SIGNS:
        return 0
    return (
        log1p(doer.occurrence_count)
        * claim.confidence
        * eventfulness(claim)
        * TIE_BONUS ** min(ties, MAX_TIES)
        * GESTURE_DISCOUNT**props
        * min(len(words) / FULL_CLAUSE_WORDS, 1)
    )
