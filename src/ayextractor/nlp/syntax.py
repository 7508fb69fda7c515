"""The tokens and sentences that every rule works on. Offsets are those of the document."""

from bisect import bisect_left, insort
from collections.abc import Container
from dataclasses import dataclass, field

from ayextractor.nlp.lexicon import Lexicon

NOUNS = ("NOUN", "PROPN")
VERBS = ("VERB", "AUX")
FINITE = ("VBZ", "VBD", "VBP")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")


@dataclass(slots=True, eq=False)
class Token:
    """A word or a punctuation mark. A root is its own head."""

    text: str
    start: int
    lemma: str
    pos: str
    tag: str
    dep: str
    agreement: str
    lexicon: Lexicon
    entity: str = ""
    entity_start: int = -1
    index: int = 0
    """In its sentence."""
    sentence: "Sentence" = field(init=False)
    head: "Token" = field(init=False)
    children: "list[Token]" = field(default_factory=list)
    lower: str = field(init=False)
    end: int = field(init=False)

    def __post_init__(self) -> None:
        self.lower = self.text.lower().replace("’", "'")
        self.lemma = self.lemma or self.lower
        self.end, self.head = self.start + len(self.text), self

    def __repr__(self) -> str:
        return f"<{self.text} {self.tag} {self.dep}>"

    @property
    def is_root(self) -> bool:
        return self.head is self

    @property
    def is_plural(self) -> bool:
        return "p" in self.agreement

    @property
    def gender(self) -> str:
        """The grammatical gender, "m" or "f", or nothing."""
        return self.agreement.rstrip("p")

    @property
    def word_before(self) -> str:
        """In lower case. Empty at the start of the sentence."""
        return self.sentence.tokens[self.index - 1].lower if self.index else ""

    @property
    def word_after(self) -> str:
        return self.sentence.word_at(self.index + 1)

    def child(self, *roles: str) -> "Token | None":
        for child in self.children:
            if child.dep in roles:
                return child
        return None

    def children_as(self, *roles: str) -> "list[Token]":
        return [child for child in self.children if child.dep in roles]

    def has(self, words: Container[str], *roles: str) -> bool:
        """Whether one of the words depends on this token, in one of the roles if any are given."""
        return any(c.lower in words and (not roles or c.dep in roles) for c in self.children)

    def subtree(self) -> "list[Token]":
        """This token and all that depends on it, in text order."""
        found = [self]
        for token in found:
            found.extend(token.children)
        return sorted(found, key=position)

    def attach(self, head: "Token", role: str) -> None:
        """Move this token under another, or make it a root by naming itself."""
        if not self.is_root:
            self.head.children.remove(self)
        self.head, self.dep = head, role
        if head is not self:
            insort(head.children, self, key=position)


def position(token: Token) -> int:
    return token.start


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    tokens: list[Token]
    lexicon: Lexicon
    paragraph: int
    """The number of the block that the sentence stands in."""

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def language(self) -> str:
        return self.lexicon.code

    def between(self, start: int, end: int) -> str:
        """The text between two offsets of the document."""
        origin = self.tokens[0].start
        return self.text[start - origin : end - origin]

    def tokens_in(self, start: int, end: int) -> list[Token]:
        first = bisect_left(self.tokens, start, key=position)
        return self.tokens[first : bisect_left(self.tokens, end, key=position)]

    def word_at(self, index: int) -> str:
        """A token in lower case, or nothing outside the sentence."""
        return self.tokens[index].lower if 0 <= index < len(self.tokens) else ""
