"""A question that describes its subject, as "the founder of Brightwater", instead of naming it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp

from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.parse import ParsedText
from ayextractor.nlp.words import content_terms
from ayextractor.pipeline.model_effects import parse
from ayextractor.research.answering.reader import Reader
from ayextractor.research.answering.sentences import as_written, find_words
from ayextractor.research.names import Name

SURE = 0.5
PASSAGES_READ = 2
STAND_IN = "Smith"
"""For each name while the question is parsed, since a title's own words mislead the parser."""

_MAY_DESCRIBE = re.compile(r"\w['’]s \w|\bthe (?:\w+ ){1,3}(?:of|that|who|which|where|whose) ")
_BY_A_NAME = ("prep", "poss", "acl")


@dataclass(frozen=True)
class Hop:
    question: str
    name: str
    """Its answer."""
    support: SearchHit
    probability: float
    rest: str
    """The whole question, with that name in place of the description."""


async def first_step(reader: Reader, question: str, passages: Sequence[SearchHit]) -> Hop | None:
    """None unless the question describes something, and a passage gives its name."""
    if not passages or not _MAY_DESCRIBE.search(question):
        return None
    masked, places = _masked(question, reader.sources.names(question))
    (parsed,) = await parse(reader.models.ctx, [masked], "en")
    if (span := _description(masked, parsed, [at for _, at in places])) is None:
        return None
    cuts = (0, span[0]), span, (span[1], len(masked))
    before, phrase, after = (_unmasked(masked, places, *cut) for cut in cuts)
    names = [name for name, at in places if span[0] <= at < span[1]]
    naming = [p for p in passages if all(name.is_in(p.text_in_context) for name in names)]
    if not (naming and content_terms(f"{before} {after}")):
        return None
    naming.sort(key=lambda passage: not any(name.is_in(passage.section or "") for name in names))
    asked = f"What is the name of {phrase}?"
    reply, sentences = await reader.skim(asked, naming[:PASSAGES_READ])
    support = next((each for _, each in sentences if find_words(reply.text, each.body)), None)
    if support is None or (sure := exp(reply.log_probability)) < SURE:
        return None
    found = as_written(reply.text, support.body).strip('"“”')
    is_new_name = found[:1].isupper() and not Name(found).is_in(question)
    return (
        Hop(asked, found, support, round(sure, 3), before + found + after) if is_new_name else None
    )


def _masked(question: str, names: Sequence[Name]) -> tuple[str, list[tuple[Name, int]]]:
    """With the place of each name's stand-in. A bracket after a name is part of it."""
    by_text = {name.text: name for name in names if not name.text.isdigit()}
    any_name = "|".join(map(re.escape, sorted(by_text, key=len, reverse=True))) or "(?!)"
    masked, end, places = "", 0, []
    for found in re.finditer(rf"({any_name})(?:,? (?:{any_name})| \([^()]*\))*", question):
        masked += question[end : found.start()]
        places.append((Name(found[0], [found[1], *by_text[found[1]].aliases]), len(masked)))
        masked, end = masked + STAND_IN, found.end()
    return masked + question[end:], places


def _unmasked(masked: str, places: Sequence[tuple[Name, int]], start: int, end: int) -> str:
    text = masked[start:end]
    for name, at in (place for place in reversed(places) if start <= place[1] < end):
        text = text[: at - start] + name.text + text[at - start + len(STAND_IN) :]
    return text


def _description(text: str, parsed: ParsedText, names: Sequence[int]) -> tuple[int, int] | None:
    """The shortest singular noun phrase that a name or a relative clause makes definite.

    In "the film Undertow" the noun says what the name is, and so describes nothing else.
    """
    _, tags, roles, _ = zip(*(label.split("|") for label in parsed.labels.split()), strict=True)

    def path(token: int) -> list[int]:
        return [token, *(path(token + parsed.heads[token]) if parsed.heads[token] else ())]

    paths = [path(token) for token in range(len(tags))]
    nouns = {
        noun
        for above in paths
        for below, noun in pairwise(above)
        if tags[noun] == "NN"
        if roles[below] == "relcl"
        or (roles[below] in _BY_A_NAME and parsed.starts[above[0]] in names)
    }
    spans = []
    for noun in sorted(nouns):
        own = [at for at, above in enumerate(paths) if noun in above and roles[at] != "punct"]
        last = own[-1] - (tags[own[-1]] == "POS")
        start, end = parsed.starts[own[0]], parsed.starts[last] + parsed.lengths[last]
        is_definite = text[start:].lower().startswith(("the ", STAND_IN.lower()))
        spans += [(start, end)] * is_definite
    return min(spans, key=lambda span: span[1] - span[0], default=None)
