"""What kind of answer a question wants, and on which subtopics."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ayextractor.nlp.lexicon import words
from ayextractor.research.planning.choices import choice_in
from ayextractor.research.planning.phrasing import AUXILIARIES, WH_WORDS, Word, Words, spoken
from ayextractor.research.planning.steps import inquiry_for
from ayextractor.research.state import Inquiry, Intent, Step
from ayextractor.research.words import SMALL_WORDS, plain_words, terms

MOST_COMPARED = 12

ABOUT_THE_SOURCES = terms(
    """tell describe explain summarise summarize summary overview outline give main key major
    important themes topics points ideas documents files sources library paper text book article
    report say says know mention please"""
)
"""Words that ask for an account, and say nothing of its subject."""
_RANKING = words("best top leading good better recommended")
_HAVING = words("support offer provide have")
_NOW = words("latest current currently now today newest nowadays still")
_EXPLAINING = re.compile(
    r"(?:why|explain|pourquoi|comment|how (?:do|does|did|is|are|was|were|can|could|should|to|will"
    r"|would|has|have)|what (?:happens|happened|causes|caused))\b",
    re.IGNORECASE,
)
_SIDE_BY_SIDE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:compare|contrast|comparison of|.*\bdifferences? between) (?P<items>.+)",
        r"how (?:do|does|did) (?P<items>.+?) (?:compare|differ)(?P<more> (?:to|with|from) .+)?"
        r"(?P<rest> .+)?",
        r"(?:which is better|should (?:I|we) (?:use|choose|pick))[,:]? (?P<items>.+ or .+)",
        r"(?P<items>.+ (?:vs\.?|versus) .+)",
    )
]
_CRITERIA = re.compile(r"(?::| in terms of| with respect to| regarding| on| by| for| in) ")
_SEPARATOR = re.compile(r",? (?:and|or|with|to|from|against|vs\.?|versus) |, ")
_ARTICLE = re.compile(r"^(?:the|their|its|a|an) ")


def intent_of(questions: Sequence[Words], criteria: Sequence[str]) -> Intent:
    """`criteria` are what things are compared by when the question does not say."""
    first = questions[0]
    intent = None if questions[1:] else _compared(first, criteria) or _survey(first, criteria)
    intent = intent or _asked([_timeless(question) for question in questions])
    lowers = {word.lower for question in questions for word in question}
    return intent.model_copy(update={"current": intent.ranks or not _NOW.isdisjoint(lowers)})


def plain_intent(question: str) -> Intent:
    """For a question that cannot be parsed: the passages closest to it are quoted."""
    step = Step(subtopic=question, question=question)
    inquiry = Inquiry(steps=[step], brief=False)
    return Intent(type="explanation", subtopics=[question], inquiries=[inquiry])


def _timeless(question: Words) -> Words:
    """A source does not say "the current chair" of its own day: its date is weighed instead."""
    kept = [
        word
        for word, following in pairwise([*question, Word("")])
        if word.lower != "currently" and not (word.lower == "current" and following.is_noun)
    ]
    return kept or question


def _asked(questions: Sequence[Words]) -> Intent:
    test, inquiries = (None if questions[1:] else choice_in(questions[0])) or (None, [])
    for question in () if test else questions:
        inquiries.append(inquiry_for(question, inquiries[-1].subject if inquiries else ""))
        inquiries[-1] = inquiries[-1].model_copy(update={"brief": _kind(question) == "factual"})
    names = [word.text for question in questions for word in question if word.is_name]
    return Intent(
        type="comparison" if test else _kind(questions[0]),
        entities=list(dict.fromkeys(names)),
        subtopics=list(dict.fromkeys(s.subtopic for each in inquiries for s in each.steps)),
        inquiries=inquiries,
        test=test,
    )


def _kind(question: Words) -> str:
    if _EXPLAINING.match(spoken(question)):
        return "explanation"
    lowers = [word.lower for word in question]
    said = terms(" ".join(lowers))
    is_question = lowers[0] in AUXILIARIES or not WH_WORDS.isdisjoint(lowers) or "?" in lowers
    if not is_question or "about" in lowers[-2:] or {"say", "about"} <= set(lowers):
        return "overview"
    is_only_named = sum(word.is_name for word in question) <= 1 and said <= ABOUT_THE_SOURCES
    is_bare_term = (
        len(question) > 2
        and lowers[1] in ("is", "are")
        and all(
            w.pos in ("NOUN", "PROPN", "ADJ", "PUNCT") or w.lower in ("a", "an")
            for w in question[2:]
        )
    )
    return (
        "overview"
        if lowers[0] in ("who", "what") and (is_only_named or is_bare_term)
        else "factual"
    )


def _items(text: str) -> list[str]:
    parts = (_ARTICLE.sub("", part.strip(" ?.")) for part in _SEPARATOR.split(text))
    return list(dict.fromkeys(part for part in parts if terms(part)))[:MOST_COMPARED]


def _compared(question: Words, criteria: Sequence[str]) -> Intent | None:
    """ "Compare A and B on cost"."""
    text = spoken(question).rstrip("?. ")
    for match in filter(None, (pattern.fullmatch(text) for pattern in _SIDE_BY_SIDE)):
        things, *asked = _CRITERIA.split("".join(match.groupdict("").values()), maxsplit=1)
        if not asked and (owned := re.fullmatch(r"the ([a-z ,]+) of (.+)", things)):
            asked, things = [owned[1]], owned[2]
        if len(entities := _items(things)) > 1:
            subtopics = _items(asked[0]) if asked else list(criteria)
            return Intent(type="comparison", entities=entities, subtopics=subtopics)
    return None


def _survey(question: Words, criteria: Sequence[str]) -> Intent | None:
    """ "The best engines for X" or "Which engines support X?": a kind of thing, to be listed."""
    lowers = [word.lower for word in question]
    start = next(
        (at for at, w in enumerate(lowers) if w not in SMALL_WORDS | {"list", "compare"}), 0
    )
    ranks = lowers[start] in _RANKING
    start += ranks
    end = start
    while end < len(question) and (
        question[end].pos in ("NOUN", "PROPN", "ADJ")
        or _is_joined(question, end)
        or _is_plural(question, end)
    ):
        end += 1
        if _is_plural(question, end - 1):
            break
    is_listing = lowers[0] in ("which", "list", "compare") and _is_plural(question, end - 1)
    if end == start or not (ranks or is_listing) or not start:
        return None
    head = end - 1
    while head > start and question[head - 1].is_noun and not _is_joined(question, head - 1):
        head -= 1
    rest = spoken(question[end:]).rstrip("?. ").split()
    while rest and set(plain_words(rest[0])) <= SMALL_WORDS | _HAVING:
        del rest[0]
    constraints = [*spoken(question[start:head]).replace(",", " ").split(), *_items(" ".join(rest))]
    subtopics = [*constraints, *(criteria if ranks or lowers[0] == "compare" else ())]
    return Intent(
        type="comparison",
        constraints=constraints,
        subtopics=list(dict.fromkeys(subtopics)),
        category=spoken(question[head:end]),
        ranks=ranks,
        # If the sources describe no such things, the question is answered as it stands.
        inquiries=[inquiry_for(question)],
    )


def _is_plural(question: Words, at: int) -> bool:
    """In "which vector databases support X", the tagger takes the noun for a verb."""
    word, following = [*question[at : at + 2], Word(""), Word("")][:2]
    is_subject = word.lower.endswith("s") and word.lower not in SMALL_WORDS
    return word.tag == "NNS" or (is_subject and following.lower in _HAVING)


def _is_joined(question: Words, at: int) -> bool:
    return any(word.text == "-" for word in question[max(at - 1, 0) : at + 2])
