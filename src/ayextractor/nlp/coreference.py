"""Rule-based coreference: edits that spell out acronyms, pronouns and definite descriptions."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Literal

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Edit, Mention
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import EditKind
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.definitions import defined_edits
from ayextractor.nlp.descriptions import (
    bare_determiner,
    has_legal_form,
    is_called,
    may_be_firm,
    only_one,
)
from ayextractor.nlp.entities import PhraseEntities
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.name_facts import NameFacts
from ayextractor.nlp.pronouns import resolve_pronouns
from ayextractor.nlp.subjects import main_subject
from ayextractor.nlp.syntax import SUBJECTS, Sentence, Token

SENTENCES_BACK = 4
NAMES_BACK = 40


Source = Literal["same_chunk", "preceding_chunk"]


class Unresolved(Frozen):
    """A reference whose target is not clear from the text before it."""

    start: int
    end: int
    text: str
    kind: EditKind


class ResolvedReferences(Frozen):
    """Both lists are in text order, and no two of their spans overlap."""

    edits: list[Edit] = []
    unresolved: list[Unresolved] = []


def resolve_references(
    sentences: list[Sentence],
    mentions: list[Mention],
    acronyms: Mapping[str, str],
    chunk_map: ChunkMap,
    identity: DocumentIdentity,
) -> ResolvedReferences:
    entities, facts = PhraseEntities(mentions, []), NameFacts(sentences, mentions)
    defined = list(defined_edits(sentences, mentions, identity))
    reader = _Descriptions(entities, facts, acronyms, chunk_map)
    descriptions = [*reader.resolve(sentences), *defined]
    # An "it" after "the company" stands for the company's name.
    described = PhraseEntities(mentions, [edit for edit in descriptions if isinstance(edit, Edit)])
    found = [
        *defined,
        *_acronyms(sentences, entities, acronyms, chunk_map),
        *_pronouns(sentences, described, facts, chunk_map),
        *descriptions,
    ]
    apart: list[Edit | Unresolved] = []
    for reference in sorted(found, key=lambda reference: (reference.start, -reference.end)):
        if not apart or apart[-1].end <= reference.start:
            apart.append(reference)
    return ResolvedReferences(
        edits=[reference for reference in apart if isinstance(reference, Edit)],
        unresolved=[reference for reference in apart if isinstance(reference, Unresolved)],
    )


def resolve_from(reference: Unresolved, candidates: list[Mention]) -> Edit | None:
    """Resolve a description to the one earlier name, among those found by a search, that fits."""
    if reference.kind not in ("definite_article", "implicit_ref"):
        return None
    noun = reference.text.lower().replace("’", " ").replace("'", " ").split()[-1]
    name = only_one(
        candidate
        for lexicon in LEXICONS.values()
        if noun in lexicon.anaphoric_nouns
        for candidate in candidates
        if candidate.end <= reference.start
        if is_called(candidate, noun, {})
        or (noun in lexicon.firms and has_legal_form(candidate, lexicon))
    )
    return _edit(reference, name.name, name, "rag_lookup") if name else None


def _edit(
    reference: Unresolved,
    replacement: str,
    antecedent: Mention | None,
    source: Source | Literal["rag_lookup"],
) -> Edit:
    return Edit(
        start=reference.start,
        end=reference.end,
        original=reference.text,
        replacement=replacement,
        kind=reference.kind,
        source=source,
        antecedent=antecedent,
    )


def _reference(first: Token, last: Token, kind: EditKind) -> Unresolved:
    text = first.sentence.between(first.start, last.end)
    return Unresolved(start=first.start, end=last.end, text=text, kind=kind)


def _source(origin: int, reference: Unresolved, chunk_map: ChunkMap) -> Source:
    same = chunk_map.position_at(origin) >= chunk_map.position_at(reference.start)
    return "same_chunk" if same else "preceding_chunk"


def _acronyms(
    sentences: list[Sentence],
    entities: PhraseEntities,
    acronyms: Mapping[str, str],
    chunk_map: ChunkMap,
) -> Iterator[Edit]:
    defined_at: dict[str, int] = {}
    for sentence in sentences:
        defined_at |= dict.fromkeys(find_acronyms(sentence.text), sentence.start)
        for token in sentence.tokens:
            short = token.text if token.text in acronyms else token.text.removesuffix("s")
            if short not in acronyms:
                continue
            long_form = acronyms[short]
            if long_form[:-1].lower() in sentence.text.lower():
                continue
            name = entities.names.at(token)
            if name and name.name != token.text:
                continue
            reference = _reference(token, token, "acronym")
            source = _source(defined_at.get(short, 0), reference, chunk_map)
            yield _edit(
                reference, long_form if short == token.text else _plural(long_form), name, source
            )


def _plural(phrase: str) -> str:
    if phrase.endswith("y") and phrase[-2] not in "aeo":
        return f"{phrase[:-1]}ies"
    return phrase if phrase.endswith("s") or " of " in phrase else f"{phrase}s"


def _pronouns(
    sentences: list[Sentence], entities: PhraseEntities, facts: NameFacts, chunk_map: ChunkMap
) -> Iterator[Edit | Unresolved]:
    for pronoun, referent in resolve_pronouns(sentences, entities, facts):
        reference = _reference(pronoun, pronoun, "pronoun")
        if referent is None or referent.entity is None:
            yield reference
            continue
        words = referent.words
        if pronoun.tag == "PRP$":
            is_plural = referent.gender == "p" and words.endswith("s")
            words += "'" if is_plural else pronoun.lexicon.possessive
        if pronoun.index == 0 and not referent.entity.proper:
            words = words[0].upper() + words[1:]
        source = _source(referent.entity.start, reference, chunk_map)
        yield _edit(reference, words, referent.entity, source)


def _is_described(name: Token) -> bool:
    """In English a firm's name takes no article, and "the Safety Management System" does."""
    return any(word.lower == "the" for word in name.children_as("det")) and not name.text.isupper()


def _is_latest_thing(name: Mention, names: list[Mention]) -> bool:
    """Whether no later name competes with it. The parser labels many firms products or works."""
    things = [each for each in names if each.entity_type not in ("person", "location")]
    return not things or things[-1].name == name.name or " " not in things[-1].name


class _Descriptions:
    """Resolves definite descriptions in text order, against the names of recent sentences."""

    def __init__(
        self,
        entities: PhraseEntities,
        facts: NameFacts,
        acronyms: Mapping[str, str],
        chunk_map: ChunkMap,
    ) -> None:
        self._names = entities.names
        self._facts = facts
        self._acronyms = acronyms
        self._chunk_map = chunk_map
        self._actors: set[str] = set()
        self._topic: Mention | None = None
        self._recent: deque[tuple[int, Mention]] = deque(maxlen=NAMES_BACK)

    def resolve(self, sentences: list[Sentence]) -> Iterator[Edit | Unresolved]:
        for number, sentence in enumerate(sentences):
            for token in sentence.tokens:
                if name := self._names.at(token):
                    self._remember(name, token, number)
                elif found := self._read(token, number):
                    yield found
            subject = main_subject(sentence)
            self._topic = (
                self._names.at(subject) if subject and not _is_described(subject) else None
            )

    def _remember(self, name: Mention, token: Token, number: int) -> None:
        if name.start == token.start:
            self._recent.append((number, name))
        if token.dep in SUBJECTS and not _is_described(token):
            self._actors.add(name.name)

    def _read(self, noun: Token, number: int) -> Edit | Unresolved | None:
        lexicon, word = noun.lexicon, noun.lower
        if word not in lexicon.anaphoric_nouns:
            return None
        determiner = bare_determiner(noun)
        if determiner is None or noun.is_plural:
            return None
        reference = _reference(determiner, noun, "definite_article")
        name = self._described(word, number, lexicon)
        if name is None:
            return reference
        self._recent.append((number, name))
        return _edit(reference, name.name, name, _source(name.start, reference, self._chunk_map))

    def _since(self, first_sentence: int) -> list[Mention]:
        return [name for number, name in self._recent if number >= first_sentence]

    def _described(self, noun: str, number: int, lexicon: Lexicon) -> Mention | None:
        names = self._since(number - SENTENCES_BACK)
        known = [
            name
            for name in names
            if self._facts.is_described_as(name.name, noun) or is_called(name, noun, self._acronyms)
        ]
        firms = [name for name in names if may_be_firm(name, noun, lexicon)]
        name = only_one(known or firms)
        # The parser labels many things ORG, so a firm must also have been a subject.
        if name and (known or (name.name in self._actors and _is_latest_thing(name, names))):
            return name
        return None if known else self._firm_in_focus(noun, number, lexicon)

    def _firm_in_focus(self, noun: str, number: int, lexicon: Lexicon) -> Mention | None:
        """The last sentence's subject, if it may be a firm and no other has been named since."""
        topic = self._topic
        if topic is None or self._facts.usual_type(topic.name) in ("person", "location"):
            return None
        rivals = (name for name in self._since(number - 1) if name.name != topic.name)
        if any(may_be_firm(name, noun, lexicon) for name in rivals):
            return None
        as_firm = topic.model_copy(update={"entity_type": "organization"})
        return topic if may_be_firm(as_firm, noun, lexicon) else None
