"""Copying a document's passages, chunks, profiles and summaries into a vector store."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.core.models import EntityProfile, RelationProfile
from ayextractor.library import index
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

LEDGER = "indexed_runs"
"""The collection that says which version of each document the store holds, and by which model."""
MODEL_ENTRY = "library.model"
"""No document can have this id."""
UPSERT_BATCH = 256

Profile = TypeVar("Profile", EntityProfile, RelationProfile)


@dataclass(frozen=True)
class _Record:
    collection: str
    id: str
    """Unique in its document."""
    content: str
    vector: Sequence[float] | Vectors | None
    metadata: Metadata


async def index_vectors(
    store: BaseVectorStore, document: DocumentFolder, settings: Settings
) -> None:
    """Make the store hold the document's current run, or nothing of it if it was removed."""
    record = await asyncio.to_thread(index.current_record, document)
    if record is None:
        await _forget(store, document.id)
        return
    embedder = Embedder(await asyncio.to_thread(with_library_embedder, document.root, settings))
    await check_model(store, embedder.model)
    if await _noted(store, document.id) == index.version_of(record):
        return
    records = await _records(document.run(record.run_id), embedder)
    await _forget(store, document.id)
    await _note(store, MODEL_ENTRY, embedder.model)
    for collection in SOURCE_TYPES:
        await _write(store, [r for r in records if r.collection == collection], record)
    await _note(store, document.id, index.version_of(record))


async def clear_vectors(store: BaseVectorStore) -> None:
    """Drop the library's collections, so that any model can fill them again."""
    await store.delete_collection(LEDGER)
    for collection in SOURCE_TYPES:
        await store.delete_collection(collection)


async def check_model(store: BaseVectorStore, model: str) -> None:
    if (stored := await _noted(store, MODEL_ENTRY)) and present_name(stored) != model:
        raise StorageError(
            f"the vector store ({store.provider_name}) holds vectors of {stored}, not of {model}",
            fix="go back to that embedder, or run `ayextractor rebuild-graph-db`",
        )


async def embed_profiles(profiles: Sequence[Profile], embedder: Embedder) -> list[Profile]:
    """Copies with `embedding` set, unless the text cannot be embedded."""
    vectors = await embedder.embed([profile.profile_text for profile in profiles])
    return [
        profile.model_copy(update={"embedding": vector.tolist() if vector.any() else None})
        for profile, vector in zip(profiles, vectors, strict=True)
    ]


async def _noted(store: BaseVectorStore, key: str) -> str | None:
    found = await store.query(LEDGER, [1.0], 1, {"document_id": key})
    return found[0].content if found else None


async def _note(store: BaseVectorStore, key: str, value: str) -> None:
    await store.create_collection(LEDGER, 1)
    await store.upsert(LEDGER, [key], [[1.0]], [value], [{"document_id": key}])


async def _forget(store: BaseVectorStore, document_id: str) -> None:
    """The ledger's entry is deleted first and written last, so interrupted work is redone."""
    for collection in (LEDGER, *SOURCE_TYPES):
        await store.delete_document(collection, document_id)


async def _write(store: BaseVectorStore, records: list[_Record], document: DocumentRecord) -> None:
    shared = {"document_id": document.document_id, "filename": document.filename}
    sound = [(r, np.asarray(r.vector)) for r in records if r.vector is not None and any(r.vector)]
    for at in range(0, len(sound), UPSERT_BATCH):
        batch = sound[at : at + UPSERT_BATCH]
        collection = batch[0][0].collection
        await store.create_collection(collection, len(batch[0][1]))
        await store.upsert(
            collection,
            [passage_key(document.document_id, record.id) for record, _ in batch],
            [vector.tolist() for _, vector in batch],
            [record.content for record, _ in batch],
            [shared | {k: v for k, v in r.metadata.items() if v is not None} for r, _ in batch],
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
    return records + await _digests(run, embedder)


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


async def _digests(run: RunFolder, embedder: Embedder) -> list[_Record]:
    records = []
    for entity in await embed_profiles(RunReader(run).entity_profiles(), embedder):
        about = entity.model_dump(include={"canonical_name", "entity_type", "community_id"})
        name, text = entity.canonical_name, entity.profile_text
        records.append(_Record("entity_profiles", name, text, entity.embedding, about))
    relations = await embed_profiles(RunReader(run).relation_profiles(), embedder)
    for number, relation in enumerate(relations, 1):
        about = relation.model_dump(include={"subject", "predicate", "object"})
        name, text = f"relation_{number:03}", relation.profile_text
        records.append(_Record("relation_profiles", name, text, relation.embedding, about))
    summaries = RunReader(run).community_summaries()
    texts = [f"{summary.title}: {summary.summary}" for summary in summaries]
    for summary, text, vector in zip(summaries, texts, await embedder.embed(texts), strict=True):
        about = summary.model_dump(include={"community_id", "level", "title"})
        records.append(_Record("community_summaries", summary.community_id, text, vector, about))
    return records
