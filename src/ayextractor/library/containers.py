"""What a zip file, a mailbox or a message has brought into a library."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ayextractor.core.paths import path_of, printable
from ayextractor.library import index
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.lookup import DocumentMatch, NotInLibrary, find_named
from ayextractor.readers.formats import CONTAINER_EXTENSIONS


class Contents(NamedTuple):
    own: DocumentMatch | None
    """None for a zip file or a mailbox, which is no document itself."""
    members: list[DocumentFolder]
    """Its documents, removed ones too, that the library has from nowhere else."""
    copies: list[DocumentMatch]
    """Its members that are copies of documents elsewhere."""
    shared: list[str]
    """The paths of its members whose documents stay, as they lie elsewhere too."""

    @property
    def documents(self) -> list[DocumentFolder]:
        return [self.own.document, *self.members] if self.own else self.members


def find_contents(root: Path, name: str) -> Contents:
    """Find a document by any of its names, or the members of a zip file or a mailbox."""
    with index.opened(root) as db:
        query = "SELECT document_id, path, is_copy FROM sources WHERE path NOT NULL ORDER BY path"
        rows = [(id, path_of(path), bool(is_copy)) for id, path, is_copy in db.execute(query)]
    try:
        own = find_named(root, name)
        originals = {path for id, path, is_copy in rows if id == own.document.id and not is_copy}
        places = {path_of(own.copy)} if own.copy else originals
    except NotInLibrary:
        own, places = (
            None,
            _containers_named(name, {p for _, path, _ in rows for p in path.parents}),
        )
        if not places:
            raise
    inside = [row for row in rows if not places.isdisjoint(row[1].parents)]
    elsewhere = {id for id, path, _ in rows if places.isdisjoint(path.parents)}
    members = dict.fromkeys(id for id, _, _ in inside if id not in elsewhere)
    others = [row for row in inside if row[0] in elsewhere]
    return Contents(
        own,
        [DocumentFolder(root, id) for id in members],
        [
            DocumentMatch(DocumentFolder(root, id), printable(path))
            for id, path, copy in others
            if copy
        ],
        [printable(path) for _, path, _ in others],
    )


def _containers_named(name: str, above: set[Path]) -> set[Path]:
    def is_container(path: Path) -> bool:
        with suppress(OSError):
            return path.is_file() or (
                path.name.lower().endswith(CONTAINER_EXTENSIONS) and not path.is_dir()
            )
        return False

    named = {Path(name).expanduser().resolve()} & above or {p for p in above if p.name == name}
    if len(found := set(filter(is_container, named))) > 1:
        paths = ", ".join(sorted(map(printable, found)))
        raise NotInLibrary(f"several files are called {name!r}", fix=f"name one of {paths}")
    return found
