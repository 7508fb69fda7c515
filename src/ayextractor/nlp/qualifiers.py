"""The circumstances of a statement: when, where, how and on what condition."""

from collections.abc import Collection, Iterator

from ayextractor.nlp.phrases import (
    Phrase,
    is_set_off,
    is_time,
    noun_phrase,
    object_of,
    preposition_text,
    up_to,
)
from ayextractor.nlp.subjects import PARTICIPLES, is_infinitive
from ayextractor.nlp.syntax import SUBJECTS, VERBS, Token

MAX_QUALIFIERS = 6

_ROLES = (
    "prep",
    "agent",
    "dative",
    "advcl",
    "advmod",
    "npadvmod",
    "xcomp",
    "oprd",
    "ccomp",
    "acomp",
)


def qualifiers_of(chain: list[Token], used: Collection[Token | None]) -> list[tuple[str, Phrase]]:
    """The named adjuncts: those after the verb in text order, and then those before it."""
    first = chain[0]
    heads = [child for verb in chain for child in verb.children_as(*_ROLES) if child not in used]
    if first.dep == "conj" and not first.child(*SUBJECTS):
        shared = first.head.children_as("prep", "advcl", "npadvmod")
        heads += [head for head in shared if head.index < first.head.index]
    heads.sort(key=lambda head: (head.index < first.index, head.index))
    named = ((_name(head, first), head) for head in heads)
    found = [(name, noun_phrase(head, splits=False)) for name, head in named if name]
    return [*found, *_reason_before(first)][:MAX_QUALIFIERS]


def _reason_before(verb: Token) -> Iterator[tuple[str, Phrase]]:
    """In "it rained, so we left", the parser may hang either clause on the other."""
    results = verb.lexicon.consecutives
    marks = [w for w in verb.children_as("advmod", "mark", "cc") if w.lower in results]
    if not marks or not marks[0].index or marks[0].index > verb.index:
        return
    following = verb.sentence.tokens[marks[0].index + 1]
    if marks[0].lower == "so" and following.pos in ("SCONJ", "ADP", "ADV", "ADJ"):
        return  # "so that", "so far", "so like"
    before = [w for w in verb.children_as("ccomp") if w.index < marks[0].index]
    if verb.dep in ("conj", "advcl", "ccomp") and verb.head.index < marks[0].index:
        before.append(verb.head)
    for reason in before[-1:]:
        if reason.pos in VERBS:
            yield "cause", up_to(noun_phrase(reason), marks[0].index - 1)


def _name(head: Token, verb: Token) -> str | None:
    """None for what does not qualify the statement."""
    if head.tag == "WP":
        return None
    if head.dep in ("prep", "agent") or (head.dep == "dative" and head.child("pobj")):
        return _preposition_name(head)
    if head.dep == "advcl":
        return _clause_name(head)
    if head.dep in ("advmod", "npadvmod"):
        if is_time(head):
            return "time"
        is_aside = head.index < verb.index or is_set_off(head)
        return None if is_aside or head.lower in head.lexicon.discourse_adverbs else "manner"
    if head.dep == "dative":
        return "recipient"
    return "complement" if head.index > verb.index and not is_set_off(head) else None


def _preposition_name(preposition: Token) -> str | None:
    lexicon = preposition.lexicon
    name = preposition_text(preposition)
    noun = object_of(preposition)
    if noun is None:
        return lexicon.clause_marks.get(name, name) if preposition.children else None
    is_idiom = noun.lemma in lexicon.vague_nouns and not noun.children
    if noun.lower in lexicon.relatives or (is_idiom and preposition.index < preposition.head.index):
        return None
    if is_time(noun):
        return "time"
    if name in lexicon.place_prepositions and noun.entity in ("GPE", "LOC", "FAC"):
        return "location"
    return lexicon.clause_marks.get(name, name)


def _clause_name(verb: Token) -> str | None:
    """A clause that makes a claim of its own qualifies another only as its condition or time."""
    marks = verb.lexicon.clause_marks
    for word in verb.children_as("mark", "advmod"):
        if word.lower == "since" and verb.tag in ("VBZ", "VBP", "VB"):
            return "cause"
        if word.lower in marks:
            return None if marks[word.lower] == "concession" else marks[word.lower]
    if is_infinitive(verb):
        return "purpose"
    if verb.index < verb.head.index or is_set_off(verb):
        return None
    return "manner" if verb.tag in PARTICIPLES else "circumstance"
