"""Claims from a dependency parse, each tied to the sentence that states it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, takewhile

from ayextractor.core.models import Claim, Edit, Evidence, ExtractionResult, Mention, TemporalScope
from ayextractor.nlp.clauses import clause_statements
from ayextractor.nlp.confidence import RESOLVED, confidence_of
from ayextractor.nlp.dialogue import Dialogue
from ayextractor.nlp.entities import Entities
from ayextractor.nlp.links import is_told_of, link_of, source_of
from ayextractor.nlp.nominals import nominal_statements
from ayextractor.nlp.phrases import is_time, spell, uncapitalised
from ayextractor.nlp.speech import paragraphs, quoted_tokens
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import VERBS, Sentence, Token
from ayextractor.nlp.times import read_time
from ayextractor.nlp.values import value_of
from ayextractor.nlp.word_classes import usual_nouns

MAX_QUOTE_TOKENS = 95
"""About eighty words. A longer sentence is quoted by the clause."""


def extract_claims(
    document: ExtractionResult,
    sentences: list[Sentence],
    mentions: list[Mention],
    edits: list[Edit],
) -> list[Claim]:
    """The claims of a document in text order, each id once."""
    entities = Entities(mentions, edits)
    nouns = usual_nouns(sentences)
    claims: dict[str, Claim] = {}
    dialogue = Dialogue(document, entities)
    for paragraph in paragraphs(sentences):
        quoted = quoted_tokens(paragraph)
        for claim in dialogue.claims(paragraph, quoted):
            claims.setdefault(claim.id, claim)
        for sentence in paragraph:
            for statement in _statements(sentence, entities, quoted):
                confidence = confidence_of(statement, sentence, nouns)
                claim = _claim(statement, confidence, sentence, entities, document)
                claims.setdefault(claim.id, claim)
    return sorted(claims.values(), key=lambda claim: claim.evidence.start)


def _statements(sentence: Sentence, entities: Entities, quoted: set[Token]) -> Iterator[Statement]:
    found = chain(clause_statements(sentence, entities), nominal_statements(sentence, entities))
    for statement in sorted(found, key=lambda statement: statement.anchor.index):
        is_said = statement.modality == "asserted" and _is_spoken(statement, quoted)
        yield replace(statement, modality="reported") if is_said else statement


def _is_spoken(statement: Statement, quoted: set[Token]) -> bool:
    """The quotation marks in `the novel "Emma"` hold a title, and no one's words."""
    if statement.anchor.pos in VERBS or statement.object is None:
        return statement.anchor in quoted
    return quoted.issuperset((statement.subject.head, statement.object.head))


def _claim(
    statement: Statement,
    soundness: float,
    sentence: Sentence,
    entities: Entities,
    document: ExtractionResult,
) -> Claim:
    subject, target = statement.subject, statement.object
    resolved = entities.is_resolved(subject) or bool(target and entities.is_resolved(target))
    confidence = round(soundness * (RESOLVED if resolved else 1), 2)
    source = source_of(statement, sentence, entities)
    link = link_of(statement, source, confidence, sentence, entities) if source else None
    value = value_of(statement, sentence)
    if value and source and not is_told_of(statement, source, sentence):
        value = None
    return Claim.create(
        subject=entities.words(subject, sentence),
        predicate=_predicate(statement, sentence),
        object=entities.words(target, sentence) if target else "",
        negated=statement.negated,
        modality=statement.modality,
        qualifiers=_qualifiers(statement, sentence, entities),
        temporal_scope=_temporal_scope(statement, sentence),
        value=value,
        confidence=confidence,
        evidence=_evidence(statement, sentence, document),
        origin="resolved" if resolved else "stated",
        verb=link.verb if link else statement.verb,
        subject_entity=source,
        object_entity=link.goal if link else None,
    )


def _predicate(statement: Statement, sentence: Sentence) -> str:
    words = spell(statement.predicate, sentence)
    if statement.predicate and statement.predicate[0].index == 0:
        words = uncapitalised(words, statement.predicate[0])
    return f"{statement.implied} {words}".strip()


def _qualifiers(statement: Statement, sentence: Sentence, entities: Entities) -> dict[str, str]:
    """A name that comes again is numbered: "time", "time 2"."""
    seen: Counter[str] = Counter()
    qualifiers = {}
    for name, phrase in statement.qualifiers:
        seen[name] += 1
        key = name if seen[name] == 1 else f"{name} {seen[name]}"
        qualifiers[key] = entities.words(phrase, sentence)
    return qualifiers


def _temporal_scope(statement: Statement, sentence: Sentence) -> TemporalScope | None:
    times = [
        phrase.tokens
        for name, phrase in statement.qualifiers
        if name == "time" and not any(token.pos in VERBS for token in phrase.tokens)
    ]
    if (target := statement.object) and is_time(target.head, sentence.lexicon):
        lead = [target.head.head] if target.head.dep == "pobj" else []
        times.insert(0, lead + list(takewhile(lambda token: token.pos not in VERBS, target.tokens)))
    words = " ".join(spell(tokens, sentence) for tokens in times)
    return read_time(words, sentence.lexicon) if words else None


def _evidence(statement: Statement, sentence: Sentence, document: ExtractionResult) -> Evidence:
    if len(sentence.tokens) <= MAX_QUOTE_TOKENS:
        return Evidence.of(document, sentence.start, sentence.end)
    phrases = [statement.subject, statement.object, *(phrase for _, phrase in statement.qualifiers)]
    tokens = [*statement.predicate, *(t for phrase in phrases if phrase for t in phrase.tokens)]
    return Evidence.of(document, min(t.start for t in tokens), max(t.end for t in tokens))
