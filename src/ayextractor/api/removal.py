"""Taking documents out of a library, and purging their words from all that holds them."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from ayextractor.api.models import Removal
from ayextractor.config.log_erasing import erase_entries
from ayextractor.config.settings import Settings
from ayextractor.conversations.store import erase_from_conversations
from ayextractor.core.blocking import run_blocking
from ayextractor.core.paths import printable
from ayextractor.library import curation, index, purging
from ayextractor.library.consolidation.orchestrator import rewrite_report
from ayextractor.library.containers import find_contents
from ayextractor.library.details import details_of
from ayextractor.library.layout import DocumentFolder, whole_library
from ayextractor.library.lookup import find_present
from ayextractor.library.stores.sync import erase_from_own_stores, mirror_document, mirror_library
from ayextractor.library.traces import Traces
from ayextractor.library.uploads import UploadFolder
from ayextractor.research.erasing import erase_from_questions
from ayextractor.review.store import erase_cells


def remove(root: Path, settings: Settings, name: str, *, purge: bool) -> Removal:
    """Remove what a name stands for: a document, a copy, or a container with its members."""
    own, members, shared, places = find_contents(root, name)
    UploadFolder(root).forget_members(places)
    if own and own.copy:
        curation.forget_copies(own.document, [own.copy])
    for document, path in shared:
        curation.forget_place(document, printable(path))
    documents = [*members, own.document] if own and not own.copy else members
    earlier = [old for each in documents if purge for old in curation.earlier_versions(each)]
    leaving = [*dict.fromkeys(earlier + documents)]
    taken = take_out(root, settings, leaving, purge=purge) if leaving else []
    if own is None:
        removal = Removal(document_id="", filename=PurePath(name).name, purged=purge)
    elif own.copy:
        index.heal(root)
        removal = Removal(
            document_id=own.document.id,
            filename=PurePath(own.copy).name,
            purged=False,
            copy_of=details_of(find_present(root, own.document.id), settings).filename,
        )
    else:
        removal = next(each for each in taken if each.document_id == own.document.id)
    _add_up(removal, [each for each in taken if each is not removal])
    ids = {member.id for member in members}
    removal.members = [each.filename for each in taken if each.document_id in ids]
    if purge:
        removal.missing += [f"{printable(p)} stays, as it also lies elsewhere" for _, p in shared]
    behind = [*removal.missing, *run_blocking(mirror_library(root, settings))]
    return removal.model_copy(update={"missing": [*dict.fromkeys(behind)]})


def take_out(
    root: Path,
    settings: Settings,
    documents: Sequence[DocumentFolder],
    *,
    purge: bool = False,
    set_aside: bool = False,
) -> list[Removal]:
    async def take_out_one(document: DocumentFolder) -> Removal:
        async with document.locked():
            filename = curation.remove(document, set_aside=set_aside)
            removal = Removal(document_id=document.id, filename=filename, purged=purge)
            if purge:
                await _purge(document, settings, removal)
            removal.missing += await mirror_document(document, settings)
            return removal

    with whole_library(root):
        had_report = curation.withdraw_report(root)
        removals = [run_blocking(take_out_one(document)) for document in documents]
    if had_report:
        index.heal(root)
        rewrite_report(root, settings)
    return removals


def _add_up(removal: Removal, others: Sequence[Removal]) -> None:
    for other in others:
        removal.missing += other.missing
        removal.runs_erased += other.runs_erased
        removal.runs_stripped += other.runs_stripped
    stripped = dict.fromkeys(removal.runs_stripped)
    removal.runs_stripped = [run for run in stripped if run not in removal.runs_erased]


async def _purge(document: DocumentFolder, settings: Settings, removal: Removal) -> None:
    traces = Traces(document)
    erase_cells(document.root, document.id)
    runs = erase_from_questions(traces, settings.cache_root)
    runs.deleted += erase_from_conversations(traces, settings.cache_root)
    removal.runs_erased, removal.runs_stripped = runs.deleted, runs.stripped
    removal.missing += await erase_from_own_stores(document, settings)
    erase_entries(settings.log_file, [*traces.in_log, *runs.deleted, *runs.stripped])
    removal.missing += purging.purge(document, settings.cache_root)
