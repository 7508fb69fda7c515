"""Where sentences give different answers: two subjects, several things, or a dispute."""

from dataclasses import dataclass
from math import exp
from typing import Literal

from ayextractor.core.models import Contradiction
from ayextractor.core.models.passages import SearchHit
from ayextractor.library.differences import Wording, supersedes
from ayextractor.nlp.words import ARTICLES, content_terms, numbers_in, words_of
from ayextractor.research.answering.reader import Reader, Reading
from ayextractor.research.answering.sentences import as_written, find_words, overlap, touches
from ayextractor.research.answering.sources import Sources
from ayextractor.research.names import Name
from ayextractor.research.sources.graph import named_in

NEARLY_AS_RELEVANT, UNRELATED = 2.5, -2
"""In the reranker's log-odds."""
MOST_RIVALS = 2
SURE, STANDS_ALONE = 0.5, 0.8
ALIKE = 0.3
"""Two sentences that share fewer of their terms than this speak of different things."""
MORE_TRUST = 1.5


@dataclass(frozen=True)
class Side:
    answer: str
    sentence: SearchHit
    subject: str = ""


@dataclass(frozen=True)
class Rivalry:
    kind: Literal["namesakes", "several", "dispute"]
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
        namesakes = await _namesakes(reader, names, support, rival)
        known = _known(sources, support, rival)
        # Two sentences of one document seldom clash, so there only the library's verdict counts.
        is_apart = support.document_id != rival.document_id
        is_alike = is_apart and overlap(support.body, rival.body) >= ALIKE
        is_dated = _later(sources, support, rival) is not None
        if not (namesakes or known or is_alike or is_dated):
            continue
        if (sides := await _differing(reader, reading, rival)) is None:
            if is_dated and (known or is_alike) and (sides := _changed(sources, reading, rival)):
                return await _weighed(reader, names, sides, known)
            continue
        if namesakes:
            name, *subjects = namesakes
            pairs = zip(sides, subjects, strict=True)
            return Rivalry("namesakes", [Side(s.answer, s.sentence, n) for s, n in pairs], name)
        if (later := _superseding(sources, sides, known)) is not None:
            return Rivalry("dispute", sides, preferred=later, why="the later")
        if known or is_apart:
            weighed = await _weighed(reader, names, sides, known)
            if weighed.kind == "dispute" or (is_alike and await _stands(reader, reading, *sides)):
                return weighed
    return None


async def _weighed(
    reader: Reader, names: list[Name], sides: list[Side], known: Contradiction | None
) -> Rivalry:
    sentences = [side.sentence for side in sides]
    wordings = (_wording(reader.sources, _as_asked(each.body, names), each) for each in sentences)
    if not (known or await reader.models.disagree(*wordings)):
        return Rivalry("several", sides)
    trusted = better_supported(reader.sources, sentences)
    return Rivalry("dispute", sides, preferred=trusted, why="the more trusted")


def _as_asked(text: str, names: list[Name]) -> str:
    """With the question's name for an entity, since the judge cannot know that two are one."""
    for name in (name for name in names if not Name(name.text).is_in(text)):
        if written := [alias for alias in name.aliases if alias in text]:
            text = text.replace(max(written, key=len), name.text)
    return text


async def _stands(reader: Reader, reading: Reading, first: Side, rival: Side) -> bool:
    """A rival that contradicts nothing may be a misreading, so it gets all the reader's checks.

    Unless it is a figure, it also has to stand in the same slot: built in X is not built for Y.
    """
    if not numbers_in(rival.answer) and _word_before(first) != _word_before(rival):
        return False
    own = await reader.read(reading.question, [reader.sources.passages[rival.sentence.id]])
    return own.right >= STANDS_ALONE and overlap(own.answer, rival.answer) > 0


def _word_before(side: Side) -> list[str]:
    start, _ = find_words(side.answer, side.sentence.body) or (0, 0)
    return [word for word in words_of(side.sentence.body[:start]) if word not in ARTICLES][-1:]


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
        if score > level or may_change_it(sentence) or _known(sources, support, sentence)
        if all(name.is_in(sources.passages[sentence.id].text_in_context) for name in named)
    ][:MOST_RIVALS]


def _known(sources: Sources, *sentences: SearchHit) -> Contradiction | None:
    """The library's own verdict on these sentences."""
    for each in sources.knowledge.contradictions:
        if all(any(touches(side, sentence) for side in each.sides) for sentence in sentences):
            return each
    return None


def _wording(sources: Sources, words: str, sentence: SearchHit) -> Wording:
    return Wording(" ".join(words.split()), sources.documents[sentence.document_id].language)


async def _differing(reader: Reader, reading: Reading, rival: SearchHit) -> list[Side] | None:
    sides = []
    for sentence in (rival, reading.support):
        reply = await reader.glance(reading.question, [sentence])
        if reply is None or exp(reply.log_probability) < SURE:
            return None
        if not (reading.is_yes_or_no or find_words(reply.text, sentence.body)):
            return None
        sides.append(Side(as_written(reply.text, sentence.body), sentence))
    theirs, ours = (_wording(reader.sources, side.answer, side.sentence) for side in sides)
    if ours.measures and theirs.measures:
        differ = bool(ours.unmatched(theirs) and theirs.unmatched(ours))
    elif (a := numbers_in(ours.text)) and (b := numbers_in(theirs.text)):
        differ = not (a <= b or b <= a)
    else:
        differ = not (ours.measures or theirs.measures or overlap(ours.text, theirs.text))
    return sides[::-1] if differ else None


def _changed(sources: Sources, reading: Reading, rival: SearchHit) -> list[Side]:
    """From a sentence that has both the old figure and the new, a reader may take the old."""
    theirs = _wording(sources, rival.body, rival)
    for new in _wording(sources, reading.answer, reading.support).changed_by(theirs).values():
        words = theirs.text[new.start : new.end]
        return [Side(reading.answer, reading.support), Side(words, rival)]
    return []


async def _namesakes(
    reader: Reader, names: list[Name], *sentences: SearchHit
) -> tuple[str, str, str] | None:
    """A name of the question, and the two things that it stands for in two sentences."""
    for name in (name for name in names if not name.is_code):
        (ours, one), (theirs, other) = [await _subject(reader, name, each) for each in sentences]
        a, b = content_terms(ours), content_terms(theirs)
        if one and other and one != other and a == b:
            return (
                name.text,
                f"{ours} ({sentences[0].filename})",
                f"{ours} ({sentences[1].filename})",
            )
        if not (a <= b or b <= a or (one and one == other)):
            return name.text, ours, theirs
    return None


async def _subject(reader: Reader, name: Name, sentence: SearchHit) -> tuple[str, str | None]:
    """The fuller name that a sentence means by a name, and the id of the library's entity."""
    section = sentence.section or ""
    if name.is_in(section.partition(" (")[0]) and section.endswith(")"):
        return section, None
    for entity in await named_in(reader.models.ctx, sentence.document_id, sentence.body):
        if any(map(name.is_in, entity.names)):
            return entity.canonical_name, entity.id
    fuller = (each for each in reader.sources.proper_names_in(sentence.body) if name.is_in(each))
    return next(fuller, name.text), None


def _later(sources: Sources, first: SearchHit, second: SearchHit) -> int | None:
    ours, theirs = (sources.documents[each.document_id].published for each in (first, second))
    return int(theirs > ours) if ours and theirs and ours != theirs else None


def _superseding(sources: Sources, sides: list[Side], known: Contradiction | None) -> int | None:
    """The side that holds today. A sentence that speaks of the old answer may change it."""
    for at, (new, old) in enumerate((sides, sides[::-1])):
        if known and known.superseded and touches(known.second, new.sentence):
            return at
        later, earlier = (sources.identity(side.sentence.document_id) for side in (new, old))
        if supersedes(later, earlier, bool(find_words(old.answer, new.sentence.body))):
            return at
    return None
