"""Each back end as the settings that choose it. A server starts when a test first needs it."""

import os
import shutil
import uuid
from urllib.parse import urlsplit

import pytest

from ayextractor.api import DocumentInput, Library
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.library.stores.factory import GRAPHS
from tests.integration.library.stores import servers
from tests.standins.arango import ArangoStandIn

TEXTS = {
    "ferries.md": "# Ferries\n\nNorvane Marine built the Kittiwake in 2024. The Kittiwake carries "
    "240 passengers. It serves Gannet Island.\n\n# Staff\n\nNorvane Marine employs Ingrid "
    "Halvorsen. Norvane Marine does not serve Tarnmouth.\n",
    "=1+1.md": "# @Bakery\n\nZoë O'Brien owns the Tarnmouth Bakery. The Tarnmouth Bakery supplies "
    'Norvane Marine.\n\n=SUM(A1) is a formula; "Ingrid Halvorsen" buys rye bread.\n',
}


@pytest.fixture(scope="session", autouse=True)
def only_loopback(tmp_path_factory):
    """boto3 would read the user's files, and ask the cloud's metadata address."""
    absent = str(tmp_path_factory.mktemp("aws") / "absent")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_CONFIG_FILE", absent)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", absent)
        patch.setenv("no_proxy", "127.0.0.1")
        yield


def served(server):
    @pytest.fixture(scope="session")
    def fixture(tmp_path_factory):
        with server(tmp_path_factory.mktemp(server.__name__)) as settings:
            yield settings

    return fixture


valkey = served(servers.valkey)
meilisearch = served(servers.meilisearch)
chroma_server = served(servers.chroma)
seaweedfs = served(servers.seaweedfs)
arcadedb = served(servers.bolt)


@pytest.fixture
def s3(seaweedfs):
    return seaweedfs | {"output_s3_prefix": uuid.uuid4().hex}


@pytest.fixture
def chroma_folder(tmp_path):
    return {"vector_db_type": "chromadb", "vector_db_path": tmp_path / "vectors"}


@pytest.fixture
def qdrant_folder(tmp_path):
    return {"vector_db_type": "qdrant", "vector_db_path": tmp_path / "vectors"}


@pytest.fixture
def bolt(request, tmp_path):
    uri = os.environ.get("NEO4J_TEST_URI")
    own = {"graph_db_type": "neo4j", "graph_db_uri": uri}
    return emptied(own if uri else request.getfixturevalue("arcadedb"), tmp_path)


@pytest.fixture
def arango_url():
    """Of a new database, which the adapters make."""
    name = f"ayextractor_test_{uuid.uuid4().hex}"
    if not (url := os.environ.get("ARANGO_TEST_URL")):
        with ArangoStandIn(servers.PASSWORD) as server:
            yield f"http://root:{servers.PASSWORD}@127.0.0.1:{server.port}/{name}"
        return
    from arango import ArangoClient

    yield f"{url.rstrip('/')}/{name}"
    parts = urlsplit(url)
    client = ArangoClient(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}")
    system = client.db("_system", parts.username or "root", parts.password or "")
    system.delete_database(name, ignore_missing=True)


@pytest.fixture
def arango_vectors(arango_url):
    return {"vector_db_type": "arangodb", "vector_db_url": arango_url}


@pytest.fixture
def arango_graph(arango_url):
    return {"graph_db_type": "arangodb", "graph_db_uri": arango_url}


@pytest.fixture
def arango_cache(arango_url):
    return {"cache_backend": "arangodb", "cache_arangodb_url": arango_url}


@pytest.fixture
def json_files(tmp_path):
    return {"cache_backend": "json", "cache_root": tmp_path / "cache"}


@pytest.fixture
def embedded():
    return {}


def emptied(values, root):
    async def empty():
        settings = Settings(**values)
        store = GRAPHS.maker(settings.graph_db_type, settings)(root, settings)
        await store.delete_nodes([node["id"] for node in await store.all_nodes()])
        await store.aclose()

    run_blocking(empty())
    return values


@pytest.fixture(scope="session")
def analysed(tmp_path_factory):
    """A library that has met no back end."""
    root = tmp_path_factory.mktemp("analysed") / "library"
    for name, text in TEXTS.items():
        Library(root).add(DocumentInput(content=text, format="md", filename=name))
    return root


@pytest.fixture
def root(analysed, tmp_path):
    return shutil.copytree(analysed, tmp_path / "library", symlinks=True)
