"""The public Python surface. A name is imported on first use, so a search loads no pipeline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ayextractor.core.lazy_names import lazy_names

if TYPE_CHECKING:
    from ayextractor.api.asking import ask, ask_async
    from ayextractor.api.checks import doctor, fetch_models
    from ayextractor.api.conversations import Conversations
    from ayextractor.api.costs import estimate, stats
    from ayextractor.api.debugging import Debugger, RunHandle
    from ayextractor.api.facade import analyze, analyze_async
    from ayextractor.api.history import diff, export_run, import_run, replay, runs
    from ayextractor.api.library import Library
    from ayextractor.api.models import (
        AnalysisResult,
        AskResult,
        ConfigOverrides,
        DocumentInput,
        Metadata,
    )
    from ayextractor.api.plugin_listing import plugins
    from ayextractor.api.retrieval import context, search
    from ayextractor.api.tables import Tables, table
    from ayextractor.core.errors import AyExtractorError
    from ayextractor.debugger.views import RunView
    from ayextractor.engine.catalog import Swap

_lazy = lazy_names(globals())

__all__ = [
    "AnalysisResult",
    "AskResult",
    "AyExtractorError",
    "ConfigOverrides",
    "Conversations",
    "Debugger",
    "DocumentInput",
    "Library",
    "Metadata",
    "RunHandle",
    "RunView",
    "Swap",
    "Tables",
    "analyze",
    "analyze_async",
    "ask",
    "ask_async",
    "context",
    "diff",
    "doctor",
    "estimate",
    "export_run",
    "fetch_models",
    "import_run",
    "plugins",
    "replay",
    "runs",
    "search",
    "stats",
    "table",
]


def __getattr__(name: str) -> Any:
    if name in ("errors", "extensions", "facade", "models"):
        return import_module(f"{__name__}.{name}")
    return _lazy(name)


def __dir__() -> list[str]:
    return __all__
