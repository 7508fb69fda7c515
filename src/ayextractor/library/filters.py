"""Choosing among a library's documents, by what a caller gives."""

from collections.abc import Collection
from datetime import date, datetime
from pathlib import Path

from ayextractor.core.errors import ConfigurationError
from ayextractor.library import curation, index
from ayextractor.library.document_queries import SearchFilters, documents_passing
from ayextractor.library.lookup import existing_library, find_document


def filters_for(
    root: Path,
    documents: Collection[str] = (),
    tags: Collection[str] = (),
    after: date | str | None = None,
    before: date | str | None = None,
) -> SearchFilters:
    names = [documents] if isinstance(documents, str) else documents
    return SearchFilters(
        documents=sorted({find_document(root, name).id for name in names}),
        tags=sorted(curation.checked_tags(tags)),
        after=_day(after),
        before=_day(before),
    )


def documents_chosen(root: Path, filters: SearchFilters) -> list[str] | None:
    """Their ids, or None if the filters leave all of them."""
    if filters == SearchFilters():
        return None
    with index.opened(existing_library(root)) as db:
        return sorted(documents_passing(db, filters))


def _day(given: date | str | None) -> date | None:
    if not isinstance(given, str):
        return given.date() if isinstance(given, datetime) else given
    try:
        return date.fromisoformat(given)
    except ValueError:
        raise ConfigurationError(f"{given!r} is no date", fix="write it like 2026-01-31") from None
