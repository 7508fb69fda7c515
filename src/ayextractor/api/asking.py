"""Researching a question."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from datetime import date

from ayextractor.api.models import AskResult, Progress
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.paths import FilePath
from ayextractor.engine.catalog import Swap
from ayextractor.engine.controls import Controls
from ayextractor.library.filters import filters_for
from ayextractor.library.layout import DEFAULT_LIBRARY, library_at
from ayextractor.research.loop import new_question, research, within_limits
from ayextractor.research.plan import catalog_for


def ask(
    question: str,
    output: FilePath = DEFAULT_LIBRARY,
    *,
    sources: Sequence[FilePath] = (),
    documents: Collection[str] = (),
    tags: Collection[str] = (),
    after: date | str | None = None,
    before: date | str | None = None,
    budget: float | None = None,
    max_iterations: int | None = None,
    swaps: Sequence[Swap] = (),
    settings: Settings | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> AskResult:
    """Research a question in a loop, record the run in the library, and give a cited answer.

    `sources` are those of `--source`; the default is the library. `budget` is in US dollars.
    `documents`, `tags`, `after` and `before` choose among the library's documents, as in `search`.
    Nobody is asked anything: `Debugger.ask` is for a run that someone attends.
    """
    return run_blocking(
        ask_async(
            question,
            output,
            sources=sources,
            documents=documents,
            tags=tags,
            after=after,
            before=before,
            budget=budget,
            max_iterations=max_iterations,
            swaps=swaps,
            settings=settings,
            on_progress=on_progress,
        )
    )


async def ask_async(
    question: str,
    output: FilePath = DEFAULT_LIBRARY,
    *,
    sources: Sequence[FilePath] = (),
    documents: Collection[str] = (),
    tags: Collection[str] = (),
    after: date | str | None = None,
    before: date | str | None = None,
    budget: float | None = None,
    max_iterations: int | None = None,
    swaps: Sequence[Swap] = (),
    settings: Settings | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> AskResult:
    """`ask`, for use with `await`."""
    settings = within_limits(settings or Settings(), budget, max_iterations)
    controls = Controls(catalog_for(settings), swaps=swaps)
    root = library_at(output)
    filters = await asyncio.to_thread(filters_for, root, documents, tags, after, before)
    run = await asyncio.to_thread(new_question, root, question, sources, filters, settings)
    result, _ = await research(run, settings, controls, on_progress)
    return result
