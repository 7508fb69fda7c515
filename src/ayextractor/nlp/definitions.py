"""The terms that a document defines, and the words by which it speaks of itself and its party."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ayextractor.core.models import Edit, Mention
from ayextractor.core.models.claims import EditKind
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.nlp.name_types import is_person_noun
from ayextractor.nlp.quotations import paragraphs, quoted_tokens
from ayextractor.nlp.syntax import SUBJECTS, Sentence, Token
from ayextractor.nlp.words import words_of

OPENING_CHARACTERS = 200
MIN_MENTIONS_OF_A_PARTY = 3
DEFINITION_REACH = 12
"""The characters between "means" and the name that it leads to."""

_QUOTED = re.compile(r"[\"“«]\s?([^\"“”«»]{1,60}?)[,.]?\s?[\"”»]")
_BRACKETED = re.compile(r"\(([^()]{2,120})\)")
_BARE_TERM = re.compile(r"(?:the|this|these|your) ((?:\w+ ){0,3}[A-Z]\w+)")
_LEAD = re.compile(
    r"(?:(?:an?|the|each|collectively|together|hereinafter|this|these|or|and)\b|[\s,:]|\0)*"
)
_BEFORE_BRACKETS = re.compile(r",? ?(?:an? [^(),;]{1,60},? ?)?")
_LISTED = re.compile(rf"(?:{_QUOTED.pattern}(?:,| and| or| et| ou| )*)+(\w+(?: to| mean)?)\b")


def defined_terms(sentence: Sentence) -> Iterator[str]:
    return (term for terms, _, _ in _definitions(sentence) for term in terms)


def _definitions(sentence: Sentence) -> Iterator[tuple[list[str], int, int]]:
    """As in `Acme ("Supplier")` and `"Supplier" means Acme`: the terms, and their span."""
    text, origin = sentence.text, sentence.start
    for found in _BRACKETED.finditer(text):
        terms = _QUOTED.findall(found[1]) if _LEAD.fullmatch(_QUOTED.sub("\0", found[1])) else []
        if bare := _BARE_TERM.fullmatch(found[1]):
            terms = [bare[1]]
        if terms:
            yield terms, origin + found.start(), origin + found.end()
    for found in _LISTED.finditer(text):
        if found[2] in sentence.lexicon.defining:
            yield _QUOTED.findall(found[0]), origin + found.start(), origin + found.end()


@dataclass
class Definitions:
    names: dict[str, Mention] = field(default_factory=dict)
    """What a term such as "Supplier" or "we" stands for."""
    places: list[tuple[int, int]] = field(default_factory=list)
    parties: list[tuple[Mention, str, Sentence]] = field(default_factory=list)
    """Each with the term for its role, and the sentence that gives it."""


def find_definitions(sentences: Sequence[Sentence], names: Sequence[Mention]) -> Definitions:
    """The terms defined as a person or an organization, except those defined as several."""
    found, doubtful = Definitions(), set()
    for sentence, own in zip(sentences, _by_sentence(sentences, names), strict=True):
        lexicon = sentence.lexicon
        for terms, start, end in _definitions(sentence):
            found.places.append((start, end))
            if (name := _defined_name(sentence, own, start, end)) is None:
                continue
            for term in terms:
                word = term.split()[-1].lower()
                is_we = word in lexicon.group_pronouns
                is_role = is_we or word in lexicon.firms or is_person_noun(word, lexicon)
                is_role = is_role and name.entity_type not in ("document", "location", "technology")
                if term == name.name or not (is_role or set(term.split()) < set(name.name.split())):
                    continue
                if found.names.setdefault(word if is_we else term, name).name != name.name:
                    doubtful.add(term)
                if is_role:
                    found.parties.append(
                        (name, "" if is_we or word in lexicon.firms else term, sentence)
                    )
    found.names = {term: name for term, name in found.names.items() if term not in doubtful}
    return found


def _by_sentence(
    sentences: Sequence[Sentence], names: Sequence[Mention]
) -> Iterator[list[Mention]]:
    at = 0
    for sentence in sentences:
        first = at
        while at < len(names) and names[at].start < sentence.end:
            at += 1
        yield list(names[first:at])


def _defined_name(sentence: Sentence, names: list[Mention], start: int, end: int) -> Mention | None:
    if sentence.between(start, start + 1) != "(":
        after = [name for name in names if name.start >= end]
        is_alone = after and not any(
            t.child("conj") for t in sentence.tokens_in(after[0].start, after[0].end)
        )
        return after[0] if is_alone and after[0].start - end <= DEFINITION_REACH else None
    before = (
        n
        for n in names
        if n.end <= start and _BEFORE_BRACKETS.fullmatch(sentence.between(n.end, start))
    )
    return next((name for name in before if not name.local), None)


def own_mention(identity: DocumentIdentity, start: int, end: int) -> Mention:
    """A mention of the document itself."""
    return Mention(
        name=identity.name, entity_type="document", proper=True, local=True, start=start, end=end
    )


def defined_edits(
    sentences: list[Sentence], names: Sequence[Mention], identity: DocumentIdentity
) -> Iterator[Edit]:
    """Resolve "the Supplier" to its party, "this Agreement" to the document, "we" to either."""
    definitions = find_definitions(sentences, names)
    if identity.organization:
        body = Mention(
            name=identity.organization, entity_type="organization", proper=True, start=0, end=0
        )
        definitions.names.setdefault(identity.organization.split()[-1], body)
    defining = {at for start, end in definitions.places for at in range(start, end)}
    own = list(_own_references(sentences, names, identity)) if identity.name else []
    yield from (edit for edit in own if edit.start not in defining)
    for sentence, mentions in zip(sentences, _by_sentence(sentences, names), strict=True):
        for mention in mentions:
            if (name := definitions.names.get(mention.name)) and mention.start not in defining:
                tokens = sentence.tokens_in(mention.start, mention.end)
                article = sentence.tokens[tokens[0].index - 1]
                first = article if article.lower in sentence.lexicon.definite else tokens[0]
                if tokens[-1].dep != "compound":
                    yield _edit(first, tokens[-1], name, "definite_article")
    spoken = [token for paragraph in paragraphs(sentences) for token in _first_person(paragraph)]
    ours = [token for token in spoken if token.lower in token.lexicon.group_pronouns]
    speaker = next(filter(None, (definitions.names.get(token.lower) for token in ours)), None)
    if speaker is None and 2 * len(ours) > len(spoken):
        speaker = _implied_speaker(names, identity, ours[0], speaks_of_itself=bool(own))
    for token in ours:
        # "Our results" are the document's, but "our planet" and "helps us" are everyone's.
        is_meant = speaker and (speaker.entity_type != "document" or token.dep in SUBJECTS)
        if speaker and is_meant and token.start not in defining:
            yield _edit(token, token, speaker, "pronoun")


def _first_person(paragraph: list[Sentence]) -> Iterator[Token]:
    """Each "I" and "we" outside quotation marks."""
    quoted, lexicon = quoted_tokens(paragraph), paragraph[0].lexicon
    pronouns = lexicon.group_pronouns | lexicon.speaker_pronouns
    for token in (token for sentence in paragraph for token in sentence.tokens):
        if token.lower in pronouns and token.pos in ("PRON", "DET") and token not in quoted:
            yield token


def _implied_speaker(
    names: Sequence[Mention], identity: DocumentIdentity, we: Token, *, speaks_of_itself: bool
) -> Mention | None:
    """An undefined "we": the document if it has authors, or else its issuing organization."""
    if identity.name and identity.authors and (speaks_of_itself or identity.authors[1:]):
        return own_mention(identity, 0, 0)
    bodies = [name for name in names if name.entity_type == "organization" and not name.local]
    for leader, count in Counter(name.name for name in bodies).most_common(1):
        first = next(name for name in bodies if name.name == leader)
        is_issuer = leader in identity.title or (
            identity.title and first.start < min(OPENING_CHARACTERS, we.start)
        )
        if is_issuer and count >= MIN_MENTIONS_OF_A_PARTY:
            return first
    return None


def _own_references(
    sentences: list[Sentence], names: Sequence[Mention], identity: DocumentIdentity
) -> Iterator[Edit]:
    """ "The Agreement" is the document only if it also says "this Agreement"."""
    starts = {name.start: name for name in names}
    pointed, definite, title = set(), [], set(words_of(identity.title))
    for sentence in sentences:
        lexicon = sentence.lexicon
        for article, first in zip(sentence.tokens, sentence.tokens[1:], strict=False):
            is_pointing = article.lower in lexicon.proximal
            if not (is_pointing or article.lower in lexicon.definite):
                continue
            name = starts.get(first.start)
            words = sentence.tokens_in(name.start, name.end) if name else [first]
            noun = next(
                (w for w in words if lexicon.noun_types.get(w.lower) == "document"), words[-1]
            )
            is_kind = lexicon.noun_types.get(noun.lower) == "document"
            is_titled = bool(name or identity.identifier) or noun.lower in title
            is_titled = is_titled or (
                noun.lower in lexicon.agreements and bool(lexicon.agreements & title)
            )
            if (
                not (noun.lower in lexicon.genres or (is_kind and is_titled))
                or words[-1].dep == "compound"
            ):
                continue
            edit = _edit(article, words[-1], own_mention(identity, 0, 0), "implicit_ref")
            key = tuple(word.text for word in words)
            if is_pointing:
                pointed.add(key)
                yield edit
            elif name:
                definite.append((key, edit))
    yield from (edit for key, edit in definite if key in pointed)


def _edit(first: Token, last: Token, name: Mention, kind: EditKind) -> Edit:
    suffix = first.lexicon.possessive if last.tag == "PRP$" else ""
    return Edit(
        start=first.start,
        end=last.end,
        original=first.sentence.between(first.start, last.end),
        replacement=name.name + suffix,
        kind=kind,
        source="document_title" if name.entity_type == "document" else "preceding_chunk",
        antecedent=name,
    )
