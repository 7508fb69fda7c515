"""Every failure that a user can meet: what went wrong, and what to do next."""


class AyExtractorError(Exception):
    """The root of the program's errors. `str()` gives the whole message for a person."""

    exit_status = 1

    def __init__(self, cause: str, *, fix: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause}; {self.fix}" if self.fix else self.cause


class ConfigurationError(AyExtractorError):
    """A setting or an argument is wrong."""

    exit_status = 2


class UnreadableDocument(AyExtractorError):
    """An input is missing, empty, damaged, protected or of an unknown format.

    The cause leaves out the file's name, which the caller adds.
    """


class DocumentTooLarge(UnreadableDocument):
    """An input is over a limit."""


class PictureWithoutText(UnreadableDocument):
    """A photo or a logo. Among other files it is skipped, and is no failure."""


class ModelUnavailable(AyExtractorError):
    """A local model or program is neither on this machine nor to be fetched."""


class StorageError(AyExtractorError):
    """The library cannot be written, or what it holds cannot be read."""


class CannotWrite(StorageError):
    """The disk is full, or may only be read."""


class StepFailed(AyExtractorError):
    """A step that the run cannot do without raised an unexpected error."""


class RunStopped(AyExtractorError):
    """The run cannot go on for now. It keeps its finished work, and the same command resumes it."""


class BudgetReached(RunStopped):
    """The next model call might cost more than is left."""
