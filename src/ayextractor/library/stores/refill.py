"""Giving back ends the whole library, whatever they are believed to hold."""

import asyncio
from pathlib import Path
from typing import Any

from ayextractor.core.format_version import FileDamaged
from ayextractor.core.locks import locked
from ayextractor.library.index import current_record, versions
from ayextractor.library.layout import SAFE_ID, DocumentFolder, documents_in
from ayextractor.library.notes import read_notes
from ayextractor.library.progress import with_progress
from ayextractor.library.stores.ledger import UNSURE
from ayextractor.library.stores.mirrors import GraphMirror, Mirror
from ayextractor.library.stores.sync import attempt


async def refill(mirror: Mirror[Any]) -> list[str]:
    """Return what went wrong."""
    problems: list[str] = []

    async def work(mirror: Mirror[Any]) -> None:
        await mirror.probe()
        given = await asyncio.to_thread(mirror.ledger.versions)
        await asyncio.to_thread(mirror.ledger.note, dict.fromkeys(given, UNSURE))
        await mirror.clear()
        if not isinstance(mirror, GraphMirror):
            ids = await asyncio.to_thread(_concerned, mirror.root, list(given))
            problems.extend(await _give(mirror, ids))
        async with locked(mirror.root, "library.stores"):
            await mirror.update_library()

    failure = await attempt(mirror, work)
    return [*problems, failure] if failure else problems


def _concerned(root: Path, given: list[str]) -> list[str]:
    """The documents to send or to delete: the indexed, the removed and the purged ones.

    A damaged one is left alone, since the store may hold its only good copy.
    """
    present = versions(root)
    absent = (document for document in documents_in(root) if document.id not in present)
    removed = [document.id for document in absent if _is_removed(document)]
    keys = (key for key in given if SAFE_ID.fullmatch(key))
    purged = [key for key in keys if not (root / key).exists()]
    return sorted({*present, *removed, *purged})


def _is_removed(document: DocumentFolder) -> bool:
    try:
        notes, latest = read_notes(document), document.latest()
    except FileDamaged:
        return False
    return latest is not None and notes.hides(latest)


async def _give(mirror: Mirror[Any], ids: list[str]) -> list[str]:
    problems = []
    for document_id in with_progress(f"Filling the {mirror.name}", ids, len(ids)):
        document = DocumentFolder(mirror.root, document_id)
        try:
            async with document.locked():
                await mirror.update(document, await asyncio.to_thread(current_record, document))
        except FileDamaged as error:
            problems.append(f"the {mirror.name} lacks document {document_id}: {error}")
    return problems
