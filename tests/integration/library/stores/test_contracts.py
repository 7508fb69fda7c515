"""Each family's contract, on the embedded default and on every back end."""

import pytest

from ayextractor import testing
from ayextractor.config.settings import Settings
from ayextractor.library.stores.factory import CACHES, GRAPHS, VECTORS, WRITERS

VECTOR_STORES = ["chroma_server", "chroma_folder", "qdrant_folder", "arango_vectors"]


def made(family, request, root):
    settings = Settings(**request.getfixturevalue(request.param))
    root.mkdir()
    return family.maker(getattr(settings, family.setting.lower()), settings)(root, settings)


class TestVectorStores(testing.VectorStoreContract):
    @pytest.fixture(params=["embedded", *VECTOR_STORES])
    def store(self, request, tmp_path):
        return made(VECTORS, request, tmp_path / "library")


class TestGraphStores(testing.GraphStoreContract):
    @pytest.fixture(params=["embedded", "bolt", "arango_graph"])
    def store(self, request, tmp_path):
        return made(GRAPHS, request, tmp_path / "library")


class TestCaches(testing.CacheStoreContract):
    @pytest.fixture(params=["embedded", "json_files", "valkey", "arango_cache"])
    def store(self, request, tmp_path):
        return made(CACHES, request, tmp_path / "library")


class TestWriters(testing.OutputWriterContract):
    @pytest.fixture(params=["embedded", "s3"])
    def store(self, request, tmp_path):
        return made(WRITERS, request, tmp_path / "library")


class TestSearchBackends(testing.SearchBackendContract):
    @pytest.fixture(
        params=[
            ("keyword", "embedded"),
            ("meilisearch", "meilisearch"),
            ("qdrant", "qdrant_folder"),
        ],
        ids=lambda pair: pair[0],
    )
    def settings(self, request):
        name, fixture = request.param
        return Settings(search_backends=[name], **request.getfixturevalue(fixture))


@pytest.mark.parametrize(
    ("address", "reached"),
    [
        ("https://localhost", "https://localhost:443"),
        ("https://localhost:6333/base", "https://localhost:6333/base"),
        ("http://localhost", "http://localhost:6333"),
    ],
)
async def test_a_qdrant_address_without_a_port_has_that_of_its_scheme(tmp_path, address, reached):
    settings = Settings(vector_db_type="qdrant", vector_db_url=address)
    store = VECTORS.maker("qdrant", settings)(tmp_path, settings)
    # Nothing is sent: the client is only asked where it would go.
    assert await store._connection.ask(lambda client: client._client.rest_uri) == reached
    await store.aclose()
