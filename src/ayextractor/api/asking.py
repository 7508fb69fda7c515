"""Researching a question."""

import asyncio
import os
from collections.abc import Callable, Collection, Sequence
from datetime import date
from pathlib import Path

from ayextractor.api.filters import documents_chosen, filters_for
from ayextractor.api.models import AskResult, Progress
from ayextractor.api.paths import DEFAULT_LIBRARY, FilePath, existing_library, library_at
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.catalog import Swap
from ayextractor.engine.controls import Controls
from ayextractor.library.document_queries import SearchFilters
from ayextractor.library.lookup import NotInLibrary
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.goal import LIBRARY_SOURCE, Goal
from ayextractor.research.loop import begin_research, research
from ayextractor.research.plan import catalog_for
from ayextractor.research.sources.locations import check_sources

MAX_QUESTION_CHARS = 2000


class BadQuestion(ConfigurationError):
    """A question is empty or too long."""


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


def within_limits(settings: Settings, budget: float | None, iterations: int | None) -> Settings:
    given = {"llm_budget_usd": budget, "research_max_iterations": iterations}
    limits = {name: value for name, value in given.items() if value is not None}
    return settings.changed(limits) if limits else settings


def on_one_line(text: str) -> str:
    return " ".join(text.encode("utf-8", "replace").decode().replace("\0", " ").split())


def checked_question(typed: str) -> str:
    if not 0 < len(question := on_one_line(typed)) <= MAX_QUESTION_CHARS:
        raise BadQuestion(
            f"the question has {len(question):,} characters",
            fix=f"ask one of 1 to {MAX_QUESTION_CHARS:,}",
        )
    return question


def new_question(
    root: Path,
    question: str,
    sources: Sequence[FilePath],
    filters: SearchFilters,
    settings: Settings,
) -> ResearchFolder:
    settings.open_log()
    question = checked_question(question)
    named = [sources] if isinstance(sources, str | os.PathLike) else sources
    checked = check_sources([os.fspath(source) for source in named], settings)
    if checked == [LIBRARY_SOURCE]:
        existing_library(root, "--source names what to read instead")
    if (chosen := documents_chosen(root, filters)) == []:
        raise NotInLibrary(
            "no document has all of these tags and dates", fix="`ayextractor docs list` shows them"
        )
    goal = Goal(
        question=question,
        sources=checked,
        max_iterations=settings.research_max_iterations,
        documents=chosen or [],
    )
    return begin_research(root, goal, settings)
