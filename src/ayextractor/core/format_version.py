"""The version of all that a library stores, and the JSON files that carry it."""

from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ValidationError

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.validation import first_problem

FORMAT_VERSION = 2


def check_format(found: int, path: Path) -> None:
    if found > FORMAT_VERSION:
        raise StorageError(
            f"{path} has format_version {found}, and this program reads up to {FORMAT_VERSION}",
            fix="upgrade ayextractor",
        )


class FileDamaged(StorageError):
    """A file of the library is absent or cannot be understood."""


class Versioned(BaseModel):
    format_version: int = FORMAT_VERSION


class StoredFile(Versioned):
    """A JSON file of the library."""

    REPAIR: ClassVar[str] = "correct or delete it"

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            content = path.read_bytes()
            check_format(Versioned.model_validate_json(content).format_version, path)
            return cls.model_validate_json(content)
        except (OSError, ValidationError) as error:
            raise FileDamaged(
                f"{path} is damaged ({first_problem(error)})", fix=cls.REPAIR
            ) from error

    def write(self, path: Path) -> None:
        current = self.model_copy(update={"format_version": FORMAT_VERSION})
        write_atomically(path, current.model_dump_json(indent=2) + "\n")
