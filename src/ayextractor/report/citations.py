"""What a reader is shown of a claim's source: its place, its marked words and its caveats."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from ayextractor.core.models import Claim, Evidence, Mention
from ayextractor.nlp.words import WORD

Role = Literal["subject", "object"]

ORIGIN_TAGS = {
    "resolved": "resolved from a pronoun",
    "described": "described from an image",
    "inferred": "inferred",
}
# One character for one, so that offsets survive: a phrase has a space where its quote may wrap.
UNWRAP = str.maketrans("\n\r\t\u00a0", "    ")
SHORTEST_SHARED_RUN = 2
"""In words. One shared word may well be chance."""


class Mark(NamedTuple):
    """One end of a claim, in code points of its quote."""

    start: int
    end: int
    role: Role


def tags_of(claim: Claim) -> list[str]:
    """A claim's negation, modality and origin, where they are not the default."""
    tags = ["negated"] if claim.negated else []
    if claim.modality != "asserted":
        tags.append(claim.modality)
    if claim.origin in ORIGIN_TAGS:
        tags.append(ORIGIN_TAGS[claim.origin])
    return tags


def marks_of(claim: Claim) -> list[Mark]:
    """Where the subject and the object stand in the quote: in order, and never overlapping."""
    ends: list[tuple[Role, str, Mention | None]] = [
        ("subject", claim.subject, claim.subject_entity),
        ("object", claim.object, claim.object_entity),
    ]
    marks: list[Mark] = []
    for role, phrase, mention in ends:
        for start, end in _places(claim.evidence, phrase, mention):
            if all(end <= mark.start or mark.end <= start for mark in marks):
                marks.append(Mark(start, end, role))
                break
    return sorted(marks)


def marked_pieces(claim: Claim) -> Iterator[tuple[str, Role | None]]:
    """The whole quote, cut at its marks."""
    quote, done = claim.evidence.quote, 0
    for start, end, role in marks_of(claim):
        yield quote[done:start], None
        yield quote[start:end], role
        done = end
    yield quote[done:], None


def _places(evidence: Evidence, phrase: str, mention: Mention | None) -> list[tuple[int, int]]:
    """Spans for one end, best first. Its mention tells repeated words apart and finds a pronoun."""
    found = list(_occurrences(evidence.quote, phrase)) or _shared_run(evidence.quote, phrase)
    if mention is None or not evidence.start <= mention.start < mention.end <= evidence.end:
        return found
    first, last = mention.start - evidence.start, mention.end - evidence.start
    around = [(start, end) for start, end in found if start <= first and last <= end]
    return [*around, (first, last), *found]


def _occurrences(quote: str, phrase: str) -> Iterator[tuple[int, int]]:
    quote, phrase = quote.translate(UNWRAP), phrase.translate(UNWRAP)
    start = quote.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        if not _splits_word(quote, start) and not _splits_word(quote, end):
            yield start, end
        start = quote.find(phrase, end)


def _shared_run(quote: str, phrase: str) -> list[tuple[int, int]]:
    """The longest run of words that a quote shares with a phrase that has been edited."""
    words = list(WORD.finditer(quote))
    matcher = SequenceMatcher(
        a=[word[0] for word in words], b=[word[0] for word in WORD.finditer(phrase)]
    )
    first, _, length = matcher.find_longest_match()
    if length < SHORTEST_SHARED_RUN:
        return []
    return [(words[first].start(), words[first + length - 1].end())]


def _splits_word(text: str, offset: int) -> bool:
    """Only letters with case count, as scripts without it often put no space between words."""
    if not 0 < offset < len(text):
        return False
    return all(
        char.isdigit() or char.lower() != char.upper() for char in text[offset - 1 : offset + 1]
    )
