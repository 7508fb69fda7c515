"""What the three stores on ArangoDB have in common."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from arango.client import ArangoClient
from arango.database import StandardDatabase
from arango.exceptions import ArangoServerError
from arango.http import DefaultHTTPClient

from ayextractor.core.iteration import batches
from ayextractor.library.stores.connection import BATCH, Address, LazyConnection

DEFAULT_URL = "http://localhost:8529"
DEFAULT_DATABASE = "ayextractor"
DUPLICATE_NAME = 1207
NO_DATABASE = 1228

Document = dict[str, Any]


class ArangoConnection(LazyConnection[StandardDatabase]):
    """Makes the database and the collections that are not there yet."""

    def __init__(
        self,
        address: Address,
        timeout: float,
        collections: Sequence[Document],
        *,
        database: str | None = None,
        user: str | None = None,
        password: str | None = None,
    ) -> None:
        name = address.path.lstrip("/") or database or DEFAULT_DATABASE
        login = address.user or user or "root", address.password or password or ""

        @contextmanager
        def connect() -> Iterator[StandardDatabase]:
            http = DefaultHTTPClient(request_timeout=timeout, retry_attempts=0)
            client = ArangoClient(address.origin, resolver_max_tries=1, http_client=http)
            with closing(client):
                db = client.db(name, *login)
                if (present := _collections(db)) is None:
                    with _unless_made():
                        client.db("_system", *login).create_database(name)
                for collection in collections:
                    if collection["name"] not in (present or ()):
                        create_collection(db, **collection)
                yield db

        super().__init__(f"ArangoDB at {address.origin}/{name}", connect, timeout, [login[1]])

    async def select(self, query: str, **values: Any) -> list[Any]:
        return [each async for page in self.pages(query, **values) for each in page]

    async def pages(self, query: str, **values: Any) -> AsyncIterator[list[Any]]:
        cursor = await self.ask(lambda db: execute(db, query, **values))
        while True:
            yield [cursor.pop() for _ in range(len(cursor.batch()))]
            if not cursor.has_more():
                return
            await self.ask(lambda db: cursor.fetch())

    async def write(self, collection: str, documents: list[Document]) -> None:
        for some in batches(documents):
            await self.ask(partial(write, collection=collection, documents=some))


def execute(db: StandardDatabase, query: str, **values: Any) -> Any:
    """The value named `collection` is bound to `@@collection`."""
    values["@collection"] = values.pop("collection")
    return db.aql.execute(query, bind_vars=values, batch_size=BATCH)


def count(db: StandardDatabase, collection: str) -> int:
    number: Any = db.collection(collection).count()
    return int(number)


def write(db: StandardDatabase, collection: str, documents: list[Document]) -> None:
    """The server answers a batch with success, and lists the documents that it refused."""
    results: Any = db.collection(collection).insert_many(documents, overwrite_mode="replace")
    for result in results:
        if isinstance(result, Exception):
            raise result


def create_collection(
    db: StandardDatabase, name: str, *, edge: bool = False, indexed: str | None = None
) -> None:
    with _unless_made():
        db.create_collection(name, edge=edge)
    if indexed:
        db.collection(name).add_index({"type": "persistent", "fields": [indexed]})


def _collections(db: StandardDatabase) -> set[str] | None:
    try:
        listed: Any = db.collections()
    except ArangoServerError as error:
        if error.error_code == NO_DATABASE:
            return None
        raise
    return {collection["name"] for collection in listed}


@contextmanager
def _unless_made() -> Iterator[None]:
    """Another process may be first."""
    try:
        yield
    except ArangoServerError as error:
        if error.error_code != DUPLICATE_NAME:
            raise
