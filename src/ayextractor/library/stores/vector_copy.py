"""Copying a document's passages, chunks, profiles and summaries into a vector store."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.core.iteration import batches
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.passage_files import read_passages
from ayextractor.library.reembedding import with_library_embedder
from ayextractor.library.run_reader import RunReader
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.library.stores.vector_store import SOURCE_TYPES, BaseVectorStore, Metadata
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.models.embeddings.providers import present_name

MODELS = "indexed_runs"
"""The collection whose one record names the embedding model of all the others."""
MODEL_ENTRY = "library.model"
UPSERT_BATCH = 256


@dataclass(frozen=True)
class _Record:
    collection: str
    id: str
    """Unique in its document."""
    content: str
    vector: Vectors
    metadata: Metadata


async def index_vectors(
    store: BaseVectorStore,
    document: DocumentFolder,
    record: DocumentRecord | None,
    settings: Settings,
) -> None:
    """Make the store hold the document's current run, or nothing of it if it was removed."""
    records = []
    if record:
        embedder = Embedder(await asyncio.to_thread(with_library_embedder, document.root, settings))
        await check_model(store, embedder.model)
        records = await _records(document.run(record.run_id), embedder)
        await store.create_collection(MODELS, 1)
        entry = {"document_id": MODEL_ENTRY}
        await store.upsert(MODELS, [MODEL_ENTRY], [[1.0]], [embedder.model], [entry])
    shared = {"document_id": document.id, "filename": record and record.filename}
    for collection in SOURCE_TYPES:
        await store.delete_document(collection, document.id)
        own = (each for each in records if each.collection == collection and each.vector.any())
        for batch in batches(own, UPSERT_BATCH):
            await store.create_collection(collection, len(batch[0].vector))
            await store.upsert(
                collection,
                [passage_key(document.id, each.id) for each in batch],
                [each.vector.tolist() for each in batch],
                [each.content for each in batch],
                [shared | {k: v for k, v in r.metadata.items() if v is not None} for r in batch],
            )


async def clear_vectors(store: BaseVectorStore) -> None:
    """Drop the library's collections, so that any model can fill them again."""
    for collection in (MODELS, *SOURCE_TYPES):
        await store.delete_collection(collection)


async def check_model(store: BaseVectorStore, model: str) -> None:
    for stored in await store.query(MODELS, [1.0], 1, {"document_id": MODEL_ENTRY}):
        if present_name(stored.content) != model:
            raise StorageError(
                f"the vector store ({store.provider_name}) holds vectors of {stored.content}, "
                f"not of {model}",
                fix="go back to that embedder, or run `ayextractor rebuild-graph-db`",
            )


async def _records(run: RunFolder, embedder: Embedder) -> list[_Record]:
    read = await asyncio.to_thread(lambda: read_passages(run, run.manifest()))
    vectors = read.vectors
    if vectors is None or read.model != embedder.model:
        vectors = await embedder.embed(read.embedded_texts)
    records = []
    by_chunk: defaultdict[str, list[Vectors]] = defaultdict(list)
    for passage, vector in zip(read.passages, vectors, strict=True):
        place = passage.model_dump(include={"chunk_id", "start", "end", "section", "page"})
        records.append(_Record("passages", passage.id, passage.text, vector, place))
        by_chunk[passage.chunk_id].append(vector * len(passage.text))
    records += _chunks(run, by_chunk)
    digests = list(_digests(RunReader(run)))
    embedded = await embedder.embed([text for _, _, text, _ in digests])
    return records + [_Record(*d[:3], v, d[3]) for d, v in zip(digests, embedded, strict=True)]


def _chunks(run: RunFolder, passages: dict[str, list[Vectors]]) -> Iterator[_Record]:
    """A model reads only the start of a chunk, so its vector is the mean of its passages'."""
    for chunk_id, vectors in passages.items():
        chunk = RunReader(run).chunk(chunk_id)
        about = chunk.model_dump(include={"position", "context_summary", "global_summary"})
        span = {"start": chunk.byte_offset_start, "end": chunk.byte_offset_end}
        mean = np.sum(vectors, axis=0)
        yield _Record(
            "chunks", chunk.id, chunk.content, mean / np.linalg.norm(mean).clip(1e-9), about | span
        )


def _digests(reader: RunReader) -> Iterator[tuple[str, str, str, Metadata]]:
    for entity in reader.entity_profiles():
        about = entity.model_dump(include={"canonical_name", "entity_type", "community_id"})
        yield "entity_profiles", entity.canonical_name, entity.profile_text, about
    for number, relation in enumerate(reader.relation_profiles(), 1):
        about = relation.model_dump(include={"subject", "predicate", "object"})
        yield "relation_profiles", f"relation_{number:03}", relation.profile_text, about
    for summary in reader.community_summaries():
        about = summary.model_dump(include={"community_id", "level", "title"})
        text = f"{summary.title}: {summary.summary}"
        yield "community_summaries", summary.community_id, text, about
