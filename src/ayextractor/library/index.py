"""The index as a view of the library's files: opening it, and keeping it in line with them."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath

from ayextractor.config.logs import NOTICE
from ayextractor.core.errors import CannotWrite, ConfigurationError
from ayextractor.core.files import make_folder, writing
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.hashing import content_hash, sha256_hex
from ayextractor.core.locks import lock_named
from ayextractor.library import database, fingerprint_table, locations
from ayextractor.library.contribution import DocumentRecord, read_contribution
from ayextractor.library.database import Database, IndexDamaged, column, number, transaction
from ayextractor.library.decisions import read_decisions
from ayextractor.library.layout import INDEX, DocumentFolder, RunFolder, new_document_id
from ayextractor.library.linking import Linker, stored_decisions
from ayextractor.library.manifest import RunManifest, RunSource, last_finished
from ayextractor.library.notes import Notes, read_notes
from ayextractor.library.progress import with_progress
from ayextractor.library.run_reader import RunReader

log = logging.getLogger(__name__)

LINKED_AT_ONCE = 50_000
_healed: dict[Path, tuple[int, list[str]]] = {}
_stand_ins: dict[str, Database] = {}
_standing_in = threading.Lock()


@contextmanager
def opened(root: Path, *, write: bool = False) -> Iterator[Database]:
    """One transaction. An index that is absent, of an older kind or no database is made first."""
    stand_in = None if _is_usable(root / INDEX) else _make_usable(root, write)
    if write and not os.access(root, os.W_OK):
        raise CannotWrite(f"{root} may only be read", fix="choose a folder that you may write in")
    connection = closing(stand_in) if stand_in else database.connect(root / INDEX, write=write)
    with connection as db, transaction(db, write=write):
        yield db


def _make_usable(root: Path, write: bool) -> Database | None:
    """Where the index cannot be written, readers get one in memory for as long as they run."""
    name = sha256_hex(bytes(root.resolve()))
    with _standing_in:
        if write or name not in _stand_ins:
            try:
                rebuild(root, unless_usable=True)
                return None
            except CannotWrite as error:
                if write or not root.is_dir():
                    raise
                log.log(NOTICE, "Making the index in memory (%s)", error.cause)
                with transaction(kept := database.in_memory(name)):
                    _fill(kept, root)
                _stand_ins[name] = kept
    return database.in_memory(name)


def rebuild(root: Path, *, unless_usable: bool = False) -> list[str]:
    """Make the index again from the files, and return why any document is left out."""
    path = root / INDEX
    with writing(root):
        make_folder(root)
        with lock_named(root, INDEX):
            if unless_usable and _is_usable(path):
                return []
            try:
                return _refill(root)
            except IndexDamaged:
                path.unlink()
                return _refill(root)


def heal(root: Path) -> list[str]:
    """Catch up with folders that came, went or changed behind the index's back.

    Where nothing did, this costs one look at each folder and writes nothing. It returns why any
    document is left out. On a disk that is full or may only be read, the index stays as it is.
    """
    try:
        return _heal(root)
    except CannotWrite as error:
        if _is_usable(root / INDEX):
            log.warning("The index is used as it is: %s", error.cause)
        return []


def _heal(root: Path) -> list[str]:
    _follow_move(root)
    with opened(root) as db:
        indexed = dict(db.execute("SELECT document_id, stamp FROM folders"))
        is_decided = stored_decisions(db) == read_decisions(root)
    present = _stamps(root)
    names = (name for name in indexed | present if indexed.get(name) != present.get(name, 0))
    changed = [DocumentFolder(root, name) for name in sorted(names)]
    # A document that is being analysed has been claimed, and its writer brings it up to date.
    stale = [d for d in changed if indexed.get(d.id, 0) is not None or not d.is_busy()]
    if not stale and is_decided:
        return []
    with opened(root, write=True) as db:
        return _update_all(db, root, stale)


def heal_if_touched(root: Path) -> list[str]:
    """`heal`, for callers that come too often to look at every folder each time.

    After a process's first call it looks again only once an entry of the library came or went, as
    SQLite's journal does with every write.
    """
    if root not in _healed or _healed[root][0] != root.stat().st_mtime_ns:
        problems = heal(root)
        _healed[root] = root.stat().st_mtime_ns, problems
    return _healed[root][1]


def refresh(document: DocumentFolder) -> None:
    """Bring one document's part of the index into line with its files."""
    with opened(document.root, write=True) as db:
        update(db, document)


def update(db: Database, document: DocumentFolder) -> None:
    """`refresh`, inside the caller's transaction."""
    with _changing(db) as linker:
        _update(db, linker, document)


def withdraw(db: Database, document: DocumentFolder) -> None:
    """Take a document out without reading its runs, which may be damaged."""
    with _changing(db) as linker:
        _withdraw(db, linker, document)
    db.execute("DELETE FROM sources WHERE document_id = ? AND is_copy", (document.id,))


def known_as(db: Database, source: RunSource) -> str | None:
    """The document that a file is, is a copy of, or is the next version of.

    Known bytes keep their id, unless they have overwritten another document. New bytes at the path
    of a mere copy are a new document, unless the original is gone, which means it was moved.
    """
    query = "SELECT document_id FROM sources WHERE {} ORDER BY is_copy, document_id"
    found: list[str] = (
        column(db, query.format("path = ? AND sha256 = ?"), source.path, source.sha256)
        or column(db, query.format("path = ? AND NOT is_copy"), source.path)
        or column(db, query.format("sha256 = ?"), source.sha256)
    )
    if found:
        return found[0]
    originals = (
        "SELECT document_id, original.path FROM sources copy JOIN sources original"
        " USING (document_id) WHERE copy.path = ? AND NOT original.is_copy ORDER BY document_id"
    )
    rows = db.execute(originals, (source.path,)).fetchall()
    return next((name for name, path in rows if path is None or locations.is_gone(path)), None)


def claim_document(root: Path, source: RunSource, document_id: str | None) -> DocumentFolder:
    """Give a file its document, before any other process can give it another."""
    _follow_move(root)
    with opened(root, write=True) as db:
        known = document_id or known_as(db, source)
        document = DocumentFolder(root, known or new_document_id())
        if document_id:
            document.check_is_ours()
            _check_spelling(db, document_id)
        if known is None or document_id:
            _add_sources(db, document, [source], is_copy=False)
        db.execute("INSERT OR REPLACE INTO folders VALUES (?, NULL)", (document.id,))
    return document


def check_embedding(root: Path, model: str, document_id: str | None = None) -> None:
    """Refuse to give a document vectors of another model than the other documents have."""
    from ayextractor.library import passage_index

    with opened(root) as db:
        passage_index.check_model(db, model, apart_from=document_id)


def record_of(db: Database, document_id: str) -> DocumentRecord | None:
    found = column(db, "SELECT data FROM documents WHERE document_id = ?", document_id)
    return DocumentRecord.model_validate_json(found[0]) if found else None


def current_record(document: DocumentFolder) -> DocumentRecord | None:
    with opened(document.root) as db:
        return record_of(db, document.id)


def version_of(record: DocumentRecord) -> str:
    """What tells whether a copy of a document is current. A file can be renamed with no new run."""
    return content_hash([record.run_id, record.filename])


def records(db: Database) -> list[DocumentRecord]:
    return list(each_record(db))


def each_record(db: Database) -> Iterator[DocumentRecord]:
    found = db.execute("SELECT data FROM documents ORDER BY document_id")
    return (DocumentRecord.model_validate_json(data) for (data,) in found)


def versions(root: Path) -> dict[str, str]:
    """The current version of each document, by its id."""
    with opened(root) as db:
        return {record.document_id: version_of(record) for record in each_record(db)}


@contextmanager
def private_copy(root: Path) -> Iterator[Database]:
    """The index as it is now, for long work that must not keep writers waiting."""
    with database.scratch() as copy:
        with opened(root) as db:
            db.backup(copy)
        yield copy


def totals(db: Database) -> dict[str, int]:
    query = (
        "SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM claims),"
        " (SELECT count(DISTINCT entity_id) FROM senses)"
    )
    return dict(zip(("documents", "claims", "entities"), db.execute(query).fetchone(), strict=True))


def _follow_move(root: Path) -> None:
    if locations.has_moved(root):
        with opened(root, write=True) as db:
            moved, known = locations.follow_move(root)
            if moved:
                _update_all(db, root, moved)
            known.write(root / locations.LOCATIONS)


def _check_spelling(db: Database, document_id: str) -> None:
    """On macOS and Windows, two ids that differ only in case would share one folder."""
    query = "SELECT document_id FROM folders WHERE document_id = ? COLLATE NOCASE"
    if (taken := column(db, query, document_id)) and document_id not in taken:
        raise ConfigurationError(
            f"the document_id {document_id!r} differs from {taken[0]!r} only in case",
            fix="spell it that way, or choose another",
        )


def _is_usable(path: Path) -> bool:
    if path.is_file():
        with suppress(IndexDamaged), database.connect(path) as db:
            return database.is_current(db, path)
    return False


def _refill(root: Path) -> list[str]:
    with database.connect(root / INDEX, write=True) as db:
        with transaction(db):
            database.is_current(db, root / INDEX)  # never overwrite a newer program's index
            problems = _fill(db, root)
        if 4 * number(db, "PRAGMA freelist_count") > number(db, "PRAGMA page_count"):
            db.execute("VACUUM")
    return problems


def _fill(db: Database, root: Path) -> list[str]:
    database.reset(db)
    return _update_all(db, root, [DocumentFolder(root, name) for name in sorted(_stamps(root))])


@contextmanager
def _changing(db: Database) -> Iterator[Linker]:
    """After documents are added or withdrawn, link their entities and shard their vectors."""
    from ayextractor.library import vector_index

    yield (linker := Linker(db))
    linker.finish()
    vector_index.seal(db)


def _update_all(db: Database, root: Path, documents: Sequence[DocumentFolder]) -> list[str]:
    problems = []
    with _changing(db) as linker:
        linker.follow(read_decisions(root))
        for document in with_progress("Indexing documents", documents, len(documents)):
            try:
                _update(db, linker, document)
                linker.finish(unless_under=LINKED_AT_ONCE)
            except FileDamaged as error:
                log.warning("Document %s is left out: %s", document.id, error)
                problems.append(str(error))
                _withdraw(db, linker, document)
                db.execute("DELETE FROM folders WHERE document_id = ?", (document.id,))
    return problems


def _update(db: Database, linker: Linker, document: DocumentFolder) -> None:
    stamp = _stamp(document.path)
    notes = read_notes(document)
    runs = [notes.renamed(run) for run in document.manifests()]
    latest = last_finished(runs)
    for table in ("folders", "sources"):
        db.execute(f"DELETE FROM {table} WHERE document_id = ?", (document.id,))
    # Its sources are those of its latest finished run and of any run that began after it.
    begun = runs[runs.index(latest) if latest else 0 :]
    _add_sources(db, document, (run.source for run in begun), is_copy=False)
    if latest is None or notes.hides(latest):
        _withdraw(db, linker, document)
    else:
        _enter(db, linker, document.run(latest.run_id), latest, notes)
    if stamp is not None:
        # A run under way can finish without touching the folder, so that gets no stamp.
        row = document.id, None if runs and runs[-1].is_resumable else stamp
        db.execute("INSERT INTO folders VALUES (?, ?)", row)


def _enter(
    db: Database, linker: Linker, run: RunFolder, manifest: RunManifest, notes: Notes
) -> None:
    from ayextractor.library import passage_index
    from ayextractor.library.passage_files import later_vectors, read_passages

    document, entry = run.document, RunReader(run).cache_entry()
    record = record_of(db, document.id)
    if record is None or (record.run_id, record.filename) != (run.id, manifest.source.filename):
        contribution = read_contribution(run, manifest)
        linker.add(contribution)
        record = contribution.document
    later = later_vectors(run)
    origin = f"{run.id} {later.blob if later else ''} {record.filename}"
    if passage_index.origin_of(db, document.id) != origin:
        passage_index.put(db, read_passages(run, manifest), origin)
    if fingerprint_table.get(db, document.id) != entry:
        fingerprint_table.put(db, document.id, entry)
    copies = notes.copies_of(entry.fingerprint)
    _add_sources(db, document, copies, is_copy=True)
    places = [copy.path or copy.filename for copy in copies]
    noted = {"path": manifest.source.path, "tags": notes.tags, "copies": places}
    record = record.model_copy(update=noted)
    row = record.model_dump_json(), document.id
    db.execute("UPDATE documents SET data = ? WHERE document_id = ?", row)
    db.execute("DELETE FROM facets WHERE document_id = ?", (document.id,))
    facets = ((kind, value, document.id) for kind, value in _facets(record) if value)
    db.executemany("INSERT OR IGNORE INTO facets VALUES (?, ?, ?)", facets)


def _facets(record: DocumentRecord) -> Iterator[tuple[str, str | None]]:
    """What a document can be looked up or filtered by."""
    day = record.dated or record.analyzed_at.astimezone().date()
    yield from (("filename", record.filename), ("path", record.path), ("day", day.isoformat()))
    yield from (("tag", tag) for tag in record.tags)
    for copy in record.copies:
        yield from (("copy", copy), ("copy name", PurePath(copy).name))


def _withdraw(db: Database, linker: Linker, document: DocumentFolder) -> None:
    from ayextractor.library import passage_index

    linker.withdraw(document.id)
    fingerprint_table.delete(db, document.id)
    passage_index.delete(db, document.id)


def _add_sources(
    db: Database, document: DocumentFolder, sources: Iterable[RunSource], *, is_copy: bool
) -> None:
    rows = ((document.id, source.sha256, source.path, is_copy) for source in sources)
    db.executemany("INSERT INTO sources VALUES (?, ?, ?, ?)", rows)


def _stamps(root: Path) -> dict[str, int]:
    found = ((folder.name, _stamp(folder)) for folder in root.iterdir())
    return {name: stamp for name, stamp in found if stamp is not None}


def _stamp(folder: Path) -> int | None:
    """When a document last gained or lost a run, or its notes or `latest` changed."""
    try:
        return max(folder.stat().st_mtime_ns, (folder / "runs").stat().st_mtime_ns)
    except OSError:
        return None
