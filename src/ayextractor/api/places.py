"""Where a library is."""

import os
from pathlib import Path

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
