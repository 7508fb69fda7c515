"""The store of each family that the settings name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine import registry
from ayextractor.engine.plugins import load_plugins
from ayextractor.library.stores.adapters.sqlite_vectors import SqliteVectorStore
from ayextractor.library.stores.cache_store import BaseCacheStore, JsonCacheStore, SqliteCacheStore
from ayextractor.library.stores.graph_store import BaseGraphStore, SqliteGraphStore
from ayextractor.library.stores.naming import library_id
from ayextractor.library.stores.output_writer import BaseOutputWriter, LocalWriter
from ayextractor.library.stores.vector_store import BaseVectorStore

Store = TypeVar("Store")

OWN_VECTORS, OWN_GRAPH = "library.vectors.sqlite", "library.graph.sqlite"


@dataclass(frozen=True)
class Extra:
    """An adapter that is named, not imported: its client may be absent, and is slow to load."""

    name: str
    package: str
    module: str
    adapter: str

    def check(self) -> None:
        if find_spec(self.package) is None:
            raise ConfigurationError(
                f"the {self.name} back end needs a package that is not installed",
                fix=f"run pip install 'ayextractor[{self.name}]'",
            )

    def __call__(self, root: Path, settings: Settings) -> Any:
        self.check()
        module = import_module(f"ayextractor.library.stores.adapters.{self.module}")
        return getattr(module, self.adapter)(root, settings)


@dataclass(frozen=True)
class Family(Generic[Store]):
    setting: str
    category: str
    """A plugin's class is registered as `CATEGORY.NAME`, and made with `(library, settings)`."""
    built_in: Mapping[str, Callable[[Path, Settings], Store]]

    def maker(self, kind: str, settings: Settings) -> Callable[[Path, Settings], Store]:
        if kind not in self.built_in:
            load_plugins(settings.plugins_dir)
        makers: dict[str, Callable[[Path, Settings], Store]] = {
            id.partition(".")[2]: plugin for id, plugin in registry.classes(self.category).items()
        }
        makers.update(self.built_in)
        if kind not in makers:
            raise ConfigurationError(
                f"there is no {self.setting} {kind!r}", fix=f"choose one of {', '.join(makers)}"
            )
        if isinstance(maker := makers[kind], Extra):
            maker.check()
        return maker


VECTORS = Family[BaseVectorStore](
    "VECTOR_DB_TYPE",
    "vectorstore",
    {
        "sqlite": lambda root, settings: SqliteVectorStore(root / OWN_VECTORS),
        "chromadb": Extra("chroma", "chromadb", "chroma", "ChromaVectorStore"),
        "qdrant": Extra("qdrant", "qdrant_client", "qdrant", "QdrantVectorStore"),
        "arangodb": Extra("arangodb", "arango", "arango_vectors", "ArangoVectorStore"),
    },
)
GRAPHS = Family[BaseGraphStore](
    "GRAPH_DB_TYPE",
    "graphstore",
    {
        "sqlite": lambda root, settings: SqliteGraphStore(root / OWN_GRAPH),
        "neo4j": Extra("neo4j", "neo4j", "neo4j", "Neo4jGraphStore"),
        "arangodb": Extra("arangodb", "arango", "arango_graph", "ArangoGraphStore"),
    },
)
CACHES = Family[BaseCacheStore](
    "CACHE_BACKEND",
    "cachestore",
    {
        "sqlite": SqliteCacheStore,
        "json": lambda root, settings: JsonCacheStore(
            settings.cache_root / "fingerprints" / library_id(root), settings
        ),
        "redis": Extra("redis", "redis", "redis", "RedisCacheStore"),
        "arangodb": Extra("arangodb", "arango", "arango_cache", "ArangoCacheStore"),
    },
)
WRITERS = Family[BaseOutputWriter](
    "OUTPUT_WRITER",
    "writer",
    {
        "local": lambda root, settings: LocalWriter(root),
        "s3": Extra("s3", "boto3", "s3", "S3Writer"),
    },
)
MEILISEARCH = Extra("meilisearch", "meilisearch", "meilisearch", "MeilisearchIndex")
SEARCHED_VECTOR_STORES = ("chromadb", "qdrant", "arangodb")


def vector_kind(settings: Settings) -> str:
    """To name a vector store as a search back end is to choose it."""
    named = {*settings.search_backends} & {*SEARCHED_VECTOR_STORES}
    named |= {settings.vector_db_type} - {"sqlite", "none"}
    if len(named) > 1:
        raise ConfigurationError(
            f"SEARCH_BACKENDS and VECTOR_DB_TYPE name {' and '.join(sorted(named))}",
            fix="choose one vector store",
        )
    return named.pop() if named else "sqlite"


def vector_store(root: Path, settings: Settings) -> BaseVectorStore:
    return VECTORS.maker(vector_kind(settings), settings)(root, settings)
