"""Who speaks to whom.

The hearer is called by name, as in `"Come in, Ada," said Holt`, or has spoken the line before.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from ayextractor.core.models import Claim, Evidence, ExtractionResult, Mention
from ayextractor.nlp.confidence import RESOLVED
from ayextractor.nlp.entities import Entities
from ayextractor.nlp.known_names import GIVEN_NAMES, plain
from ayextractor.nlp.phrases import Phrase, noun_phrase, spell
from ayextractor.nlp.speech import speakers
from ayextractor.nlp.syntax import Sentence, Token

CONFIDENCE = 0.88
TAG_TOKENS = 6
MAX_EXCHANGE_TOKENS = 110
"""Both people have to be named in one quote."""

_BEFORE_A_CALL = frozenset(',!"“«‘—') | {"", "--"}
_OATHS = ("God", "Heaven", "Lord", "Ciel", "Dieu", "Seigneur")
_PARENTS = ("Mama", "Maman", "Mamma", "Papa")
_AFTER_AN_ASKING_VERB = ("he", "i", "it", "she", "that", "there", "they", "we", "you")
_AFTER_A_CALL = frozenset(",!?.")
_TOWARDS = re.compile(
    r"(?:, )?(?:(?:\w+ly |turning |calling )?(?:to|à|au) |addressing |en s' adressant (?:à|au) )"
    r"(?:the )?"
)
_REPLYING = ("answer", "rejoin", "reply", "retort", "return", "répliquer", "répondre", "riposter")


@dataclass(frozen=True, slots=True)
class Party:
    """Someone who speaks or is spoken to, at the place that says so."""

    entity: Mention
    words: str
    sentence: Sentence
    head: Token
    is_resolved: bool = False


class Dialogue:
    """Follows the turns of a conversation. Give it each paragraph in order."""

    def __init__(self, document: ExtractionResult, entities: Entities) -> None:
        self._document, self._entities = document, entities
        self._previous: list[Sentence] = []
        self._last_speaker: Party | None = None
        self._speaker_before: Party | None = None
        self._last_called: list[Party] = []

    def claims(self, paragraph: list[Sentence], quoted: set[Token]) -> list[Claim]:
        speaker = _speaker(paragraph, quoted, self._entities)
        before, asker, called = self._previous, self._last_speaker, self._last_called
        earlier, self._speaker_before = self._speaker_before, asker
        self._previous, self._last_called = paragraph, []
        self._last_speaker = (
            speaker if paragraph[-1].tokens[-1] in quoted or _is_closed(paragraph) else None
        )
        if speaker is None:
            return []
        hearers = list(_called(paragraph, quoted, self._entities))
        self._last_called = hearers[:]
        hearers += _told(speaker, self._entities)
        if not hearers and asker and _opens_with_speech(speaker, paragraph, quoted):
            takes_turns = earlier is not None and earlier.entity.name == speaker.entity.name
            hearers = [asker] if takes_turns or _answers(speaker, before) else []
        lexicon, exchange = speaker.sentence.lexicon, [*before, *paragraph]
        claims = [self._claim(speaker, lexicon.speak_to, hearer, exchange) for hearer in hearers]
        if asker and len(called) == 1 and _opens_with_speech(speaker, paragraph, quoted):
            claims.append(self._identity(called[0], speaker, exchange))
        return [claim for claim in claims if claim]

    def _identity(self, called: Party, answering: Party, sentences: list[Sentence]) -> Claim | None:
        """If a line to Fred is answered by "Holt's nephew", then that is who Fred is."""
        noun, sentence = answering.head, answering.sentence
        lexicon, owner = sentence.lexicon, noun.child("poss")
        relative = self._entities.about(owner, sentence) if owner else None
        if noun.lemma not in lexicon.bonds or relative is None or not relative.proper:
            return None
        first = called.entity.name.split()[0].lower().rstrip(".")
        gender = lexicon.titles.get(first) or GIVEN_NAMES.get(plain(first))
        if gender != lexicon.person_nouns.get(noun.lemma) or called.entity.name == relative.name:
            return None
        verb = f"{lexicon.be} {noun.lemma} {min(lexicon.of)}"
        described = replace(answering, entity=relative)
        return self._claim(called, (verb, lexicon.copulas[0]), described, sentences)

    def _claim(
        self, speaker: Party, wording: tuple[str, str], hearer: Party, sentences: list[Sentence]
    ) -> Claim | None:
        first, last = sorted(sentences.index(party.sentence) for party in (speaker, hearer))
        length = sum(len(sentence.tokens) for sentence in sentences[first : last + 1])
        names = [set(party.entity.name.lower().split()) for party in (speaker, hearer)]
        if length > MAX_EXCHANGE_TOKENS or names[0] <= names[1] <= names[0] | set(
            speaker.sentence.lexicon.titles
        ):
            return None
        verb, predicate = wording
        is_resolved = speaker.is_resolved or hearer.is_resolved
        return Claim.create(
            subject=speaker.words,
            predicate=predicate,
            object=hearer.words,
            confidence=round(CONFIDENCE * (RESOLVED if is_resolved else 1), 2),
            evidence=Evidence.of(self._document, sentences[first].start, sentences[last].end),
            origin="resolved" if is_resolved else "stated",
            verb=verb,
            subject_entity=speaker.entity,
            object_entity=hearer.entity,
        )


def _speaker(paragraph: list[Sentence], quoted: set[Token], entities: Entities) -> Party | None:
    """The one person to whom a paragraph gives its speech, if it is said aloud."""
    tags = [(t, s) for t, s in speakers(paragraph, quoted) if _is_tag(t, s, quoted)]
    found = [entities.about(token, sentence) for token, sentence in tags]
    if not found or found[0] is None or len({entity and entity.name for entity in found}) > 1:
        return None
    token, sentence = tags[0]
    lexicon = sentence.lexicon
    if any(word.lemma in lexicon.thinking_verbs and word not in quoted for word in sentence.tokens):
        return None
    name = entities.names.at(token)
    phrase = Phrase(token, _tokens_of(name, sentence)) if name else noun_phrase(token, sentence)
    words = entities.words(phrase, sentence)
    return Party(found[0], words, sentence, token, entities.is_resolved(phrase))


def _is_tag(speaker: Token, sentence: Sentence, quoted: set[Token]) -> bool:
    """French sets a tag off by commas alone, and puts its verb first."""
    if sentence.lexicon.head_first:
        return speaker not in quoted and speaker.index > 0 and _verb_before(speaker, sentence) != ""
    return not quoted.isdisjoint(sentence.tokens)


def _verb_before(speaker: Token, sentence: Sentence) -> str:
    near = sentence.tokens[max(speaker.index - 5, 0) : speaker.index]
    return next((t.lemma for t in reversed(near) if t.lemma in sentence.lexicon.speech_verbs), "")


def _is_closed(paragraph: list[Sentence]) -> bool:
    """Whether a paragraph ends with its speech or its tag, and goes on to no story."""
    last = paragraph[-1]
    return last.tokens[-1].text in '"”»' or any(
        token.lemma in last.lexicon.speech_verbs for token in last.tokens
    )


def _answers(speaker: Party, before: list[Sentence]) -> bool:
    """Whether a line is called a reply, or follows a question."""
    is_reply = any(token.lemma in _REPLYING for token in speaker.sentence.tokens)
    is_asked = "?" in before[-1].text and "?" not in speaker.sentence.text
    return is_reply or is_asked


def _opens_with_speech(speaker: Party, paragraph: list[Sentence], quoted: set[Token]) -> bool:
    return speaker.sentence is paragraph[0] and not quoted.isdisjoint(paragraph[0].tokens[:2])


def _told(speaker: Party, entities: Entities) -> Iterator[Party]:
    """The name in `said Holt to Ada` or `said Holt, turning to Ada`."""
    sentence = speaker.sentence
    after = [token for token in sentence.tokens if token.start >= speaker.entity.end]
    tag = takewhile(lambda token: token.text not in '"“«', after[:TAG_TOKENS])
    passed = ""
    for token in tag:
        if name := entities.names.at(token):
            if (
                _TOWARDS.fullmatch(passed)
                and sentence.word_at(_tokens_of(name, sentence)[-1].index + 1) != "'s"
            ):
                yield Party(name, spell(_tokens_of(name, sentence), sentence), sentence, token)
            return
        passed += f"{token.lower} "


def _called(paragraph: list[Sentence], quoted: set[Token], entities: Entities) -> Iterator[Party]:
    for sentence in paragraph:
        tags = [token.index for token, _ in speakers([sentence], quoted)]
        # In French, whatever stands before the tag is speech.
        unmarked = min(tags, default=0) if sentence.lexicon.head_first else 0
        for token in sentence.tokens:
            name = entities.names.at(token)
            if name and name.start == token.start and (token in quoted or token.index < unmarked):
                called = _tokens_of(name, sentence)
                is_speaker = any(word.index in tags for word in called)
                if not is_speaker and _is_called(name, called, sentence):
                    yield Party(name, spell(called, sentence), sentence, token)


def _tokens_of(name: Mention, sentence: Sentence) -> list[Token]:
    return [word for word in sentence.tokens if name.start <= word.start < name.end]


def _is_resumed_by_its_verb(name: Token, sentence: Sentence) -> bool:
    """In `"Ada," said Holt, "never forgets"`, Ada is spoken of and not to."""
    if sentence.word_at(name.index + 2) not in ('"', "”"):
        return False
    rest = dropwhile(lambda token: token.text not in '"“', sentence.tokens[name.index + 3 :])
    resumed = [token for token in rest if token.pos not in ("ADV", "PUNCT")][:2]
    is_verb = len(resumed) == 2 and resumed[0].tag in ("VBZ", "VBD", "MD")
    return is_verb and resumed[1].lower not in _AFTER_AN_ASKING_VERB


def _is_called(name: Mention, tokens: list[Token], sentence: Sentence) -> bool:
    """Whether a name stands apart, and neither explains a noun nor is one of a list."""
    lexicon, before = sentence.lexicon, tokens[0].index - 1
    after = sentence.word_at(tokens[-1].index + 1)
    is_in_full = len(tokens) > 1 and tokens[0].lower.rstrip(".") not in lexicon.titles
    if (
        name.entity_type in ("location", "event")
        or name.name in (*_OATHS, *_PARENTS)
        or is_in_full
        or after not in _AFTER_A_CALL
    ):
        return False
    if tokens[-1].dep == "nsubj" and tokens[-1].head.tag == "VBZ" and not lexicon.head_first:
        # "Ada, there, is a careful pilot."
        return False
    if _is_resumed_by_its_verb(tokens[-1], sentence):
        return False
    while sentence.word_at(before) in lexicon.endearments | lexicon.vocatives:
        before -= 1
    if sentence.word_at(before) not in _BEFORE_A_CALL:
        return False
    if sentence.word_at(before) != "," or not before:
        # A name that is only cried out may be anyone's.
        return after == ","
    previous = sentence.tokens[before - 1]
    return previous.pos != "PROPN" and previous.lemma not in lexicon.person_nouns
