"""Rewriting a follow-up as a standalone question, by a language model or the local models."""

from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.conversations.candidates import (
    LONGEST_PHRASE,
    Exchange,
    Rewrite,
    candidate_rewrites,
)
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import BudgetReached
from ayextractor.core.models import LLMCallRecord
from ayextractor.engine.context import Context, Unrecorded
from ayextractor.library import index
from ayextractor.library.knowledge import entities_in
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.models.llm.gateway import CallFailed, Gateway
from ayextractor.models.llm.providers import LOCAL
from ayextractor.models.llm.routing import default_route
from ayextractor.models.llm.usage import calls_in
from ayextractor.nlp.parse import Parse, ParsedSpan, Sentence, Token, sentences
from ayextractor.nlp.parser import load_parser
from ayextractor.nlp.syntax import NOUNS
from ayextractor.nlp.words import content_terms
from ayextractor.pipeline.prompting.templates import Prompt, one_line
from ayextractor.readers.chunking.cuts import sentences_in
from ayextractor.readers.language import detect_language
from ayextractor.retrieval.reranking import scores
from ayextractor.retrieval.search import search_library

PROMPT = Prompt("follow_up", "follow_up", package="ayextractor.conversations")
TURNS_RECALLED = 3
MOST_CANDIDATES, PASSAGES, SENTENCES = 4, 5, 8
SIMILARITY_WEIGHT, RELEVANCE_WEIGHT = 10, 0.35
"""Relative to salience. Similarity is a cosine, and relevance the reranker's log-odds."""
CLEAR_GAIN = 3
"""The log-odds that an optional topic must reach, and must add."""

Calls = list[LLMCallRecord]
Earlier = Sequence[tuple[str, str]]
"""Each turn's question as rewritten, and its answer in short. The latest is last."""


class Rewritten(BaseModel):
    question: str


def standalone(
    typed: str, earlier: Earlier, root: Path, settings: Settings, documents: Sequence[str] | None
) -> tuple[str, Calls]:
    """The question in full, and the calls to a language model that it took."""
    if not earlier:
        return typed, []
    has_model = default_route(settings).provider != LOCAL
    written, calls = run_blocking(_by_model(typed, earlier, settings)) if has_model else ("", [])
    return written or _locally(typed, earlier, root, settings, documents), calls


async def _by_model(typed: str, earlier: Earlier, settings: Settings) -> tuple[str, Calls]:
    turns = "\n".join(f"Q: {one_line(asked)}\nA: {one_line(answer)}" for asked, answer in earlier)
    language = detect_language(f"{earlier[-1][0]} {typed}")
    request, effects = PROMPT.request(language, earlier=turns, question=typed), Unrecorded()
    # A cached reply would hold a document's names where no purge looks.
    async with Gateway(settings.changed({"cache_enabled": False}), {}) as gateway:
        try:
            text = (await gateway.ask(Context("follow_up", effects), request, Rewritten)).question
        except (CallFailed, BudgetReached):
            text = ""
    return one_line(text), calls_in(effects.events)


def _locally(
    typed: str, earlier: Earlier, root: Path, settings: Settings, documents: Sequence[str] | None
) -> str:
    """The candidate that is most salient, most similar and best answered by the library."""
    found = _candidates(typed, earlier, root, settings)
    rank = {each: each.salience + SIMILARITY_WEIGHT * _similarity(each, settings) for each in found}
    found = sorted(rank, key=lambda each: -rank[each])[:MOST_CANDIDATES]
    if not found:
        return typed
    if found[1:] or found[0].is_optional:
        queries = (typed, " ".join([typed, *earlier[-1]]))
        texts = {
            hit.id: f"{hit.filename}. {hit.in_context(hit.title)}"
            for query in queries
            for hit in search_library(
                root, query, settings, limit=PASSAGES, document_ids=documents, exploring=True
            ).hits
        }.values()

        lines = [sentence for text in texts for sentence in sentences_in(text)]

        def odds(question: str, among: Iterable[str]) -> float:
            return max(scores(question, among, settings)) if texts else 0

        least = max(0, odds(typed, texts)) + CLEAR_GAIN if found[0].is_optional else -inf
        for each in list(found):
            if (relevance := odds(each.text, texts)) < least:
                found.remove(each)
            # Two names often share a passage, and only a sentence tells what is said of which.
            terms = content_terms(each.text)
            nearest = sorted(lines, key=lambda line: -len(content_terms(line) & terms))
            rank[each] += RELEVANCE_WEIGHT * (relevance + odds(each.text, nearest[:SENTENCES]))
        found.sort(key=lambda each: -rank[each])
    return found[0].text[0].upper() + found[0].text[1:] if found else typed


def _candidates(typed: str, earlier: Earlier, root: Path, settings: Settings) -> list[Rewrite]:
    if {detect_language(typed), detect_language(earlier[-1][0])} != {"en"}:
        return []

    def parsed(text: str) -> list[Sentence]:
        (columns,) = load_parser("en", settings.models_dir).parse([text])
        return sentences(text, Parse(spans=[ParsedSpan(start=0, language="en", parsed=columns)]))

    def is_person(name: str, head: Token) -> float:
        """The parser and the library each have a vote."""
        with index.opened(root) as db:
            known = [each for match in entities_in(db, name) for each in match.entities]
        types = {each.entity_type for each in known if head.text in each.canonical_name}
        return fmean([head.entity == "PERSON", *["person" in types] * bool(types)])

    own = parsed(typed)
    if any(word.pos in NOUNS and not word.is_root for each in own[:-1] for word in each.tokens):
        return []  # its own earlier sentences say what it is about
    exchanges = [
        Exchange(
            parts[-1], parsed(answer)[0] if 0 < len(answer.split()) <= LONGEST_PHRASE else None
        )
        for question, answer in earlier
        if (parts := parsed(question))
    ]
    return list(candidate_rewrites(own[-1], exchanges, is_person)) if own and exchanges else []


def _similarity(candidate: Rewrite, settings: Settings) -> float:
    embedder = Embedder(settings)
    if candidate.swap is None or embedder.is_hosted:
        return 0
    old, new = embedder.embed_now(candidate.swap, queries=True)
    return float(old @ new)
