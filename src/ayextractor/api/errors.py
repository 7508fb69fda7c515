"""The failures that a program may want to tell apart. Each is an `AyExtractorError`."""

from ayextractor.core.errors import (
    AyExtractorError,
    BudgetReached,
    ConfigurationError,
    DocumentTooLarge,
    ModelUnavailable,
    RunStopped,
    StorageError,
    UnreadableDocument,
)
from ayextractor.engine.controls import WrongMoment
from ayextractor.engine.stored_run import RunNotFound
from ayextractor.library.lookup import NotInLibrary

__all__ = [
    "AyExtractorError",
    "BudgetReached",
    "ConfigurationError",
    "DocumentTooLarge",
    "ModelUnavailable",
    "NotInLibrary",
    "RunNotFound",
    "RunStopped",
    "StorageError",
    "UnreadableDocument",
    "WrongMoment",
]
