"""An end of an edge with the words that say which one is meant.

"Deficiency" or "effects" could be anything. "Effects of ageing on memory" can stand in a graph.
"""

from bisect import bisect_left

from ayextractor.core.models import Mention
from ayextractor.nlp.entities import Entities, content_of
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.omissions import POINTERS, is_general, left_out
from ayextractor.nlp.phrases import (
    conjuncts,
    first_token,
    gives_examples,
    is_set_off,
    is_time,
    join,
    object_of,
    spell,
    uncapitalised,
)
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, Sentence, Token, position

MAX_WORDS = 8

_CONTRASTING = (
    "first",
    "large",
    "last",
    "late",
    "long",
    "new",
    "old",
    "previous",
    "short",
    "small",
)
_ORDINALS = ("second", "third", "fourth", "fifth")
_UNFINISHED = ("both", "either", "following", "rather", "same", "than")
_ANYONE = ("man", "person", "woman", "femme", "homme")
_INNER_MARKS = ("-", "'s", "'", "/")
_LAST_WORDS = (*NOUNS, "NUM")


def in_full(
    noun: Token, entity: Mention, sentence: Sentence, entities: Entities, *, exact: bool
) -> Mention:
    """The entity as it is, if it needs no more words or if they are too many to be a name.

    Who sells "tugs built in Oslo in 1990" sells "tugs built in Oslo". A subject, or the object of
    a denial, does not hold for the wider class and has to be `exact`.
    """
    if entity.proper or entities.edits.at(noun) or not entity.start <= noun.start < entity.end:
        return entity
    restriction = _restriction(noun, entity, sentence)
    first = _opening(noun, entity, sentence)
    if restriction is None and first.start == entity.start:
        return entity
    endings = [_token_before(entity.end, sentence)]
    if restriction:
        endings = _endings(restriction, sentence, entities, exact)
    spans = (sentence.tokens[first.index : last.index + 1] for last in endings)
    tokens = next((span for span in spans if _reads_as_a_name(span, sentence, entities)), None)
    if not tokens:
        return entity
    name = spell(tokens, sentence)
    if not sentence.word_at(first.index - 1).isalpha() and not entities.names.at(first):
        name = uncapitalised(name, first)
    lemma = join(((t.start, t.end, t.lemma if t is noun else t.lower) for t in tokens), sentence)
    return entity.model_copy(
        update={"name": name, "lemma": lemma, "start": first.start, "end": tokens[-1].end}
    )


def _token_before(offset: int, sentence: Sentence) -> Token:
    return sentence.tokens[bisect_left(sentence.tokens, offset, key=position) - 1]


def _is_open(noun: Token, entity: Mention, lexicon: Lexicon) -> bool:
    """One word, or an adjective and a noun as empty as "measures"."""
    is_empty = noun.lemma in lexicon.general_nouns or noun.lemma in lexicon.relational_nouns
    return " " not in entity.name or (is_empty and not noun.child("compound"))


def _portrays(noun: Token, entity: Mention, lexicon: Lexicon) -> bool:
    """Of "the second mate" or "a fine gentleman", the adjective is the point."""
    is_role = noun.dep in ("attr", "appos") or noun.head.lemma == lexicon.be or noun.child("appos")
    return bool(is_role) and entity.entity_type == "person"


def _is_idle(word: Token, lexicon: Lexicon) -> bool:
    return word.dep in ("det", "predet") or word.lower in lexicon.discourse_adverbs


def _opening(noun: Token, entity: Mention, sentence: Sentence) -> Token:
    """Back to an owner, a comparative or two adjectives that "and" joins."""
    lexicon = sentence.lexicon
    for word in noun.children_as("poss", "amod", "compound", "nmod"):
        if word.start >= entity.start or word.tag == "PRP$":
            continue
        is_contrasted = word.tag == "JJR" or word.lower in _CONTRASTING
        is_compared = is_contrasted and noun.dep in SUBJECTS and entity.end > noun.end
        is_telling = word.dep != "amod" or (
            word.tag != "JJR" and lexicon.plain_adjectives.isdisjoint((word.lemma, word.lower))
        )
        if word.dep == "amod" and _portrays(noun, entity, lexicon):
            is_telling = word.tag != "JJR" and word.lower not in _UNFINISHED
        is_ranked = word.lower in _ORDINALS and noun.dep == "attr"
        if is_compared or is_ranked or (is_telling and _is_open(noun, entity, lexicon)):
            return next(t for t in word.subtree() if t is word or not _is_idle(t, lexicon))
    return _token_before(entity.start + 1, sentence)


def _endings(
    restriction: Token, sentence: Sentence, entities: Entities, exact: bool
) -> list[Token]:
    """The words at which a restriction may end, from the last to the first."""
    if exact and restriction.dep != "prep":
        last = next((t for t in reversed(restriction.subtree()) if t.pos != "PUNCT"), restriction)
        return [last] if last.pos in _LAST_WORDS else []
    inner = _noun_in(restriction)
    if inner is None:
        return []
    members = conjuncts(inner)
    nouns = [members[-1]] if exact or len(members) == 1 else [members[-1], inner]
    return [last for noun in nouns for last in _noun_endings(noun, sentence, entities, exact)]


def _noun_in(restriction: Token) -> Token | None:
    """The first noun that a preposition or a clause is about."""
    if restriction.dep == "appos":
        return restriction
    if restriction.pos == "ADP":
        verb = restriction.child("pcomp")
        return object_of(restriction) or (verb and _noun_in(verb))
    if restriction.lemma == "permettre" or (
        restriction.lemma == "have" and restriction.tag == "VB"
    ):
        return None  # "a motion to have the debtor pay"
    if restriction.child("ccomp", "xcomp", "oprd", "acomp", "neg", "dative") or any(
        word.pos != "PRON" for word in restriction.children_as(*SUBJECTS)
    ):
        return None
    following = restriction.children_as("dobj", "attr", "prep", "agent")
    nearest = next((word for word in following if word.index > restriction.index), None)
    return _noun_in(nearest) if nearest and nearest.pos == "ADP" else nearest


def _noun_endings(noun: Token, sentence: Sentence, entities: Entities, exact: bool) -> list[Token]:
    entity = entities.called(noun, sentence)
    if entity is None or entity.end < noun.end:
        return []
    noun = noun if entity.proper else content_of(noun, sentence.lexicon)
    own = _token_before(entity.end, sentence)
    restriction = None if entity.proper else _restriction(noun, entity, sentence)
    is_enough = " " in entity.name or (
        noun.is_plural and not is_general(entity, noun, sentence.lexicon)
    )
    if restriction is None:
        is_cut = sentence.word_at(own.index + 1) == "per"
        return [] if is_cut or entity.name in _ANYONE else [own]
    further = _endings(restriction, sentence, entities, exact)
    return [*further, own] if is_enough and not exact else further


def _restriction(noun: Token, entity: Mention, sentence: Sentence) -> Token | None:
    lexicon = sentence.lexicon
    if needed := left_out(noun, entity, sentence):
        return needed
    roles: tuple[str, ...] = ("acl", "relcl") if noun.dep in SUBJECTS else ()
    if _is_open(noun, entity, lexicon):
        roles = ("acl", "relcl", "prep", "appos")
    for word in noun.children_as(*roles):
        if word.start < entity.end or is_set_off(word, sentence):
            continue
        inner = object_of(word)
        is_aside = gives_examples(word, lexicon) or word.lower in lexicon.likening
        if first_token(word).start <= entity.end + 1 and not is_aside:
            return None if inner and is_time(inner, lexicon) else word
    return None


def _reads_as_a_name(tokens: list[Token], sentence: Sentence, entities: Entities) -> bool:
    """Short, unbroken, and with no word that leans on the text around it."""
    lexicon = sentence.lexicon
    words = [token for token in tokens if token.lower not in _INNER_MARKS]
    return len(words) <= MAX_WORDS and not any(
        word.pos == "PUNCT"
        or word.tag == "PRP$"
        or (word.pos == "PRON" and word.lower not in lexicon.relatives)
        or (word.lower in lexicon.demonstratives and word.dep == "det")
        or word.lower in POINTERS
        or word.lower in _UNFINISHED
        for word in words
        if not entities.names.at(word)
    )
