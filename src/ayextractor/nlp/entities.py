"""The entity that a noun phrase refers to, and the words that name it."""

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
    uncapitalised,
)
from ayextractor.nlp.quantities import is_year
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, Token, position

MAX_CORE_WORDS = 5
MAX_CONTAINER_DEPTH = 3

_MODIFIERS = ("amod", "compound", "nmod", "poss")
_ONE = ("one", "un", "une")
_MARKS = frozenset('()[]"“”‘’')
_NOUN = re.compile(r"(?!.*--)[@_]*[^\W\d_][\w.'’+#-]*")

Span = TypeVar("Span", Mention, Edit)


class Spans(Generic[Span]):
    """Spans that do not overlap, by offset."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._at: dict[int, Span] = {
            offset: span for span in spans for offset in range(span.start, span.end)
        }

    def at(self, token: Token) -> Span | None:
        return self._at.get(token.start)


class PhraseEntities:
    """What a document's phrases stand for, given its names and its resolved references."""

    def __init__(self, mentions: Sequence[Mention], edits: Sequence[Edit]) -> None:
        self.names = Spans(mentions)
        self.edits = Spans([edit for edit in edits if edit.kind != "acronym"])
        self._known: dict[Token, Mention | None] = {}

    def words(self, phrase: Phrase) -> str:
        """A phrase as text, with its references replaced."""
        return join(dict.fromkeys(map(self._piece, phrase.tokens)), phrase.head.sentence).strip()

    def _piece(self, token: Token, *, short: bool = False) -> tuple[int, int, str]:
        """In a `short` name, "this Agreement" is clear enough."""
        edit = self.edits.at(token)
        if edit is None or (
            short and edit.kind == "implicit_ref" and edit.source == "document_title"
        ):
            return token.start, token.end, token.text
        return edit.start, edit.end, edit.replacement

    def is_resolved(self, phrase: Phrase) -> bool:
        return any(self.edits.at(token) for token in phrase.tokens)

    def is_named(self, head: Token) -> bool:
        entity = self.about(head)
        return entity is not None and entity.proper

    def about(self, head: Token) -> Mention | None:
        """The entity of the phrase that a token heads, if it has one."""
        if head not in self._known:
            self._known[head] = self._find(head)
        return self._known[head]

    def _find(self, head: Token) -> Mention | None:
        noun = head if self.names.at(head) else semantic_head(head)
        is_plain = not self.names.at(noun) and not self.edits.at(noun)
        return (is_plain and self._name_beside(noun)) or self.called(noun)

    def called(self, head: Token) -> Mention | None:
        """The entity of a phrase's own words: "the book", even in "the book Emma"."""
        if not self.names.at(head):
            head = semantic_head(head)
        if edit := self.edits.at(head):
            return _antecedent(edit, head.lexicon)
        if name := self.names.at(head):
            return name
        if not _is_thing(head):
            return None
        return self.term(head, self.core(head))

    def is_kind(self, head: Token) -> bool:
        """Whether an acronym is used as a common noun: "hidden APIs"."""
        name = self.names.at(head)
        is_acronym = name and name.name == head.text and head.text.removesuffix("s").isupper()
        is_counted = head.is_plural or head.has(("a", "an"))
        return bool(is_acronym and is_counted and head.child("amod", "compound"))

    def core(self, head: Token, *, exact: bool = False) -> list[Token]:
        """A name, or a noun with its owner and the modifiers that say what kind it is.

        Unless it must be `exact`, it leaves out vague adjectives, such as "various".
        """
        sentence = head.sentence
        if (span := self.edits.at(head) or self.names.at(head)) and not self.is_kind(head):
            return sentence.tokens_in(span.start, span.end)
        tokens = [*hyphenated(head)]
        step = 1 if head.lexicon.head_initial else -1
        for child in head.children[::step]:
            if (child.index - head.index) * step < 0 or child.pos == "PUNCT" or child in tokens:
                continue
            is_grade = child.dep == "nummod" and _is_grade(child)
            if child.dep not in _MODIFIERS and not is_grade:
                break
            if not exact and _is_vague_adjective(child):
                continue
            unit = [
                t
                for t in child.subtree()
                if t.dep == "case" or (t.dep != "det" and t.text not in _MARKS)
            ]
            if child.tag in ("PRP$", "WP$") and not self._is_short_owner(child):
                break
            if _word_count([*tokens, *unit]) > MAX_CORE_WORDS:
                break
            tokens += unit
        tokens += [n for n in head.children_as("nummod", "appos") if _is_label(n, head)]
        tokens.sort(key=position)
        between = sentence.tokens[tokens[0].index : tokens[-1].index]
        # The parser hangs a hyphen on either of its words, and may split a name between heads.
        tokens += [t for t in between if t.text in "-/" or self.names.at(t)]
        tokens += [t for t in between if sentence.between(t.start - 1, t.end + 1) == f"-{t.text}-"]
        if name := self.names.at(tokens[0]):
            tokens += sentence.tokens_in(name.start, name.end)
        return sorted({*tokens, *hyphenated(tokens[0])}, key=position)

    def _is_short_owner(self, pronoun: Token) -> bool:
        owner = edit.antecedent if (edit := self.edits.at(pronoun)) else None
        return owner is not None and (owner.proper or " " not in owner.name)

    def term(self, head: Token, tokens: list[Token]) -> Mention:
        """The mention of a common noun phrase."""
        lexicon = head.lexicon
        name = self.spelled(tokens)
        is_bare = not head.is_plural and not head.child("det", "poss", "nummod")
        return Mention(
            name=name,
            entity_type=noun_type(head.lemma, lexicon) or "concept",
            lemma=name.lower().replace(head.lower, head.lemma, 1),
            local=len(tokens) == 1 and (not is_bare or is_general(head.lemma, lexicon)),
            start=tokens[0].start,
            end=tokens[-1].end,
        )

    def spelled(self, tokens: list[Token]) -> str:
        """Tokens as a node's name: without an opening article, or the capital of a sentence."""
        first, sentence = tokens[0], tokens[0].sentence
        words = join(dict.fromkeys(self._piece(token, short=True) for token in tokens), sentence)
        if any(map(self.edits.at, tokens[1:])):
            words = words.replace(" the ", " ")
        article, _, rest = words.partition(" ")
        if rest and article.lower() in sentence.lexicon.articles and not self.names.at(first):
            return rest
        opens = not first.word_before.isalpha()
        return uncapitalised(words, first) if opens and not self.names.at(first) else words

    def _name_beside(self, head: Token) -> Mention | None:
        """The name in "his nephew Tom", "le colonel Roux" or "its rival, Norvik, agreed"."""
        if head.lexicon.head_initial and head.has(("un", "une"), "det"):
            return None  # "Une distribution Linux" is not Linux.
        for child in head.children_as("appos", "nmod", "compound", "amod"):
            name = self.names.at(child)
            if not name or child.index < head.index:
                continue
            if not is_set_off(child) or _is_identified(head, child):
                return name
        return None


def is_general(noun: str, lexicon: Lexicon) -> bool:
    """Whether a noun, such as "feature" or "way", means nothing out of context."""
    return noun in lexicon.general_nouns or noun in lexicon.vague_nouns


def _is_vague_adjective(modifier: Token) -> bool:
    is_plain = not modifier.lexicon.vague_adjectives.isdisjoint((modifier.lemma, modifier.lower))
    return modifier.dep == "amod" and is_plain and not modifier.child("conj", "neg", "punct")


def _is_grade(number: Token) -> bool:
    """Whether a number before a noun tells its kind: "type 1 diabetes", "the 2023 budget"."""
    before = number.sentence.tokens[number.index - 1]
    return is_year(number.text) or (before.head is number.head and before.pos in NOUNS)


def _is_label(word: Token, noun: Token) -> bool:
    """As in "phase 2" and "assay B"."""
    is_label = word.text[0].isdigit() or (len(word.text) == 1 and word.text.isupper())
    return is_label and word.index == noun.index + 1


def _is_identified(noun: Token, name: Token) -> bool:
    """Whether a name between commas says which one a subject is."""
    is_enclosed = first_token(name).word_before == "," and (name.subtree()[-1].word_after == ",")
    is_one = not noun.is_plural and not name.child("conj", "appos") and not noun.child("conj")
    return noun.dep in SUBJECTS and noun.pos == "NOUN" and is_one and is_enclosed


def semantic_head(head: Token) -> Token:
    """Look through "a series of", "one of" and "each of", but not through "40% of"."""
    for _ in range(MAX_CONTAINER_DEPTH):
        is_quantifier = head.pos in ("PRON", "DET", "ADJ", "ADV") or head.lower in _ONE
        is_container = head.lemma in head.lexicon.transparent_nouns and not head.child(
            "compound", "nummod"
        )
        inner = complement_of(head) if is_quantifier or is_container else None
        if inner is None:
            break
        head = inner
    return head


def _is_thing(head: Token) -> bool:
    lexicon = head.lexicon
    if head.has(lexicon.labelled_nouns, "compound"):
        return True  # The parser takes the "A" of "assay A" for its head.
    is_noun = head.pos in NOUNS or (head.tag == "JJ" and head.dep == "dobj" and head.child("det"))
    if not is_noun or len(head.text) < 2 or not _NOUN.fullmatch(head.text):
        return False
    is_title = head.lower.rstrip(".") in lexicon.titles and head.lower.endswith(".")
    return not (is_title or head.lower in lexicon.function_words or is_time(head))


def _antecedent(edit: Edit, lexicon: Lexicon) -> Mention | None:
    """The entity of an edit, placed where the reference stands."""
    if edit.antecedent:
        return edit.antecedent.model_copy(update={"start": edit.start, "end": edit.end})
    words = edit.replacement.removesuffix(lexicon.possessive).split()
    if words and words[0].lower() in lexicon.articles:
        words = words[1:]
    if not 0 < len(words) <= MAX_CORE_WORDS:
        return None
    name = " ".join(words)
    return Mention(name=name, proper=name[0].isupper(), start=edit.start, end=edit.end)


def _word_count(tokens: list[Token]) -> int:
    words = sum(token.pos != "PUNCT" and token.dep != "case" for token in tokens)
    return words - sum(token.text == "-" for token in tokens)
