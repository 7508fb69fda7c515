"""Reading the cells that a table lacks, and what that would cost. Each is saved as it is read."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.iteration import batches
from ayextractor.core.locks import locked
from ayextractor.core.models import LLMCallRecord
from ayextractor.engine.context import Context, Unrecorded
from ayextractor.library import index
from ayextractor.library.contribution import DocumentRecord
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.request import request_tokens
from ayextractor.models.llm.routing import check_keys, default_route
from ayextractor.models.llm.usage import calls_in
from ayextractor.pipeline.services import services
from ayextractor.research.sources.library import text_of_run
from ayextractor.review import reading
from ayextractor.review.columns import ReviewColumn
from ayextractor.review.rows import reader_id, review_row, run_of, text_version
from ayextractor.review.store import CellAnswer, StoredCell, changing_cells

QUESTIONS_A_CALL = 15
REPLY_TOKENS_A_CELL = 35
CELLS_AT_ONCE = 4
"""The local reader takes those that wait for it as one batch."""
CALLS_AT_ONCE = 16
"""LLM_MAX_CONCURRENCY may allow fewer."""


class TableEstimate(BaseModel):
    cells: int = 0
    model: str
    """`local`, or the provider and its model."""
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0
    """None if the model's price is unknown."""


@dataclass
class TableFiller:
    root: Path
    settings: Settings
    records: Sequence[DocumentRecord]
    columns: list[ReviewColumn]
    on_cells: Callable[[int], None] = lambda count: None
    """Called with the number of cells just saved. It may raise to stop the work."""
    missing: list[str] = field(default_factory=list)
    calls: list[LLMCallRecord] = field(default_factory=list)

    def estimate(self) -> TableEstimate:
        route = default_route(self.settings)
        sums = TableEstimate(model=str(route))
        for record in self.records:
            sums.cells += len(pending := self._pending(record))
            if pending and not route.is_local:
                text = text_of_run(run_of(self.root, record))
                shown = reading.within_budget([*map(text.hit, text.places)], reading.MODEL_TOKENS)
                for group in batches(pending, QUESTIONS_A_CALL):
                    request, _ = reading.cells_request(text, shown, group)
                    sums.calls += 1
                    sums.input_tokens += request_tokens(request, reading.ProposedCells)
                    sums.output_tokens += REPLY_TOKENS_A_CELL * len(group)
        if sums.calls:
            prices = Prices.load(self.settings)
            sums.cost_usd = prices.cost(route, sums.input_tokens, sums.output_tokens)
        return sums

    async def run(self) -> None:
        route = default_route(self.settings)
        check_keys({"table": route}, self.settings)
        at_once = CELLS_AT_ONCE if route.is_local else CALLS_AT_ONCE
        turns = asyncio.Semaphore(at_once)
        # The cells are the cache, and a purge then has no second copy of a reply to find.
        uncached = self.settings.model_copy(update={"cache_enabled": False})
        async with services(uncached, None) as outside:

            async def fill(record: DocumentRecord) -> None:
                # Another reader of this document is waited for, so that no cell is paid twice.
                async with locked(self.root, f"library.cells.{record.document_id}"):
                    if current := index.current_record(run_of(self.root, record).document):
                        await self._fill(current, outside, turns)

            await Context("table", Unrecorded()).map(fill, self.records, limit=at_once)

    async def _fill(
        self, record: DocumentRecord, outside: Sequence[object], turns: asyncio.Semaphore
    ) -> None:
        if not (pending := self._pending(record)):
            return
        text = await asyncio.to_thread(text_of_run, run_of(self.root, record))
        is_local = default_route(self.settings).is_local

        async def read(questions: Sequence[str]) -> None:
            effects, answers = Unrecorded(), dict[str, CellAnswer]()
            ctx = Context("table", effects, outside)
            reader = reading.DocumentReader(self.root, text, self.settings, ctx)
            async with turns:
                self.on_cells(0)
                try:
                    if is_local:
                        answers = {each: await reader.by_local_reader(each) for each in questions}
                    else:
                        answers = await reader.by_model(questions, reading.MODEL_TOKENS)
                    if len(answers) < len(questions):
                        raise CallFailed("the model left some questions out")
                except CallFailed as error:
                    self.missing.append(f"{record.filename}: {error.cause}")
                finally:
                    self._save(record, answers, calls_in(effects.events))
                self.on_cells(len(answers))

        groups = list(batches(pending, 1 if is_local else QUESTIONS_A_CALL))
        await Context("table", Unrecorded()).map(read, groups)

    def _pending(self, record: DocumentRecord) -> list[str]:
        cells = review_row(self.root, record, self.columns, reader_id(self.settings)).cells
        pairs = zip(self.columns, cells, strict=True)
        return [*{c.key: c.question for c, cell in pairs if cell.status == "pending"}.values()]

    def _save(
        self, record: DocumentRecord, answers: Mapping[str, CellAnswer], calls: list[LLMCallRecord]
    ) -> None:
        self.calls += calls
        version, reader = text_version(run_of(self.root, record)), reader_id(self.settings)
        with changing_cells(self.root, record.document_id) as kept:
            kept.calls += calls
            for question, answer in answers.items():
                cell = StoredCell(**dict(answer), text_hash=version, reader=reader)
                kept.cells[ReviewColumn(question=question).key] = cell
