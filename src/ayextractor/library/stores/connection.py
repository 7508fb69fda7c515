"""Calling a blocking client: with a time limit, and with errors that name the store."""

import asyncio
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar
from urllib.parse import unquote, urlsplit

from filelock import FileLock

from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError, ConfigurationError, StorageError
from ayextractor.core.files import FILE_MODE, make_folder, make_private
from ayextractor.core.redaction import safe_detail
from ayextractor.library.database import Database

Client = TypeVar("Client")
Item = TypeVar("Item")

BATCH = 500
"""The most records in one request or one page."""
WEB = ("http", "https")
BOLT = tuple(f"{name}{tls}" for name in ("bolt", "neo4j") for tls in ("", "+s", "+ssc"))
FOLDER_WAIT_SECONDS = 300


class StoreTimeout(StorageError):
    """A store did not answer within the time limit."""


@dataclass(frozen=True)
class Address:
    """A server's address, apart from the user and password that it may hold."""

    origin: str
    path: str
    user: str | None
    password: str | None = field(repr=False)

    def __str__(self) -> str:
        return self.origin + self.path


def address_in(settings: Settings, setting: str) -> Address | None:
    url = getattr(settings, setting)
    return None if url is None else required_address(settings, setting)


def required_address(settings: Settings, setting: str, default: str = "") -> Address:
    schemes: tuple[str, ...] = WEB
    if setting == "cache_redis_url":
        schemes = ("redis", "rediss")
    if setting == "graph_db_uri" and settings.graph_db_type != "arangodb":
        schemes = BOLT if settings.graph_db_type == "neo4j" else (*BOLT, *WEB)
    with suppress(ValueError):
        parts = urlsplit((getattr(settings, setting) or default).strip())
        # An @ after the host means that a password holds a /, and the "host" is part of it.
        is_whole = "@" not in parts.path + parts.query + parts.fragment
        if parts.scheme in schemes and parts.hostname and parts.port != 0 and is_whole:
            return Address(
                origin=f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
                path=parts.path.rstrip("/"),
                user=parts.username and unquote(parts.username),
                password=parts.password and unquote(parts.password),
            )
    raise ConfigurationError(
        f"{setting.upper()} is not an address that its store can have",
        fix=f"write it as {schemes[0]}://HOST:PORT, with any sign in a password percent-encoded",
    )


class LazyConnection(Generic[Client]):
    """Connects at the first request."""

    def __init__(
        self,
        name: str,
        connect: Callable[[], AbstractContextManager[Client]],
        timeout: float | None,
        secrets: Sequence[str | None] = (),
    ) -> None:
        self._name = name
        self._connect = connect
        self._timeout = timeout
        self._secrets = secrets
        self._opening = threading.Lock()
        self._stack = ExitStack()
        self._client: Client | None = None

    async def ask(self, request: Callable[[Client], Item], *, longer: float = 0) -> Item:
        """Not every client has a time limit of its own, so each request gets one here."""
        try:
            work = _in_daemon(lambda: request(self._opened()))
            return await asyncio.wait_for(work, self._timeout and self._timeout + longer)
        except AyExtractorError:
            raise
        except Exception as error:  # the clients' errors share no base class
            if any(isinstance(cause, TimeoutError) for cause in _causes(error)):
                raise StoreTimeout(
                    f"{self._name} gave no answer within STORE_TIMEOUT_SECONDS"
                ) from None
            raise StorageError(f"{self._name} failed ({self._reason(error)})") from None

    async def aclose(self) -> None:
        stack, self._stack, self._client = self._stack, ExitStack(), None
        with suppress(Exception):  # all that was written has been acknowledged
            await asyncio.wait_for(_in_daemon(stack.close), self._timeout)

    def _opened(self) -> Client:
        with self._opening:
            if self._client is None:
                self._client = self._stack.enter_context(self._connect())
            return self._client

    def _reason(self, error: Exception) -> str:
        reasons = [c.strerror for c in _causes(error) if isinstance(c, OSError) and c.strerror]
        reason = str(reasons[-1] if reasons else error) or type(error).__name__
        return safe_detail(reason, self._secrets)


class FolderConnection(LazyConnection[Client]):
    """To a database that runs in this process, and allows one user at a time."""

    def __init__(
        self, name: str, folder: Path, connect: Callable[[], AbstractContextManager[Client]]
    ) -> None:
        @contextmanager
        def alone() -> Iterator[Client]:
            make_folder(folder)
            make_private(folder)  # its files are written by the client
            lock = FileLock(f"{folder}.lock", FOLDER_WAIT_SECONDS, FILE_MODE, thread_local=False)
            with lock, connect() as client:
                yield client

        super().__init__(f"{name} in {folder}", alone, None)
        self._turn = asyncio.Lock()

    async def ask(self, request: Callable[[Client], Item], *, longer: float = 0) -> Item:
        async with self._turn:
            return await super().ask(request)


class SqliteConnection(LazyConnection[Database]):
    """A transaction for each request, so that nothing stays locked."""

    def __init__(self, transaction: Callable[[], AbstractContextManager[Database]]) -> None:
        super().__init__("SQLite", transaction, None)

    async def ask(self, request: Callable[[Database], Item], *, longer: float = 0) -> Item:
        def in_transaction() -> Item:
            with self._connect() as db:
                return request(db)

        return await asyncio.to_thread(in_transaction)


def _in_daemon(work: Callable[[], Item]) -> "asyncio.Future[Item]":
    """A thread that waits for ever must not keep the program from ending."""
    future: Future[Item] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)


def _causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain
