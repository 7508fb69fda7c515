"""A run as one file: a zip of its folder and of every recorded value that it needs."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ayextractor.core.errors import AyExtractorError, ConfigurationError
from ayextractor.core.files import make_folder, make_private, writing
from ayextractor.core.format_version import Versioned, check_format
from ayextractor.debugger.runs import AnyRun
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.journal import read_events
from ayextractor.engine.manifest import Kind
from ayextractor.engine.recording import blobs_named
from ayextractor.engine.stored_run import JOURNAL, MANIFEST
from ayextractor.library import curation, index
from ayextractor.library.layout import DocumentFolder, RunFolder, check_document_id
from ayextractor.library.manifest import RunManifest
from ayextractor.library.run_reader import RunReader
from ayextractor.pipeline.publishing import publish
from ayextractor.research.folder import ResearchFolder, new_research, research_in
from ayextractor.research.manifest import YAML_VIEW, ResearchManifest, read_view, write_view

HEADER = "ayextractor-run.json"
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_ENTRY_BYTES = 2**30
MAX_ENTRIES = 200_000


class NotARunFile(AyExtractorError):
    """A file is no exported run, or is damaged."""


class _Header(Versioned):
    kind: Kind


def packed(run: AnyRun) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(HEADER, _Header(kind=run.manifest().kind).model_dump_json())
        for file in sorted(run.path.rglob("*")):
            if file.is_file() and not file.name.startswith("."):
                archive.write(file, f"run/{file.relative_to(run.path).as_posix()}")
        # Read last, so that it names all that the packed journal of a live run does.
        for digest in sorted(blobs_named(run.events())):
            archive.writestr(f"blobs/{digest}", run.blobs.get(digest))
    return content.getvalue()


async def adopt(path: Path, root: Path) -> AnyRun:
    with _unpacked(path, root) as draft:
        try:
            content = (draft / HEADER).read_bytes()
            check_format(Versioned.model_validate_json(content).format_version, path)
            kind = _Header.model_validate_json(content).kind
            needed = blobs_named(read_events(draft / "run" / JOURNAL))
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise _not_a_run(path) from error
        if not needed <= {blob.name for blob in draft.glob("blobs/*")}:
            raise _not_a_run(path)
        if kind == "research":
            return _adopt_research(draft, root)
        return await _adopt_analysis(draft, root)


def _adopt_research(draft: Path, root: Path) -> ResearchFolder:
    manifest = ResearchManifest.in_folder(draft / "run")
    journal = (draft / "run" / JOURNAL).read_bytes()
    for known in research_in(root):
        with suppress(OSError):
            if (
                known.journal.stat().st_size == len(journal)
                and known.journal.read_bytes() == journal
            ):
                return known
    view = read_view(draft / "run")
    run = new_research(root, manifest.run_id)
    _store_blobs(draft, run.blobs)
    with writing(run.path):
        # manifest.yaml is written last, since it marks the folder as a run.
        ours = shutil.ignore_patterns(MANIFEST, YAML_VIEW)
        shutil.copytree(draft / "run", run.path, ignore=ours, dirs_exist_ok=True)
    arrival = {"run_id": run.id, "imported": True}
    run.save(manifest.model_copy(update=arrival))
    write_view(run.path, view | arrival)
    return run


async def _adopt_analysis(draft: Path, root: Path) -> RunFolder:
    manifest = RunManifest.read(draft / "run" / MANIFEST)
    document = DocumentFolder(root, check_document_id(manifest.document_id))
    run = document.run(check_document_id(manifest.run_id))
    document.check_is_ours()
    async with document.locked():
        if run.path.exists():
            return run
        earlier = document.latest()
        if earlier and earlier.source.sha256 != manifest.source.sha256:
            raise ConfigurationError(
                f"this library has other content under the id {document.id}",
                fix="import it into another library with --output",
            )
        with writing(run.path):
            make_folder(run.path.parent)
            _store_blobs(draft, document.blobs)
            manifest.model_copy(update={"imported": True}).write(draft / "run" / MANIFEST)
            (draft / "run").rename(run.path)
        if (latest := document.latest()) and latest.run_id == run.id:
            await publish(run, latest, RunReader(run).source())
        curation.restore(document)
        index.refresh(document)
    return run


def _store_blobs(draft: Path, blobs: Blobs) -> None:
    """Each is stored under the hash of its content, so a misnamed one overwrites nothing."""
    for blob in draft.glob("blobs/*"):
        blobs.put(blob.read_bytes())


@contextmanager
def _unpacked(path: Path, root: Path) -> Iterator[Path]:
    if not path.is_file():
        raise NotARunFile(f"there is no file {path}")
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise _not_a_run(path) from error
    with archive, writing(root):
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        _check_entries(entries, path)
        make_folder(root)
        with TemporaryDirectory(dir=root, prefix=".import-") as draft:
            try:
                archive.extractall(draft, entries)
            except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
                raise _not_a_run(path) from error
            for unpacked in Path(draft).rglob("*"):
                make_private(unpacked)
            yield Path(draft)


def _check_entries(entries: list[zipfile.ZipInfo], path: Path) -> None:
    sizes = [entry.file_size for entry in entries]
    if (
        len(sizes) > MAX_ENTRIES
        or sum(sizes) > MAX_UNPACKED_BYTES
        or max([0, *sizes]) > MAX_ENTRY_BYTES
    ):
        raise NotARunFile(
            f"{path} is too large: a run may unpack to 4 GiB in {MAX_ENTRIES:,} files of 1 GiB"
        )
    if HEADER not in (entry.filename for entry in entries):
        raise _not_a_run(path)
    for entry in entries:
        name = PurePosixPath(entry.filename)
        if name.is_absolute() or ".." in name.parts or set(entry.filename) & set("\\:"):
            raise _not_a_run(path)


def _not_a_run(path: Path) -> NotARunFile:
    return NotARunFile(
        f"{path} is no exported run, or is damaged", fix="`ayextractor runs export` writes one"
    )
