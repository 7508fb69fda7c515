"""What kind of answer a question wants, and what it names. Its meaning is left to the reader."""

import re
from collections.abc import Mapping, Sequence

from ayextractor.readers.chunking.cuts import SENTENCE_END, split_at
from ayextractor.research.names import codes_in, names_in
from ayextractor.research.state import Intent

MOST_PARTS = 8

_QUESTION = re.compile(r"[^?？]+[?？]")
_OVERVIEW = re.compile(
    r"\b(?:summari[sz]e|r[ée]sum(?:e|er|ez)\b(?! ?\w*\?)|(?:summary|overview|gist) of"
    r"|(?:main|key) (?:themes|topics|points|ideas))\b|^what(?: is|'s| are) .* about\W*$",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"^(?:please )?(?:compare[rz]?|contrast)\b (?P<a>.+)|\bdifferences? between (?P<b>.+)"
    r"|^how do (?P<c>.+ and .+?) (?:differ|compare)\b(?P<rest>.*)|^(?P<d>.+ (?:vs\.?|versus) .+)",
    re.IGNORECASE,
)
_RANKING = re.compile(r"^(?:what|which) are the (?:best|top|leading) (.+)", re.IGNORECASE)
_CRITERIA = re.compile(r" (?:on|by|in terms of|regarding|for|in|sur) ", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r",? (?:and|et|with|to|vs\.?|versus) |, ", re.IGNORECASE)
_AUXILIARY = re.compile(
    r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|may|must|should|est-ce)"
    r"(?:n['’]t)? (?!you )",
    re.IGNORECASE,
)
_QUESTION_WORD = re.compile(r"(?:\w+ )?(?:what|which|who|whom|whose|when|where|why|how)\b", re.I)
_NOW = re.compile(r"\b(?:current(?:ly)?|now|today|latest|actuel(?:le(?:ment)?)?)\b", re.IGNORECASE)


def intent_of(question: str, known: Mapping[str, list[str]], criteria: Sequence[str]) -> Intent:
    """`known` has the library's names in the question, each with all its other forms."""
    names = names_in(question, known)
    parts = [part.strip() for part in _QUESTION.findall(question)]
    plain = Intent(
        type="factual",
        entities=names,
        aliases={name: known[name] for name in names if known.get(name)},
        constraints=codes_in(question),
        subtopics=parts[:MOST_PARTS] if parts[1:] else [question],
        current=_NOW.search(question) is not None,
    )
    if parts[1:]:
        return plain
    if _OVERVIEW.search(question):
        return plain.model_copy(update={"type": "overview"})
    return plain.model_copy(update=_comparison(question.rstrip("?. "), list(criteria)))


def asks_yes_or_no(question: str) -> bool:
    """Whether its last sentence opens with an auxiliary verb, and offers no choice."""
    *_, (start, end, _) = split_at(SENTENCE_END, f"{question}.", 0, len(question) + 1)
    clauses = re.split("[,:] ", question[start:end])
    openings = (_QUESTION_WORD.match(each) or _AUXILIARY.match(each) for each in clauses)
    first = next(filter(None, openings), None)
    return first is not None and first.re is _AUXILIARY and " or " not in clauses[-1]


def _comparison(text: str, criteria: list[str]) -> dict[str, object]:
    if ranking := _RANKING.match(text):
        return {"type": "comparison", "category": ranking[1], "entities": [], "subtopics": criteria}
    if (asked := _COMPARISON.search(text)) is None:
        return {}
    things, *by = _CRITERIA.split("".join(filter(None, asked.groups())), maxsplit=1)
    subjects = _items(things)
    if not subjects:
        return {}
    return {
        "type": "comparison",
        "entities": subjects if subjects[1:] else [],
        "category": "" if subjects[1:] else subjects[0],
        "subtopics": _items(by[0]) if by else criteria,
    }


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _BETWEEN_ITEMS.split(text)))))[
        :MOST_PARTS
    ]
