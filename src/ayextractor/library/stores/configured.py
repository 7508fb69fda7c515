"""The back ends that the settings ask to be kept up to date."""

from pathlib import Path
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.library.stores.connection import BOLT, WEB, address_in
from ayextractor.library.stores.factory import (
    CACHES,
    GRAPHS,
    MEILISEARCH,
    OWN_GRAPH,
    OWN_VECTORS,
    SEARCHED_VECTOR_STORES,
    VECTORS,
    WRITERS,
    vector_kind,
)
from ayextractor.library.stores.file_copy import FileMirror
from ayextractor.library.stores.graph_store import SqliteGraphStore
from ayextractor.library.stores.mirrors import (
    CacheMirror,
    GraphMirror,
    Mirror,
    SearchMirror,
    VectorMirror,
)

SQLITE_SCHEME = "sqlite:///"


def mirrors(root: Path, settings: Settings) -> list[Mirror[Any]]:
    """Raise `ConfigurationError` for one that cannot work. Nothing is loaded or connected."""
    families = _vectors, _search, _graph, _cache, _files
    return [mirror for family in families if (mirror := family(root, settings))]


def own_mirrors(root: Path, settings: Settings) -> list[Mirror[Any]]:
    """The stores that lie in the library's folder, whether or not the settings ask for them."""
    own = {"vector_db_type": "sqlite", "graph_db_type": "sqlite", "search_backends": ["keyword"]}
    settings = settings.changed(own | {"chunk_output_mode": "files_and_both_db"})
    families = {OWN_VECTORS: _vectors, OWN_GRAPH: _graph}
    found = (family(root, settings) for file, family in families.items() if (root / file).exists())
    return [mirror for mirror in found if mirror]


def target_mirror(root: Path, settings: Settings, uri: str) -> GraphMirror:
    """The graph store at an address. Its user and database come from the settings."""
    if uri.startswith(SQLITE_SCHEME) and uri != SQLITE_SCHEME:
        file = Path(uri.removeprefix(SQLITE_SCHEME)).expanduser().absolute()
        return GraphMirror(root, settings, "sqlite", lambda *_: SqliteGraphStore(file), file)
    scheme = uri.partition(":")[0]  # the rest may hold a password
    if scheme not in (*BOLT, *WEB):
        raise ConfigurationError(
            f"there is no graph store of the kind {scheme!r}",
            fix=f"write neo4j://HOST:PORT, http://HOST:PORT for ArangoDB, or {SQLITE_SCHEME}FILE",
        )
    kind = "neo4j" if scheme in BOLT else "arangodb"
    return _named_graph(root, settings.changed({"graph_db_type": kind, "graph_db_uri": uri}))


def _vectors(root: Path, settings: Settings) -> VectorMirror | None:
    kind = vector_kind(settings)
    is_searched = kind in settings.search_backends and kind in SEARCHED_VECTOR_STORES
    if not (settings.writes_vectors or is_searched):
        return None
    place = address_in(settings, "vector_db_url") or settings.vector_db_path
    make = VECTORS.maker(kind, settings)
    return VectorMirror(root, settings, kind, make, place, settings.vector_db_collection)


def _search(root: Path, settings: Settings) -> SearchMirror | None:
    if MEILISEARCH.name not in settings.search_backends:
        return None
    MEILISEARCH.check()
    place = address_in(settings, "meilisearch_url"), settings.meilisearch_index
    return SearchMirror(root, settings, MEILISEARCH.name, MEILISEARCH, *place)


def _graph(root: Path, settings: Settings) -> GraphMirror | None:
    return _named_graph(root, settings) if settings.writes_graph else None


def _named_graph(root: Path, settings: Settings) -> GraphMirror:
    kind = settings.graph_db_type
    place = address_in(settings, "graph_db_uri"), settings.graph_db_database
    return GraphMirror(root, settings, kind, GRAPHS.maker(kind, settings), *place)


def _cache(root: Path, settings: Settings) -> CacheMirror | None:
    kind = settings.cache_backend
    if kind == "sqlite":
        return None
    place: tuple[object, ...] = (settings.cache_root,)
    if kind == "redis":
        place = (address_in(settings, "cache_redis_url"),)
    if kind == "arangodb":
        place = address_in(settings, "cache_arangodb_url"), settings.cache_arangodb_database
    return CacheMirror(root, settings, kind, CACHES.maker(kind, settings), *place)


def _files(root: Path, settings: Settings) -> FileMirror | None:
    kind = settings.output_writer
    if kind == "local":
        return None
    server = address_in(settings, "output_s3_endpoint_url")
    place = server, settings.output_s3_bucket, settings.output_s3_prefix
    return FileMirror(root, settings, kind, WRITERS.maker(kind, settings), *place)
