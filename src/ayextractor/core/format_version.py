"""The version of all that a library stores."""

from pathlib import Path

from ayextractor.core.errors import StorageError

FORMAT_VERSION = 1


def check_format(found: int, path: Path) -> None:
    if found > FORMAT_VERSION:
        raise StorageError(
            f"{path} has format_version {found}, and this program reads up to {FORMAT_VERSION}",
            fix="upgrade ayextractor",
        )
