"""What a zip file, a mailbox or a message has brought into a library."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ayextractor.core.paths import path_of, printable
from ayextractor.library import index
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.lookup import DocumentMatch, NotInLibrary, find_named
from ayextractor.library.traces import Traces
from ayextractor.readers.formats import CONTAINER_EXTENSIONS


class Contents(NamedTuple):
    own: DocumentMatch | None
    """None for a zip file or a mailbox, which is no document itself."""
    members: list[DocumentFolder]
    """Its documents, removed ones too, that the library has from nowhere else."""
    shared: list[tuple[DocumentFolder, Path]]
    """Its members whose documents stay, as they lie elsewhere too."""
    places: set[Path]
    """The paths of the container, and of a message's copies and earlier versions."""

    @property
    def documents(self) -> list[DocumentFolder]:
        return [self.own.document, *self.members] if self.own else self.members


def find_contents(root: Path, name: str) -> Contents:
    """Find a document by any of its names, or the members of a zip file or a mailbox."""
    with index.opened(root) as db:
        query = "SELECT DISTINCT document_id, ifnull(path, '') FROM sources ORDER BY path"
        rows = [(id, path_of(path)) for id, path in db.execute(query)]
    try:
        own = find_named(root, name)
        paths = [own.copy] if own.copy else [each.path for each in Traces(own.document).sources]
        held = {path for id, path in rows if id == own.document.id}
        taken = {path for _, path in rows} - held  # Another message may lie where this one did.
        places = {path_of(path) for path in paths if path} - taken
    except NotInLibrary:
        own, places = None, _containers_named(name, {p for _, path in rows for p in path.parents})
        if not places:
            raise
    inside = [(DocumentFolder(root, id), path) for id, path in rows if places & {*path.parents}]
    elsewhere = {id for id, path in rows if places.isdisjoint(path.parents)}
    members = dict.fromkeys(document for document, _ in inside if document.id not in elsewhere)
    return Contents(own, [*members], [row for row in inside if row[0] not in members], places)


def _containers_named(name: str, above: set[Path]) -> set[Path]:
    def is_container(path: Path) -> bool:
        with suppress(OSError):
            return path.is_file() or (
                path.name.lower().endswith(CONTAINER_EXTENSIONS) and not path.is_dir()
            )
        return False

    by_path = {Path(name), Path(name).expanduser().resolve()} & above
    named = by_path or {path for path in above if path.name == name}
    if len(found := set(filter(is_container, named))) > 1:
        paths = ", ".join(sorted(map(printable, found)))
        raise NotInLibrary(f"several files are called {name!r}", fix=f"name one of {paths}")
    return found
