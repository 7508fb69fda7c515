"""The entity type of each name: person, organization, location and so on."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from ayextractor.core.models.claims import EntityType
from ayextractor.nlp.known_names import GIVEN_NAMES, PLACES
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.phrases import detokenize
from ayextractor.nlp.subjects import speaker_after
from ayextractor.nlp.syntax import SUBJECTS, Sentence, Token
from ayextractor.nlp.words import fold, words_of

Name = list[Token]

_MODEL_TYPES: dict[str, EntityType] = {
    "PERSON": "person",
    "PER": "person",
    "ORG": "organization",
    "GPE": "location",
    "LOC": "location",
    "FAC": "location",
    "LAW": "document",
    "WORK_OF_ART": "document",
    "PRODUCT": "technology",
    "EVENT": "event",
}


_TERM_ENDINGS = ("ance", "ence", "ging", "ity", "ning", "sion", "ation")
_PROPAGATED: tuple[set[EntityType], ...] = ({"organization"}, {"location"}, {"technology"})


def name_types(
    names: list[Name], sentences: list[Sentence], acronyms: Mapping[str, str]
) -> list[EntityType]:
    """A name's own words decide, then what the document says of it, and last the parser's label."""
    stated = [_by_words(name, acronyms) or _by_context(name) for name in names]
    surnames = _surnames(names, stated)
    stated = _propagated(names, stated)
    # Where a document has no "he" or "she", a one-word name is not a person's.
    has_people = any(
        sentence.lexicon.pronouns.get(token.lower.removesuffix("self")) in ("m", "f")
        for sentence in sentences
        for token in sentence.tokens
    )
    things = set() if has_people else {name[0].lower for name in names if len(name) == 1}
    false_firms = _false_firms(names, sentences, things)

    def guessed(name: Name) -> EntityType:
        if name[-1].lower in surnames:
            return "person"
        kind = _by_model(name, things)
        is_term = kind in ("organization", "document") and name[-1].lower in false_firms
        return "concept" if is_term else kind

    return [kind or guessed(name) for name, kind in zip(names, stated, strict=True)]


def _false_firms(names: list[Name], sentences: list[Sentence], things: set[str]) -> set[str]:
    """The last words of false ORG labels: common nouns, and acronyms that are never a subject."""
    ordinary = {t.text for sentence in sentences for t in sentence.tokens if t.pos == "NOUN"}
    acting = {name[-1].lower for name in names if _head(name).dep == "nsubj"}
    return {
        last.lower
        for *front, last in names
        if last.lower in ordinary
        or (front and last.lower.endswith(_TERM_ENDINGS))
        or (last.text.isupper() and last.lower in things and last.lower not in acting)
    }


def _propagated(names: list[Name], stated: list[EntityType | None]) -> list[EntityType | None]:
    """Give every mention of a name the one type that the text states for it."""
    spellings = [tuple(token.text for token in name) for name in names]
    kinds: defaultdict[tuple[str, ...], set[EntityType]] = defaultdict(set)
    for spelling, kind in zip(spellings, stated, strict=True):
        kinds[spelling].update([kind] if kind else [])
    return [
        min(kinds[spelling]) if kinds[spelling] in _PROPAGATED else kind
        for spelling, kind in zip(spellings, stated, strict=True)
    ]


def _surnames(names: list[Name], stated: list[EntityType | None]) -> set[str]:
    """The last words of people's names. One that is also tagged as a place must occur twice."""
    people: Counter[str] = Counter()
    places: Counter[str] = Counter()
    for name, kind in zip(names, stated, strict=True):
        people[name[-1].lower] += kind == "person"
        places[name[-1].lower] += kind != "person" and _guess(name) == "location"
    return {word for word, count in people.items() if count > min(places[word], 1)}


def noun_type(lemma: str, lexicon: Lexicon) -> EntityType | None:
    return "person" if lemma in lexicon.person_nouns else lexicon.noun_types.get(lemma)


def is_person_noun(lemma: str, lexicon: Lexicon) -> bool:
    """Whether a noun may stand for a person, by the list or by its ending."""
    return lemma in lexicon.person_nouns or lemma.endswith(lexicon.person_endings)


def _by_words(name: Name, acronyms: Mapping[str, str]) -> EntityType | None:
    lexicon = name[0].lexicon
    words = [token.lower.rstrip(".") for token in name]
    if len(name) == 1 and (long_form := acronyms.get(name[0].text.removesuffix("s"))):
        is_name = long_form[0].isupper()
        return (is_name and _by_head(long_form.lower().split(), lexicon)) or "concept"
    if words[-1] in lexicon.legal_forms:
        return "organization"
    if len(words) > 1 and words[0] in lexicon.titles and words[-1] not in lexicon.noun_types:
        return "person"
    if " ".join(words_of(detokenize(name))) in PLACES:
        return "location"
    has_given_name = fold(words[0]) in GIVEN_NAMES
    if has_given_name and _guess(name) == "person":
        return "person"
    return _by_head(words, lexicon) or ("person" if has_given_name else None)


def _by_head(words: list[str], lexicon: Lexicon) -> EntityType | None:
    core = next((words[:i] for i, word in enumerate(words) if word in lexicon.name_links), words)
    core = [word for word in core if word.isalpha()] or words
    heads = (core[0], core[-1]) if lexicon.head_initial else (core[-1], core[0])
    return noun_type(heads[0], lexicon) or lexicon.noun_types.get(heads[1])


def _by_context(name: Name) -> EntityType | None:
    lexicon, head = name[0].lexicon, _head(name)
    before = head.sentence.tokens[max(name[0].index - 2, 0) : name[0].index]
    if any(speaker_after(verb) in name for verb in before):
        return "person"
    verbs = [*head.children_as("acl"), *([head.head] if head.dep in SUBJECTS else [])]
    if any(verb.lower in lexicon.life_verbs for verb in verbs):
        return "person"
    is_within = head.dep == "pobj" and head.head.lower == lexicon.within
    if is_within and head.head.head.lower in lexicon.place_verbs:
        return "location"
    described = _description(name)
    return noun_type(described.lemma, lexicon) if described and described.pos == "NOUN" else None


def _description(name: Name) -> Token | None:
    """The noun in "Ada, a chemist", "Ada is a chemist" or "the chemist Ada"."""
    head = _head(name)
    is_explained = any(word.child("det", "poss", "prep") for word in head.children_as("appos"))
    if head.dep == "nsubj" and head.head.lemma == name[0].lexicon.be and not is_explained:
        return head.head.child("attr") or head.child("appos")
    before = [head.head] if head.dep == "appos" else head.children_as("compound")
    return next((noun for noun in before if noun.index == name[0].index - 1), head.child("appos"))


def _by_model(name: Name, things: set[str]) -> EntityType:
    """The parser's label, unless the name's shape suggests that it is a guess."""
    guess, head, lexicon = _guess(name), _head(name), name[0].lexicon
    article = head.child("det")
    is_counted = article is not None and article.lower in lexicon.indefinite
    is_coined = len(name) == 1 and not head.text[1:].islower()
    is_numbered = any(token.text[-1].isdigit() for token in name)
    is_label = is_coined and (is_counted or head.dep == "compound")
    # A ship or a prize takes an article, and a firm does not.
    is_titled = article and len(name) == 1 and not (is_coined or lexicon.head_initial)
    is_doubted = {
        "person": is_coined or is_numbered or name[0].lower in things,
        "location": is_label or is_numbered or (is_coined and not head.text.isupper()),
        "organization": is_label or is_numbered or is_titled,
    }
    if guess is None or is_doubted.get(guess):
        return "concept"
    if guess == "person" and len(name) > 1 and re.fullmatch(r"\w{4,}ing", name[-1].lower):
        return "organization"  # "Calder Shipping": a person would have had a given name.
    return guess


def _guess(name: Name) -> EntityType | None:
    return next(
        (_MODEL_TYPES[token.entity] for token in name if token.entity in _MODEL_TYPES), None
    )


def _head(name: Name) -> Token:
    return next(token for token in reversed(name) if token.head not in name or token.is_root)
