"""What a research run is asked to do."""

from ayextractor.core.models.base import Frozen

LIBRARY_SOURCE = "library"


class Goal(Frozen):
    question: str
    sources: list[str] = [LIBRARY_SOURCE]
    """As `--source` names them, with paths made absolute."""
    max_iterations: int = 10
    documents: list[str] = []
    """The ids of the library's documents that may be read. Empty: all."""
