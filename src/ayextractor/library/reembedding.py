"""Giving every passage of a library a vector by the model that the settings name."""

import logging
from contextlib import suppress
from pathlib import Path

from ayextractor.config.logs import NOTICE
from ayextractor.config.settings import Settings
from ayextractor.core.format_version import FileDamaged
from ayextractor.library import index
from ayextractor.library.database import column
from ayextractor.library.layout import INDEX, DocumentFolder
from ayextractor.library.passage_files import read_passages, write_later_vectors
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.models.embeddings.providers import DEFAULT_MODEL, embedding_model
from ayextractor.models.embeddings.requests import PROBE
from ayextractor.models.llm.providers import LOCAL

log = logging.getLogger(__name__)


def with_library_embedder(root: Path, settings: Settings) -> Settings:
    """Unless the settings name a model, the local one that the library is embedded with.

    A hosted one is never taken over, since nothing is sent anywhere until a provider is named.
    """
    if (
        settings.embedding_model
        or settings.embedding_provider != LOCAL
        or not (root / INDEX).exists()
    ):
        return settings
    with index.opened(root) as db:
        stored = column(db, "SELECT model FROM passage_sets WHERE model IS NOT NULL LIMIT 1")
    is_other = stored and stored[0] != DEFAULT_MODEL and ":" not in stored[0]
    return settings.changed({"embedding_model": stored[0]}) if is_other else settings


async def reembed(root: Path, settings: Settings) -> int:
    """Embed the documents that have no vectors, or those of another model, and count them.

    Each is kept as soon as it is done, so a call that is cut short can be made again.
    """
    query = "SELECT document_id, model, dimensions FROM passage_sets WHERE length(traits) > 0"
    with index.opened(root) as db:
        stored = db.execute(query).fetchall()
    settings = with_library_embedder(root, settings)
    embedder = Embedder(settings)
    sizes = {dimensions for _, model, dimensions in stored if model == embedder.model}
    # A server can put another model behind the same name. The default one never changes.
    if sizes and not embedding_model(settings).is_default:
        sizes = {(await embedder.embed([PROBE])).shape[1]}
    stale = sorted(
        name for name, model, size in stored if model != embedder.model or size not in sizes
    )
    for done, name in enumerate(stale, 1):
        document = DocumentFolder(root, name)
        async with document.locked():
            with suppress(FileDamaged):  # the index says why it leaves such a document out
                await _embed(document, embedder, f"{done} of {len(stale)}")
                index.refresh(document)
    return len(stale)


async def _embed(document: DocumentFolder, embedder: Embedder, progress: str) -> None:
    if (manifest := document.latest()) is None:
        return
    run = document.run(manifest.run_id)
    source = read_passages(run, manifest)
    log.log(NOTICE, "Embedding %s with %s (%s)", source.filename, embedder.model, progress)
    write_later_vectors(run, embedder.model, await embedder.embed(source.embedded_texts))
