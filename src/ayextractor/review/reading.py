"""Reading one document for some questions, with the local reader or with a language model."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.iteration import interleaved
from ayextractor.core.models import SearchHit
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.models.llm.gateway import Request, TooLong
from ayextractor.pipeline.prompting.asking import Number, Numbers, ask
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line
from ayextractor.readers.language import detect_language
from ayextractor.research.answering.computed import computed_in
from ayextractor.research.answering.factual import ANSWERABLE, COMPUTED
from ayextractor.research.answering.metadata import metadata_asked
from ayextractor.research.answering.models import Models
from ayextractor.research.answering.reader import Reader
from ayextractor.research.answering.sentences import find_words, share_of
from ayextractor.research.answering.sources import Sources
from ayextractor.research.answering.vetoes import NO, SILENT, YES
from ayextractor.research.llm.excerpts import Excerpts
from ayextractor.research.sources.texts import SourceText
from ayextractor.retrieval.search import search_library
from ayextractor.review.store import CellAnswer

PASSAGES, RERANKED, READER_TOKENS = 5, 10, 250
UNRELATED, FAINT, RELEVANT = -9.5, -8.5, -2
"""Reranker log-odds. Above the first a passage is read, above the second it may give a short
answer, and above the third it counts as an answer and may give a yes or no."""
SURE = 0.8
"""The confidence that a short answer needs. It is high, since many cells have no answer."""
_ASKS_HOW = re.compile(r"how (?:may|can|must|will|do|does|did|is|are|was|were)\b|why\b", re.I)
"""A few words would give only a part of a procedure or a reason."""

PROMPT = Prompt("table", "cells", package="ayextractor.review")
MODEL_TOKENS, FEWEST_TOKENS = 12_000, 500
MOST_QUOTES = 3


class ProposedCell(BaseModel):
    question: Number
    sentences: Numbers = []
    short_answer: str = ""


class ProposedCells(BaseModel):
    cells: list[ProposedCell]


@dataclass(frozen=True)
class DocumentReader:
    root: Path
    text: SourceText
    settings: Settings
    ctx: Context

    async def by_local_reader(self, question: str) -> CellAnswer:
        passages = await self._search(question)
        if not passages:
            return CellAnswer()
        sources = Sources.of_document(self.text, passages)
        if results := await asyncio.to_thread(computed_in, sources, question, passages):
            short = None if results[1:] else results[0][0].short_answer
            return _cell(sources, [row for _, rows in results for row in rows], short, COMPUTED)
        if stated := metadata_asked(sources, f"{question} document", passages):
            return _cell(sources, stated[1], stated[0], COMPUTED)
        return await _read(
            Reader(Models(self.ctx, self.settings.research_reader), sources), question
        )

    async def by_model(self, questions: Sequence[str], tokens: int) -> dict[str, CellAnswer]:
        """In one call. The model only points at sentences, so each quote is the text's own."""
        passages = [self.text.hit(key) for key in self.text.places]
        if len(within_budget(passages, tokens)) < len(passages):
            found = [await self._search(question) for question in questions]
            best = {p.id: p for p in interleaved([passages[:1], *found])}
            passages = within_budget([*best.values()], tokens)
        request, shown = cells_request(self.text, passages, questions)
        try:
            reply = await ask(self.ctx, request, ProposedCells)
        except TooLong:
            if tokens < 2 * FEWEST_TOKENS:
                raise
            return await self.by_model(questions, tokens // 2)
        cells = {}
        for cell in (each for each in reply.cells if 0 < each.question <= len(questions)):
            question, short = questions[cell.question - 1], one_line(cell.short_answer).rstrip(".")
            cited = [line.cited[0] for line in shown.numbered(cell.sentences)][:MOST_QUOTES]
            if short.lower() in (YES, NO):
                short = short.lower() * bool(cited)
            elif not _is_said(short, question, cited):
                short = ""
            cells[question] = _cell(shown.sources, cited, short or None, None)
        return cells

    async def _search(self, question: str) -> list[SearchHit]:
        depth = min(RERANKED, self.settings.search_rerank_depth)
        narrow = self.settings.model_copy(
            update={"search_max_hops": 0, "search_rerank_depth": depth}
        )
        found = await asyncio.to_thread(
            search_library,
            self.root,
            question,
            narrow,
            limit=PASSAGES,
            document_ids=[self.text.document_id],
            exploring=True,
        )
        # The index may have moved on to a new version of the document.
        text = self.text.document.enriched_text
        return [hit for hit in found.hits if text[hit.start : hit.end] == hit.text]


async def _read(reader: Reader, question: str) -> CellAnswer:
    """Few passages are read, so each is first ranked by its best sentence too."""
    sources = reader.sources
    scored = await reader.scored(question, sources.knowledge.passages)
    best = {sentence.id: (score, sentence) for score, sentence in reversed(scored)}
    odds = {id: max(best[id][0], p.reranker_score or -inf) for id, p in sources.passages.items()}
    passages = sorted(sources.passages.values(), key=lambda passage: -odds[passage.id])
    relevance, likeliest = odds[passages[0].id], {p.id: best[p.id][1] for p in passages}
    is_answered, wants_a_quote = relevance > RELEVANT, _ASKS_HOW.match(question)
    if relevance > UNRELATED and not (is_answered and wants_a_quote):
        reading = await reader.read(question, passages, READER_TOKENS)
        (answer, quote), support = reader.in_full(reading), reading.support
        if reading.is_yes_or_no:
            is_said, is_answered = is_answered, relevance > SILENT
            if is_said and answer == NO:  # the passages that were not read may say yes
                is_said = not await reader.is_affirmed(question, support, scored)
        else:
            is_said = odds[support.id] > FAINT and _is_said(answer, question, [quote])
            if reading.answerable >= ANSWERABLE:
                is_answered = True
                likeliest = {support.id: support} | likeliest | {support.id: support}
        if is_said and reading.right >= SURE and not wants_a_quote:
            return _cell(sources, [quote], answer, reading.right)
    quotes = map(reader.onward, [*likeliest.values()][: MOST_QUOTES if is_answered else 1])
    return CellAnswer(answered=is_answered, citations=[*map(sources.citation, quotes)])


def within_budget(passages: Sequence[SearchHit], tokens: int) -> list[SearchHit]:
    return [p for p in passages if (tokens := tokens - estimate_tokens(p.body)) >= 0]


def cells_request(
    text: SourceText, passages: Sequence[SearchHit], questions: Sequence[str]
) -> tuple[Request, Excerpts]:
    shown = Excerpts(Sources.of_document(text, passages))
    shown.add_passages(passages)
    data = {"document": "\n".join(shown.text), "questions": numbered(questions)}
    return PROMPT.request(detect_language(" ".join(questions)), text.origin.filename, **data), shown


def _is_said(answer: str, question: str, cited: Sequence[SearchHit]) -> bool:
    """Whether the quotes hold the answer, and it does not merely repeat the question."""
    quoted = " ".join(each.body for each in cited)
    is_quoted = find_words(answer, quoted) or share_of(answer, quoted) == 1
    is_choice = " or " in question and find_words(answer, question) is not None
    return bool(is_quoted) and (is_choice or share_of(answer, question) < 1)


def _cell(
    sources: Sources, cited: Sequence[SearchHit], short: str | None, confidence: float | None
) -> CellAnswer:
    return CellAnswer(
        short_answer=short,
        answered=bool(cited),
        citations=[sources.citation(each) for each in cited],
        confidence=confidence if short else None,
    )
