"""Where sentences give different answers: two subjects, a dispute, or a later change."""

from dataclasses import dataclass
from math import exp
from typing import Literal

from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.words import content_terms, numbers_in
from ayextractor.research.answering.reader import Reader, Reading
from ayextractor.research.answering.sentences import as_written, find_words, overlap, touches
from ayextractor.research.answering.sources import Sources
from ayextractor.research.names import Name

NEARLY_AS_RELEVANT, UNRELATED = 2.5, -2
"""In the reranker's log-odds."""
MOST_RIVALS = 2
SURE = 0.5
ALIKE = 0.3
"""Two sentences that share fewer of their terms than this speak of different things."""
MORE_TRUST = 1.5
FOLLOWS = (
    'Premise: "{first}"\nHypothesis: "{second}"\nDoes the premise entail the hypothesis?\n\n'
    "OPTIONS:\n- yes\n- it is not possible to tell\n- no"
)


@dataclass(frozen=True)
class Side:
    answer: str
    sentence: SearchHit
    subject: str = ""


@dataclass(frozen=True)
class Rivalry:
    kind: Literal["namesakes", "dispute"]
    sides: list[Side]
    name: str = ""
    """The question's name that fits each side's subject."""
    preferred: int | None = None
    why: str = ""


async def rivalry(reader: Reader, reading: Reading) -> Rivalry | None:
    """Each sentence is read by itself, and only where a cheaper sign says that the two differ."""
    sources, support = reader.sources, reading.support
    names = sources.names(reading.question)
    for rival in _candidates(sources, reading, names):
        namesakes = _namesakes(sources, names, support, rival)
        is_clash = await _clashes(reader, support, rival)
        is_dated = _later(sources, support, rival) is not None
        if not (namesakes or is_clash or is_dated):
            continue
        if (sides := await _differing(reader, reading, rival)) is None:
            if is_clash and is_dated and _changes_its_number(reading, rival):
                return Rivalry("dispute", [Side(reading.answer, support), Side("", rival)])
            continue
        if namesakes:
            name, *subjects = namesakes
            pairs = zip(sides, subjects, strict=True)
            return Rivalry("namesakes", [Side(s.answer, s.sentence, n) for s, n in pairs], name)
        if (later := _superseding(sources, sides)) is not None:
            return Rivalry("dispute", sides, preferred=later, why="the later")
        if is_clash:
            trusted = better_supported(sources, [side.sentence for side in sides])
            return Rivalry("dispute", sides, preferred=trusted, why="the more trusted")
    return None


def better_supported(sources: Sources, sides: list[SearchHit]) -> int | None:
    trust = [sources.documents[side.document_id].trust for side in sides]
    *_, second, first = sorted(trust)
    return trust.index(first) if first >= MORE_TRUST * second else None


def _candidates(sources: Sources, reading: Reading, names: list[Name]) -> list[SearchHit]:
    support = reading.support
    own = next(score for score, each in reading.sentences if each is support)
    level = max(own - NEARLY_AS_RELEVANT, UNRELATED)
    named = [n for n in names if n.is_in(sources.passages[support.id].text_in_context)]

    def may_change_it(sentence: SearchHit) -> bool:
        is_later = _later(sources, support, sentence) == 1
        return is_later and find_words(reading.answer, sentence.body) is not None

    return [
        sentence
        for score, sentence in reading.sentences
        if sentence.text != support.text
        if score > level or may_change_it(sentence) or _is_known(sources, support, sentence)
        if all(name.is_in(sources.passages[sentence.id].text_in_context) for name in named)
    ][:MOST_RIVALS]


async def _clashes(reader: Reader, first: SearchHit, second: SearchHit) -> bool:
    """Two sentences of one document seldom clash, so there only the library's verdict counts."""
    if _is_known(reader.sources, first, second):
        return True
    if first.document_id == second.document_id:
        return False
    if overlap(first.body, second.body) < ALIKE:
        return False
    (verdict,) = await reader.models.generate(FOLLOWS.format(first=first.body, second=second.body))
    return verdict.text.lower() == "no"


def _is_known(sources: Sources, *sentences: SearchHit) -> bool:
    return any(
        all(any(touches(side, sentence) for side in each.sides) for sentence in sentences)
        for each in sources.knowledge.contradictions
    )


async def _differing(reader: Reader, reading: Reading, rival: SearchHit) -> list[Side] | None:
    sides = []
    for sentence in (rival, reading.support):
        reply = await reader.glance(reading.question, [sentence])
        if reply is None or exp(reply.log_probability) < SURE:
            return None
        if not (reading.is_yes_or_no or find_words(reply.text, sentence.body)):
            return None
        sides.append(Side(as_written(reply.text, sentence.body), sentence))
    second, first = (side.answer for side in sides)
    ours, theirs = numbers_in(first), numbers_in(second)
    differ = (
        not (ours <= theirs or theirs <= ours) if ours or theirs else not overlap(first, second)
    )
    return sides[::-1] if differ else None


def _namesakes(
    sources: Sources, names: list[Name], first: SearchHit, second: SearchHit
) -> tuple[str, str, str] | None:
    """A name of the question, and the two fuller names that it stands for in the two sentences."""
    for name in (name for name in names if not name.is_code):
        ours, theirs = (_subject(sources, name, sentence) for sentence in (first, second))
        a, b = content_terms(ours), content_terms(theirs)
        if not (a <= b or b <= a):
            return name.text, ours, theirs
    return None


def _subject(sources: Sources, name: Name, sentence: SearchHit) -> str:
    section = sentence.section or ""
    is_titled = name.is_in(section.partition(" (")[0]) and section.endswith(")")
    fuller = (each for each in sources.proper_names_in(sentence.body) if name.is_in(each))
    return section if is_titled else next(fuller, name.text)


def _later(sources: Sources, first: SearchHit, second: SearchHit) -> int | None:
    ours, theirs = (sources.documents[each.document_id].published for each in (first, second))
    return int(theirs > ours) if ours and theirs and ours != theirs else None


def _superseding(sources: Sources, sides: list[Side]) -> int | None:
    """The later side, if its document amends the earlier one, or it speaks of the old answer."""
    if (later := _later(sources, *(side.sentence for side in sides))) is None:
        return None
    new, old = sides[later], sides[1 - later]
    identity = sources.texts[new.sentence.document_id].identity
    label = sources.texts[old.sentence.document_id].label
    amends = any(Name(name).is_in(label) for name in (*identity.amends, *identity.replaces))
    return later if amends or find_words(old.answer, new.sentence.body) else None


def _changes_its_number(reading: Reading, rival: SearchHit) -> bool:
    """From a sentence that has both the old number and the new, a reader may take the old."""
    old, stated = numbers_in(reading.answer), numbers_in(rival.body)
    return bool(old and old <= stated and stated - numbers_in(reading.support.body))
