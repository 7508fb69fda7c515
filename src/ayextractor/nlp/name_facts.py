"""Facts about each name: its gender, its usual type and the nouns that describe it."""

from collections import Counter, defaultdict

from ayextractor.core.models import Mention
from ayextractor.nlp.entities import Spans
from ayextractor.nlp.known_names import GIVEN_NAMES
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.subjects import subject_of
from ayextractor.nlp.syntax import VERBS, Sentence, Token
from ayextractor.nlp.words import fold

MAX_DEPTH = 12


class NameFacts:
    def __init__(self, sentences: list[Sentence], mentions: list[Mention]) -> None:
        self._types: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._described: defaultdict[str, set[str]] = defaultdict(set)
        for mention in mentions:
            self._types[mention.name][mention.entity_type] += 1
        names = Spans(mentions)
        for sentence in sentences:
            for token in sentence.tokens:
                if token.dep in ("appos", "attr", "nmod"):
                    self._note_description(token, names)

    def gender(self, name: str, lexicon: Lexicon) -> str:
        """Either "m" or "f"; "?" for a person of unknown gender; "n" for a thing."""
        first = name.split()[0].lower().rstrip(".")
        stated = lexicon.titles.get(first)
        if stated in ("m", "f"):
            return stated
        for noun in sorted(self._described[name] & lexicon.person_nouns.keys()):
            return lexicon.person_nouns[noun]
        if stated or self.usual_type(name) == "person":
            return GIVEN_NAMES.get(fold(first), "?")
        return "n"

    def usual_type(self, name: str) -> str:
        types = self._types[name]
        return max(sorted(types), key=types.__getitem__, default="concept")

    def is_described_as(self, name: str, noun: str) -> bool:
        return noun in self._described[name]

    def _note_description(self, token: Token, names: Spans[Mention]) -> None:
        other = token.head.child("nsubj") if token.dep == "attr" else token.head
        if other is None:
            return
        for named, noun in ((other, token), (token, other)):
            if noun.pos == "NOUN" and not names.at(noun) and (name := names.at(named)):
                self._described[name.name].add(noun.lemma)


def subject_above(token: Token) -> Token | None:
    """The nearest subject before a word among the clauses that hold it."""
    holder = token
    for _ in range(MAX_DEPTH):
        holder = holder.head
        subject = subject_of(holder) if holder.pos in VERBS else None
        if subject and subject.head.index < token.index:
            return subject.head
    return None
