"""Which of two things is earlier or greater. The reader finds each value, and code compares."""

import re
from dataclasses import dataclass
from math import exp

from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.quantities import read_quantity
from ayextractor.nlp.times import read_time
from ayextractor.nlp.words import STOP_WORDS, numbers_in
from ayextractor.research.answering.reader import Reader
from ayextractor.research.answering.sentences import as_written, find_words, overlap
from ayextractor.research.answering.sources import Sources
from ayextractor.research.names import Name
from ayextractor.research.tables.vocabulary import GREATER, SMALLER

WHEN, BORN, HOW_MANY, HOW_MUCH = "when", "born when", "how many", "how much"
ORDERS = {
    word: (asks, sign)
    for asks, sign, words in (
        (WHEN, -1, "first earlier earliest"),
        (WHEN, 1, "last later latest recently recent newer"),
        (BORN, -1, "older oldest"),
        (BORN, 1, "younger youngest"),
        (HOW_MANY, 1, "more most"),
        (HOW_MANY, -1, "fewer fewest less"),
        (HOW_MUCH, 1, GREATER),
        (HOW_MUCH, -1, SMALLER),
    )
    for word in words.split()
}
"""For each word that orders two values: what to ask in its place, and whether the greater wins."""

_ORDER = re.compile(rf"\b(?:the )?(?:(?:more|most) (?=recent))?({'|'.join(ORDERS)})\b")
_SAME = re.compile(r"\b(?:the )?same\b")
_OPENING = re.compile(r"^\W*(?:which|who|what|whose|between|do|does|did|is|are|was|were)\b", re.I)


@dataclass(frozen=True)
class Value:
    option: str
    question: str
    words: str
    sentences: list[SearchHit]
    """Those that lead to it, and last the one that states it."""
    probability: float


@dataclass(frozen=True)
class Choice:
    answer: str | None
    """None if no order could be worked out."""
    values: list[Value]
    lacks_an_option: bool = False
    """No passage is about one of the two, so none can answer."""


async def choose(reader: Reader, question: str, passages: list[SearchHit]) -> Choice | None:
    """None unless the question asks for the order of two things, or whether they are alike."""
    for joiner, operator in (("or", _ORDER), ("and", _SAME)):
        options = _options(question.rstrip("?. "), joiner, reader.sources.names(question))
        if options and (found := operator.search(options[2])):
            break
    else:
        return None
    *names, rest = options
    asks, sign = ORDERS[found[1]] if joiner == "or" else ("what", 0)
    asked = " ".join(_OPENING.sub("", rest.replace(found[0], asks, 1)).strip(" ,:").split())
    owned = [[p for p in passages if _is_about(reader.sources, p, name)] for name in names]
    if not all(owned):
        return Choice(None, [], lacks_an_option=True)
    values = []
    for (name, other), own in zip((names, names[::-1]), owned, strict=True):
        if (value := await _value(reader, name, other, asked, own, passages)) is None:
            return Choice(None, []) if sign else None
        values.append(value)
    first, second = (value.words for value in values)
    if not sign:
        return Choice("yes" if overlap(first, second) >= 0.5 else "no", values)
    order = _order_in_time(first, second) if WHEN in asks else _order_of_size(first, second)
    return Choice(names[order != sign] if order else None, values)


def _options(text: str, joiner: str, names: list[Name]) -> tuple[str, str, str] | None:
    """The two things around the joiner, and the rest of the question."""
    for middle in reversed(list(re.finditer(rf",? {joiner} ", text))):
        before, after = text[: middle.start()], text[middle.end() :]
        listed = re.search(r"^.*?[,:?] (.+)", before) if joiner == "or" else None
        left = listed[1] if listed else _name_at(before, names, end=True)
        right = after if listed else _name_at(after, names, end=False)
        if left and right and left.lower() not in STOP_WORDS:
            return left, right, f"{before.removesuffix(left)} {after.removeprefix(right)}"
    return None


def _name_at(text: str, names: list[Name], *, end: bool) -> str | None:
    for name in sorted((re.escape(name.text) for name in names), key=len, reverse=True):
        whole = rf"(?:the )?{name}(?: \([^()]*\))?"
        if found := re.search(f"{whole}$" if end else f"^{whole}", text):
            return found[0]
    return None


def _is_about(sources: Sources, passage: SearchHit, option: str) -> bool:
    """Words of a name that lie scattered over a passage do not name the same thing."""
    name = option.partition(" (")[0].removeprefix("the ")
    titles = f"{sources.texts[passage.document_id].label} {passage.section or ''}"
    text = passage.text_in_context
    if name.islower():
        is_named = Name(name).share_in(f"{titles} {text}") > 0.5
    else:
        is_named = Name(name).share_in(titles) > 0.5 or bool(find_words(name, text))
    return is_named and numbers_in(option) <= numbers_in(f"{titles} {passage.text}")


async def _value(
    reader: Reader,
    option: str,
    other: str,
    asked: str,
    own: list[SearchHit],
    passages: list[SearchHit],
) -> Value | None:
    """Read only the passages of this option, and those that they lead to."""
    sources, name = reader.sources, Name(option)

    def fit(passage: SearchHit, name: Name) -> tuple[float, float]:
        label = sources.texts[passage.document_id].label
        heading = overlap(name.text, passage.section or "") * name.is_in(passage.section or "")
        return heading, name.share_in(f"{label} {passage.text_in_context}")

    best = max(fit(passage, name) for passage in own)
    own = [p for p in own if fit(p, name) == best][:2]
    others = [p for p in passages if p not in own and fit(p, Name(other)) < (0.5, 0)]
    linked = [p for p in others if any(sources.link(each, p, [name]) for each in own)][:1]
    question = f"{option}: {asked}?"
    reply, sentences = await reader.skim(question, [*own, *linked])
    holding = [s for _, s in sentences if find_words(reply.text, s.body)]
    if not holding:
        return None
    leading = (
        []
        if holding[0].id in {p.id for p in own}
        else [s for _, s in sentences if s.id == own[0].id][:1]
    )
    words = as_written(reply.text, holding[0].body)
    return Value(option, question, words, [*leading, holding[0]], exp(reply.log_probability))


def _order_in_time(first: str, second: str) -> int:
    """1 if the first is later, -1 if it is earlier, and 0 if that cannot be told."""
    times = (read_time(words, LEXICONS["en"]) for words in (first, second))
    a, b = ((time and time.start) or "" for time in times)
    shared = min(len(a), len(b))
    return (a[:shared] > b[:shared]) - (a[:shared] < b[:shared])


def _order_of_size(first: str, second: str) -> int:
    a, b = (read_quantity(words, "", "en") for words in (first, second))
    if a is None or b is None or (a.unit and b.unit and a.unit != b.unit):
        return 0
    return (a.number > b.number) - (a.number < b.number)
