"""Finding the library, the document or the entity that a person means."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path, PurePath
from typing import NamedTuple

from ayextractor.core.errors import AyExtractorError
from ayextractor.core.paths import FilePath, printable
from ayextractor.graph.entity_linking import name_key
from ayextractor.graph.names import normal_words
from ayextractor.library import index
from ayextractor.library.corpus_reader import entities_named
from ayextractor.library.database import Database, column
from ayextractor.library.document_queries import current_run
from ayextractor.library.layout import SAFE_ID, DocumentFolder, RunFolder, library_at

SUGGESTIONS = 5
SUGGESTION_POOL = 5000
LIKENESS = 0.8


class NotInLibrary(AyExtractorError):
    """No document or entity goes by a name, or several do where one is needed."""


class DocumentMatch(NamedTuple):
    document: DocumentFolder
    copy: str | None = None
    """Its place, if the name is that of a copy of the document."""


def existing_library(output: FilePath, otherwise: str = "--output names another") -> Path:
    if not (root := library_at(output)).is_dir():
        raise NotInLibrary(
            f"there is no library at {root}",
            fix=f"`ayextractor analyze FILE` makes one, and {otherwise}",
        )
    return root


def existing_run(root: Path, document_id: str) -> RunFolder:
    """Only an id counts here, never a file's name or path."""
    if SAFE_ID.fullmatch(document_id) and root.is_dir():
        index.heal(root)
        if run := current_run(root, document_id):
            return run
    raise NotInLibrary(
        f"the library has no document {document_id!r}", fix="if it was removed, add its file again"
    )


def find_document(root: Path, name: str) -> DocumentFolder:
    return find_named(root, name).document


def find_present(root: Path, name: str) -> DocumentFolder:
    """`find_document`, of those that the index holds."""
    document = find_document(root, name)
    with index.opened(root) as db:
        if index.record_of(db, document.id) is None:
            raise NotInLibrary(
                f"document {document.id} was removed, or its analysis never finished",
                fix=f"run `ayextractor docs restore {document.id}`, or analyse its file again",
            )
    return document


def find_named(root: Path, name: str) -> DocumentMatch:
    """By its id, or by the name or path of its file. A removed one is found too, to be purged."""
    # Where file names ignore case, another spelling finds the folder too.
    is_id = SAFE_ID.fullmatch(name) and DocumentFolder(root, name).is_ours()
    if is_id and name in (entry.name for entry in root.iterdir()):
        return DocumentMatch(DocumentFolder(root, name))
    wanted = printable(Path(name).expanduser().resolve())
    with index.opened(root) as db:
        found = next(filter(None, _candidates(db, name, wanted)), set())
    match sorted(found, key=str):
        case [(document_id, copy)]:
            return DocumentMatch(DocumentFolder(root, document_id), copy)
        case []:
            raise NotInLibrary(
                f"{root} has no document {name!r}", fix="`ayextractor docs list` shows them all"
            )
        case several:
            names = ", ".join(copy or document_id for document_id, copy in several)
            raise NotInLibrary(f"several documents are called {name!r}", fix=f"name one of {names}")


def _candidates(db: Database, name: str, path: str) -> Iterator[set[tuple[str, str | None]]]:
    """Documents, or their copies, by one way of naming them after the other."""
    by_facet = "SELECT document_id, iif(kind = 'copy', value, NULL) FROM facets WHERE "
    by_source = "SELECT document_id, NULL, path FROM sources WHERE NOT is_copy AND "
    yield set(db.execute(by_facet + "kind IN ('path', 'copy') AND value = ?", (path,)))
    yield {row[:2] for row in db.execute(by_source + "path = ?", (path,))}
    yield set(db.execute(by_facet + "kind = 'filename' AND value = ?", (name,)))
    copies = db.execute(by_facet + "kind = 'copy' AND instr(value, ?)", (name,))
    yield {row for row in copies if PurePath(row[1]).name == name}
    sources = db.execute(by_source + "instr(path, ?)", (name,))
    yield {row[:2] for row in sources if PurePath(row[2]).name == name}


def find_entities(db: Database, name: str, *, in_part: bool = False) -> list[str]:
    """The ids of the one entity of that name, or of its namesakes.

    With `in_part`, some words of a name will do if no other entity has them.
    """
    if found := entities_named(db, name) or (_only_holder(db, name) if in_part else []):
        return found
    close = _close_names(db, name_key(name))
    raise NotInLibrary(
        f"the library knows no entity {name!r}",
        fix=f"did you mean {' or '.join(map(repr, close))}?" if close else None,
    )


def _only_holder(db: Database, name: str) -> list[str]:
    query = (
        "SELECT DISTINCT entity_id, name FROM names CROSS JOIN senses USING (sense_id)"
        " JOIN members USING (sense_id) WHERE is_own AND instr(key, ?)"
    )
    wanted = set(normal_words(name))
    rows = db.execute(query, (name_key(name),)) if wanted else ()
    holders = {entity_id for entity_id, full in rows if wanted <= set(normal_words(full))}
    return list(holders) if len(holders) == 1 else []


def _close_names(db: Database, key: str) -> list[str]:
    holding = "SELECT DISTINCT key FROM names WHERE is_own AND instr(key, ?) LIMIT ?"
    alike = "SELECT DISTINCT key FROM names WHERE is_own AND key >= ? LIMIT ?"
    pool = column(db, alike, key[:1], SUGGESTION_POOL)
    openings = {other: other[: len(key)] for other in pool}
    keys = get_close_matches(key, pool, cutoff=LIKENESS)
    mistyped = get_close_matches(key, sorted(set(openings.values())), n=1, cutoff=LIKENESS)
    keys += [other for other, opening in openings.items() if opening in mistyped][:SUGGESTIONS]
    keys += column(db, holding, key, SUGGESTIONS)
    named = "SELECT min(name) FROM names JOIN members USING (sense_id) WHERE key = ? AND is_own"
    return [column(db, named, close)[0] for close in dict.fromkeys(keys)][:SUGGESTIONS]
