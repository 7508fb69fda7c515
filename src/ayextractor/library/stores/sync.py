"""Keeping the back ends in line with the library. One that fails is reported, and stops nothing."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from pathlib import Path
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError
from ayextractor.core.locks import locked
from ayextractor.core.models import DocumentFingerprint
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.index import current_record, version_of
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.near_duplicates import CacheLookupResult
from ayextractor.library.stores.cache_store import SqliteCacheStore
from ayextractor.library.stores.configured import mirrors, own_mirrors
from ayextractor.library.stores.connection import StoreTimeout
from ayextractor.library.stores.ledger import holders
from ayextractor.library.stores.mirrors import CacheMirror, Mirror

log = logging.getLogger(__name__)

CATCH_UP = "`ayextractor rebuild-graph-db` brings it up to date"
REST_TIMEOUTS = 10
"""A store that gave no answer is left alone for this many time limits, so a batch keeps moving."""

_timed_out: dict[str, tuple[float, str]] = {}


def check_stores(settings: Settings) -> None:
    """Refuse a back end that cannot work, for want of a package or an address."""
    mirrors(Path(), settings)


async def mirror_document(document: DocumentFolder, settings: Settings) -> list[str]:
    """Give each back end a document's current state, and return why any could not take it."""
    configured = mirrors(document.root, settings)
    record = await asyncio.to_thread(current_record, document)
    behind = [mirror for mirror in configured if not _holds(mirror, record)]
    problems = await _each(behind, lambda mirror: mirror.update(document, record))
    others = {*holders(document.root, document.id)} - {m.ledger.store for m in configured}
    for name in sorted({store.partition("#")[0] for store in others}) if record is None else ():
        left = (
            f"the {name} was given document {document.id}, and these settings do not name it; "
            "run `ayextractor rebuild-graph-db` with its settings to remove the document there"
        )
        # A purge has erased the SQLite stores in the library's folder, and reaches no --target.
        if document.path.exists() or name.endswith(" sqlite"):
            log.warning("%s", left)
        else:
            problems.append(left)
    return problems


async def erase_from_own_stores(document: DocumentFolder, settings: Settings) -> list[str]:
    """A purge reaches the stores in the library's folder even if other settings filled them."""

    async def erase(mirror: Mirror[Any]) -> None:
        await mirror.update(document, None)
        await mirror.update_library()

    async with locked(document.root, "library.stores"):
        return await _each(own_mirrors(document.root, settings), erase)


async def mirror_library(root: Path, settings: Settings) -> list[str]:
    """Send the corpus graph and the library's own files. This reads all of the library."""
    if not (configured := mirrors(root, settings)):
        return []
    async with locked(root, "library.stores"):
        return await _each(configured, lambda mirror: mirror.update_library())


def is_mirrored(document: DocumentFolder, settings: Settings) -> bool:
    if not (configured := mirrors(document.root, settings)):
        return True
    record = current_record(document)
    return all(_holds(mirror, record) for mirror in configured)


async def look_up_fingerprint(
    root: Path, settings: Settings, fingerprint: DocumentFingerprint
) -> CacheLookupResult:
    """The cache may be down or behind, so what it does not hold is sought in the index too."""
    found: list[CacheLookupResult] = []

    async def ask(cache: Mirror[Any]) -> None:
        found.append(await cache.store.lookup_fingerprint(fingerprint))

    await _each([m for m in mirrors(root, settings) if isinstance(m, CacheMirror)], ask)
    if found and (entry := found[0].matched_entry) and found[0].is_reusable:
        record = await asyncio.to_thread(current_record, DocumentFolder(root, entry.document_id))
        if record and Path(entry.result_path).name == record.run_id:
            return found[0]
    return await SqliteCacheStore(root, settings).lookup_fingerprint(fingerprint)


async def probe_stores(root: Path, settings: Settings) -> dict[str, str | None]:
    """For each back end that the settings name, why it cannot be used, if so."""
    found: dict[str, str | None] = {}
    for mirror in mirrors(root, settings):
        try:
            async with aclosing(mirror):
                await mirror.probe()
            found[mirror.name] = None
        except Exception as error:  # a plugin's store may raise anything
            found[mirror.name] = str(error)
    return found


async def attempt(
    mirror: Mirror[Any], work: Callable[[Mirror[Any]], Awaitable[None]]
) -> str | None:
    """Why the work failed, if it did."""
    _timed_out.pop(mirror.ledger.store, None)
    try:
        async with aclosing(mirror):
            await work(mirror)
    except Exception as error:  # a plugin's store may raise anything
        known = error if isinstance(error, AyExtractorError) else AyExtractorError(repr(error))
        problem = f"the {mirror.name} is behind: {known.cause}; {known.fix or CATCH_UP}"
        log.info("%s", problem, exc_info=known is not error)
        if isinstance(error, StoreTimeout):
            rest = REST_TIMEOUTS * mirror.settings.store_timeout_seconds
            _timed_out[mirror.ledger.store] = time.monotonic() + rest, problem
        return problem
    return None


def _holds(mirror: Mirror[Any], record: DocumentRecord | None) -> bool:
    return record is not None and mirror.ledger.version(record.document_id) == version_of(record)


async def _each(
    chosen: list[Mirror[Any]], work: Callable[[Mirror[Any]], Awaitable[None]]
) -> list[str]:
    async def unless_resting(mirror: Mirror[Any]) -> str | None:
        until, problem = _timed_out.get(mirror.ledger.store, (0, ""))
        return problem if time.monotonic() < until else await attempt(mirror, work)

    return list(filter(None, await asyncio.gather(*map(unless_resting, chosen))))
