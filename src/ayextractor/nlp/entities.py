"""The short entity that a phrase is about."""

import re
from collections.abc import Sequence
from typing import Generic, TypeVar

from ayextractor.core.models import Edit, Mention
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.name_types import noun_type
from ayextractor.nlp.phrases import (
    Phrase,
    complement_of,
    first_token,
    hyphenated,
    is_set_off,
    is_time,
    join,
    object_of,
    spell,
    uncapitalised,
)
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, Sentence, Token

MAX_ENTITY_WORDS = 5
MAX_CONTAINER_DEPTH = 3

_ASIDES = frozenset(',()"“”') | {"as", "than"}
_NOUN = re.compile(r"(?!.*--)[^\W\d_][\w.'’+#-]*")

Span = TypeVar("Span", Mention, Edit)


class Spans(Generic[Span]):
    """Spans that do not overlap, by offset."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._at: dict[int, Span] = {
            offset: span for span in spans for offset in range(span.start, span.end)
        }

    def at(self, token: Token) -> Span | None:
        return self._at.get(token.start)


class Entities:
    """What a document's phrases stand for, given its names and its resolved references."""

    def __init__(self, mentions: Sequence[Mention], edits: Sequence[Edit]) -> None:
        self.names = Spans(mentions)
        self.edits = Spans([edit for edit in edits if edit.kind != "acronym"])
        self._acronyms = {m.name.rstrip("s").lower() for m in mentions if m.name[:3].isupper()}
        self._known: dict[Token, Mention | None] = {}

    def words(self, phrase: Phrase, sentence: Sentence) -> str:
        """A phrase as text, with its references replaced."""
        pieces: list[tuple[int, int, str]] = []
        for token in phrase.tokens:
            edit = self.edits.at(token)
            piece = (token.start, token.end, token.text)
            if edit:
                piece = (edit.start, edit.end, edit.replacement)
            if not pieces or pieces[-1] != piece:
                pieces.append(piece)
        return join(pieces, sentence).strip()

    def is_resolved(self, phrase: Phrase) -> bool:
        return any(self.edits.at(token) for token in phrase.tokens)

    def is_named(self, head: Token, sentence: Sentence) -> bool:
        entity = self.about(head, sentence)
        return entity is not None and entity.proper

    def about(self, head: Token, sentence: Sentence) -> Mention | None:
        """The entity of the phrase that a token heads, if it has one."""
        if head not in self._known:
            self._known[head] = self._find(head, sentence)
        return self._known[head]

    def _find(self, head: Token, sentence: Sentence) -> Mention | None:
        noun = head if self.names.at(head) else content_of(head, sentence.lexicon)
        is_plain = not self.names.at(noun) and not self.edits.at(noun)
        return (is_plain and self._name_beside(noun, sentence)) or self.called(noun, sentence)

    def called(self, head: Token, sentence: Sentence) -> Mention | None:
        """The entity of a phrase's own words: "the book", even in "the book Emma"."""
        lexicon = sentence.lexicon
        if not self.names.at(head):
            head = content_of(head, lexicon)
        if edit := self.edits.at(head):
            return _antecedent(edit, lexicon)
        if name := self.names.at(head):
            return name
        if not _is_thing(head, lexicon):
            return None
        entity = self._relative(head, sentence) or self._common(head, sentence)
        is_vague = head.lemma in lexicon.vague_nouns or head.lemma in lexicon.containers
        has_complement = complement_of(head, lexicon) and entity.end > head.end
        is_term = head.child("compound") or (
            head.lemma in lexicon.containers and " " in entity.name
        )
        return entity if not is_vague or has_complement or is_term else None

    def _name_beside(self, head: Token, sentence: Sentence) -> Mention | None:
        """The name in "his nephew Fred", "le colonel Proctor" or "its rival, Norvik, agreed"."""
        lexicon = sentence.lexicon
        if lexicon.head_first and any(
            word.lower in ("un", "une") for word in head.children_as("det")
        ):
            return None  # "Une distribution Linux" is not Linux.
        for child in head.children_as("appos", "nmod", "compound", "amod"):
            name = self.names.at(child)
            if not name or child.index < head.index:
                continue
            if not is_set_off(child, sentence) or _is_identified(head, child, sentence):
                return name
        return None

    def _relative(self, head: Token, sentence: Sentence) -> Mention | None:
        """Scrooge's nephew is not any nephew."""
        lexicon = sentence.lexicon
        owner = head.child("poss") or complement_of(head, lexicon)
        if head.lemma not in lexicon.person_nouns or owner is None:
            return None
        name = self.names.at(owner)
        if owner.dep == "poss" and (edit := self.edits.at(owner)):
            name = _antecedent(edit, lexicon)
        if name is None or not name.proper:
            return None
        if owner.dep == "poss":
            text = f"{name.name}{lexicon.possessive} {head.lower}"
            start, end = min(name.start, head.start), head.end
        else:
            start, end = head.start, max(name.end, head.end)
            text = " ".join(sentence.between(start, end).split())
        return Mention(name=text, entity_type="person", lemma=text.lower(), start=start, end=end)

    def _common(self, head: Token, sentence: Sentence) -> Mention:
        lexicon = sentence.lexicon
        tokens = self._with_complement(head, sentence)
        forms = ((t.start, t.end, t.lemma if t is head else t.lower) for t in tokens)
        name = spell(tokens, sentence)
        opens = not sentence.word_at(tokens[0].index - 1).isalpha()
        if opens and not self.names.at(tokens[0]):
            name = uncapitalised(name, tokens[0])
        return Mention(
            name=name,
            entity_type=noun_type(head.lemma, lexicon) or "concept",
            lemma=join(forms, sentence),
            start=tokens[0].start,
            end=tokens[-1].end,
        )

    def _with_complement(self, head: Token, sentence: Sentence) -> list[Token]:
        """A bare noun after "of" classifies too: "angle of attack"."""
        lexicon, tokens = sentence.lexicon, self._classified(head, sentence)
        inner = complement_of(head, lexicon)
        if head.dep in SUBJECTS and (whole := self._restricted(head, tokens, sentence)):
            return whole
        if inner and self.names.at(inner):
            return tokens
        if inner is None or not _is_thing(inner, lexicon):
            return tokens
        # "La société des bacs" is a name in all but its capitals.
        is_body = lexicon.noun_types.get(head.lemma) == "organization"
        is_fused = inner.head.lower in lexicon.articles and not is_body
        is_determined = is_fused or inner.child("det", "poss", "nummod")
        if is_determined or (inner.lemma in lexicon.vague_nouns and not lexicon.head_first):
            return tokens
        rest = self._classified(inner, sentence)
        whole = sentence.tokens[tokens[0].index : rest[-1].index + 1]
        adjoins = len(whole) == len(tokens) + len(rest) + 1
        return whole if adjoins and _word_count(whole) <= MAX_ENTITY_WORDS else tokens

    def _restricted(self, head: Token, tokens: list[Token], sentence: Sentence) -> list[Token]:
        """As a subject, "the shares of Norvik" are not shares in general."""
        following = (word for word in head.children if word.index == tokens[-1].index + 1)
        preposition = next((word for word in following if word.dep == "prep"), None)
        inner = object_of(preposition) if preposition else None
        if preposition is None or inner is None or inner.child("conj", "poss"):
            return []
        if len(tokens) > 1 and preposition.lower not in sentence.lexicon.of:
            return []
        if name := self.names.at(inner):
            end = name.end
        elif _is_thing(inner, sentence.lexicon) and not self.edits.at(inner):
            end = self._classified(inner, sentence)[-1].end
        else:
            return []
        reach = sentence.tokens[tokens[0].index : tokens[0].index + MAX_ENTITY_WORDS + 1]
        whole = [token for token in reach if token.end <= end]
        is_pointing = any(token.lower in sentence.lexicon.demonstratives for token in whole)
        return whole if whole and whole[-1].end == end and not is_pointing else []

    def _classified(self, head: Token, sentence: Sentence) -> list[Token]:
        """A noun with the modifiers next to it that say what kind it is."""
        step = 1 if sentence.lexicon.head_first else -1
        tokens = [head]
        for child in head.children[::step]:
            if (child.index - head.index) * step < 0 or child.text == "-":
                continue
            unit = child.subtree()
            grown = _spanning([*tokens, *unit], sentence)
            skipped = [token for token in grown if token not in tokens and token not in unit]
            if any(token.text != "-" for token in skipped) or _word_count(grown) > MAX_ENTITY_WORDS:
                break
            # "Large" is part of a term in a text that speaks of an LLM.
            initials = "".join(token.lower[0] for token in grown)
            is_term = child.dep == "amod" and len(initials) > 2 and initials in self._acronyms
            if not (skipped or is_term or self._classifies(child, unit, sentence.lexicon)):
                break
            tokens = grown
        numbers = [n for n in head.children if n.index == head.index + 1 and _is_grade(n, head)]
        return [
            *hyphenated(tokens[0], sentence),
            *tokens[1:],
            *(n for n in numbers if n not in tokens),
        ]

    def _classifies(self, modifier: Token, unit: list[Token], lexicon: Lexicon) -> bool:
        if any(token.dep in ("cc", "det", "poss") or token.lower in _ASIDES for token in unit):
            return False
        if self.names.at(modifier):
            return modifier.dep != "poss" and modifier.index < modifier.head.index
        is_joined = any(token.text == "-" for token in unit)
        siblings = modifier.head.children
        if any(word.index == modifier.index - 1 and _is_grade(modifier, word) for word in siblings):
            return True
        if modifier.dep in ("compound", "nmod"):
            return is_joined or not (modifier.pos == "NUM" or _is_unit(modifier, lexicon))
        is_plain = not lexicon.plain_adjectives.isdisjoint((modifier.lemma, modifier.lower))
        is_plain = is_plain or modifier.lower in lexicon.number_words
        is_graded = modifier.tag in ("JJR", "JJS") or len(unit) > 1
        return modifier.dep == "amod" and (is_joined or not (is_plain or is_graded))


def _is_unit(word: Token, lexicon: Lexicon) -> bool:
    """The "ha" of "an 86 ha reserve"."""
    return word.lower in lexicon.units and any(
        number.index == word.index - 1 and number.pos == "NUM" for number in word.head.children
    )


def _is_grade(number: Token, noun: Token) -> bool:
    """Whether a number tells one kind from another: "type 1 diabetes", "phase 2"."""
    is_small = number.dep == "nummod" and number.text.isdigit() and len(number.text) < 3
    return is_small and noun.pos == "NOUN" and not noun.is_plural


def _is_identified(noun: Token, name: Token, sentence: Sentence) -> bool:
    """Whether a name between commas says which one a subject is."""
    is_enclosed = sentence.word_at(first_token(name).index - 1) == "," and (
        sentence.word_at(name.subtree()[-1].index + 1) == ","
    )
    is_one = not noun.is_plural and not name.child("conj", "appos") and not noun.child("conj")
    return noun.dep in SUBJECTS and noun.pos == "NOUN" and is_one and is_enclosed


def content_of(head: Token, lexicon: Lexicon) -> Token:
    """Look through "the amount of", "one of" and "most of"."""
    for _ in range(MAX_CONTAINER_DEPTH):
        is_quantifier = head.pos in ("NUM", "PRON", "DET", "ADJ", "ADV")
        is_container = head.lemma in lexicon.containers or (
            head.lemma in lexicon.units and head.child("nummod")
        )
        inner = complement_of(head, lexicon) if is_quantifier or is_container else None
        if inner is None or head.child("compound"):
            break
        head = inner
    return head


def _is_thing(head: Token, lexicon: Lexicon) -> bool:
    if head.pos not in NOUNS or len(head.text) < 2 or not _NOUN.fullmatch(head.text):
        return False
    is_title = head.lower.rstrip(".") in lexicon.titles and head.lower.endswith(".")
    if is_title or head.lower in lexicon.function_words or is_time(head, lexicon):
        return False
    if head.lemma in lexicon.units and head.dep == "pobj":
        # "trois millions d'euros"
        return not head.child("nummod") and head.head.head.lower not in lexicon.scales
    is_counted = head.lemma in lexicon.units or head.lemma in lexicon.apparatus
    is_number = head.lower in lexicon.scales or any(
        c.lower in lexicon.scales for c in head.children
    )
    return not (is_counted and (is_number or head.child("nummod")))


def _antecedent(edit: Edit, lexicon: Lexicon) -> Mention | None:
    """The entity of an edit, placed where the reference stands."""
    if edit.antecedent:
        return edit.antecedent.model_copy(update={"start": edit.start, "end": edit.end})
    words = edit.replacement.removesuffix(lexicon.possessive).split()
    if words and words[0].lower() in lexicon.articles:
        words = words[1:]
    if not 0 < len(words) <= MAX_ENTITY_WORDS:
        return None
    name = " ".join(words)
    return Mention(name=name, proper=name[0].isupper(), start=edit.start, end=edit.end)


def _spanning(tokens: list[Token], sentence: Sentence) -> list[Token]:
    indexes = [token.index for token in tokens]
    return sentence.tokens[min(indexes) : max(indexes) + 1]


def _word_count(tokens: list[Token]) -> int:
    return len(tokens) - 2 * sum(token.text == "-" for token in tokens)
