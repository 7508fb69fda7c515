"""Where a library is, and a document's current run."""

import os
from pathlib import Path

from ayextractor.library import index
from ayextractor.library.document_queries import current_run
from ayextractor.library.layout import SAFE_ID, RunFolder
from ayextractor.library.lookup import NotInLibrary

FilePath = str | os.PathLike[str]

DEFAULT_LIBRARY = Path("output")


def library_at(output: FilePath) -> Path:
    return Path(output).expanduser().absolute()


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
