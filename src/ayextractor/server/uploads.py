"""The queue of uploaded files. It is kept in the library, and a new server resumes it."""

import logging
import threading
import uuid
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import Any

from ayextractor.api.debugging import RunHandle
from ayextractor.api.library import Library
from ayextractor.api.models import DocumentInput
from ayextractor.core.errors import AyExtractorError, DocumentTooLarge, UnreadableDocument
from ayextractor.core.hashing import sha256_hex
from ayextractor.debugger.views import RunView
from ayextractor.library.document_queries import document_ids, documents_to_replace
from ayextractor.library.lookup import NotInLibrary
from ayextractor.library.uploads import Upload, UploadFolder
from ayextractor.pipeline.inputs import (
    Listed,
    Loaded,
    documents_in,
    name_of,
    source_of,
    stored_path,
)
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.archives import is_hidden
from ayextractor.readers.source import Source

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
Analyze = Callable[[Loaded, str | None, str | None, bool], RunHandle]
"""Takes the document, the one that it replaces, its password, and whether to pause."""


class ShownUpload(Upload):
    step: str | None = None
    """What its analysis is doing."""
    progress: float = 0
    namesakes: list[str] = []
    """While it is `asking`, the ids of the documents that it could replace."""
    copy_of: str | None = None
    """The document's name, if the library had this content already."""
    needs_password: bool = False


class Uploads:
    """One upload is analysed at a time, in order of arrival. Passwords stay in memory."""

    def __init__(
        self, library: Library, analyze: Analyze, open_run: Callable[[str], RunHandle]
    ) -> None:
        self._library, self._analyze, self._open_run = library, analyze, open_run
        self._folder = UploadFolder(library.path)
        self._lock = threading.RLock()
        self._woken = threading.Event()
        self._passwords: dict[str, str | None] = {}
        self._all: dict[str, ShownUpload] = {}
        for stored in sorted(self._folder, key=lambda upload: upload.added_at):
            upload = self._all[stored.id] = ShownUpload(**dict(stored))
            upload.needs_password = _needs_password(upload.fix or upload.cause)
            if upload.status == "running":
                upload.status, upload.start_paused = "waiting", False

    def listed(self) -> list[ShownUpload]:
        """A finished upload is listed only while this server runs, and its document is there."""
        with self._lock:
            done = any(upload.status == "done" for upload in self._all.values())
            present = document_ids(self._library.path) if done else set()
            for upload in list(self._all.values()):
                if not self._is_kept(upload, present):
                    del self._all[upload.id]
                elif upload.status == "asking":
                    upload.namesakes = self._namesakes(upload)
                    if not upload.namesakes:
                        self._change(upload, status="waiting")
            return [upload.model_copy() for upload in self._all.values()]

    @property
    def unread(self) -> int:
        return sum(each.status in ("waiting", "running") for each in list(self._all.values()))

    def add(
        self, file: DocumentInput, password: str | None, *, paused: bool, at_once: bool = False
    ) -> list[ShownUpload]:
        """Queue each document in a file. Unless `at_once`, a name in use asks what to replace."""
        settings, added = self._library.settings, []
        documents, skipped = documents_in(file, options := read_options(settings))
        if len(documents) > settings.source_max_files:
            raise DocumentTooLarge(
                f"the file holds {len(documents):,} documents, and the limit is "
                f"{settings.source_max_files:,}",
                fix="add it with `ayextractor batch`",
            )
        for document in documents:
            name, path = name_of(document), stored_path(document)
            try:
                source = source_of(document, options)
                loaded = Loaded(source=source, path=path)
                run = self._analyze(loaded, None, password, paused) if at_once else None
            except UnreadableDocument as error:
                if at_once and len(documents) == 1:
                    raise
                added.append(self.refuse(name, error, path))
                continue
            upload = _new(name, path=path, filename=source.filename, start_paused=paused)
            upload.sha256 = sha256_hex(source.content)
            if run:
                upload.status, upload.run_id = "running", run.id
            else:
                upload.namesakes = self._namesakes(upload)
                upload.status = "asking" if upload.namesakes else "waiting"
            self._passwords[upload.id] = password
            added.append(self._add(upload, source))
        origin = documents[0].origin if isinstance(documents[0], Listed) else None
        for member, reason in skipped:
            if not is_hidden(member.as_posix()):
                refusal = UnreadableDocument(f"it was skipped, as {reason}")
                added.append(self.refuse(str(member), refusal, origin and str(origin / member)))
        return added

    def refuse(self, name: str, error: AyExtractorError, path: str | None = None) -> ShownUpload:
        return self._add(_new(name, path=path, cause=error.cause, fix=error.fix), None)

    def answer(self, upload_id: str, replaces: str | None, password: str | None) -> None:
        """Queue an upload that asks, is paused or has failed."""
        with self._lock:
            upload = self._named(upload_id)
            if upload.status not in ("asking", "paused", "failed") or not upload.sha256:
                raise AyExtractorError(f"{upload.name} waits for no answer")
            if replaces and (upload.status != "asking" or replaces not in self._namesakes(upload)):
                raise NotInLibrary(f"{upload.name} cannot replace the document {replaces!r}")
            self._passwords[upload.id] = password or self._passwords.get(upload.id)
            upload.start_paused &= upload.status == "asking"
            upload.replaces = replaces or upload.replaces
            self._change(upload, status="waiting", cause=None, fix=None, needs_password=False)

    def dismiss(self, upload_id: str) -> None:
        """Take an upload off the list, and stop its analysis."""
        with self._lock:
            upload = self._all.pop(self._named(upload_id).id)
            self._folder.delete(upload)
        if upload.status == "running" and upload.run_id:
            run = self._open_run(upload.run_id)
            if run.view().live:
                run.stop()

    def _start(self, upload: ShownUpload) -> None:
        with self._lock:
            if upload.status != "waiting":
                return
            if not self._folder.has(upload):  # it was dismissed or purged
                self._all.pop(upload.id, None)
                return
            upload.status, upload.run_id = "running", None
        try:
            loaded = Loaded(source=self._folder.source(upload), path=upload.path)
            password = self._passwords.get(upload.id)
            run = self._analyze(loaded, upload.replaces, password, upload.start_paused)
        except AyExtractorError as error:
            self._fail(upload, error, None)
        else:
            self._change(upload, run_id=run.id)
            if upload.id not in self._all and run.view().live:  # it was dismissed meanwhile
                run.stop()

    def work(self, closing: threading.Event) -> None:
        """Follow the runs and start the next, until the server closes."""
        while not closing.is_set():
            self._woken.clear()
            for upload in list(self._all.values()):
                try:
                    self._start(upload)
                    if upload.run_id and upload.status in ("running", "paused"):
                        self._follow(upload, upload.run_id, closing)
                except Exception:
                    log.exception("An upload failed")
                    upload.status, upload.cause = "failed", "it failed, and the log says why"
                if upload.status == "running" or closing.is_set():
                    break
            self._woken.wait(POLL_SECONDS)

    def _follow(self, upload: ShownUpload, run_id: str, closing: threading.Event) -> None:
        try:
            view = self._open_run(run_id).wait(POLL_SECONDS)
        except AyExtractorError as error:  # a file that cannot be read leaves no run
            self._fail(upload, error, None)
            return
        with self._lock:
            # A closing server pauses its runs, and the next must know that they were under way.
            if closing.is_set() or upload.status not in ("running", "paused"):
                return
            upload.step, upload.progress = _progress(view)
            if view.is_finished:
                is_copy = view.run_id != run_id or (view.completed_at or _now()) < upload.added_at
                upload.copy_of = view.title if is_copy else None
                self._change(
                    upload, status="done", run_id=view.run_id, document_id=view.document_id
                )
            elif view.status == "failed":
                self._fail(upload, AyExtractorError(view.error or "the analysis failed"), run_id)
            else:
                status = "running" if view.status == "running" else "paused"
                if (status, view.document_id) != (upload.status, upload.document_id):
                    self._change(upload, status=status, document_id=view.document_id)
                if view.live and status == "running":
                    self._woken.set()

    def _fail(self, upload: ShownUpload, error: AyExtractorError, run_id: str | None) -> None:
        locked = _needs_password(str(error))
        if isinstance(error, UnreadableDocument) and not locked:  # trying again would not help
            upload.sha256 = None
            self._folder.delete_source(upload)
        problem = {"cause": error.cause, "fix": error.fix, "needs_password": locked}
        self._change(upload, status="failed", run_id=run_id, **problem)

    def _change(self, upload: ShownUpload, **changes: Any) -> None:
        with self._lock:
            for name, value in changes.items():
                setattr(upload, name, value)
            if upload.status == "done":
                self._folder.delete(upload)
                self._passwords.pop(upload.id, None)
            elif self._folder.has(upload):  # or it was dismissed or purged
                self._folder.save(Upload(**dict(upload)))
        self._woken.set()

    def _add(self, upload: ShownUpload, source: Source | None) -> ShownUpload:
        self._folder.save(Upload(**dict(upload)), source)
        with self._lock:
            for other in list(self._all.values()):
                if other.status == "failed" and other.name == upload.name:
                    self.dismiss(other.id)
            self._all[upload.id] = upload
        self._woken.set()
        return upload

    def _is_kept(self, upload: Upload, documents: Collection[str]) -> bool:
        return (
            upload.document_id in documents if upload.status == "done" else self._folder.has(upload)
        )

    def _named(self, upload_id: str) -> ShownUpload:
        if upload_id not in self._all:
            raise NotInLibrary(f"there is no upload {upload_id!r}")
        return self._all[upload_id]

    def _namesakes(self, upload: Upload) -> list[str]:
        return documents_to_replace(self._library.path, upload.filename, upload.sha256)


def _new(name: str, **known: Any) -> ShownUpload:
    return ShownUpload(
        id=uuid.uuid4().hex[:12], name=name, added_at=_now(), status="failed", **known
    )


def _now() -> datetime:
    return datetime.now(UTC)


def _needs_password(message: str | None) -> bool:
    return "--password" in (message or "")


def _progress(view: RunView) -> tuple[str | None, float]:
    steps = [step for phase in view.loops for step in phase.steps]
    going = [step for step in steps if step.state == "running"]
    done = sum(step.state in ("done", "reused") for step in steps)
    begun = sum(step.done / step.total for step in going if step.total)
    return going[0].label if going else None, round((done + begun) / len(steps), 3)
