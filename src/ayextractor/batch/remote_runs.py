"""Carrying out a run on a machine that cannot see the library.

The worker gets the source and the journals that the run inherits, and works in a scratch folder.
What it writes there goes to the owner as it comes, so a lost node loses about a second of work.
"""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import SecretStr

from ayextractor.batch.wire import Owner
from ayextractor.batch.worker import Service, Worker
from ayextractor.config.logs import log_context
from ayextractor.config.settings import MachineSettings, Settings
from ayextractor.config.sources import SourceSettings
from ayextractor.config.stores import StoreSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import private, write_atomically, writing
from ayextractor.core.hashing import content_hash
from ayextractor.engine.stored_run import MANIFEST
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.models.cache import FileCache, reading_from
from ayextractor.pipeline.execution import Assignment, Executed, execute, reader_for
from ayextractor.pipeline.plan import plan_for
from ayextractor.readers.source import Source

SEND_SECONDS = 1.0
BATCH_BYTES = 16_000_000
SCRATCH_PREFIX = "ayextractor-run-"

Files = dict[str, bytes]


@dataclass(frozen=True)
class _Payload:
    """An assignment without a path in it, as those of one machine mean nothing on another."""

    manifest: RunManifest
    signature: str
    source: Source
    settings: dict[str, Any]
    prices: bytes | None
    password: SecretStr | None
    asks_if_held: bool
    files: Files


async def execute_on(worker: Worker, task: Assignment) -> Executed | None:
    """`execute` by a worker. The run's folder ends up here as if it had been done here."""
    run, cache = task.run, FileCache(task.settings)
    services: dict[str, Service] = {
        "store": lambda files: asyncio.to_thread(_store, run.document.path, files),
        "journal": lambda size, events: asyncio.to_thread(_extend, run.journal, size, events),
        "cache": lambda files: asyncio.to_thread(cache.write, files),
        "cached": lambda files, max_age: asyncio.to_thread(cache.read, files, max_age),
    }
    payload = await asyncio.to_thread(_packed, task)
    if task.is_held:
        services["is_held"] = task.is_held
    if reader := await asyncio.to_thread(reader_for, task):
        services["library"] = reader.ask
    return await worker.call(_execute_here, payload, **services)


def _packed(task: Assignment) -> _Payload:
    document, prices = task.run.document, task.settings.llm_prices_file
    runs = map(document.run, (task.run.id, *task.manifest.inherits_from))
    journals = [run.journal for run in runs if run.journal.is_file()]
    inherited = [*journals, *_files_in(document.blobs.folder)] if journals else []
    return _Payload(
        manifest=task.manifest,
        signature=content_hash(task.plan.signature),
        source=task.source,
        settings={name: value for name, value in task.settings if _is_sent(name, value)},
        prices=prices.read_bytes() if prices and prices.is_file() else None,
        password=task.password,
        asks_if_held=task.is_held is not None,
        files=dict(_read(document.path, inherited)),
    )


def _is_sent(name: str, value: object) -> bool:
    """Whether a setting is sent to a node. Paths and the back ends' secrets are not."""
    field = StoreSettings.model_fields.get(name)
    if field and not field.repr:
        return False  # an address, which may hold a password
    if isinstance(value, SecretStr):
        return not any(
            name in group.model_fields for group in (MachineSettings, SourceSettings, StoreSettings)
        )
    return not isinstance(value, Path)


async def _execute_here(owner: Owner, payload: _Payload) -> Executed | None:
    manifest = payload.manifest
    with (
        _scratch() as folder,
        log_context(document_id=manifest.document_id, run_id=manifest.run_id),
        reading_from(lambda files, max_age: owner.request("cached", files, max_age).result()),
    ):
        task = _unpacked(payload, folder, owner)
        uploader = _Uploader(owner, task.run, task.settings.cache_root)
        reader = None
        if task.settings.rag_enabled:
            from ayextractor.batch.remote_library import RemoteReader  # it is slow to import

            reader = RemoteReader(folder, task.settings, manifest.document_id, owner)
        running = asyncio.create_task(execute(task, reader))
        try:
            while not (await asyncio.wait([running], timeout=SEND_SECONDS))[0]:
                await asyncio.to_thread(uploader.send_journal)
        finally:
            running.cancel()
            await asyncio.wait([running])
        await asyncio.to_thread(uploader.send_all)
        return running.result()


def _unpacked(payload: _Payload, folder: Path, owner: Owner) -> Assignment:
    document = DocumentFolder(folder / "library", payload.manifest.document_id)
    _store(document.path, payload.files)
    places = {"cache_root": folder / "cache"}
    if payload.prices is not None:
        places["llm_prices_file"] = folder / "prices.json"
        write_atomically(places["llm_prices_file"], payload.prices)
    settings = Settings(**payload.settings | places)
    plan = plan_for(settings)
    if content_hash(plan.signature) != payload.signature:
        raise ConfigurationError(
            "a node of the cluster would run other steps than this machine",
            fix="install the same ayextractor and the same plugins on every node",
        )
    return Assignment(
        document.run(payload.manifest.run_id),
        payload.manifest,
        plan,
        payload.source,
        settings,
        payload.password,
        is_held=partial(owner.ask, "is_held") if payload.asks_if_held else None,
    )


class _Uploader:
    """Sends a run's new files in an order that keeps the owner's copy consistent."""

    def __init__(self, owner: Owner, run: RunFolder, cache: Path) -> None:
        self._owner = owner
        self._run = run
        self._cache = cache
        self._sent = {run.journal, *_files_in(run.document.path)}
        self._journal_sent = 0
        self._journal_sent = len(self._new_events())

    def send_journal(self) -> None:
        """A blob must be there before the event that names it, and a cached reply after."""
        cached, events = _files_in(self._cache), self._new_events()
        self._send("store", self._run.document.path, _files_in(self._run.document.blobs.folder))
        if events:
            self._owner.request("journal", self._journal_sent, events).result()
            self._journal_sent += len(events)
        self._send("cache", self._cache, cached)

    def send_all(self) -> None:
        """The manifest comes last, as it says that the run is finished."""
        self.send_journal()
        files = sorted(_files_in(self._run.path), key=lambda file: file.name == MANIFEST)
        self._send("store", self._run.document.path, files)

    def _new_events(self) -> bytes:
        with suppress(FileNotFoundError), self._run.journal.open("rb") as journal:
            journal.seek(self._journal_sent)
            lines = journal.read()
            return lines[: lines.rfind(b"\n") + 1]
        return b""

    def _send(self, service: str, root: Path, files: list[Path]) -> None:
        new = [file for file in files if file not in self._sent]
        batch, size = Files(), 0
        for number, (name, content) in enumerate(_read(root, new), start=1):
            batch[name], size = content, size + len(content)
            if size >= BATCH_BYTES or number == len(new):
                self._owner.request(service, batch).result()
                batch, size = {}, 0
        self._sent.update(new)


def _files_in(folder: Path) -> list[Path]:
    """A folder's files, without temporary ones that are still being written."""
    found = ((root, name) for root, _, names in os.walk(folder) for name in names)
    return [Path(root, name) for root, name in found if not name.startswith(".")]


def _read(root: Path, files: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    return ((file.relative_to(root).as_posix(), file.read_bytes()) for file in files)


def _store(root: Path, files: Files) -> None:
    for name, content in files.items():
        write_atomically(root / name, content)


def _extend(journal: Path, size: int, events: bytes) -> None:
    with writing(journal), open(journal, "ab", opener=private) as file:
        file.truncate(size)  # the rest of a write that did not finish
        file.write(events)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _scratch() -> Iterator[Path]:
    """A private folder. Those that killed workers left are deleted, as they hold documents."""
    temp = Path(tempfile.gettempdir())
    for left in temp.glob(f"{SCRATCH_PREFIX}*"):
        lock = left / "lock"
        # A folder has its mark only once its lock is held.
        with suppress(OSError, Timeout):
            if (left / "in-use").exists():
                FileLock(lock).acquire(blocking=False).lock.release()
                shutil.rmtree(left)
    with (
        tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, "lock")),
    ):
        Path(folder, "in-use").touch()
        yield Path(folder)
