"""Documents in, a knowledge graph out, with every fact tied to its words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ayextractor.version import __version__

if TYPE_CHECKING:
    from ayextractor.api import Library, analyze, analyze_async, ask, search

__all__ = ["Library", "__version__", "analyze", "analyze_async", "ask", "search"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts without the pipeline.
    if name in __all__:
        return getattr(import_module("ayextractor.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
