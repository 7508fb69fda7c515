"""Claims from a dependency parse, each tied to the sentence that states it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, takewhile

from ayextractor.core.models import Claim, Edit, Evidence, ExtractionResult, Mention, TemporalScope
from ayextractor.core.models.claims import Link
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.nlp.clauses import clause_statements
from ayextractor.nlp.confidence import RESOLVED, confidence_of, is_confident
from ayextractor.nlp.definitions import find_definitions, own_mention
from ayextractor.nlp.edge_ends import EdgeEnd, EdgeEnds
from ayextractor.nlp.entities import PhraseEntities
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.links import links_of, subject_ends
from ayextractor.nlp.nominals import nominal_statements
from ayextractor.nlp.phrases import conjuncts, detokenize, is_time, object_of, uncapitalised
from ayextractor.nlp.quotations import paragraphs, quoted_tokens
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import main_subject
from ayextractor.nlp.syntax import VERBS, Sentence, Token
from ayextractor.nlp.times import read_time
from ayextractor.nlp.values import value_of
from ayextractor.nlp.words import words_of

PARTY_CONFIDENCE = 0.95
MAX_QUOTE_TOKENS = 95
"""About eighty words. A longer sentence is quoted by the clause."""


_UNTICKED = re.compile(r"☐(?:(?!\n\n)[^☐☒☑])*")


def extract_claims(
    document: ExtractionResult,
    sentences: list[Sentence],
    mentions: list[Mention],
    edits: list[Edit],
    identity: DocumentIdentity,
) -> list[Claim]:
    """The claims of a document in text order, each id once."""
    entities = PhraseEntities(mentions, edits)
    boxes = _UNTICKED.finditer(document.enriched_text)
    unticked = {at for found in boxes for at in range(*found.span())}
    parties = (
        _party_claims(document, sentences, mentions, edits, entities, identity)
        if identity.name
        else ()
    )
    claims = {claim.id: claim for claim in parties}
    for paragraph in paragraphs(sentences):
        quoted = quoted_tokens(paragraph)
        for sentence in paragraph:
            ends = EdgeEnds(sentence, entities)
            for statement in _statements(sentence, entities, quoted, unticked):
                claim = _claim(statement, entities, document)
                subjects = subject_ends(statement, ends, spoken=statement.anchor in quoted)
                links = links_of(statement, subjects, ends)
                confident = [
                    link for link in links if is_confident(link, claim.confidence, sentence)
                ]
                claims.setdefault(claim.id, _linked(claim, subjects, confident))
    return sorted(claims.values(), key=lambda claim: claim.evidence.start)


def _party_claims(
    document: ExtractionResult,
    sentences: list[Sentence],
    mentions: list[Mention],
    edits: list[Edit],
    entities: PhraseEntities,
    identity: DocumentIdentity,
) -> Iterator[Claim]:
    """An agreement's parties: those that it is "between", and those whose roles it defines."""
    own = (words_of(edit.original) for edit in edits if edit.source == "document_title")
    nouns = {word for words in (words_of(identity.title), *own) for word in words}
    is_agreement = any(nouns & lexicon.agreements for lexicon in LEXICONS.values())
    parties = find_definitions(sentences, mentions).parties if is_agreement else []
    for sentence in sentences:
        subject = main_subject(sentence)
        edit = entities.edits.at(subject) if subject else None
        if edit and edit.source == "document_title" and edit.kind != "pronoun":
            words = (t for t in sentence.tokens if t.lower in sentence.lexicon.between)
            named = (
                entities.names.at(n)
                for w in words
                if (first := object_of(w))
                for n in conjuncts(first)
            )
            parties += [
                (name, "", sentence) for name in named if name and name.entity_type != "document"
            ]
    for party, role, sentence in parties:
        verb, predicate = sentence.lexicon.has_party
        source = own_mention(identity, sentence.start, sentence.start)
        as_role = Mention(name=role, entity_type="attribute", start=party.end, end=party.end)
        yield Claim.create(
            subject=source.name,
            predicate=predicate,
            object=party.name,
            verb=verb,
            confidence=PARTY_CONFIDENCE,
            evidence=Evidence.of(document, sentence.start, sentence.end),
            origin="resolved",
            subject_entity=source,
            object_entity=party,
            links=[Link(source=party, verb=sentence.lexicon.be, target=as_role)] if role else [],
        )


def _statements(
    sentence: Sentence, entities: PhraseEntities, quoted: set[Token], unticked: set[int]
) -> Iterator[Statement]:
    found = chain(clause_statements(sentence, entities), nominal_statements(sentence, entities))
    for statement in sorted(found, key=lambda statement: statement.anchor.index):
        if statement.anchor.start in unticked:
            yield replace(statement, modality="possible")
        elif statement.modality == "asserted" and _is_spoken(statement, quoted):
            yield replace(statement, modality="reported")
        else:
            yield statement


def _is_spoken(statement: Statement, quoted: set[Token]) -> bool:
    """Whether a statement is quoted speech, which the title in `the novel "Emma"` is not."""
    if statement.anchor.pos in VERBS or statement.object is None:
        return statement.anchor in quoted
    return quoted.issuperset((statement.subject.head, statement.object.head))


def _claim(statement: Statement, entities: PhraseEntities, document: ExtractionResult) -> Claim:
    subject, target = statement.subject, statement.object
    resolved = entities.is_resolved(subject) or bool(target and entities.is_resolved(target))
    confidence = round(confidence_of(statement) * (RESOLVED if resolved else 1), 2)
    return Claim.create(
        subject=entities.words(subject),
        predicate=_predicate(statement),
        object=entities.words(target) if target else "",
        negated=statement.negated,
        modality=statement.modality,
        qualifiers=qualifier_map((name, entities.words(p)) for name, p in statement.qualifiers),
        temporal_scope=_temporal_scope(statement),
        value=value_of(statement),
        confidence=confidence,
        evidence=_evidence(statement, document),
        origin="resolved" if resolved else "stated",
        verb=statement.verb,
    )


def _linked(claim: Claim, subjects: list[EdgeEnd], confident: list[Link]) -> Claim:
    """Add the links. The first, if it is plain, is stored as the claim's own verb and object."""
    source = subjects[0].mention if subjects else None
    found: dict[str, object] = {"subject_entity": source, "links": confident}
    for own in confident[:1]:
        if own.source is source and not own.words and own.weight == 1 and not own.target.is_literal:
            found |= {"verb": own.verb, "object_entity": own.target, "links": confident[1:]}
    return claim.model_copy(update=found)


def _predicate(statement: Statement) -> str:
    words = detokenize(statement.predicate)
    if statement.predicate and statement.predicate[0].index == 0:
        words = uncapitalised(words, statement.predicate[0])
    return f"{statement.implied} {words}".strip()


def qualifier_map(named: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A name that comes again is numbered: "time", "time 2"."""
    seen: Counter[str] = Counter()
    qualifiers = {}
    for name, words in named:
        seen[name] += 1
        qualifiers[name if seen[name] == 1 else f"{name} {seen[name]}"] = words
    return qualifiers


def _temporal_scope(statement: Statement) -> TemporalScope | None:
    times = [
        phrase.tokens
        for name, phrase in statement.qualifiers
        if name == "time" and not any(token.pos in VERBS for token in phrase.tokens)
    ]
    if (target := statement.object) and is_time(target.head):
        lead = [target.head.head] if target.head.dep == "pobj" else []
        times.insert(0, lead + list(takewhile(lambda token: token.pos not in VERBS, target.tokens)))
    words = " ".join(detokenize(tokens) for tokens in times)
    return read_time(words, statement.anchor.lexicon) if words else None


def _evidence(statement: Statement, document: ExtractionResult) -> Evidence:
    sentence = statement.anchor.sentence
    if len(sentence.tokens) <= MAX_QUOTE_TOKENS:
        return Evidence.of(document, sentence.start, sentence.end)
    phrases = [statement.subject, statement.object, *(phrase for _, phrase in statement.qualifiers)]
    tokens = [*statement.predicate, *(t for phrase in phrases if phrase for t in phrase.tokens)]
    return Evidence.of(document, min(t.start for t in tokens), max(t.end for t in tokens))
