"""Searching files that are cut and embedded, but not analysed."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.readers.chunking.passages import cut_passages, in_context
from ayextractor.readers.chunking.structural import chunk_document
from ayextractor.readers.readers import read_file
from ayextractor.retrieval.memory import PassageSet


def embedded(files: Path) -> Iterator[DocumentPassages]:
    embedder = Embedder(Settings())
    for path in sorted(files.iterdir()):
        document = read_file(path)
        passages = cut_passages(document, chunk_document(document))
        vectors = embedder.embed_now([in_context(document, each) for each in passages])
        yield DocumentPassages(
            path.stem, path.name, passages, vectors, embedder.model, (), document
        )


def in_memory(files: Path) -> Callable[[list[str], tuple[str, ...]], list[list[dict]]]:
    """A function from queries and settings to the first five hits of each."""
    embedder, index = Embedder(Settings()), PassageSet()
    for each in embedded(files):
        index.add(each.document_id, each.filename, each.passages, each.vectors, each.document)

    def search(queries: list[str], changes: tuple[str, ...]) -> list[list[dict]]:
        settings = Settings().changed(dict(change.split("=") for change in changes))
        vectors = embedder.embed_now(queries, queries=True)
        if "vector" not in settings.search_backends:
            vectors = [None] * len(queries)
        found = (index.search(*pair, 5, settings) for pair in zip(queries, vectors, strict=True))
        return [[dict(hit) for hit in response.hits] for response in found]

    return search
