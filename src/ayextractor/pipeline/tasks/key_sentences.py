"""How much each sentence of a document would tell someone who reads nothing else."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import islice
from math import log1p, prod, sqrt

import numpy as np

from ayextractor.core.models import Block, ExtractionResult
from ayextractor.graph.digests.ranking import readability, tidied
from ayextractor.nlp.parse import Sentence, Token
from ayextractor.nlp.quotations import paragraphs, quoted_tokens
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS
from ayextractor.nlp.words import fold, words_of
from ayextractor.pipeline.outputs import Note
from ayextractor.pipeline.tasks.text import Embedded, Named
from ayextractor.readers.chunking.cuts import SENTENCE_END, cut, split_at

LONGEST_NOTE_TOKENS = 120
TRACKED_ENTITIES = 30
EVENNESS = 0.35
"""The power that a term's weight is raised to, so that one main character does not decide all."""
NAME_WEIGHT, TITLE_WEIGHT = 2.0, 1.5
"""A name says more of a document than a noun used as often, and so does a word of its title."""
OVERVIEW_BONUS, CONCLUSION_BONUS, OPENING_BONUS, LEAD_BONUS = 4.0, 1.8, 2.5, 1.25
INTRODUCTION_BONUS, DEFINITION_BONUS, ENDING_BONUS = 1.8, 1.6, 2.0
OPENING_SENTENCES, EARLY_SENTENCES = 4, 40
NEARBY_CHARACTERS, SHORTEST_ABSTRACT_CHARACTERS, SHORTEST_SENTENCE = 200, 400, 5
FIRST_READABILITY = 0.5
"""A floor for the first sentence, which may be complex but refers to nothing before it."""
EDGE_SHARE = 0.012
"""The share of a long document's sentences that count as its opening, and as its ending."""
PURPOSE = re.compile(
    r"(?<!of )\b(this|the present) "
    r"(study|paper|article|report|review|document|book|guide|handbook)\b"
    r"|\b(we|our) (present|propose|describe|show|report|conclude|results)\b"
    r"|\b(cette étude|cet article|ce rapport|ce document|nous (présentons|proposons|montrons))\b",
    re.I,
)
OVERVIEW = re.compile(
    r"\W*(abstract|(executive )?summary|overview|synopsis|résumé|synthèse)\s*([:.—–]|$)", re.I
)
CONCLUSION = re.compile(r"[\W\d]*(conclusions?|key findings)\b", re.I)
NARRATOR = frozenset(("i", "me", "my", "je", "j'", "moi"))
INTRODUCTION = re.compile(r"[\W\dI]*(introduction|background)\b", re.I)
POINTER = re.compile(r"\b(fig(ure|\.)?|table(au)?|see|voir|above|below|following|ci-dess)\b", re.I)


def score_sentences(data: Embedded) -> tuple[list[Note], dict[str, float]]:
    """Every sentence as a note, in order, and the entities that the document is most about."""
    sentences = data.sentences()
    if not sentences:
        return list(_unparsed_notes(data)), {}
    terms = [_terms(sentence, data) for sentence in sentences]
    weights = _term_weights(sentences, terms, data.document.title)
    tracked = dict(islice(weights.items(), TRACKED_ENTITIES))
    quoted = {token for paragraph in paragraphs(sentences) for token in quoted_tokens(paragraph)}
    typical, chunk_map = _typicality(data), data.chunk_map
    introduced = {term: at for at in reversed(range(len(terms))) for term in terms[at]}
    abstract = _abstract(data.document, sentences)
    notes = []
    for index, (sentence, own) in enumerate(zip(sentences, terms, strict=True)):
        text = _tidied(sentence.text)
        content = sum(weights[term] ** EVENNESS for term in own) / sqrt(len(sentence.tokens) + 10)
        introduces = any(introduced[t] == index and not t.islower() for t in own if t in tracked)
        opens = index == 0 and len(sentence.tokens) >= SHORTEST_SENTENCE and text[:1].isalnum()
        passage = bisect_right(data.passages, sentence.start, key=lambda p: p.start) - 1
        weight = (
            (content + 0.01)
            * typical[passage]
            * max(readability(tidied(sentence.text)), FIRST_READABILITY if opens else 0.001)
            * max(_independence(sentence, quoted), FIRST_READABILITY if opens else 0)
            * _position_weight(data.document, sentence, index, len(sentences))
            * (OVERVIEW_BONUS if sentence in abstract else 1)
            * (INTRODUCTION_BONUS if introduces else 1)
            * (DEFINITION_BONUS if _characterizes(sentence, tracked) else 1)
        )
        note = Note(
            chunk_id=chunk_map.id_at(sentence.start),
            position=sentence.start,
            text=text,
            weight=round(weight, 6),
            entities=[term for term in own if term in tracked],
            in_abstract=sentence in abstract,
        )
        notes.append(note)
    return notes, {term: round(weight, 4) for term, weight in tracked.items()}


def _tidied(sentence: str) -> str:
    """With a full stop to part it from the next."""
    text = tidied(sentence).rstrip(",;: ")
    return f"{text}." if text[-1:].isalnum() else text


def _terms(sentence: Sentence, data: Named) -> list[str]:
    """The sentence's names, and the nouns outside them."""
    own = data.names.between(sentence.start, sentence.end)
    nouns = (
        _with_compounds(token)
        for token in sentence.tokens
        if token.pos == "NOUN"
        and token.dep != "compound"
        and len(token.lemma) > 2
        and token.lemma.isalpha()
        and token.lemma not in sentence.lexicon.general_nouns
        and not any(mention.start <= token.start < mention.end for mention in own)
    )
    return list(dict.fromkeys([*(mention.name for mention in own), *nouns]))


def _with_compounds(noun: Token) -> str:
    return " ".join([*(word.lower for word in noun.children_as("compound")[-1:]), noun.lemma])


def _term_weights(
    sentences: list[Sentence], terms: list[list[str]], title: str
) -> dict[str, float]:
    """From 0 to 1, by the number of paragraphs that use the term, the weightiest first."""
    used_in = defaultdict(set)
    for sentence, own in zip(sentences, terms, strict=True):
        for term in own:
            used_in[term].add(sentence.paragraph)
    title_words = set(words_of(title))
    raw = {
        term: len(paragraphs)
        * (1 if term.islower() else NAME_WEIGHT)
        * (TITLE_WEIGHT if fold(term) in title_words else 1)
        for term, paragraphs in used_in.items()
    }
    top = max(raw.values(), default=1)
    return {term: raw[term] / top for term in sorted(raw, key=lambda term: -raw[term])}


def _typicality(data: Embedded) -> list[float]:
    """For each passage, how close in meaning it is to the document as a whole."""
    matrix = data.vectors.matrix.astype(np.float64)
    if not len(matrix):
        return [1.0] * len(data.passages)
    centre = matrix.mean(axis=0)
    cosines = matrix @ centre / np.linalg.norm(centre)
    return [round(max(float(cosine), 0.1), 3) for cosine in cosines]


def _independence(sentence: Sentence, quoted: set[Token]) -> float:
    """How well the sentence's grammar lets it stand alone."""
    root = next(token for token in sentence.tokens if token.is_root)
    subject = root.child(*SUBJECTS)
    leaning = sentence.lexicon.pronouns
    penalties = (
        (root.pos not in VERBS or subject is None, 0.2),
        (
            subject is not None
            and subject.pos not in NOUNS
            and subject.lower not in ("we", "nous"),
            0.4,
        ),
        (root in quoted or sentence.tokens[0] in quoted, 0.1),
        (any(token.lower in NARRATOR for token in sentence.tokens), 0.3),
        (any(token.lower in leaning for token in sentence.tokens[: root.index]), 0.5),
        (POINTER.search(sentence.text), 0.5),
        (sum(token.pos == "NUM" for token in sentence.tokens) > len(sentence.tokens) / 6, 0.5),
    )
    return prod(factor for applies, factor in penalties if applies)


def _characterizes(sentence: Sentence, tracked: Container[str]) -> bool:
    """Whether the sentence says what one of the main entities is, or what the document sets out."""
    return bool(PURPOSE.search(sentence.text)) or any(
        token.pos == "PROPN"
        and token.text in tracked
        and token.dep in SUBJECTS
        and token.head.is_root
        and (token.head.child("attr") or token.child("appos"))
        for token in sentence.tokens
    )


def _position_weight(
    document: ExtractionResult, sentence: Sentence, index: int, count: int
) -> float:
    """A weight for position, which favours conclusions, openings and endings."""
    block = document.blocks_between(sentence.start, sentence.start + 1)[0]
    section = document.section_at(sentence.start)
    heading = section.title if section else ""
    bonus = LEAD_BONUS if sentence.start == block.start else 1.0
    if block.kind != "paragraph" or block.zone != "body":
        bonus *= 0.4
    if CONCLUSION.match(heading):
        return bonus * CONCLUSION_BONUS
    if index < max(OPENING_SENTENCES, EDGE_SHARE * count):
        return bonus * OPENING_BONUS
    return bonus * (ENDING_BONUS if count - index < EDGE_SHARE * count else 1)


def _abstract(document: ExtractionResult, sentences: list[Sentence]) -> set[Sentence]:
    """The sentences of the author's own summary, if one begins near the start."""
    for sentence in sentences[:EARLY_SENTENCES]:
        block = document.blocks_between(sentence.start, sentence.start + 1)[0]
        section = document.section_at(sentence.start)
        if section and OVERVIEW.match(section.title):
            end = section.end_position
        elif OVERVIEW.match(document.enriched_text, block.start) or _is_unlabelled(document, block):
            end = block.end
        else:
            continue
        own = (s for s in sentences if sentence.start <= s.start < end)
        return {s for s in own if len(s.tokens) >= SHORTEST_SENTENCE}
    return set()


def _is_unlabelled(document: ExtractionResult, block: Block) -> bool:
    """Many journals print the abstract with no label, just before the introduction."""
    following = document.section_at(block.end + NEARBY_CHARACTERS)
    return bool(
        block.end - block.start > SHORTEST_ABSTRACT_CHARACTERS
        and following
        and following.start_position > block.start
        and INTRODUCTION.match(following.title)
    )


def _unparsed_notes(data: Named) -> Iterator[Note]:
    """Without a parse, the opening sentence of each block has to do; the earlier the better."""
    document, chunk_map = data.document, data.chunk_map
    text = document.enriched_text
    blocks = [block for block in document.blocks if block.is_prose] or [
        block for block in document.blocks if block.kind == "heading"
    ]
    for index, block in enumerate(blocks):
        first = next(split_at(SENTENCE_END, text, block.start, block.end))
        piece = cut(text, first.start, first.end, LONGEST_NOTE_TOKENS)[0]
        yield Note(
            chunk_id=chunk_map.id_at(piece.start),
            position=piece.start,
            text=text[piece.start : piece.end],
            weight=round(min(piece.tokens, 30) / 30 / log1p(index + 1), 6),
        )
