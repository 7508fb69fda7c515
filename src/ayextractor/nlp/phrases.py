"""The words of a phrase: what belongs to it, and how it splits at "and"."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Sentence, Token, position

MAX_PHRASE_TOKENS = 45
MAX_CONJUNCTS = 30

_JOINING = ("conj", "cc", "preconj")
_CLAUSES = ("relcl", "acl", "advcl", "ccomp", "parataxis")
_BREAKS = frozenset(",;:(—–") | {"--"}
_PAIRS = {"(": ")", "[": "]", "“": "”", "«": "»", "``": "''", '"': '"'}
_EDGE_MARKS = frozenset(",;:.!?—–-…'‘’`()[]“”«»\"•") | {"--", "``", "''", "..."}


@dataclass(frozen=True, slots=True)
class Phrase:
    head: Token
    tokens: list[Token]


def noun_phrase(head: Token, *, splits: bool = True) -> Phrase:
    """A noun with what restricts it, but without conjuncts or what a comma sets off."""

    def belongs(token: Token) -> bool:
        if token.head is head and token.dep in _JOINING and splits:
            return False
        is_addition = token.dep in ("appos", "relcl", "acl", "advcl", "parataxis")
        is_addition = is_addition or (
            token.dep == "prep" and token.head.dep in SUBJECTS and token.head is head
        )
        return not (is_addition and is_set_off(token)) or _completes_date(token)

    return _bounded(head, belongs)


def _completes_date(token: Token) -> bool:
    return token.dep == "appos" and token.text.isdigit() and token.head.entity == "DATE"


def up_to(phrase: Phrase, last: int) -> Phrase:
    """The part of a phrase that ends with the token at an index."""
    tokens = _trimmed([token for token in phrase.tokens if token.index <= last])
    return Phrase(phrase.head, tokens or [phrase.head])


def whole_phrase(head: Token) -> Phrase:
    return _bounded(head, lambda token: True)


def _bounded(head: Token, belongs: Callable[[Token], bool]) -> Phrase:
    tokens = _gather(head, belongs)
    if len(tokens) > MAX_PHRASE_TOKENS:
        tokens = _gather(head, lambda token: belongs(token) and token.dep not in _CLAUSES)
    if len(tokens) > MAX_PHRASE_TOKENS:
        tokens = [token for token in tokens if abs(token.index - head.index) <= MAX_PHRASE_TOKENS]
    return Phrase(head, _trimmed(_without_empty_brackets(tokens)) or [head])


def _gather(head: Token, belongs: Callable[[Token], bool]) -> list[Token]:
    found = [head]
    for token in found:
        found.extend(child for child in token.children if belongs(child))
        if len(found) > 4 * MAX_PHRASE_TOKENS:
            break
    return sorted(found, key=position)


def _without_empty_brackets(tokens: list[Token]) -> list[Token]:
    """Leaving out an aside can leave its brackets or its commas behind."""
    kept: list[Token] = []
    for token in tokens:
        if kept and (kept[-1].text, token.text) in (("(", ")"), (",", ",")):
            kept.pop()
        elif not _closes_nothing(token, kept):
            kept.append(token)
    return kept


def _closes_nothing(token: Token, before: list[Token]) -> bool:
    if token.text != ")" or not before or before[-1].index + 1 == token.index:
        return False
    return all(earlier.text != "(" for earlier in before)


def _trimmed(tokens: list[Token]) -> list[Token]:
    """Drop the marks at both ends, except the brackets and quotes that belong to the phrase."""
    if tokens and tokens[0].text not in _EDGE_MARKS and tokens[-1].text not in _EDGE_MARKS:
        return tokens
    inner = [index for index, token in enumerate(tokens) if token.text not in _EDGE_MARKS]
    if not inner:
        return []
    before, kept, after = (
        tokens[: inner[0]],
        tokens[inner[0] : inner[-1] + 1],
        tokens[inner[-1] + 1 :],
    )
    for opening, closing in _PAIRS.items():
        marks = [token.text for token in kept if token.text in (opening, closing)]
        opener = [token for token in before if token.text == opening][-1:]
        closer = [token for token in after if token.text == closing][:1]
        if len(marks) % 2:
            kept = kept + closer if marks[-1] == opening and closer else opener + kept
        elif opener and closer and opening not in "([":
            kept = opener + kept + closer
    return kept


def hyphenated(token: Token) -> list[Token]:
    """The whole of a word that the parser cuts at its hyphens: "non-compliance"."""
    tokens = token.sentence.tokens
    first = token.index
    while first > 1 and tokens[first - 1].text == "-" and tokens[first - 2].text.isalnum():
        if tokens[first - 2].end + 1 != tokens[first].start:
            break
        first -= 2
    return tokens[first : token.index + 1]


def first_token(head: Token) -> Token:
    while head.children and head.children[0].index < head.index:
        head = head.children[0]
    return head


def is_set_off(head: Token) -> bool:
    """Whether a comma, a dash or a bracket stands before a phrase."""
    first = first_token(head)
    return first.text in _BREAKS or first.word_before in _BREAKS


def conjuncts(head: Token) -> list[Token]:
    """A word and those of its class that are joined to it.

    Nouns with no "and" or "or" among them are an address or a restatement, not a list.
    """
    found = [head]
    for token in found:
        found.extend(
            child
            for child in token.children
            if (child.dep == "conj" or _is_listed(child))
            and _word_class(child) == _word_class(head)
        )
    if head.pos in NOUNS and not any(token.child("cc") for token in found):
        return [head]
    return sorted(found, key=position)[:MAX_CONJUNCTS]


def _word_class(token: Token) -> str:
    return "VERB" if token.pos in VERBS else "ADJ" if token.pos == "ADJ" else "NOUN"


def _is_listed(token: Token) -> bool:
    """The parser often takes the second item of a list for an apposition."""
    if token.dep != "appos" or not token.child("conj") or token.pos != token.head.pos:
        return False
    pair = (token, token.head)
    return token.pos == "PROPN" or all(n.child("det") and not n.is_plural for n in pair)


def preposition_words(preposition: Token) -> list[Token]:
    """A preposition with the rest of it, as in "out of" or "because of"."""
    parts = [preposition, *preposition.children_as("fixed")]
    inner = preposition.child("prep", "pcomp")
    if inner and inner.pos == "ADP" and inner.index == preposition.index + 1:
        parts.append(inner)
    such = preposition.child("amod", "mwe")
    return sorted([*parts, such] if such else parts, key=position)


def preposition_text(preposition: Token) -> str:
    return " ".join(word.lower for word in preposition_words(preposition))


def gives_examples(preposition: Token) -> bool:
    words = preposition_text(preposition)
    # "Ports like Oslo" gives an example, and "a face like wax" a likeness.
    is_class = preposition.head.is_plural and preposition.head.pos == "NOUN"
    return words in preposition.lexicon.examples or (
        words == "like" and is_class and _is_named(preposition)
    )


def _is_named(preposition: Token) -> bool:
    noun = object_of(preposition)
    return noun is not None and noun.pos == "PROPN"


def object_of(preposition: Token) -> Token | None:
    for word in preposition_words(preposition):
        if noun := word.child("pobj"):
            return noun
    return None


def complement_of(noun: Token) -> Token | None:
    """The noun after "of"."""
    for preposition in noun.children_as("prep"):
        if preposition.lower in noun.lexicon.of and preposition.index > noun.index:
            return preposition.child("pobj")
    return None


def is_time(head: Token) -> bool:
    lexicon = head.lexicon
    if head.lemma in lexicon.time_nouns or head.lower in lexicon.months:
        # "A time of change" and "response time" are things.
        inner = complement_of(head)
        is_term = any(word.pos == "NOUN" for word in head.children_as("compound"))
        return not is_term and (inner is None or inner.pos != "NOUN" or is_time(inner))
    is_dated = head.entity in ("DATE", "TIME") and head.pos in ("NUM", "ADV", *NOUNS)
    if head.text[0].isdigit() and lexicon.head_initial:
        return len(head.text) == 4 or head.has(lexicon.months)
    return is_dated


def detokenize(tokens: Sequence[Token]) -> str:
    """Join tokens, with a space wherever the text has one between them."""
    return join(((t.start, t.end, t.text) for t in tokens), tokens[0].sentence) if tokens else ""


def uncapitalised(words: str, first: Token) -> str:
    """Words without the capital that their first token has only because it opens a sentence."""
    is_own = first.pos == "PROPN" or first.entity == "NORP" or first.text == "I"
    if is_own or not first.text.istitle() or not words.startswith(first.text):
        return words
    return words[0].lower() + words[1:]


def join(pieces: Iterable[tuple[int, int, str]], sentence: Sentence) -> str:
    parts: list[str] = []
    end = -1
    for start, next_end, text in pieces:
        gap = sentence.between(end, start) if 0 <= end <= start else " "
        hugs = text in (",", ".", ")") and len(gap) > 1
        if parts and gap.strip("_*") and not hugs:
            parts.append(" ")
        parts.append(text)
        end = next_end
    return "".join(parts)
