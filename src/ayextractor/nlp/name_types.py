"""The kind of thing that one mention of a name stands for."""

from collections.abc import Mapping

from ayextractor.core.models.claims import EntityType
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.syntax import Sentence, Token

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


def name_type(name: list[Token], sentence: Sentence, acronyms: Mapping[str, str]) -> EntityType:
    """The name's own words decide, then what the sentence says of it, then the model."""
    lexicon = sentence.lexicon
    words = [token.lower.rstrip(".") for token in name]
    if len(name) == 1 and (long_form := acronyms.get(name[0].text.removesuffix("s"))):
        is_name = long_form[0].isupper()
        return (is_name and _by_head(long_form.lower().split(), lexicon)) or "concept"
    if len(words) > 1 and words[0] in lexicon.titles and words[-1] not in lexicon.noun_types:
        return "person"
    guess = next((_MODEL_TYPES[t.entity] for t in name if t.entity in _MODEL_TYPES), None)
    if words[0] in lexicon.given_names and (guess == "person" or len(words) == 1):
        return "person"
    known = _by_head(words, lexicon) or _by_context(name, lexicon)
    if known or words[0] in lexicon.given_names:
        return known or "person"
    # The model takes most unknown capitals for a person or a firm.
    is_code = any(word[-1:].isdigit() for word in words) or not name[0].text[1:].islower()
    if guess in ("person", "location") and is_code and "." not in name[0].text and len(name) == 1:
        return guess if name[0].text.isupper() and guess == "location" else "concept"
    if guess in ("person", "organization") and any(word[-1:].isdigit() for word in words):
        return "concept"
    return guess or "concept"


def noun_type(lemma: str, lexicon: Lexicon) -> EntityType | None:
    return "person" if lemma in lexicon.person_nouns else lexicon.noun_types.get(lemma)


def _by_head(words: list[str], lexicon: Lexicon) -> EntityType | None:
    core = next((words[:i] for i, word in enumerate(words) if word in lexicon.name_links), words)
    core = [word for word in core if word.isalpha()] or words
    heads = (core[0], core[-1]) if lexicon.head_first else (core[-1], core[0])
    return noun_type(heads[0], lexicon) or lexicon.noun_types.get(heads[1])


def _by_context(name: list[Token], lexicon: Lexicon) -> EntityType | None:
    head = next(token for token in reversed(name) if token.head not in name or token.is_root)
    verb = head.head
    if head.dep in ("nsubj", "dobj") and verb.lemma in lexicon.speech_verbs:
        has_subject = head.dep == "dobj" and verb.child("nsubj")
        if verb.index + 1 == name[0].index and not has_subject:
            return "person"
    described = head.child("appos")
    if not described and head.dep == "nsubj" and verb.lemma == lexicon.be:
        described = verb.child("attr")
    return noun_type(described.lemma, lexicon) if described else None
